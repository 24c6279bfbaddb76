//! `.crown` files: one network, and the recipe that made it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Genome, Network};
use crate::storage::{self, FileError, Format};

const FORMAT: Format = Format { name: "network (.crown)", magic: *b"CROWNNET", version: 1 };

/// Where a network came from. It holds no time or path, so that equal runs export equal bytes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Origin {
    /// The run's config as TOML, with its seed.
    pub config: String,
    pub generation: u64,
}

impl Network {
    /// Opens a `.crown` file.
    pub fn load(path: impl AsRef<Path>) -> Result<Network, FileError> {
        Network::read(File::open(path)?)
    }

    /// Reads the bytes of a `.crown` file.
    pub fn read(source: impl Read) -> Result<Network, FileError> {
        let (origin, genome): (Origin, Genome) = FORMAT.decode(source)?;
        Ok(Network::with_origin(genome, origin))
    }

    /// Writes a `.crown` file, atomically.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        storage::save(path.as_ref(), &self.to_bytes())
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        FORMAT.encode(&(self.origin(), self.genome()))
    }
}
