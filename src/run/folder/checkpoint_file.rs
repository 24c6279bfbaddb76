//! A checkpoint as a file. `docs/formats.md` has its layout.

use std::borrow::Cow;
use std::io::Read;

use serde::{Deserialize, Serialize};

use crate::checkers::Rules;
use crate::evolution::Population;
use crate::network::Patterns;
use crate::run::checkpoint::Figures;
use crate::run::rating::HallOfFame;
use crate::run::{Checkpoint, Config, legacy, openings};
use crate::storage::{FileError, Format, Frame};

const FORMAT: Format = Format { name: "checkpoint", magic: *b"CROWNRUN", version: 10 };

/// No run gets this far, and counts below it can be added to without overflow.
const LARGEST_COUNT: u64 = 1 << 62;

/// Only its config differs from the current version's.
const FIRST_OF_THIS_LAYOUT: u32 = 8;

/// Earlier versions rated the games other than English against networks that are no longer shipped.
const FIRST_OF_THESE_REFERENCES: u32 = 10;

/// Fields are stored in order and without names, so a change to any type in here needs a new version.
#[derive(Serialize, Deserialize)]
struct Payload<'a> {
    config: String,
    run_id: u32,
    figures: Figures,
    populations: Vec<Population>,
    hall: HallOfFame,
    /// For each network after the leader, whether its patterns are stored less the leader's.
    differences: Vec<bool>,
    openings: String,
    samples: Cow<'a, [String]>,
}

impl Checkpoint {
    pub(in crate::run) fn to_bytes(&self) -> Vec<u8> {
        let (mut populations, mut hall) = (self.populations.clone(), self.hall.clone());
        let leaders = &self.leading_member().genome.patterns;
        let subtract = |own: &mut Patterns| own.less(leaders).map(|difference| *own = difference).is_some();
        let differences = patterns_of(&mut populations, &mut hall).skip(1).map(subtract).collect();
        FORMAT.encode(&Payload {
            config: self.config.to_toml(),
            run_id: self.run_id,
            figures: self.figures,
            populations,
            hall,
            differences,
            openings: openings::to_text(&self.openings),
            samples: Cow::Borrowed(&self.samples),
        })
    }

    /// Reads a file of any version. Old ones did not keep the run's founder, so `first` is asked for its generation 0.
    pub(in crate::run) fn read(
        source: impl Read,
        first: impl FnOnce() -> Option<Checkpoint>,
    ) -> Result<Checkpoint, FileError> {
        let frame = FORMAT.read(source)?;
        let mut checkpoint = match frame.version {
            ..FIRST_OF_THIS_LAYOUT => legacy::upgrade(&frame, first)?,
            _ => Checkpoint::decode(&frame)?,
        };
        let Checkpoint { config, hall, .. } = &mut checkpoint;
        if frame.version < FIRST_OF_THESE_REFERENCES && config.rules() != Rules::English {
            hall.replace_references(config.rules(), config.rating_settings());
        }
        Ok(checkpoint)
    }

    fn decode(frame: &Frame) -> Result<Checkpoint, FileError> {
        let Payload { config, run_id, figures, mut populations, mut hall, differences, openings, samples } =
            frame.decode()?;
        add_leaders_patterns(patterns_of(&mut populations, &mut hall), &differences)
            .ok_or_else(|| FileError::damaged("a network's patterns do not fit the leader's"))?;
        let config = match frame.version {
            FIRST_OF_THIS_LAYOUT => Config::upgrade(&config, 0, &mut []).map(|(config, _)| config),
            _ => Config::from_toml(&config),
        };
        let config = config.map_err(FileError::damaged)?;
        let openings = openings::from_text(&openings, config.rules()).map_err(FileError::damaged)?.into();
        let checkpoint = Checkpoint::of(config, run_id, figures, populations, hall);
        Checkpoint { openings, samples: samples.into_owned(), ..checkpoint }.validated()
    }

    pub(in crate::run) fn validated(self) -> Result<Checkpoint, FileError> {
        let Figures { generation, games, nodes, rating_nodes, boards, .. } = self.figures;
        if [generation, games, nodes, rating_nodes, boards].iter().any(|&count| count > LARGEST_COUNT) {
            return Err(FileError::damaged("a count is impossibly large"));
        }
        let members = self.populations.iter().flat_map(|population| &population.members);
        if !members.flat_map(|member| &member.genes).all(|gene| gene.is_finite()) {
            return Err(FileError::damaged("a gene is not a number"));
        }
        if !self.fits_config() || !self.hall.is_sound() {
            return Err(FileError::damaged("its networks do not match its config"));
        }
        Ok(self)
    }
}

/// The patterns of every network, the leader's first. The others are its near relatives, so a difference is small.
fn patterns_of<'a>(
    populations: &'a mut [Population],
    hall: &'a mut HallOfFame,
) -> impl Iterator<Item = &'a mut Patterns> {
    let members = populations.iter_mut().flat_map(|population| &mut population.members);
    let genomes =
        members.map(|member| &mut member.genome).chain(hall.contenders_mut().map(|kept| &mut kept.genome));
    genomes.map(|genome| &mut genome.patterns)
}

fn add_leaders_patterns<'a>(
    mut all: impl Iterator<Item = &'a mut Patterns>,
    differences: &[bool],
) -> Option<()> {
    let leaders = all.next()?;
    for (own, _) in all.zip(differences).filter(|&(_, &is_difference)| is_difference) {
        *own = own.plus(leaders)?;
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::checkers::Position;
    use crate::support::testing::{altered_payload, proptest_config};

    const OLD: [&[u8]; 14] = [
        include_bytes!("../../../tests/data/format-1/classic/checkpoints/00000002.ckpt"),
        include_bytes!("../../../tests/data/format-1/es/checkpoints/00000002.ckpt"),
        include_bytes!("../../../tests/data/format-1/memetic/checkpoints/00000002.ckpt"),
        include_bytes!("../../../tests/data/format-2/own-strategy/checkpoints/00000002.ckpt"),
        include_bytes!("../../../tests/data/format-3/patterns/checkpoints/00000002.ckpt"),
        include_bytes!("../../../tests/data/format-4/papers/checkpoints/00000002.ckpt"),
        include_bytes!("../../../tests/data/format-4/tuples/checkpoints/00000002.ckpt"),
        include_bytes!("../../../tests/data/format-5/russian/checkpoints/00000002.ckpt"),
        include_bytes!("../../../tests/data/format-6/founded/checkpoints/00000002.ckpt"),
        include_bytes!("../../../tests/data/format-6/islands/checkpoints/00000002.ckpt"),
        include_bytes!("../../../tests/data/format-6/mutants/checkpoints/00000002.ckpt"),
        include_bytes!("../../../tests/data/format-7/founders/checkpoints/00000002.ckpt"),
        include_bytes!("../../../tests/data/format-8/one-learner/checkpoints/00000002.ckpt"),
        include_bytes!("../../../tests/data/format-9/careful/checkpoints/00000002.ckpt"),
    ];

    const CURRENT: [&[u8]; 1] =
        [include_bytes!("../../../tests/data/format-10/pool/checkpoints/00000002.ckpt")];

    #[test]
    fn the_current_version_comes_through_byte_for_byte() {
        for bytes in CURRENT {
            assert!(read(bytes).unwrap().to_bytes() == bytes);
        }
    }

    fn read(bytes: &[u8]) -> Result<Checkpoint, FileError> {
        Checkpoint::read(bytes, || None)
    }

    #[test]
    fn an_old_checkpoint_is_written_in_the_current_version_and_read_back_whole() {
        for bytes in OLD {
            let old = read(bytes).unwrap();
            let written = old.to_bytes();
            let new = read(&written).unwrap();
            assert_eq!(written[8..12], FORMAT.version.to_le_bytes());
            assert_eq!(
                (new.config.to_toml(), new.run_id, new.figures),
                (old.config.to_toml(), old.run_id, old.figures)
            );
            assert!(new.populations == old.populations && new.hall == old.hall);
        }
    }

    /// Both are of Czech draughts, and had measured the steps to their references. Their histories show these ratings.
    #[test]
    fn an_old_run_of_another_game_keeps_its_champions_ratings_and_forgets_its_references() {
        for (bytes, champions_rating) in [(OLD[8], 117.0), (OLD[13], 96.0)] {
            let Checkpoint { config, hall, .. } = read(bytes).unwrap();
            assert_eq!(hall.champion().unwrap().1.elo.round(), champions_rating);
            let new = HallOfFame::new(config.rules(), config.rating_settings());
            assert_eq!(hall.references().collect::<Vec<_>>(), new.references().collect::<Vec<_>>());
        }
    }

    proptest! {
        #![proptest_config(proptest_config())]

        #[test]
        fn a_payload_with_a_valid_checksum_is_refused_or_usable(
            bytes in prop_oneof![select(&OLD[..]), select(&CURRENT[..])].prop_flat_map(altered_payload),
        ) {
            if let Ok(checkpoint) = read(&bytes) {
                prop_assert!(checkpoint.leader().output(&Position::START).is_finite());
                let written = checkpoint.to_bytes();
                prop_assert!(read(&written).unwrap().to_bytes() == written);
            }
        }
    }
}
