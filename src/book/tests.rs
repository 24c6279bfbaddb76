use std::collections::HashSet;

use proptest::prelude::*;

use super::*;
use crate::notation::Ballot;
use crate::players::champion;
use crate::support::Stop;
use crate::support::testing::{altered_payload, proptest_config};

const SAVED: &[u8] = include_bytes!("../../tests/data/book-1/russian.book");

fn grown(mut book: Book, steps: usize) -> Book {
    let network = champion(book.recipe.rules);
    (0..steps).for_each(|_| assert!(book.grow(&network, &Stop::default())));
    book
}

fn empty(rules: Rules, root: Position) -> Book {
    Book::new(Recipe { rules, network: 0, nodes: 300, roots: vec![root] })
}

#[test]
fn in_every_game_each_score_is_the_best_of_the_next_and_no_exit_stays_in_the_book() {
    for &rules in Rules::ALL {
        let book = grown(empty(rules, rules.start()), 12);
        assert!(book.positions() > 60, "{rules}");
        for entry in &book.entries {
            let moves = book.moves(&entry.position);
            assert_eq!(moves[0].score, entry.value);
            let outside =
                moves.iter().filter(|listed| book.moves(&entry.position.after(listed.played)).is_empty());
            assert!(
                outside.map(|listed| listed.played).eq(entry.exit.map(|(exit, _)| exit)),
                "{}",
                entry.position
            );
            for &(played, child) in &entry.children {
                let listed = moves.iter().find(|listed| listed.played == played).unwrap();
                assert_eq!(listed.score, -book.moves(&book.entries[child].position)[0].score);
            }
        }
    }
}

#[test]
fn a_book_that_is_stopped_saved_and_read_grows_as_one_that_was_not() {
    let start = || empty(Rules::English, Position::START);
    let (mut stopped, stop) = (grown(start(), 5), Stop::default());
    stop.raise();
    stopped.grow(&champion(Rules::English), &stop);
    let resumed = grown(Book::read(&stopped.to_bytes()[..]).unwrap(), 5);
    assert!(resumed.to_bytes() == grown(start(), 10).to_bytes());
}

#[test]
fn a_book_stops_growing_where_the_game_ends_or_only_kings_move() {
    for (fen, positions, men) in [("B:W18:B14", 2, 30.0), ("B:WK32:BK1", 1, 0.0)] {
        let root = fen.parse().unwrap();
        let mut book = grown(empty(Rules::English, root), positions);
        assert!(!book.grow(&champion(Rules::English), &Stop::default()));
        assert_eq!((book.positions(), book.moves(&root)[0].score.men().round()), (positions, men));
    }
}

#[test]
fn the_shipped_book_has_every_ballot_varies_its_first_move_and_gives_way_to_a_longer_search() {
    let book = shipped(Rules::English).unwrap();
    for ballot in Ballot::all() {
        assert!(book.choose(ballot.opening.position(), book.recipe.nodes, Seed(1)).is_some(), "{ballot}");
    }
    let first = |seed| book.choose(&Position::START, 1, Seed(seed)).unwrap().best_move.to_string();
    assert!(HashSet::<String>::from_iter((0..20).map(first)).len() > 1);
    assert_eq!(first(3), first(3));
    let fringe = book.entries.iter().find(|entry| entry.searches == 1).unwrap();
    let is_used = |nodes| book.choose(&fringe.position, nodes, Seed(1)).is_some();
    assert_eq!([is_used(book.recipe.nodes), is_used(book.recipe.nodes + 1)], [true, false]);
}

#[test]
fn a_book_of_the_first_format_comes_through_byte_for_byte() {
    let book = Book::read(SAVED).unwrap();
    assert_eq!((book.recipe.rules, book.recipe.nodes), (Rules::Russian, 1000));
    assert!(book.moves(&Rules::Russian.start()).len() > 2 && book.to_bytes() == SAVED);
}

proptest! {
    #![proptest_config(proptest_config())]

    #[test]
    fn an_altered_book_is_refused_or_gives_only_legal_moves(bytes in altered_payload(SAVED)) {
        let Ok(book) = Book::read(&bytes[..]) else { return Ok(()) };
        for Entry { position, .. } in &book.entries {
            let chosen = book.choose(position, 1, Seed(1));
            prop_assert!(chosen.is_none_or(|chosen| position.legal_moves().contains(&chosen.best_move)));
        }
    }
}
