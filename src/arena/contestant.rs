//! Who can be entered in a match.

use crate::checkers::{Checkers, Rules};
use crate::game::Player;
use crate::network::Network;
use crate::search::{Evaluator, Limit, NetworkEvaluator, Searcher};

/// One side of a match. Each game gets a fresh player from it, so no game can affect another.
///
/// A [`Network`] is one, and so is any [`Evaluator`] that can be cloned and shared between threads.
pub trait Contestant: Sync {
    /// A player for one game, which searches up to `limit` unless it has a limit of its own. Its random choices
    /// come from `seed`.
    fn player(&self, limit: Limit, seed: u64) -> Box<dyn Player<Checkers> + '_>;

    /// The one game that it plays, unless it plays any.
    fn only_rules(&self) -> Option<Rules> {
        None
    }

    /// Its evaluation, if it is nothing more than a search over that.
    #[doc(hidden)]
    fn evaluator(&self) -> Option<Box<dyn Evaluator + '_>> {
        None
    }

    /// The model that it is, whose games are played in step.
    #[doc(hidden)]
    #[cfg(feature = "models")]
    fn model(&self) -> Option<&super::Model> {
        None
    }
}

impl<E: Evaluator + Clone + Sync> Contestant for E {
    fn player(&self, limit: Limit, _: u64) -> Box<dyn Player<Checkers> + '_> {
        Box::new(Searcher::new(self.clone(), limit))
    }

    fn evaluator(&self) -> Option<Box<dyn Evaluator + '_>> {
        Some(Box::new(self.clone()))
    }
}

impl Contestant for Network {
    fn player(&self, limit: Limit, _: u64) -> Box<dyn Player<Checkers> + '_> {
        Box::new(Searcher::new(NetworkEvaluator::new(self), limit))
    }

    fn only_rules(&self) -> Option<Rules> {
        Some(self.rules())
    }

    fn evaluator(&self) -> Option<Box<dyn Evaluator + '_>> {
        Some(Box::new(NetworkEvaluator::new(self)))
    }
}

/// A contestant that searches up to this limit, whatever the match's is.
pub struct WithLimit<'a>(pub &'a dyn Contestant, pub Limit);

impl Contestant for WithLimit<'_> {
    fn player(&self, _: Limit, seed: u64) -> Box<dyn Player<Checkers> + '_> {
        self.0.player(self.1, seed)
    }

    fn only_rules(&self) -> Option<Rules> {
        self.0.only_rules()
    }
}

/// A function that makes players, each with a limit of its own.
pub(super) struct Factory<'a, P>(pub &'a (dyn Fn() -> P + Sync));

impl<P: Player<Checkers>> Contestant for Factory<'_, P> {
    fn player(&self, _: Limit, _: u64) -> Box<dyn Player<Checkers> + '_> {
        Box::new(self.0())
    }
}
