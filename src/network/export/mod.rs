//! Networks in formats that other programs load, and made smaller to travel. `docs/exports.md` describes the formats.

pub(super) mod import;
mod onnx;
mod protobuf;
mod safetensors;
#[cfg(feature = "cli")]
mod shrinking;
mod stamp;
mod tensors;
#[cfg(test)]
mod tests;

use std::io;
use std::path::{Path, PathBuf};

#[cfg(feature = "cli")]
pub(crate) use shrinking::PatternCounts;
pub(crate) use stamp::Stamp;

use super::Network;
use crate::storage;

/// Why a network was not exported.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// The file's extension names no format.
    #[error("the extension picks the format, so {} must end in .crown, .safetensors or .onnx", .0.display())]
    Extension(PathBuf),
    /// The file cannot be written. The cause's kind is `AlreadyExists` if it holds something that would be lost.
    #[error("cannot write {}: {}", .0.display(), .1)]
    Write(PathBuf, io::Error),
}

impl Network {
    /// Writes a `.crown`, `.safetensors` or `.onnx` file, as the extension says.
    ///
    /// It replaces only an export of this same network or, for a network that was taken straight from a run, an
    /// earlier export of that run.
    pub fn export(&self, path: impl AsRef<Path>) -> Result<(), ExportError> {
        self.write_export(path.as_ref(), false)
    }

    /// [`Network::export`], over whatever the file holds.
    pub fn force_export(&self, path: impl AsRef<Path>) -> Result<(), ExportError> {
        self.write_export(path.as_ref(), true)
    }

    fn write_export(&self, path: &Path, force: bool) -> Result<(), ExportError> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let bytes = self.encode(&extension).ok_or_else(|| ExportError::Extension(path.to_owned()))?;
        storage::replace_output(path, &bytes, force, |old| self.check_replacement(old, &bytes))
            .map_err(|cause| ExportError::Write(path.to_owned(), cause))
    }

    /// The bytes of a file with this lower-case extension, if it names a format.
    pub(crate) fn encode(&self, extension: &str) -> Option<Vec<u8>> {
        match extension {
            "crown" => Some(self.to_bytes()),
            "safetensors" => Some(stamp::sealed(safetensors::encode(self, Stamp::of(self)))),
            "onnx" => Some(stamp::sealed(onnx::encode(self, Stamp::of(self)))),
            _ => None,
        }
    }
}
