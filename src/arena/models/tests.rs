use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::*;
use crate::arena::shipped::champion;
use crate::arena::{MatchRunner, SelfPlay, balanced_openings};
use crate::network::Network;
use crate::network::kernel::Kernel;
use crate::search::{Material, NetworkEvaluator, Searcher};

/// Scores as its network does, and counts its calls and positions.
struct Copy(Network, [AtomicUsize; 2]);

impl Scorer for Copy {
    fn score(&self, batches: &mut [Batch]) {
        let mut pass = self.0.forward_pass(Kernel::active());
        for batch in batches {
            batch.scores = batch.positions.iter().map(|position| pass.sum(position)).collect();
            self.1[0].fetch_add(1, Relaxed);
            self.1[1].fetch_add(batch.positions.len(), Relaxed);
        }
    }
}

fn model_of(network: &Network, least_batch: usize) -> (Model, impl Fn() -> usize + use<>) {
    let scorer = Arc::new(Copy(network.clone(), Default::default()));
    let model = Model::new(scorer.clone(), 0, network.rules(), least_batch);
    (model, move || scorer.1[1].load(Relaxed) / scorer.1[0].load(Relaxed))
}

#[test]
fn a_model_plays_the_games_of_its_network_under_all_rules_whether_or_not_it_asks_ahead() {
    for (rules, least_batch) in Rules::ALL.iter().flat_map(|&rules| [(rules, 0), (rules, 1000)]) {
        let network = champion(rules);
        let (model, mean_batch) = model_of(&network, least_batch);
        let openings = balanced_openings(rules, 20, 1);
        let games = |player: &dyn Contestant| {
            let played =
                MatchRunner::new(Limit::Depth(3)).play_match(player, &Material, &openings, 1).unwrap();
            Vec::from_iter(played.games.into_iter().map(|record| record.game))
        };
        assert!(games(&model) == games(&network), "{rules} {least_batch}");
        assert!(mean_batch() > if least_batch == 0 { 2 } else { 50 }, "{rules} {}", mean_batch());
    }
}

#[test]
fn one_deep_search_has_large_batches_and_the_networks_lines() {
    let (network, game) = (champion(Rules::English), Checkers::default());
    let (model, mean_batch) = model_of(&network, 1);
    let mut searcher = Searcher::new(NetworkEvaluator::new(&network), Limit::Depth(7));
    let expected = searcher.best_lines(&game, &game.legal_moves(), 3).unwrap();
    assert_eq!(model.best_lines(&game, 7, 3, &Stop::default()).unwrap().lines, expected.lines);
    assert!(mean_batch() > 50, "{}", mean_batch());
}

#[test]
fn a_model_gives_the_data_of_its_network() {
    let network = champion(Rules::Russian);
    let data = |player: &dyn Contestant| SelfPlay::new(300, 7).play(player, &Stop::default()).unwrap();
    assert!(data(&model_of(&network, 64).0) == data(&network));
}
