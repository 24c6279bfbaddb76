//! `export`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use serde_json::json;

use super::options::local_player;
use super::output::{self, shown};
use crate::text::printable;

#[derive(Args)]
pub(super) struct Export {
    /// A run for its champion, DIR@GEN for that generation's top scorer, or any other network
    #[arg(value_name = "DIR[@GEN]")]
    source: String,
    /// The file to write: .crown, .safetensors or .onnx
    #[arg(short, long = "out", alias = "output", value_name = "FILE")]
    out: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Export {
    pub fn run(self) -> Result<()> {
        let source = local_player(&self.source)?;
        let network = source.network()?;
        let extension = self.out.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let Some(bytes) = network.export(&extension) else {
            bail!(
                "the extension picks the format, so {} must end in .crown, .safetensors or .onnx",
                shown(&self.out)
            );
        };
        output::save(&self.out, &bytes)?;
        let (generation, architecture) = (network.origin().generation, network.genome().architecture());
        if self.json {
            let file = self.out.to_string_lossy();
            return output::json(
                &json!({ "file": file, "generation": generation, "network": architecture.to_string() }),
            );
        }
        say!(
            "Wrote {} from {}: generation {generation} ({architecture})",
            shown(&self.out),
            printable(&self.source)
        )
    }
}
