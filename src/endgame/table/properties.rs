//! Property tests of the two codes, and of tables whose checksums are right and whose contents are arbitrary.

use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::blocks::BlockWriter;
use super::*;
use crate::checkers::Checkers;
use crate::checkers::Rules::English;
use crate::endgame::index::Kind;
use crate::endgame::tests::{built, each_position};
use crate::endgame::{Database, verify};
use crate::search::{Limit, Material, Searcher};
use crate::support::testing::proptest_config;

/// Runs of any length, of any verdict and kind.
fn any_entries() -> impl Strategy<Value = (Vec<Verdict>, Vec<Kind>)> {
    let kind = select(vec![Kind::Quiet, Kind::Quiet, Kind::Threatened, Kind::Capture, Kind::Unused]);
    let length = prop_oneof![20 => 1..3usize, 10 => 30..80usize, 1 => 0..20_000usize];
    let run = (prop_oneof![0..4u8, any::<u8>()], kind, length);
    vec(run, 1..30).prop_map(|runs| {
        runs.into_iter().flat_map(|(code, kind, length)| vec![(Verdict(code), kind); length + 1]).unzip()
    })
}

fn any_stats() -> impl Strategy<Value = TableStats> {
    let count = || prop_oneof![8 => 0..200u64, 1 => any::<u64>(), 1 => Just(u64::MAX)];
    let board = any::<[u32; 3]>().prop_map(|[black, white, kings]| [black, white & !black, kings & black]);
    let example = prop_oneof![4 => board, 1 => any::<[u32; 3]>()];
    ([count(), count(), count()], any::<[u32; 2]>(), example).prop_map(
        |([wins, losses, draws], [longest_win, longest_loss], example)| TableStats {
            wins,
            losses,
            draws,
            longest_win,
            longest_loss,
            example,
        },
    )
}

proptest! {
    #![proptest_config(proptest_config())]

    #[test]
    fn both_codes_give_back_all_that_they_hold((entries, kinds) in any_entries(), row_len in 1..600usize) {
        let results = Results::new(results::encode(&entries, &kinds), entries.len()).unwrap();
        let losses = distances::decode(&distances::encode(&entries, &kinds, row_len), &kinds, row_len);
        for (at, (&entry, kind)) in entries.iter().zip(kinds).enumerate() {
            prop_assert!(kind != Kind::Quiet || results.get(at) == entry.wdl());
            let is_held = entry.is_loss() && matches!(kind, Kind::Quiet | Kind::Threatened);
            prop_assert_eq!(losses[at], if is_held { entry } else { Verdict::DRAW });
        }
    }
}

proptest! {
    // Each case builds a database.
    #![proptest_config(ProptestConfig { cases: proptest_config().cases / 8, ..proptest_config() })]

    #[test]
    fn any_table_is_refused_or_found_wrong_and_can_be_searched(
        class in select(Class::up_to(English, 2)),
        stats in any_stats(),
        blocks in [vec(any::<u8>(), 0..80), vec(any::<u8>(), 0..80)],
        start: Index,
    ) {
        let folder = built(English, 2);
        for (part, block) in [&RESULTS, &DISTANCES].into_iter().zip(blocks) {
            let mut writer = BlockWriter::create(part, folder.path(), class)?;
            writer.append(&[block])?;
            writer.finish(stats)?;
        }
        let database = match Database::open(folder.path(), English, 2) {
            Err(EndgameError::Damaged { .. }) => return Ok(()),
            opened => opened?,
        };
        prop_assert!(stats.merged(stats).positions() <= 2 * class.entries());
        prop_assert!(stats.longest_win_position(English).to_string().starts_with("B:"));
        prop_assert!(verify(folder.path(), English, 2, &mut |_| ()).is_err());

        let mut positions = Vec::new();
        each_position(English, 2, |position| positions.push(position));
        let position = *start.get(&positions);
        let mut searcher = Searcher::new(Material, Limit::Nodes(300));
        searcher.set_endgame(Some(Arc::new(database)));
        let chosen = searcher.analyze(&Checkers::new(position), None).map(|found| found.best_move);
        let legal = position.legal_moves();
        prop_assert!(chosen.map_or(legal.is_empty(), |chosen| legal.contains(&chosen)));
    }
}
