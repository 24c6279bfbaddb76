//! Strategies: how one population becomes the next.
//!
//! Implement [`Strategy`] to train networks your own way. A run then saves, resumes and
//! rates them, and every command and the web page can read the run. `examples/own_strategy.rs` is a whole one.

mod classic;
mod coevolution;
mod generation;
mod islands;
mod lengthening;
mod memetic;
mod parentage;
mod population;
mod samples;
mod selection;
mod settings;
mod statistics;
mod tuning;

pub(crate) use classic::Classic;
pub(crate) use coevolution::Coevolution;
pub use generation::Generation;
pub(crate) use generation::GenerationStats;
pub(crate) use islands::{Advanced, Islands};
pub(crate) use memetic::Memetic;
pub use parentage::MemberRecord;
pub(crate) use parentage::{Parentage, distinct};
pub(crate) use population::Member;
pub use population::Population;
pub use settings::SettingError;
pub(crate) use settings::{DEEPEST_TRAINING, OLDEST, Unused, within};
pub(crate) use statistics::squared_distance;

pub use crate::executor::Cancelled;
use crate::network::{Architecture, Genome};

/// Why a strategy made no population. `?` turns any error into one.
pub type StrategyError = Box<dyn std::error::Error + Send + Sync>;

/// A way to make each generation from the last.
///
/// Its fields are its settings, and become keys of the run's config through `serde`. Whatever changes from one
/// generation to the next belongs in the [`Population`], which is what a checkpoint saves. Take all randomness
/// from [`Generation::seed`], and a run then gives the same bytes on any number of threads, resumed or not.
pub trait Strategy: Send + Sync {
    /// The value of the config key `strategy`.
    fn name(&self) -> &str;

    /// Refuses settings that cannot work.
    fn check(&self) -> Result<(), SettingError> {
        Ok(())
    }

    /// Makes generation 0, from [`Generation::new_network`].
    fn initialize(&self, generation: &Generation) -> Result<Population, StrategyError>;

    /// Makes the next generation. After a fork with other settings, `population` may have any size.
    ///
    /// [`Generation::record_fitness`] and its neighbours tell the run how the members came about.
    fn advance(&self, population: &Population, generation: &Generation) -> Result<Population, StrategyError>;
}

/// What else a run knows about the strategies that come with Crownhead.
///
/// They cut their work into indexed jobs as their settings say, and combine the results in index order. Games and
/// learning go to the executor. What follows cheaply from seeds, each rank makes for itself.
pub(crate) trait BuiltIn: Strategy {
    fn check_architecture(&self, _: &Architecture) -> Result<(), SettingError> {
        Ok(())
    }

    /// The keys that other settings keep from having any effect.
    fn unused_settings(&self, _: &Architecture) -> Vec<Unused>;

    /// Makes `key`, which a fork at `generation` has set, hold for members in which it has evolved.
    fn restart(&self, _key: &str, _: &mut Population, _generation: u64) -> Result<(), SettingError> {
        Ok(())
    }

    /// The most networks that are in memory at once.
    fn size(&self) -> usize;

    /// How many games a generation plays.
    fn games(&self, generation: u64) -> usize;

    /// Whether a member has the genes that this strategy needs.
    fn has_genes(&self, member: &Member) -> bool;

    /// Whether networks may have grown past the config's shape.
    fn grows_by_itself(&self) -> bool {
        false
    }

    /// Whether it mixes its members' weights, which works only among relatives. Each founder then needs an island.
    fn averages_its_members(&self) -> bool {
        false
    }

    /// How many founders one island has room for.
    fn most_founders(&self) -> usize {
        1
    }

    /// The key that makes a generation need most memory beside its networks, and about how many bytes it needs.
    fn working_memory(&self, _: &Architecture) -> Option<(&'static str, u64)> {
        None
    }

    /// The network that new units are taken from when the run's networks grow.
    fn untrained(&self, generation: &Generation) -> Genome;

    /// A member in the shape of `untrained`, which plays as before.
    fn grown(&self, member: &Member, untrained: &Genome) -> Member {
        Member { genome: member.genome.grown(untrained), genes: member.genes.clone() }
    }

    /// The settings that have evolved in a member, by their config keys.
    #[cfg(feature = "cli")]
    fn evolved_settings(&self, _: &Member) -> Vec<(&'static str, f32)> {
        Vec::new()
    }
}
