//! All of a run's state after one generation, and the pure functions that make the next state.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::rating::{Contender, HallOfFame, Matches, Rating};
use super::{Config, RunError};
use crate::arena::Elo;
use crate::checkers::Position;
use crate::evolution::{
    Advanced, Cancelled, Generation, GenerationStats, Member, Parentage, Population, Strategy,
};
use crate::executor::Executor;
#[cfg(feature = "cli")]
use crate::network::Architecture;
use crate::network::{self, Genome, Network};
use crate::notation::{PdnGame, PdnReader};
use crate::search::SearchStats;
use crate::support::seed::{Purpose, Seed};

/// Keeps the wait at the end of a long run to a few seconds.
const CLOSING_PAIRS: usize = 160;

/// The parts of a generation's seed that rate the networks that the run began with, and its leader.
const FOUNDERS_PART: u64 = u64::MAX - 1;
const LEADER_PART: u64 = u64::MAX;

/// A generation's figures. Counts are totals since the run began.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Figures {
    pub generation: u64,
    /// Training games only.
    pub games: u64,
    /// Positions searched, in training and rating.
    pub nodes: u64,
    pub rating_nodes: u64,
    /// Leaves scored, in training and rating.
    pub boards: u64,
    pub draw_rate: f32,
    pub score_spread: f32,
    pub step_size: f32,
    pub largest_weight: f32,
    pub loss: Option<f32>,
    /// If this generation's leader was rated.
    pub rating: Option<Rating>,
}

impl Figures {
    /// The figures of the next generation, before any rating.
    fn after(&self, stats: GenerationStats, leader: &Genome) -> Figures {
        Figures {
            generation: self.generation + 1,
            games: self.games + stats.games,
            nodes: self.nodes + stats.search.nodes,
            rating_nodes: self.rating_nodes,
            boards: self.boards + stats.search.leaves,
            draw_rate: stats.draws as f32 / stats.games.max(1) as f32,
            score_spread: stats.score_spread,
            step_size: stats.step_size,
            largest_weight: leader.largest_weight(),
            loss: stats.loss,
            rating: None,
        }
    }

    fn count_rating(&mut self, work: SearchStats) {
        self.nodes += work.nodes;
        self.rating_nodes += work.nodes;
        self.boards += work.leaves;
    }
}

/// A run as it stood after one generation. It holds no time or path, so equal runs have equal checkpoints.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    pub(crate) config: Config,
    /// Tells this run's exports from those of other runs.
    pub(super) run_id: u32,
    pub(crate) figures: Figures,
    /// One for each island, the leading one first.
    pub(super) populations: Vec<Population>,
    pub(super) hall: HallOfFame,
    /// The positions that training games start from, if the run was given any.
    pub(super) openings: Arc<[Position]>,
    /// Some of the generation's training games, as PDN.
    pub(super) samples: Vec<String>,
    /// What to tell whoever goes on from here. It is not saved.
    pub(super) notice: Option<String>,
}

impl Checkpoint {
    /// The run's settings.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Its generation. The starting population is generation 0.
    pub fn generation(&self) -> u64 {
        self.figures.generation
    }

    /// The training games so far.
    pub(crate) fn games(&self) -> u64 {
        self.figures.games
    }

    /// Its population, or the leading island's if there are several.
    pub fn population(&self) -> &Population {
        &self.populations[0]
    }

    /// The first network of its population, which is the one that is rated.
    pub fn leader(&self) -> Network {
        self.network(&self.leading_member().genome, self.generation())
    }

    /// The networks of all its islands, the leader first. `DIR@GEN:1` is the first of them.
    pub fn members(&self) -> impl Iterator<Item = Network> {
        self.genomes().map(|genome| self.network(genome, self.generation()))
    }

    /// A few of the games that trained this generation, each with who played it.
    ///
    /// Generation 0 has none, and nor has one that your own strategy or an earlier release made.
    pub fn training_games(&self) -> impl Iterator<Item = PdnGame> {
        self.samples.iter().filter_map(|text| PdnReader::new(text.as_bytes()).next()?.ok())
    }

    /// The positions that the run's training games start from. It is empty if the strategy makes its own.
    pub fn openings(&self) -> &[Position] {
        &self.openings
    }

    /// The best of the networks that the run began with, its earlier champions and this generation's leader.
    ///
    /// If the leader has no rating, as after a crash, this rates it first, which takes about a second.
    pub fn champion(&self) -> Network {
        let closed = self.closed();
        match closed.as_ref().unwrap_or(self).hall.champion() {
            Some((champion, _)) => self.network(&champion.genome, champion.generation),
            None => self.leader(),
        }
    }

    /// The generation and rating of [the champion](Checkpoint::champion), where `material` is 0.
    ///
    /// It too rates the leader first if that has no rating. It is `None` if the run makes no ratings.
    pub fn best_rating(&self) -> Option<(u64, Elo)> {
        self.closed().as_ref().unwrap_or(self).champion_so_far()
    }

    /// The generation and rating of the best network that has been rated. It plays no games.
    pub fn champion_so_far(&self) -> Option<(u64, Elo)> {
        self.hall.champion().map(|(champion, elo)| (champion.generation, elo))
    }

    /// The generation and rating of each past champion that is kept, the oldest first.
    #[cfg(feature = "cli")]
    pub(crate) fn hall_of_fame(&self) -> Vec<(u64, Elo)> {
        let mut hall: Vec<_> = self.hall.entries().map(|(entry, elo)| (entry.generation, elo)).collect();
        hall.sort_by_key(|&(generation, _)| generation);
        hall
    }

    /// The leader of an earlier generation, if the hall of fame keeps it.
    pub(super) fn past_champion(&self, generation: u64) -> Option<Network> {
        let kept = self.hall.contenders().find(|kept| kept.generation == generation)?;
        Some(self.network(&kept.genome, generation))
    }

    /// The leader's shape, which may have grown past the config's.
    #[cfg(feature = "cli")]
    pub(crate) fn architecture(&self) -> &Architecture {
        self.leading_member().genome.architecture()
    }

    /// The settings that have evolved in the leader.
    #[cfg(feature = "cli")]
    pub(crate) fn genes(&self) -> Vec<(&'static str, f32)> {
        let strategy = self.config.built_in();
        strategy.map(|strategy| strategy.evolved_settings(self.leading_member())).unwrap_or_default()
    }

    /// Whether `network` comes from this run.
    #[cfg(feature = "cli")]
    pub(crate) fn is_source_of(&self, network: &Network) -> bool {
        network.origin().run == self.run_id
    }

    pub(super) fn genomes(&self) -> impl Iterator<Item = &Genome> {
        self.populations.iter().flat_map(|population| &population.members).map(|member| &member.genome)
    }

    pub(super) fn leading_member(&self) -> &Member {
        &self.populations[0].members[0]
    }

    pub(super) fn network(&self, genome: &Genome, generation: u64) -> Network {
        Network::from_run(genome.clone(), self.run_id, self.config.to_toml(), generation, self.generation())
    }

    /// Whether every network is one that the config describes.
    pub(super) fn fits_config(&self) -> bool {
        let first_shape = self.config.architecture();
        let strategy = self.config.built_in();
        let has_shape = |genome: &Genome| match strategy.is_some_and(|strategy| strategy.grows_by_itself()) {
            true => first_shape.obstacle_to_growth(genome.architecture()).is_none(),
            false => first_shape == genome.architecture(),
        };
        let has_genes =
            |member: &Member| strategy.map_or(member.genes.is_empty(), |own| own.has_genes(member));
        let is_sound =
            |Population { members, .. }: &Population| !members.is_empty() && members.iter().all(has_genes);
        !self.populations.is_empty()
            && self.populations.iter().all(is_sound)
            && self.genomes().chain(self.hall.contenders().map(|kept| &kept.genome)).all(has_shape)
    }
}

/// Training.
impl Checkpoint {
    /// Generation 0, from untrained networks or from copies of `founders`.
    pub(crate) fn initialize(config: Config, founders: &[Genome]) -> Result<Checkpoint, RunError> {
        let executor = Executor::default();
        let generation = Generation::new(0, Seed(config.seed()).part(0), &executor, config.architecture());
        let populations = config.settings.islands.initialize(
            strategy_of(&config)?,
            config.averages_its_members(),
            generation.with_founders(founders),
        );
        let populations = populations.map_err(RunError::Strategy)?;

        let mut hall = HallOfFame::new(config.rules(), config.rating_settings());
        for founder in founders {
            hall.enter(Contender { generation: 0, genome: founder.clone(), is_founder: true });
        }
        if founders.is_empty() && config.rating_settings().rating_share > 0.0 {
            let genome = populations[0].members[0].genome.clone();
            hall.enter(Contender { generation: 0, genome, is_founder: false });
        }
        let origin: Vec<u8> = founders.iter().flat_map(|founder| founder.checksum().to_le_bytes()).collect();
        let run_id = network::run_id(&config.to_toml(), &origin);
        Checkpoint::of(config, run_id, Figures::default(), populations, hall).checked()
    }

    /// One with no openings and no sample of games.
    pub(super) fn of(
        config: Config,
        run_id: u32,
        figures: Figures,
        populations: Vec<Population>,
        hall: HallOfFame,
    ) -> Checkpoint {
        let (openings, samples) = (Arc::default(), Vec::new());
        Checkpoint { config, run_id, figures, populations, hall, openings, samples, notice: None }
    }

    pub(crate) fn advance(&self, executor: &Executor) -> Result<Checkpoint, RunError> {
        let (next, _) = self.followed_by(self.next_populations(executor)?, executor)?;
        Ok(next)
    }

    /// Lets the strategy make the next populations. They do not depend on any rating.
    pub(super) fn next_populations(&self, executor: &Executor) -> Result<Advanced, RunError> {
        self.populations_after(&self.populations, self.generation(), executor)
    }

    /// The same for `populations`, which are this run's at a later generation, `last`.
    pub(super) fn populations_after(
        &self,
        populations: &[Population],
        last: u64,
        executor: &Executor,
    ) -> Result<Advanced, RunError> {
        let config = &self.config;
        let number = last + 1;
        let generation =
            Generation::new(number, Seed(config.seed()).part(number), executor, config.architecture());
        let advanced = config.settings.islands.advance(
            strategy_of(config)?,
            config.averages_its_members(),
            populations,
            &generation.with_openings(&self.openings),
            config.rating_depth(),
        );
        Cancelled::check(&executor.stop)?;
        advanced.map_err(RunError::Strategy)
    }

    /// The next checkpoint, with its leader rated if that is due.
    pub(super) fn followed_by(
        &self,
        advanced: Advanced,
        executor: &Executor,
    ) -> Result<(Checkpoint, Parentage), RunError> {
        let Advanced { populations, parentage, samples, stats } = advanced;
        let figures = self.figures.after(stats, &populations[0].members[0].genome);
        let next = Checkpoint::of(self.config.clone(), self.run_id, figures, populations, self.hall.clone());
        let mut next = Checkpoint { openings: Arc::clone(&self.openings), samples, ..next }.checked()?;
        if next.is_due_for_rating() {
            let mut matches = next.matches(LEADER_PART, executor);
            next.rate_leader(usize::MAX, &mut matches)?;
            next.figures.count_rating(matches.stats);
        }
        Ok((next, parentage))
    }

    /// A checkpoint that could not be read back must never be saved.
    fn checked(self) -> Result<Checkpoint, RunError> {
        match self.fits_config() {
            true => Ok(self),
            false => Err(RunError::Strategy(format!("its networks must be {}", self.config.shape()).into())),
        }
    }
}

/// Rating.
impl Checkpoint {
    /// This checkpoint once the networks that the run began with are rated, unless they already are.
    pub(super) fn with_founders_rated(&self, executor: &Executor) -> Result<Option<Checkpoint>, Cancelled> {
        if self.hall.waiting().is_empty() {
            return Ok(None);
        }
        let mut rated = self.clone();
        rated.rate_founders(executor)?;
        Ok(Some(rated))
    }

    /// This checkpoint once all that could be champion is rated, unless it already is.
    ///
    /// It is only for naming the champion: a run that went on from there would depend on where it had stopped.
    pub(super) fn with_closing_rating(&self, executor: &Executor) -> Result<Option<Checkpoint>, Cancelled> {
        if !self.needs_closing_rating() {
            return Ok(None);
        }
        let mut rated = self.clone();
        rated.rate_founders(executor)?;
        if rated.has_unrated_leader() {
            let mut matches = rated.matches(LEADER_PART, executor);
            rated.rate_leader(matches.affordable(CLOSING_PAIRS), &mut matches)?;
        }
        Ok(Some(rated))
    }

    /// [`Checkpoint::with_closing_rating`] for a reader, which has nothing to cancel it.
    pub(crate) fn closed(&self) -> Option<Checkpoint> {
        self.with_closing_rating(&Executor::default()).expect("nothing can cancel it")
    }

    pub(crate) fn needs_closing_rating(&self) -> bool {
        self.has_unrated_leader() || self.hall.waiting().iter().any(|waiting| waiting.is_founder)
    }

    /// Whether this is `saved` with a closing rating.
    pub(super) fn closes(&self, saved: &Checkpoint) -> bool {
        let unrated = |checkpoint: &Checkpoint| Figures { rating: None, ..checkpoint.figures };
        unrated(self) == unrated(saved) && self.populations == saved.populations
    }

    /// With ratings turned off, a leader needs one only if it has a rival.
    fn has_unrated_leader(&self) -> bool {
        let is_wanted =
            self.config.rating_settings().rating_share > 0.0 || self.hall.contenders().next().is_some();
        is_wanted && self.generation() > 0 && self.figures.rating.is_none()
    }

    /// Rating gets its share of the nodes. A strategy that counts none is rated at each doubling of its generations.
    fn is_due_for_rating(&self) -> bool {
        let Figures { generation, nodes, rating_nodes, .. } = self.figures;
        let share = self.config.rating_settings().rating_share;
        match nodes > rating_nodes {
            true => (rating_nodes as f64) < share * nodes as f64,
            false => share > 0.0 && generation.is_power_of_two(),
        }
    }

    fn rate_founders(&mut self, executor: &Executor) -> Result<(), Cancelled> {
        let mut matches = self.matches(FOUNDERS_PART, executor);
        let size = self.config.rating_settings().hall_of_fame;
        let rated = self.hall.rate_waiting(size, &mut matches)?;
        // Of several founders, the first is the leader.
        let leaders = rated.into_iter().find(|&(generation, _)| generation == self.generation());
        self.figures.rating = leaders.map(|(_, rating)| rating).or(self.figures.rating);
        Ok(())
    }

    fn rate_leader(&mut self, most_pairs: usize, matches: &mut Matches) -> Result<(), Cancelled> {
        let genome = self.leading_member().genome.clone();
        let leader = Contender { generation: self.generation(), genome, is_founder: false };
        let size = self.config.rating_settings().hall_of_fame;
        self.figures.rating = Some(self.hall.rate_leader(leader, most_pairs, size, matches)?);
        Ok(())
    }

    fn matches(&self, part: u64, executor: &Executor) -> Matches {
        let seed = Seed(self.config.seed()).part(self.generation()).part(part).part(Purpose::Rate as u64);
        Matches::new(self.config.rules(), self.config.rating_depth(), seed, executor)
    }
}

pub(super) fn strategy_of(config: &Config) -> Result<&dyn Strategy, RunError> {
    config.strategy().ok_or_else(|| RunError::ForeignStrategy(config.strategy_name().to_owned()))
}
