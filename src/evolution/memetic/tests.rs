use super::parents::State;
use super::trials::TrialSchedule;
use super::*;
use crate::checkers::Position;
use crate::executor::Executor;
use crate::search::SearchParameters;
use crate::search::{Evaluator, NetworkEvaluator};
use crate::support::seed::Seed;

fn small() -> Memetic {
    Memetic {
        games: 1500,
        games_growth: 0,
        batch: 128,
        max_hidden: 0,
        max_patterns: 0,
        max_depth: 0,
        ..Memetic::preset()
    }
}

/// Generation 0 of a network with `hidden` units, in a run that claims to have played `games`.
fn start(memetic: &Memetic, hidden: usize, games: u64) -> Population {
    let (shape, executor) =
        (Architecture::without_patterns(Kind::PieceSquare, &[hidden], &[]), Executor::default());
    let population = memetic.initialize(&Generation::new(0, Seed(1), &executor, &shape)).unwrap();
    with_games(population, games)
}

fn with_games(population: Population, games: u64) -> Population {
    let schedule = TrialSchedule { games, ..TrialSchedule::default() };
    let state = State { schedule, ..population.state().unwrap() };
    population.with_state(&state).unwrap()
}

fn after(generations: u64, memetic: &Memetic, first: Population) -> Population {
    let (shape, executor) = (first.members[0].genome.architecture().clone(), Executor::default());
    (1..=generations).fold(first, |population, number| {
        memetic.advance(&population, &Generation::new(number, Seed(number), &executor, &shape)).unwrap()
    })
}

fn gene(memetic: &Memetic, population: &Population, key: &str) -> f32 {
    memetic.evolved_settings(&population.members[0]).into_iter().find(|&(name, _)| name == key).unwrap().1
}

#[test]
fn selection_brings_a_bad_learning_rate_back_from_either_side() {
    for (rate, direction) in [(1e-5, 1.0), (0.1, -1.0)] {
        let memetic =
            Memetic { learning_rate: rate, weight_decay: 0.0, gene_mutation: 1.2, games: 500, ..small() };
        let evolved = gene(&memetic, &after(12, &memetic, start(&memetic, 16, 0)), "learning_rate");
        assert!(direction * (evolved / rate).ln() > 1.0, "{rate} became {evolved}");
    }
}

#[test]
fn a_network_that_is_too_small_grows_once_its_trial_is_due_and_then_waits() {
    let memetic = Memetic { max_hidden: 256, max_patterns: 64, ..small() };
    let shape =
        |games| after(2, &memetic, start(&memetic, 1, games)).members[0].genome.architecture().to_string();
    assert_eq!([0, 100_000].map(shape), ["128-1-1", "128-64-1, with patterns 32 wide"]);
}

#[test]
fn a_trial_that_gains_nothing_changes_nothing_and_is_put_off() {
    let memetic = Memetic { learning_rate: 0.0, max_hidden: 64, max_depth: 3, games: 64, ..small() };
    let population = after(2, &memetic, start(&memetic, 4, 1_000_000));
    let schedule = population.state::<State>().unwrap().schedule;
    assert!(schedule.next_growth > schedule.games && schedule.next_depth > schedule.games);
    assert_eq!(population.members[0].genome.architecture().hidden, [4]);
    assert_eq!(gene(&memetic, &population, "extra_depth"), 0.0);
}

#[test]
fn the_search_deepens_once_shallow_games_have_little_left_to_teach() {
    let memetic = Memetic { max_depth: 4, games: 3000, gene_mutation: 0.0, ..small() };
    let trained = after(6, &memetic, start(&memetic, 8, 0));
    assert_eq!(gene(&memetic, &after(1, &memetic, with_games(trained, 1_000_000)), "extra_depth"), 2.0);
}

#[test]
fn tuned_search_factors_reach_the_engine_and_last() {
    let memetic = Memetic { games: 64, tuning_share: 0.0, ..small() };
    let state = State { tuning_credit: 4_000_000, ..State::default() };
    let tuned = after(1, &memetic, start(&memetic, 4, 0).with_state(&state).unwrap());
    let parameters =
        |population: &Population| NetworkEvaluator::new(&population.leader()).search_parameters();
    assert_ne!(parameters(&tuned), SearchParameters::default());
    assert_eq!(parameters(&after(1, &memetic, tuned.clone())), parameters(&tuned));
}

#[test]
fn a_founder_with_an_age_has_no_trial_at_once_and_a_leader_that_moves_slowly() {
    let moved = |age| {
        let memetic = Memetic { age, games: 256, max_hidden: 64, ..small() };
        let shape = Architecture::without_patterns(Kind::PieceSquare, &[4], &[]);
        let first = memetic.initialize(&Generation::new(0, Seed(1), &Executor::default(), &shape)).unwrap();
        let schedule = first.state::<State>().unwrap().schedule;
        assert_eq!(memetic.due_trial(&schedule, &shape, 1), None);
        let next = after(1, &memetic, first.clone());
        crate::evolution::statistics::distance(&first.members[0].genome, &next.members[0].genome)
    };
    assert!(20.0 * moved(1000) < moved(0));
}

#[test]
fn an_island_takes_the_shape_of_a_migrant_that_has_grown() {
    let memetic = Memetic { games: 64, ..small() };
    let mut population = start(&memetic, 4, 0);
    population.members[2] = start(&memetic, 9, 0).members.remove(0);
    let population = after(1, &memetic, population);
    assert!(population.members.iter().all(|member| member.genome.architecture().hidden == [9]));
    assert!(population.leader().output(&Position::START).is_finite());
}
