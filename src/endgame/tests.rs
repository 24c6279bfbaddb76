use std::path::Path;
use std::sync::{Arc, LazyLock};

use tempfile::TempDir;

use super::index::{Digits, Layout};
use super::table::{DISTANCES, RESULTS, Table, TableWriter};
use super::*;
use crate::checkers::Rules::English;
use crate::checkers::{Position, Rules};
use crate::search::{Tablebase, Verdict};

pub(crate) fn built(rules: Rules, pieces: u32) -> TempDir {
    let folder = TempDir::new().unwrap();
    build(folder.path(), rules, pieces, true, &mut |_| {}).unwrap();
    folder
}

/// A database that has been read through once, so that it outlives its folder.
pub(crate) fn in_memory(rules: Rules, pieces: u32) -> Arc<Database> {
    let folder = built(rules, pieces);
    let database = Database::open(folder.path(), rules, pieces).unwrap();
    verify(folder.path(), rules, pieces, &mut |_| {}).unwrap();
    each_position(rules, pieces, |position| assert!(database.loss(&position).is_some()));
    Arc::new(database)
}

pub(crate) fn each_position(rules: Rules, pieces: u32, mut found: impl FnMut(Position)) {
    for class in Class::up_to(rules, pieces) {
        Layout::new(class)
            .each_position(0..class.entries(), |position| position.into_iter().for_each(&mut found));
    }
}

pub(crate) fn four_pieces() -> Arc<Database> {
    static DATABASE: LazyLock<Arc<Database>> = LazyLock::new(|| in_memory(English, 4));
    Arc::clone(&DATABASE)
}

fn class_of(position: &Position) -> Class {
    let classes = Class::up_to(position.rules(), position.piece_count());
    classes.into_iter().find(|class| class.slot() == Digits::of(position).slot()).unwrap()
}

/// The rows of the reference table: its numbers, and a longest win.
pub(crate) fn reference() -> Vec<(Vec<u64>, Position)> {
    let rows =
        include_str!("../../tests/data/endgames-2to4.tsv").lines().filter(|row| !row.starts_with(['#', 'p']));
    let parse = |row: &str| {
        let (numbers, fen) = row.rsplit_once('\t').unwrap();
        (numbers.split('\t').map(|cell| cell.parse().unwrap_or(0)).collect(), fen.parse().unwrap())
    };
    rows.map(parse).collect()
}

#[test]
fn counts_and_longest_wins_are_those_of_a_separate_solver() {
    let database = four_pieces();
    let reference = reference();
    assert_eq!((reference.len(), database.table_stats().count()), (41, 41));
    for (numbers, longest) in reference {
        let (class, stats) = database.table_stats().find(|(class, _)| *class == class_of(&longest)).unwrap();
        let TableStats { wins, losses, draws, longest_win, longest_loss, .. } = stats;
        assert_eq!(
            numbers[5..],
            [stats.positions(), wins, losses, draws, longest_win.into(), longest_loss.into()]
        );
        for position in [longest, longest.turned(), stats.longest_win_position(English)] {
            assert_eq!(database.probe(&position).unwrap().plies(), Some(longest_win as usize), "{class}");
        }
    }
}

#[test]
fn the_index_counts_through_each_table_and_covers_the_published_totals() {
    let mut totals = [0; 7];
    for class in Class::up_to(English, 6) {
        let layout = Layout::new(class);
        let used = (0..layout.slices()).map(|slice| layout.men_of(slice)).filter(|men| men[0] & men[1] == 0);
        let free = 32 - class.men[0] - class.men[1];
        let kings =
            index::choose(free, class.kings[0]) * index::choose(free - class.kings[0], class.kings[1]);
        totals[class.pieces() as usize] += used.count() * kings;
        let mut at = class.entries() / 3;
        layout.each_position(at..class.entries().min(at + 20_000), |position| {
            for position in position.into_iter().flat_map(|position| [position, position.turned()]) {
                assert_eq!(
                    (Digits::of(&position).slot(), layout.index(Digits::of(&position))),
                    (class.slot(), at)
                );
            }
            at += 1;
        });
    }
    assert_eq!(totals[2..], [3_488, 196_032, 6_209_316, 139_450_808, 2_426_085_676]);
}

#[test]
fn what_the_files_leave_to_a_search_agrees_with_the_successors_in_every_game() {
    for (rules, pieces) in Rules::ALL.iter().map(|&rules| (rules, 3)).chain([(English, 4), (Rules::Pool, 4)])
    {
        let folder = built(rules, pieces);
        let database = Database::open(folder.path(), rules, pieces).unwrap();
        let mut count = 0;
        each_position(rules, pieces, |position| {
            count += 1;
            if count % 61 == 0 {
                let implied = Verdict::implied(&position, |next| database.probe(next).ok_or(())).unwrap();
                assert_eq!(database.probe(&position), Some(implied), "{position}");
                assert_eq!(database.quiet_result(&position), position.is_quiet().then(|| implied.wdl()));
            }
        });
    }
}

#[test]
fn a_distance_past_the_longest_keeps_its_result() {
    let longest_loss = Verdict::ending_in(Verdict::MOST_PLIES);
    assert_eq!(longest_loss.for_the_move().plies(), Some(Verdict::MOST_PLIES - 1));
    assert_eq!(longest_loss.for_the_move().for_the_move(), longest_loss);
}

#[test]
fn what_no_table_holds_gets_no_answer() {
    let database = four_pieces();
    for fen in ["B:W21-32:B1-12", "B:W9:B30", "W:W2:B9", "B:W:B1,2", "B:W:BK1,K2,K3,K4,K5,K6,K7"] {
        assert_eq!(database.probe(&fen.parse().unwrap()), None, "{fen}");
    }
    assert_eq!(database.probe(&"W:W:B1".parse().unwrap()), Some(Verdict::LOST));
}

#[test]
fn any_damage_is_named_and_never_answered_from() {
    let folder = built(English, 2);
    let position = "B:WK21:BK29".parse().unwrap();
    let truth = Database::open(folder.path(), English, 2).unwrap().probe(&position).unwrap();
    assert!(truth.is_loss());
    for part in [RESULTS, DISTANCES] {
        let path = part.path(folder.path(), class_of(&position));
        let sound = std::fs::read(&path).unwrap();
        let other = std::fs::read(path.with_file_name("0k1m-0k1m").with_extension(part.extension)).unwrap();
        let flipped = (0..sound.len()).step_by(3).map(|at| {
            let mut bytes = sound.clone();
            bytes[at] ^= 4;
            bytes
        });
        for bytes in flipped.chain([
            Vec::new(),
            sound[..110].to_vec(),
            [
                &sound[..],
                b"
",
            ]
            .concat(),
            other,
        ]) {
            std::fs::write(&path, bytes).unwrap();
            let error = Database::open(folder.path(), English, 2).map_or_else(Some, |database| {
                assert!(database.probe(&position).is_none_or(|verdict| verdict == truth));
                database.take_fault()
            });
            assert!(
                matches!(&error, Some(EndgameError::Damaged { path: named, .. }) if *named == path),
                "{error:?}"
            );
        }
        assert_eq!(build(folder.path(), English, 2, true, &mut |_| {}).unwrap(), 1);
        assert!(std::fs::read(&path).unwrap() == sound);

        let database = Database::open(folder.path(), English, 2).unwrap();
        std::fs::remove_file(&path).unwrap();
        assert_eq!(database.probe(&position), None);
        assert_eq!([database.new_faults().count(), database.new_faults().count()], [1, 0]);
        assert!(matches!(Database::open(folder.path(), English, 2), Err(EndgameError::Missing { .. })));
        std::fs::write(&path, sound).unwrap();
    }
}

#[test]
fn verify_finds_a_wrong_result_or_distance_under_a_sound_checksum() {
    let position = "B:WK1,K2:BK32".parse().unwrap();
    let class = class_of(&position);
    for (wrong, part) in [(Verdict::DRAW, RESULTS), (Verdict::ending_in(200), DISTANCES)] {
        let folder = built(English, 3);
        let database = Database::open(folder.path(), English, 3).unwrap();
        let mut entries = Vec::new();
        Layout::new(class).each_position(0..class.entries(), |found| {
            entries.push(found.map_or(Verdict::DRAW, |found| {
                if found == position { wrong } else { database.probe(&found).unwrap() }
            }));
        });
        let mut writer = TableWriter::create(folder.path(), class).unwrap();
        writer.append(&entries).and_then(|()| writer.finish()).unwrap();
        let error = verify(folder.path(), English, 3, &mut |_| {}).unwrap_err();
        assert!(
            matches!(error, EndgameError::Wrong { path, fen, .. } if path == part.path(folder.path(), class) && fen == position.fen())
        );
    }
}

#[test]
fn tables_of_every_format_open_and_are_what_a_build_gives() {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data");
    for (saved, rules) in
        [("format-1/endgame", English), ("format-5/home/endgame", Rules::Russian), ("table-3", English)]
    {
        assert_eq!(verify(&data.join(saved), rules, 2, &mut |_| {}).unwrap(), 3_488);
    }
    // These classes have two pieces of one kind, which pins their order.
    let class = Class { kings: [0, 1], men: [2, 0], rules: English };
    let old = Table::open(&data.join("format-1/endgame"), class).unwrap().old_verdicts().unwrap();
    let database = four_pieces();
    Layout::new(class).each_position(0..class.entries(), |position| {
        assert_eq!(position.as_ref().map(&old), position.and_then(|position| database.probe(&position)));
    });
    let fresh = built(English, 3);
    for (part, class) in [(RESULTS, class), (DISTANCES, class.reversed())] {
        let [saved, new] =
            [&data.join("table-3"), fresh.path()].map(|folder| std::fs::read(part.path(folder, class)));
        assert!(saved.unwrap() == new.unwrap());
    }
}
