//! `export`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::options::local_player;
use super::output::{self, shown};
use crate::text::printable;

#[derive(Args)]
pub(super) struct Export {
    /// A run for its champion, DIR@GEN for that generation's leader, or any other network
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
        network.export(&self.out)?;
        let (generation, architecture) = (network.generation(), network.genome().architecture());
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
