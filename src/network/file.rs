//! `.crown` files: one network, and the recipe that made it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::export::import;
use super::origin::{Origin, Shrunk};
use super::stored::StoredGenome;
use super::{Network, legacy};
use crate::storage::{FileError, Format};

pub(super) const FORMAT: Format = Format { name: "network (.crown)", magic: *b"CROWNNET", version: 6 };

/// The largest network takes under half of this as tensors.
const LARGEST_TENSORS: u64 = 256 << 20;

/// The payload, field by field as it lies on disk.
#[derive(Serialize, Deserialize)]
struct StoredNetwork {
    config: String,
    generation: u64,
    run: u32,
    shrunk: Option<Shrunk>,
    genome: StoredGenome,
}

impl Network {
    /// Opens a `.crown` file, or a `.safetensors` file with the tensors that [`Network::export`] writes.
    pub fn load(path: impl AsRef<Path>) -> Result<Network, FileError> {
        let mut file = File::open(&path)?;
        if !path.as_ref().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("safetensors")) {
            return Network::read(file);
        }
        if file.metadata()?.len() > LARGEST_TENSORS {
            return Err(FileError::Unfit("it is larger than any network".to_owned()));
        }
        let mut bytes = Vec::new();
        file.by_ref().take(LARGEST_TENSORS).read_to_end(&mut bytes)?;
        import::decode(&bytes).map_err(FileError::Unfit)
    }

    /// Reads the bytes of a `.crown` file.
    pub fn read(source: impl Read) -> Result<Network, FileError> {
        let frame = FORMAT.read(source)?;
        // Version 5 differs only in the coding of its patterns, which says what it is.
        if frame.version < 5 {
            let (genome, origin) = legacy::read(&frame)?;
            return Ok(Network::of(genome, origin));
        }
        let StoredNetwork { config, generation, run, shrunk, genome } = frame.decode()?;
        Ok(Network::of(genome.into_genome()?, Origin { run, config, generation, shrunk, reached: None }))
    }

    /// The bytes of a `.crown` file, for [`Network::read`].
    pub fn to_bytes(&self) -> Vec<u8> {
        let Origin { run, config, generation, shrunk, .. } = self.origin().clone();
        FORMAT.encode(&StoredNetwork {
            config,
            generation,
            run,
            shrunk,
            genome: StoredGenome::of(&self.genome),
        })
    }
}
