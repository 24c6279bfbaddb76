//! `config`.

use anyhow::{Result, bail};
use clap::Args;

use crate::cli::options::local_player;
use crate::cli::terminal::output;
use crate::run::{Config, DEFAULT_PRESET, preset_meant_by, preset_names};
use crate::support::text::printable;

#[derive(Args)]
pub(crate) struct Preset {
    /// A preset, or a network for the config and seed that made it
    #[arg(value_name = "PRESET|PLAYER", default_value = DEFAULT_PRESET)]
    name: String,
}

impl Preset {
    pub fn run(self) -> Result<()> {
        if let Some(text) = preset_meant_by(&self.name) {
            return output::write(text);
        }
        let player = match local_player(&self.name, None) {
            Ok(player) => player,
            Err(error) => bail!("the presets are {}, and {error}", preset_names()),
        };
        let network = player.network()?;
        let Some(config) = Config::of_network(network) else {
            bail!("{} comes from no run, and so has no config", player.name);
        };
        let run = match Config::has_new_method_for(network) {
            true => "a run by an earlier method. This is the nearest config now",
            false => "the run with this config",
        };
        say!("# This network is generation {} of {run}.", network.generation())?;
        config.to_toml().lines().try_for_each(|line| say!("{}", printable(line)))
    }
}
