use super::credit::{Credit, Decision, Leaf};
use super::growth::link_new_units;
use super::*;
use crate::checkers::Position;
use crate::checkers::reference::random_positions;
use crate::executor::Executor;
use crate::network::{Features, Kind, Network};
use crate::support::seed::{Purpose, Seed};

fn preset() -> Coevolution {
    toml::from_str(include_str!("../../../configs/coevolution.toml")).unwrap()
}

fn shape(units: usize, patterns: usize) -> Architecture {
    Architecture { patterns, ..Architecture::without_patterns(Kind::PieceSquare, &[units], &[12]) }
}

fn evolved(settings: &Coevolution, shape: &Architecture) -> Population {
    let executor = Executor::default();
    let first = settings.initialize(&Generation::new(0, Seed(1), &executor, shape)).unwrap();
    settings.advance(&first, &Generation::new(1, Seed(2), &executor, shape)).unwrap()
}

#[test]
fn a_move_earns_what_was_not_expected_and_a_side_earns_the_result() {
    let settings = Coevolution { result_weight: 0.5, discount: 1.0, side_weight: 0.25, ..preset() };
    let boards: Vec<Position> = random_positions(1).take(2).collect();
    let [own, other] = [(0, 1.0), (1, -1.0)].map(|(index, sign)| Leaf { position: boards[index], sign });
    let first = Decision { expected: 0.125, regret: 0.0, moves: Some([own, other]), side: Some(own) };
    let reply = Decision { expected: -0.5, regret: 0.25, moves: None, side: None };
    let mut credits = Vec::new();
    settings.add_credits(&[Some(first), Some(reply), None], -1.0, &mut credits);
    // The reply leads to -1, which is blended with its -0.5. A quarter of that loss was its own fault.
    let credit = |leaf: Leaf, amount| Credit { board: Features::of(&leaf.position), amount };
    assert_eq!(credits, [credit(own, 0.25), credit(own, 0.375), credit(other, 0.375)]);
}

#[test]
fn nothing_is_inherited_where_mutants_never_differ() {
    let settings = Coevolution { population: 16, rounds: 2, mutation_size: 0.0, ..preset() };
    let mut unchanged = Genome::piece_counter(&shape(4, 32));
    link_new_units(&mut unchanged, &mut Seed(2).stream(Purpose::Grow, 0));
    let parent = &evolved(&settings, &shape(4, 32)).members[2].genome;
    assert!(parent.weights == unchanged.weights && parent.patterns == unchanged.patterns);
}

#[test]
fn units_and_patterns_evolve_and_treat_both_sides_alike() {
    let settings = Coevolution { population: 64, rounds: 3, ..preset() };
    let population = evolved(&settings, &shape(40, 32));
    let parent = &population.members[2].genome;
    let mut without_patterns = parent.clone();
    without_patterns.patterns = crate::network::Patterns::zeros(32);
    let mut from_patterns = 0.0;
    for position in random_positions(4).take(200) {
        let swapped = Position::new(position.rules(), position.board(), !position.turn());
        let score = parent.reference_sum(&position);
        assert!((score + parent.reference_sum(&swapped)).abs() < 0.005, "{position}");
        from_patterns += (score - without_patterns.reference_sum(&position)).abs() / 200.0;
    }
    assert!(from_patterns > 0.02, "{from_patterns}");
}

#[test]
fn new_units_are_linked_in_pairs_that_cancel() {
    let settings = Coevolution { population: 16, rounds: 2, ..preset() };
    let small = evolved(&settings, &shape(4, 32)).members.remove(2).genome;
    let mut large = small.grown(&Genome::piece_counter(&shape(9, 32)));
    link_new_units(&mut large, &mut Seed(3).stream(Purpose::Grow, 0));
    let links = &large.bucket(1)[large.architecture().layout().output().matrix()];
    assert_eq!(links, [0.25, -0.25, 0.25, -0.25, 0.25, -0.25, 0.25, -0.25, 0.0]);
    let [small, large] = [small, large].map(Network::new);
    assert!(random_positions(4).take(200).all(|position| small.output(&position) == large.output(&position)));
}

#[test]
fn a_run_grows_and_deepens_with_its_games_up_to_the_limits() {
    let settings = Coevolution { max_hidden: 200, max_patterns: 64, max_depth: 5, ..preset() };
    let after = |games| (settings.shape_after(0.0..games, &shape(8, 0)), settings.depth_after(games));
    assert_eq!([0.0, 1e6, 1e12].map(after), [(shape(8, 0), 2), (shape(64, 32), 2), (shape(200, 64), 5)]);
    assert_eq!(settings.shape_after(0.0..1e12, &shape(512, 128)), shape(512, 128));
    assert_eq!(settings.shape_after(2e6..3e6, &shape(8, 0)), shape(8, 0));
    for generations in [0, 1, 7, 31, 100] {
        let played: usize = (1..=generations).map(|generation| settings.games(generation)).sum();
        assert_eq!(settings.games_up_to(generations), played as f64);
    }
}
