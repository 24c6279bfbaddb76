use super::*;
use crate::checkers::Position;
use crate::executor::Executor;
use crate::search::{Evaluator, NetworkEvaluator, SearchParameters};
use crate::support::seed::Seed;

fn small() -> Memetic {
    Memetic { games: 256, games_growth: 0, max_hidden: 0, max_patterns: 0, ..Memetic::preset() }
}

/// Generation 0 of a network with `hidden` units.
fn start(memetic: &Memetic, hidden: usize) -> Population {
    let shape = Architecture::without_patterns(Kind::PieceSquare, &[hidden], &[]);
    memetic.initialize(&Generation::new(0, Seed(1), &Executor::default(), &shape)).unwrap()
}

fn after(generations: u64, memetic: &Memetic, first: Population) -> Population {
    let (shape, executor) = (first.members[0].genome.architecture().clone(), Executor::default());
    (1..=generations).fold(first, |population, number| {
        memetic.advance(&population, &Generation::new(number, Seed(number), &executor, &shape)).unwrap()
    })
}

#[test]
fn trials_bring_a_bad_learning_rate_back_from_either_side_and_no_later_generation_moves_it() {
    for rate in [1e-4, 0.3] {
        let memetic = Memetic { learning_rate: rate, games: 2000, ..small() };
        let first = after(1, &memetic, start(&memetic, 16));
        let [evolved, _] = memetic.genes_of(&first.members[LEADER]);
        assert!((0.0008..0.04).contains(&evolved), "{rate} became {evolved}");
        assert_eq!(memetic.genes_of(&after(1, &memetic, first).members[LEADER])[0], evolved);
    }
}

#[test]
fn a_generation_is_short_or_a_hundredth_of_the_run_and_a_week_has_few() {
    let memetic = Memetic::preset();
    let mut played = 0;
    for generation in 1..=1500 {
        let games = memetic.games_in(generation);
        assert!(games <= 100_000.max(played / 100), "{generation}");
        played += games;
    }
    assert!(played > 40_000_000_000, "{played}");
    assert_eq!([1, 2, u64::MAX].map(|generation| memetic.games_in(generation)), [3000, 9000, 50_000_000]);
    assert_eq!(small().games_in(u64::MAX), 256);
}

#[test]
fn a_network_grows_as_it_passes_each_age_and_stays_within_the_limits() {
    let shape = |age_in_games, max_hidden| {
        let memetic = Memetic { age_in_games, max_hidden, max_patterns: 64, ..small() };
        after(2, &memetic, start(&memetic, 8)).members[LEARNER].genome.architecture().to_string()
    };
    let due = schedule::WIDER_AFTER[0];
    assert_eq!([shape(due - 1000, 256), shape(due + 1, 256)], ["128-8-1", "128-8-1"]);
    assert_eq!(shape(due - 300, 256), "128-72-1, with patterns 32 wide");
    assert_eq!(shape(due - 300, 20), "128-20-1, with patterns 32 wide");
}

#[test]
fn the_search_goes_a_ply_deeper_at_each_listed_generation() {
    let memetic = Memetic { deeper_from: vec![5, 3, 5], ..small() };
    assert_eq!([1, 2, 3, 4, 5, 900].map(|generation| memetic.depth_in(generation)), [1, 1, 2, 2, 4, 4]);
}

#[test]
fn careful_games_follow_the_quick_ones_and_count_as_the_work_that_they_take() {
    let work = |age_in_games, careful_after| {
        let memetic = Memetic { age_in_games, careful_after, tuning_share: 0.0, ..small() };
        let first = start(&memetic, 4);
        let (shape, executor) = (first.members[0].genome.architecture().clone(), Executor::default());
        let generation = Generation::new(1, Seed(1), &executor, &shape);
        let counted = memetic.advance(&first, &generation).unwrap().state::<State>().unwrap().games;
        let (_, stats) = generation.finish();
        (counted, stats.games, stats.search.nodes / stats.games)
    };
    let [quick, never, careful] = [work(999, 1000), work(999, 0), work(1000, 1000)];
    assert_eq!((quick, (quick.0, quick.1), (careful.0, careful.1)), (never, (256, 256), (256, 16)));
    assert!(careful.2 > 8 * quick.2, "{careful:?} {quick:?}");
}

#[test]
fn tuned_search_factors_reach_the_engine_and_last() {
    let memetic = Memetic { games: 64, tuning_share: 0.0, ..small() };
    let state = State { tuning_credit: 29_000_000, ..State::default() };
    let tuned = after(1, &memetic, start(&memetic, 4).with_state(&state).unwrap());
    let parameters =
        |population: &Population| NetworkEvaluator::new(&population.leader()).search_parameters();
    assert_ne!(parameters(&tuned), SearchParameters::default());
    assert_eq!(parameters(&after(1, &memetic, tuned.clone())), parameters(&tuned));
}

#[test]
fn a_founder_with_an_age_has_a_leader_that_moves_slowly() {
    let moved = |age_in_games| {
        let memetic = Memetic { age_in_games, ..small() };
        let first = start(&memetic, 4);
        distance(&first.members[0].genome, &after(1, &memetic, first.clone()).members[0].genome)
    };
    assert!(20.0 * moved(5_000_000) < moved(0));
}

#[test]
fn an_island_takes_the_shape_of_a_migrant_that_has_grown() {
    let memetic = Memetic { games: 64, ..small() };
    let mut population = start(&memetic, 4);
    population.members[LEARNER] = start(&memetic, 9).members.remove(0);
    let population = after(1, &memetic, population);
    assert!(population.members.iter().all(|member| member.genome.architecture().hidden == [9]));
    assert!(population.leader().output(&Position::START).is_finite());
}

#[test]
fn self_play_data_is_judged_as_the_presets_games_are() {
    let judging = |style: crate::arena::Style| {
        (style.stall_plies, style.stall_credit, style.result_weight, style.discount)
    };
    assert_eq!(judging(crate::arena::SelfPlay::new(1, 1).style()), judging(Memetic::preset().style_in(1)));
}
