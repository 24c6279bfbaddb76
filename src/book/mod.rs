//! The opening book: positions whose best moves have been searched beforehand, and backed up by minimax.
//!
//! A move is in the book if it leads to a position that is. Each position also has its *exit*: the best of its other
//! moves, with the score that a search gave that. So the book knows what leaving it is worth anywhere.

mod file;
#[cfg(feature = "cli")]
mod growth;
#[cfg(feature = "cli")]
mod player;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use rand::seq::IndexedRandom;

use crate::checkers::{Move, Position, Rules};
use crate::search::{Analysis, Line, Score, SearchStats};
use crate::support::seed::{Purpose, Seed};
pub(crate) use file::shipped;
#[cfg(feature = "cli")]
pub(crate) use player::WithBook;

/// Moves that are within this of the best count as equally good.
const EQUAL_MARGIN: i32 = Score::PER_MAN * 15 / 1000;

/// In a game's first plies nearly every move is sound, whatever small lead a network sees, so the margin is wider.
const FIRST_PLIES: u32 = 3;
const FIRST_MARGIN: i32 = Score::PER_MAN / 4;

/// The plies of a best line that are shown.
const LONGEST_LINE: usize = 24;

/// What a book is grown with. Its scores compare only if all come from the same.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Recipe {
    pub rules: Rules,
    /// The checksum of the network's weights.
    pub network: u32,
    /// For each search.
    pub nodes: u64,
    /// The positions that it grows from.
    pub roots: Vec<Position>,
}

pub(crate) struct Book {
    pub recipe: Recipe,
    /// In the order in which they were added.
    entries: Vec<Entry>,
    places: HashMap<Position, usize>,
}

struct Entry {
    position: Position,
    /// `None` if every move is in the book.
    exit: Option<(Move, Score)>,
    /// The moves in the book, each with the entry that it leads to.
    children: Vec<(Move, usize)>,
    /// The best of all its moves' scores.
    value: Score,
    /// The searches behind that: its own, and those of every line from it.
    searches: u64,
}

/// A move with its score for the side that makes it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BookMove {
    pub played: Move,
    pub score: Score,
    /// The searches behind the score.
    pub searches: u64,
}

impl Book {
    pub fn new(recipe: Recipe) -> Book {
        Book { recipe, entries: Vec::new(), places: HashMap::new() }
    }

    pub fn positions(&self) -> usize {
        self.entries.len()
    }

    /// A position's moves in the book and its exit, the best first. There are none if it is not in the book.
    pub fn moves(&self, position: &Position) -> Vec<BookMove> {
        let Some(&place) = self.places.get(position) else { return Vec::new() };
        let mut moves: Vec<BookMove> = self.moves_of(&self.entries[place]).collect();
        moves.sort_by_key(|listed| -listed.score);
        moves
    }

    /// `first`, and the best play after it as far as the book goes.
    pub fn line(&self, position: &Position, first: BookMove) -> Line {
        let mut next = position.after(first.played);
        let mut moves = vec![first.played];
        while let Some(best) = self.moves(&next).first().filter(|_| moves.len() < LONGEST_LINE) {
            next = next.after(best.played);
            moves.push(best.played);
        }
        Line { score: first.score, moves }
    }

    /// One of the best moves, as `seed` picks it. `None` if a search of so many `nodes` would know more than the book.
    pub fn choose(&self, position: &Position, nodes: u64, seed: Seed) -> Option<Analysis> {
        let entry = &self.entries[*self.places.get(position)?];
        if entry.searches.saturating_mul(self.recipe.nodes) < nodes {
            return None;
        }
        let is_first =
            position.distance_from_kings() + FIRST_PLIES > position.rules().start().distance_from_kings();
        let margin = if is_first { FIRST_MARGIN } else { EQUAL_MARGIN };
        let mut moves = self.moves(position);
        moves.retain(|listed| listed.score >= entry.value.plus(-margin));
        let &chosen = moves.choose(&mut seed.part(position.key()).stream(Purpose::Play, 0))?;
        Some(Analysis::new(vec![self.line(position, chosen)], 0, SearchStats::default()))
    }

    fn moves_of<'a>(&'a self, entry: &'a Entry) -> impl Iterator<Item = BookMove> + 'a {
        let within = entry.children.iter().map(|&(played, child)| {
            let Entry { value, searches, .. } = self.entries[child];
            BookMove { played, score: -value, searches }
        });
        within.chain(entry.exit.map(|(played, score)| BookMove { played, score, searches: 1 }))
    }

    /// Adds a position, or gives it another exit. [`Book::back_up`] must follow.
    fn set(&mut self, position: Position, exit: Option<(Move, Score)>) {
        let place = *self.places.entry(position).or_insert(self.entries.len());
        let entry = Entry { position, exit, children: Vec::new(), value: Score::DRAW, searches: 0 };
        if place < self.entries.len() { self.entries[place] = entry } else { self.entries.push(entry) }
    }

    /// The entry that a move leads to. A king's step never stays in the book, which therefore has no cycles.
    fn child(&self, position: &Position, played: Move) -> Option<usize> {
        self.places.get(&position.after(played)).copied().filter(|_| !position.is_reversible(played))
    }

    /// Every entry's place, each before those that it leads to.
    fn top_down(&self) -> Vec<usize> {
        let mut places = Vec::from_iter(0..self.entries.len());
        places.sort_by_cached_key(|&place| {
            std::cmp::Reverse(self.entries[place].position.distance_from_kings())
        });
        places
    }

    /// Links the entries, and gives each the best score of its moves.
    fn back_up(&mut self) {
        for place in self.top_down().into_iter().rev() {
            let position = self.entries[place].position;
            let link = |played| Some((played, self.child(&position, played)?));
            self.entries[place].children = position.legal_moves().into_iter().filter_map(link).collect();
            let moves = || self.moves_of(&self.entries[place]);
            let value = moves().map(|listed| listed.score).max().unwrap_or(file::LOST);
            let searches = moves().fold(0, |sum: u64, listed| sum.saturating_add(listed.searches));
            (self.entries[place].value, self.entries[place].searches) = (value, searches);
        }
    }
}
