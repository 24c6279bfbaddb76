use super::*;
use crate::checkers::reference::random_positions;
use crate::executor::Executor;

fn learner_of(genome: &Genome, kernel: Kernel) -> Learner {
    let mut learner = Learner::new(genome, genome, &[], &Executor::default()).unwrap();
    learner.kernel = kernel;
    learner
}

#[test]
fn gradients_match_finite_differences_on_every_kernel() {
    for hidden in [&[20][..], &[33, 5], &[9, 18, 3]] {
        let shape = with_patterns(hidden, &[], if hidden.len() < 3 { 32 } else { 0 });
        let mut genome = Genome::untrained(&shape, &mut Seed(8).stream(Purpose::Initialize, 0));
        genome.patterns = random_patterns(&shape, 50);
        let level = |position: &Position| genome.reference_sum(position).abs() < 3.0;
        let positions: Vec<Position> = random_positions(9).filter(level).take(12).collect();
        let batch: Vec<_> =
            positions.iter().map(|p| Example { features: Features::of(p), target: 0.3 }).collect();
        let gradient = learner_of(&genome, Kernel::Portable).gradient(&batch);
        for kernel in Kernel::available() {
            assert_eq!(learner_of(&genome, kernel).gradient(&batch), gradient);
        }
        for index in (0..gradient.len()).rev().step_by(7) {
            let moved = |by: f32, position| {
                let mut genome = genome.clone();
                genome.weights[index] += by;
                genome.reference_sum(position)
            };
            let slope =
                |p| (expected_result(moved(0.0, p)) - 0.3) * (moved(1e-3, p) - moved(-1e-3, p)) / 2e-3;
            let expected: f32 = positions.iter().map(slope).sum();
            assert!(
                (gradient[index] - expected).abs() < 5e-3,
                "{hidden:?} {index}: {} {expected}",
                gradient[index]
            );
        }
    }
}

#[test]
fn patterns_alone_can_learn_what_each_board_is_worth_with_the_same_bits_on_every_kernel() {
    let start =
        Genome::untrained(&with_patterns(&[40], &[], 32), &mut Seed(8).stream(Purpose::Initialize, 0));
    let level = |position: &Position| start.reference_sum(position).abs() < 0.5;
    let positions: Vec<Position> = random_positions(9).filter(level).step_by(9).take(16).collect();
    let targets = positions.iter().zip([0.1, -0.1].iter().cycle());
    let batch: Vec<_> = targets.map(|(p, &target)| Example { features: Features::of(p), target }).collect();
    let learnt = |kernel| {
        let (mut learner, executor) = (learner_of(&start, kernel), Executor::default());
        let rates = Rates { dense: 0.0, patterns: 0.1, decay: 0.0 };
        let lesson = Lesson { examples: std::slice::from_ref(&batch), batch: 16, passes: 2000.0, rates };
        learner.learn(lesson, &executor).unwrap();
        learner.newest(1, &executor).unwrap()
    };
    let genome = learnt(Kernel::Portable);
    assert!(Kernel::available().into_iter().all(|kernel| learnt(kernel) == genome));
    let network = Network::new(genome);
    for (position, example) in positions.iter().zip(&batch) {
        assert_eq!(network.output(position), network.output(&example.features.position()));
        assert!((expected_result(network.output(position)) - example.target).abs() < 0.02, "{position}");
    }
}

#[test]
fn a_grown_network_gives_the_same_bits() {
    for small in architectures() {
        let hidden: Vec<usize> = small.hidden.iter().map(|width| 2 * width + 17).collect();
        let buckets = if small.kind.counts_men() { vec![4, 6, 10, 12, 18] } else { Vec::new() };
        let has_patterns = small.kind == Kind::PieceSquare && !small.is_linear();
        let patterns = if has_patterns { small.patterns + 32 } else { 0 };
        let large =
            Architecture { hidden, buckets, patterns, lead_buckets: small.kind == Kind::NTuple, ..small };
        let shrinks = if small.hidden.is_empty() {
            small.kind.counts_men().then_some("buckets")
        } else {
            Some("hidden")
        };
        assert_eq!((small.obstacle_to_growth(&large), large.obstacle_to_growth(&small)), (None, shrinks));
        let before = genome(&small, 0.3);
        let (after, before) = (Network::new(before.grown(&genome(&large, 0.1))), Network::new(before));
        for position in random_positions(2).take(200) {
            assert_eq!(after.output(&position), before.output(&position), "{small} {position}");
        }
    }
}
