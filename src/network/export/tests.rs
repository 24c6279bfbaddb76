use std::io::ErrorKind;

use super::*;
use crate::network::{Architecture, Genome, Kind};

const EXTENSIONS: [&str; 3] = ["crown", "onnx", "safetensors"];

/// A network whose weights depend on its run and its generation.
fn taken_from(run: u32, generation: u64, reached: u64) -> Network {
    let mut genome = Genome::piece_counter(&Architecture::without_patterns(Kind::PieceSquare, &[], &[]));
    genome.weights[0] = run as f32 + generation as f32 / 1000.0;
    Network::from_run(genome, run, "seed = 1".to_owned(), generation, reached)
}

fn through_a_file(network: &Network) -> Network {
    Network::read(&network.to_bytes()[..]).unwrap()
}

/// Why `new` may not replace `old`, which must be the same in every format.
fn refusal(old: &Network, new: &Network) -> Option<String> {
    let folder = tempfile::tempdir().unwrap();
    let [first, others @ ..] = EXTENSIONS.map(|extension| {
        let path = folder.path().join("out").with_extension(extension);
        old.export(&path).unwrap();
        let refusal = new.export(&path).err().map(|error| match error {
            ExportError::Write(_, cause) if cause.kind() == ErrorKind::AlreadyExists => cause.to_string(),
            other => panic!("{other}"),
        });
        let kept = if refusal.is_some() { old } else { new };
        assert!(std::fs::read(&path).ok() == kept.encode(extension));
        new.force_export(&path).unwrap();
        assert!(std::fs::read(&path).ok() == new.encode(extension));
        refusal
    });
    assert!(others.iter().all(|other| *other == first));
    first
}

#[test]
fn a_run_replaces_its_own_exports_as_far_as_it_has_reached() {
    let old = taken_from(1, 10, 10);
    assert_eq!(refusal(&old, &taken_from(1, 20, 20)), None);
    assert_eq!(refusal(&old, &taken_from(1, 5, 20)), None);
    assert_eq!(refusal(&old, &through_a_file(&old)), None);
    let reason = refusal(&old, &taken_from(1, 5, 5)).unwrap();
    assert_eq!(reason, "it holds generation 10, and the run has only reached 5");
}

#[test]
fn a_network_that_may_be_the_only_copy_is_kept() {
    let old = taken_from(1, 10, 10);
    let [one, another] = [1.0, 2.0].map(|weight| old.with_weights(vec![weight; 129]).unwrap());
    let later = through_a_file(&taken_from(1, 20, 20));
    for (old, new) in [(&old, &taken_from(2, 20, 20)), (&old, &later), (&old, &one), (&one, &another)] {
        assert!(refusal(old, new).unwrap().starts_with("it holds another network"));
    }
}

#[test]
fn an_export_that_was_changed_or_cut_is_kept() {
    let [old, new] = [taken_from(1, 10, 10), taken_from(1, 20, 20)];
    for extension in EXTENSIONS {
        let [old_bytes, new_bytes] = [&old, &new].map(|network| network.encode(extension).unwrap());
        for place in (0..300).chain([old_bytes.len() - 1]) {
            let mut changed = old_bytes.clone();
            changed[place] ^= 1;
            assert!(new.check_replacement(&changed, &new_bytes).is_err(), "{extension} {place}");
            assert!(new.check_replacement(&old_bytes[..place], &new_bytes).is_err(), "{extension} {place}");
        }
    }
}

#[test]
fn equal_networks_give_equal_tensors_that_the_library_reads() {
    let network = taken_from(1, 10, 10);
    let bytes = network.encode("safetensors").unwrap();
    assert!((0..20).all(|_| network.encode("safetensors").unwrap() == bytes));
    let (_, header) = ::safetensors::SafeTensors::read_metadata(&bytes).unwrap();
    assert_eq!(header.metadata().as_ref().unwrap()["activation"], "squared-clipped-relu");
}

#[cfg(feature = "cli")]
#[test]
fn a_shrunk_network_fits_its_size_and_replaces_no_larger_one() {
    use crate::checkers::reference::random_positions;
    use crate::network::Patterns;
    use crate::support::seed::mix;

    let shape = Architecture { patterns: 32, ..Architecture::without_patterns(Kind::PieceSquare, &[4], &[]) };
    let mut genome = Genome::piece_counter(&shape);
    genome.patterns = Patterns::filled(32, |table| {
        (0..).zip(&mut table[..32 * 6561]).for_each(|(at, weight)| *weight = (mix(at) % 999) as i16 - 499)
    });
    let whole = Network::from_run(genome, 1, String::new(), 10, 10);
    let mut counts = PatternCounts::default();
    random_positions(1).take(500).for_each(|position| counts.add(&position));
    let size = whole.least_bytes() + 5000;
    let small = whole.shrunk(size, &counts);
    let [whole_bytes, small_bytes] = [&whole, &small].map(Network::to_bytes);
    assert!((size - 500..=size).contains(&small_bytes.len()), "{size} {}", small_bytes.len());
    let with_unseen_patterns = whole.shrunk(size + 120_000, &counts).to_bytes().len();
    assert!(with_unseen_patterns > size + 100_000, "{size} {with_unseen_patterns}");

    assert_eq!(through_a_file(&whole).check_replacement(&small_bytes, &whole_bytes), Ok(()));
    for small in [through_a_file(&small), small] {
        assert_eq!(small.check_replacement(&small_bytes, &small_bytes), Ok(()));
        assert!(
            small.check_replacement(&whole_bytes, &small_bytes).unwrap_err().ends_with("this one is shrunk")
        );
    }
}
