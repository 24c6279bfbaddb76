//! Any player that the command line can name, for other programs.

use super::{NamedPlayer, PlayerConfig, PlayerOptions, Resources};
use crate::arena::Contestant;
use crate::checkers::{Checkers, Rules};
use crate::game::{Game, Player};
use crate::network::Network;
use crate::search::{Analysis, Evaluator, Limit};
use crate::support::seed::Seed;
use crate::support::{Stop, Warn};

/// Why text names no player, or why a player cannot do what was asked.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct ParsedPlayerError(#[from] super::PlayerError);

/// A network, a built-in player or a run's champion, with its options. Each game gets a fresh player from it.
#[derive(Clone)]
pub struct ParsedPlayer(PlayerConfig);

impl ParsedPlayer {
    /// Reads PLAYERs as the command line takes them, such as `material`, `my-run@20` or `champion,level=3`.
    ///
    /// They are all to play one game. Its rules are these, or else those that some player has, or else the English.
    /// `champion` means the champion of that game, and a network of another game is refused.
    ///
    /// It starts no program, and so refuses `hub:` and `checkerboard:`. `warn` hears of what is doubtful, such as a damaged checkpoint.
    pub fn parse_all(
        texts: &[impl AsRef<str>],
        rules: Option<Rules>,
        warn: Warn,
    ) -> Result<Vec<ParsedPlayer>, ParsedPlayerError> {
        let read = |text: &str| NamedPlayer::new(text, PlayerOptions::default(), None, warn);
        let named: Vec<NamedPlayer> = texts.iter().map(AsRef::as_ref).map(read).collect::<Result<_, _>>()?;
        let rules = rules.or(named.iter().find_map(NamedPlayer::rules));
        named.into_iter().map(|named| Ok(ParsedPlayer(named.open(rules, warn)?))).collect()
    }

    /// The game that it plays.
    pub fn rules(&self) -> Rules {
        self.0.rules()
    }

    /// Its name in the record of a game.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Its network, if it has one.
    pub fn network(&self) -> Result<&Network, ParsedPlayerError> {
        Ok(self.0.network()?)
    }

    /// The best `count` moves, each with the line of play that starts with it. `None` means that there is no move.
    pub fn best_lines(
        &self,
        game: &Checkers,
        limit: Limit,
        count: usize,
        stop: &Stop,
    ) -> Result<Option<Analysis>, ParsedPlayerError> {
        self.0.check_searches()?;
        self.rules().must_be(game.rules(), self.name()).map_err(super::PlayerError::from)?;
        let mut analyst = self.0.analyst(self.0.limit.unwrap_or(limit));
        analyst.set_stop(stop.clone());
        Ok(analyst.best_lines(game, &game.legal_moves(), count))
    }
}

impl Contestant for ParsedPlayer {
    fn player(&self, limit: Limit, seed: u64) -> Box<dyn Player<Checkers> + '_> {
        self.0.player(limit, Seed(seed))
    }

    fn only_rules(&self) -> Option<Rules> {
        Some(self.rules())
    }

    fn evaluator(&self) -> Option<Box<dyn Evaluator + '_>> {
        self.0.evaluator()
    }
}

impl From<Network> for ParsedPlayer {
    fn from(network: Network) -> ParsedPlayer {
        let resources = Resources::none(network.rules());
        ParsedPlayer(PlayerConfig::of_network("network", network, resources))
    }
}
