use std::sync::LazyLock;

use proptest::sample::select;
use proptest::strategy::Strategy;

use super::*;
use crate::network::origin::Shrunk;
use crate::support::testing::{altered_payload, proptest_config};

/// A file of each version, and its output for the starting position when it was written.
const FIXTURES: [(u8, &[u8], f32); 7] = [
    (1, include_bytes!("../../../tests/data/format-1/memetic.crown"), -0.0010800641),
    (2, include_bytes!("../../../tests/data/format-3/patterns.crown"), 0.07566306),
    (3, include_bytes!("../../../tests/data/format-4/papers.crown"), -0.093512416),
    (3, include_bytes!("../../../tests/data/format-4/tuples.crown"), 0.0),
    (4, include_bytes!("../../../tests/data/format-5/russian.crown"), 0.0598967),
    (5, include_bytes!("../../../tests/data/network-5/trained.crown"), 0.05483235),
    (6, include_bytes!("../../../tests/data/format-8/one-learner.crown"), 0.24513748),
];

/// A network with something in every field of its file.
fn full_network(architecture: &Architecture) -> Network {
    let mut genome = genome(architecture, 0.2).with_rules(Rules::Czech);
    genome.search_factors = vec![0.5, 1.25];
    genome.training.set("rates", vec![0.001, 0.1]);
    let shrunk = Some(Shrunk { original: 8, bytes: 9 });
    Network::of(
        genome,
        Origin { run: 7, config: "seed = 1".to_owned(), generation: 6, shrunk, reached: None },
    )
}

#[test]
fn every_version_plays_as_it_did_and_is_written_as_the_newest() {
    for (version, bytes, output) in FIXTURES {
        let network = Network::read(bytes).unwrap();
        assert_eq!((bytes[8], network.output(&network.rules().start())), (version, output));
        assert_eq!(network.rules(), if version < 4 { Rules::English } else { Rules::Russian });
        assert!(network.origin().config.contains("seed") && network.generation() > 0);
        let written = network.to_bytes();
        let again = Network::read(&written[..]).unwrap();
        assert!(written[8] == 6 && again.genome() == network.genome() && again.origin() == network.origin());
        assert_eq!(written == bytes, version == 6);
        assert_eq!(network.genome().training.iter().count() > 0, version >= 5);
    }
}

#[test]
fn a_file_keeps_every_field_of_every_architecture() {
    for architecture in &architectures() {
        let network = full_network(architecture);
        let again = Network::read(&network.to_bytes()[..]).unwrap();
        assert!(again.genome() == network.genome() && again.origin() == network.origin(), "{architecture}");
    }
}

#[test]
fn weights_take_16_bits_when_that_loses_nothing() {
    let mut genome = genome(&architectures()[3], 0.2);
    let full = Network::new(genome.clone()).to_bytes();
    genome.round_to_half();
    let half = Network::new(genome.clone()).to_bytes();
    assert!(Network::read(&half[..]).unwrap().genome() == &genome);
    assert!(half.len() < full.len() * 51 / 100);
}

#[test]
fn a_value_that_is_no_number_is_refused() {
    let spoilers: [fn(&mut Genome); 3] = [
        |genome| genome.weights[9] = f32::NAN,
        |genome| genome.search_factors = vec![f32::NAN],
        |genome| genome.training.set("rate", vec![f32::NAN]),
    ];
    for spoil in spoilers {
        let mut genome = genome(&architectures()[2], 0.2);
        spoil(&mut genome);
        let refusal = Network::read(&Network::new(genome).to_bytes()[..]).unwrap_err().to_string();
        assert!(refusal.starts_with("it is damaged") && refusal.contains("number"), "{refusal}");
    }
}

/// The fixtures, and files of the newest version for the shapes that are quick to read.
static SAMPLES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let small =
        architectures().into_iter().filter(|shape| shape.weight_count() < 15_000 && shape.patterns == 0);
    let mut samples: Vec<_> = small.map(|shape| full_network(&shape).to_bytes()).collect();
    samples.push(Network::read(FIXTURES[1].1).unwrap().to_bytes());
    samples.extend(FIXTURES.map(|(_, bytes, _)| bytes.to_vec()));
    samples
});

proptest::proptest! {
    #![proptest_config(proptest_config())]

    #[test]
    fn a_payload_with_a_valid_checksum_is_refused_or_plays(
        bytes in select(SAMPLES.iter().map(Vec::as_slice).collect::<Vec<_>>()).prop_flat_map(altered_payload),
    ) {
        if let Ok(network) = Network::read(&bytes[..]) {
            assert!(network.output(&network.rules().start()).is_finite());
            assert!(Network::read(&network.to_bytes()[..]).unwrap().genome() == network.genome());
        }
    }
}

#[test]
fn every_shape_comes_back_from_its_tensors() {
    for shape in architectures() {
        let mut genome = genome(&shape, 0.3).with_rules(Rules::Czech);
        genome.search_factors = vec![0.5, 2.0];
        let network = Network::new(genome);
        let read = export::import::decode(&network.encode("safetensors").unwrap()).unwrap();
        assert_eq!(read.genome().architecture(), network.genome().architecture());
        assert_eq!(read.genome().search_factors, [0.5, 2.0]);
        for position in crate::checkers::reference::random_positions(3).take(50) {
            assert!((read.output(&position) - network.output(&position)).abs() < 1e-4, "{shape}");
        }
    }
}
