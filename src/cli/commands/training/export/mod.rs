//! `export`.

mod games;
mod shrink;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{Args, value_parser};
use serde_json::json;

use crate::cli::force::Force;
use crate::cli::options::{RulesArg, Threads, local_player};
use crate::cli::terminal::output::{self, shown};
use crate::network::Network;
use crate::run::Address;
use crate::support::text::printable;
use crate::web::standalone::{self, MODULE, PAGE, Standalone, TYPES};
use games::PDN;
use shrink::{Cost, shrink};

#[derive(Args)]
pub(crate) struct Export {
    /// A run for its champion, DIR@GEN for that generation's leader, DIR@GEN:N for a member, or any other network
    #[arg(value_name = "DIR[@GEN[:N]]")]
    source: String,
    /// The file to write: .crown, .safetensors, .onnx, .html for a page that plays, .mjs for a JavaScript module,
    /// or .pdn for a sample of a generation's training games
    #[arg(short, long = "out", alias = "output", value_name = "FILE")]
    out: PathBuf,
    /// Put this many of the run's generations on the page's slider, from its first to the one that is exported
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=20))]
    generations: Option<u8>,
    /// What a page or module calls the network [default: the name of its run or file]
    #[arg(long, value_name = "TEXT", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    name: Option<String>,
    /// Round off the patterns that play seldom meets, until each network takes at most this many kilobytes, and
    /// measure what that costs
    #[arg(long, value_name = "KB", value_parser = value_parser!(u32).range(1..=1_000_000))]
    size: Option<u32>,
    #[command(flatten)]
    rules: RulesArg,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    force: Force,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Export {
    pub fn run(self) -> Result<()> {
        let extension = self.out.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        self.check_options(&extension)?;
        if extension == PDN {
            return self.write_games();
        }
        self.threads.start()?;

        let source = local_player(&self.source, self.rules.given())?;
        let mut network = self.as_far_as_its_run(source.network()?);
        let mut earlier = self.earlier_generations(&network)?;
        let mut costs = Vec::new();
        if let Some(kilobytes) = self.size {
            for network in earlier.iter_mut().chain([&mut network]) {
                let (shrunk, cost) = shrink(network, 1000 * kilobytes as usize)?;
                *network = shrunk;
                costs.extend(cost);
            }
        }

        let name = self.name.clone().unwrap_or_else(|| name_of(&source.name));
        let export = Standalone { name: &name, network: &network, earlier: &earlier };
        self.write(&self.out, &export, &extension)?;
        let types = (extension == MODULE).then(|| self.out.with_extension(TYPES));
        if let Some(path) = &types {
            self.write(path, &export, TYPES)?;
        }
        self.report(&export, &costs, types.as_deref())
    }

    fn check_options(&self, extension: &str) -> Result<()> {
        let is_standalone = [PAGE, MODULE].contains(&extension);
        ensure!(
            is_standalone || ["crown", "safetensors", "onnx", PDN].contains(&extension),
            "the extension picks the format, so {} must end in .crown, .safetensors, .onnx, .html, .mjs or .pdn",
            self.out.display()
        );
        ensure!(
            self.generations.is_none() || extension == PAGE,
            "--generations is for a page, which ends in .html"
        );
        ensure!(self.size.is_none() || extension != PDN, "--size is for a network, not for games");
        ensure!(self.name.is_none() || is_standalone, "--name is for a file that ends in .html or .mjs");
        Ok(())
    }

    /// A network from an early checkpoint cannot know how far its run has gone since, which decides what it may replace.
    fn as_far_as_its_run(&self, network: &Network) -> Network {
        let saved = Address::new(&self.source).generations().unwrap_or_default();
        network.having_reached(saved.last().copied())
    }

    /// What `--generations` adds to `network`: saved generations before it, evenly spaced from the first.
    fn earlier_generations(&self, network: &Network) -> Result<Vec<Network>> {
        let wanted = usize::from(self.generations.unwrap_or(1)) - 1;
        if wanted == 0 {
            return Ok(Vec::new());
        }
        let folder = Address::new(&self.source).folder;
        ensure!(
            folder.is_run()?,
            "--generations needs a run, and {} is one network",
            printable(&self.source)
        );
        let saved: Vec<u64> = folder.generations()?.range(..network.generation()).copied().collect();
        let count = wanted.min(saved.len());
        (0..count).map(|place| Ok(folder.at(saved[place * saved.len() / count])?.leader())).collect()
    }

    fn write(&self, path: &Path, export: &Standalone, extension: &str) -> Result<()> {
        let as_text = || export.encode(extension).map(String::into_bytes);
        let bytes = export.network.encode(extension).or_else(as_text).expect("the extension was checked");
        self.force.save(path, &bytes, |old| export.network.check_replacement(old, &bytes))
    }

    fn report(&self, export: &Standalone, costs: &[Cost], types: Option<&Path>) -> Result<()> {
        let network = export.network;
        let generation = network.generation();
        let architecture = network.genome().architecture();
        let earlier: Vec<u64> = export.earlier.iter().map(Network::generation).collect();
        if self.json {
            return output::json(&json!({
                "file": self.out.to_string_lossy(),
                "generation": generation,
                "rules": network.rules(),
                "network": architecture.to_string(),
                "earlier_generations": earlier,
                "shrinking": costs,
                "types": types.map(Path::to_string_lossy),
            }));
        }
        let (file, source) = (shown(&self.out), printable(&self.source));
        say!("Wrote {file} from {source}: generation {generation} ({architecture})")?;
        if !earlier.is_empty() {
            let numbers: Vec<String> = earlier.iter().map(u64::to_string).collect();
            say!("Earlier generations on its slider: {}", numbers.join(", "))?;
        }
        costs.iter().try_for_each(|cost| say!("{cost}"))?;
        types.map_or(Ok(()), |path| say!("Its types are in {}", shown(path)))
    }
}

/// The last part of the source's path, since the rest would tell others about this machine.
fn name_of(source: &str) -> String {
    let folder = Address::new(source).path().canonicalize().ok().filter(|path| path.is_dir());
    let name = folder.as_deref().unwrap_or(Path::new(source)).file_name().unwrap_or_default();
    standalone::short_name(&name.to_string_lossy()).to_owned()
}
