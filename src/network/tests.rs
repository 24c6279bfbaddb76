use super::architecture::{WINDOW_INPUTS, WINDOW_LINKS, WINDOWS};
use super::kernel::{Portable, Simd};
use super::packed::Front;
use super::*;
use crate::checkers::reference::random_positions;
use crate::seed::{Purpose, Seed};

fn architecture(kind: Kind, hidden: &[usize], buckets: &[u32]) -> Architecture {
    Architecture { kind, hidden: hidden.to_vec(), buckets: buckets.to_vec() }
}

fn architectures() -> Vec<Architecture> {
    vec![
        architecture(Kind::Plain, &[40, 10], &[]),
        architecture(Kind::Spatial, &[40, 10], &[]),
        architecture(Kind::Plain, &[1], &[]),
        architecture(Kind::PieceSquare, &[300], &[6, 12]),
        architecture(Kind::PieceSquare, &[50, 17], &[]),
        architecture(Kind::PieceSquare, &[7, 100, 5], &[10]),
    ]
}

fn genome(architecture: &Architecture, range: f32) -> Genome {
    Genome::uniform(architecture, range, 1.7, &mut Seed(5).stream(Purpose::Initialize, 0))
}

#[test]
fn the_papers_networks_have_their_published_sizes() {
    let counts: Vec<usize> = architectures().iter().map(Architecture::weight_count).collect();
    assert_eq!(counts[..2], [1741, 5046]);
    assert_eq!((WINDOW_INPUTS.len(), WINDOW_INPUTS.iter().map(Vec::len).sum()), (WINDOWS, WINDOW_LINKS));
}

#[test]
fn tanh_is_close_and_saturates_exactly() {
    for step in -10_000..=10_000 {
        let x = step as f32 / 1000.0;
        assert!((Portable.tanh(Portable.splat(x)).0[0] - x.tanh()).abs() < 1e-5, "{x}");
    }
    assert_eq!([-1e9, 6.5].map(|x| Portable.tanh(Portable.splat(x)).0[0]), [-1.0, 1.0]);
}

#[test]
fn kernels_agree_to_the_bit_whatever_came_before() {
    for architecture in architectures() {
        for range in [0.2, 1.5, 3000.0, LARGEST_WEIGHT] {
            let network = Network::new(genome(&architecture, range));
            let mut passes: Vec<_> =
                Kernel::available().into_iter().map(|k| network.forward_pass(k)).collect();
            for position in random_positions(6).take(300) {
                let fresh = network.forward_pass(Kernel::Portable).sum(&position);
                assert!(fresh.is_finite());
                for pass in &mut passes {
                    assert_eq!(pass.sum(&position).to_bits(), fresh.to_bits(), "{architecture} {position}");
                }
            }
        }
    }
}

/// The errors of the fast pass on random boards, in rising order.
fn errors(network: &Network) -> Vec<f32> {
    let mut pass = network.forward_pass(Kernel::active());
    let error = |position| (pass.sum(&position) - network.genome().reference_sum(&position)).abs();
    let mut errors: Vec<f32> = random_positions(7).take(1000).map(error).collect();
    errors.sort_by(f32::total_cmp);
    errors
}

#[test]
fn kernels_track_the_reference() {
    for architecture in architectures() {
        let network = Network::new(genome(&architecture, 0.2));
        let wide = matches!(network.packed.buckets[0].front, Front::Wide { .. });
        assert_eq!(wide, architecture.kind != Kind::PieceSquare);
        let worst = errors(&network)[999];
        assert!(worst < if wide { 1e-4 } else { 0.02 }, "{architecture}: {worst}");
    }
}

#[test]
fn kernels_track_the_reference_at_weights_in_the_thousands() {
    for architecture in architectures() {
        // A unit whose huge inputs nearly cancel magnifies the last bit, in the reference as well.
        let errors = errors(&Network::new(genome(&architecture, 3000.0)));
        assert!(errors[500] < 0.02 && errors[990] < 10.0, "{architecture}: {} {}", errors[500], errors[990]);
    }
}

#[test]
fn files_keep_every_bit_and_refuse_impossible_weights() {
    let mut genome = genome(&architectures()[3], 0.2);
    let full = Network::new(genome.clone()).to_bytes();
    assert_eq!(Network::read(&full[..]).unwrap().genome(), &genome);
    genome.round_to_half();
    let half = Network::new(genome.clone()).to_bytes();
    assert_eq!(Network::read(&half[..]).unwrap().genome(), &genome);
    assert!(half.len() < full.len() * 51 / 100);

    genome.weights[9] = f32::NAN;
    let refusal = Network::read(&Network::new(genome).to_bytes()[..]).unwrap_err();
    assert!(refusal.to_string().contains("not a number"), "{refusal}");
}

#[test]
fn gradients_match_finite_differences_on_every_kernel() {
    for hidden in [&[20][..], &[33, 5], &[9, 18, 3]] {
        let genome = Genome::untrained(
            &architecture(Kind::PieceSquare, hidden, &[]),
            &mut Seed(8).stream(Purpose::Initialize, 0),
        );
        let level = |position: &Position| genome.reference_sum(position).abs() < 3.0;
        let positions: Vec<Position> = random_positions(9).filter(level).take(12).collect();
        let batch: Vec<_> =
            positions.iter().map(|p| Example { features: Features::of(p), target: 0.3 }).collect();
        let gradient = Learner::new(&genome, 0).gradient(Kernel::Portable, &batch);
        for kernel in Kernel::available() {
            assert_eq!(Learner::new(&genome, 0).gradient(kernel, &batch), gradient);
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

proptest::proptest! {
    #![proptest_config(crate::testing::proptest_config())]

    #[test]
    fn a_payload_with_a_valid_checksum_is_refused_or_plays(
        bytes in crate::testing::altered_payload(include_bytes!("../../tests/data/format-1/memetic.crown")),
    ) {
        if let Ok(network) = Network::read(&bytes[..]) {
            assert!(network.output(&Position::START).is_finite());
            assert_eq!(Network::read(&network.to_bytes()[..]).unwrap().genome(), network.genome());
        }
    }
}

#[test]
fn a_grown_network_gives_the_same_bits() {
    for small in architectures() {
        let hidden: Vec<usize> = small.hidden.iter().map(|width| 2 * width + 17).collect();
        let buckets: &[u32] = if small.kind == Kind::PieceSquare { &[4, 6, 10, 12, 18] } else { &[] };
        let large = architecture(small.kind, &hidden, buckets);
        assert_eq!(
            (small.obstacle_to_growth(&large), large.obstacle_to_growth(&small)),
            (None, Some("hidden"))
        );
        let before = genome(&small, 0.3);
        let (after, before) = (Network::new(before.grown(&genome(&large, 0.1))), Network::new(before));
        for position in random_positions(2).take(200) {
            assert_eq!(after.output(&position), before.output(&position), "{small} {position}");
        }
    }
}
