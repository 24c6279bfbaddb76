//! Growing a book by drop-out expansion (Lincke).
//!
//! A line costs one for each ply, and more for all the score that its moves give up. The exits at the ends of the
//! cheapest lines are brought into the book next. So it follows the best play furthest, and mistakes only briefly.

use std::collections::HashSet;

use rayon::prelude::*;

use super::file::storable;
use super::{Book, Entry, FIRST_PLIES, Recipe};
use crate::checkers::{Checkers, Move, Position};
use crate::network::Network;
use crate::search::{Limit, NetworkEvaluator, Score, Searcher};
use crate::support::Stop;

/// A ply costs as much as giving up this score.
const COST_OF_PLY: i64 = Score::PER_MAN as i64 * 3 / 100;

/// A lead beyond this needs no book, and costs as if it had been given up.
const DECISIVE_LEAD: i32 = Score::PER_MAN * 6 / 10;

/// A step adds one position for so many that the book has, within these limits. It never depends on the threads.
const POSITIONS_PER_NEW_ONE: usize = 50;
const STEP_SIZES: [usize; 2] = [16, 4096];

impl Book {
    /// An empty book that grows from the start, and from every position in which a player may choose widely.
    pub fn begin(network: &Network, nodes: u64) -> Book {
        let rules = network.rules();
        let mut book =
            Book::new(Recipe { rules, network: network.genome().checksum(), nodes, roots: Vec::new() });
        let mut level = vec![rules.start()];
        for _ in 0..FIRST_PLIES {
            book.add_roots(level.iter().copied());
            let successors = |position: Position| {
                position.legal_moves().into_iter().map(move |played| position.after(played))
            };
            level = level.into_iter().flat_map(successors).collect();
        }
        book
    }

    /// Makes it grow from these positions too.
    pub fn add_roots(&mut self, roots: impl Iterator<Item = Position>) {
        let mut known: HashSet<Position> = self.recipe.roots.iter().copied().collect();
        self.recipe.roots.extend(roots.filter(|&root| known.insert(root)));
    }

    /// Adds some positions, and returns whether there were any to add. If `stop` is raised, it adds none.
    ///
    /// `network` is that of the recipe. The same book always grows by the same step.
    pub fn grow(&mut self, network: &Network, stop: &Stop) -> bool {
        let new = self.next_positions();
        let is_new: HashSet<&Position> = new.iter().collect();
        let will_stay = |position: &Position, played: Move| {
            self.child(position, played).is_some()
                || !position.is_reversible(played) && is_new.contains(&position.after(played))
        };
        let loses_exit =
            |entry: &&Entry| entry.exit.is_some_and(|(exit, _)| will_stay(&entry.position, exit));
        let changed: Vec<Position> =
            self.entries.iter().filter(loses_exit).map(|entry| entry.position).collect();

        let find_exit = |&position: &Position| {
            let mut moves = position.legal_moves();
            moves.retain(|&played| !will_stay(&position, played));
            let mut searcher = Searcher::new(NetworkEvaluator::new(network), Limit::Nodes(self.recipe.nodes));
            searcher.set_stop(stop.clone());
            let found = (!stop.is_raised()).then(|| searcher.best_lines(&Checkers::new(position), &moves, 1));
            (position, found.flatten().map(|found| (found.best_move, storable(found.score))))
        };
        let exits: Vec<_> = new.par_iter().chain(&changed).with_max_len(1).map(find_exit).collect();
        if !stop.is_raised() {
            exits.into_iter().for_each(|(position, exit)| self.set(position, exit));
            self.back_up();
        }
        !new.is_empty()
    }

    /// The roots that it lacks, or else the positions that its cheapest exits lead to.
    fn next_positions(&self) -> Vec<Position> {
        let mut seen = HashSet::new();
        let mut is_wanted =
            |position: &Position| !self.places.contains_key(position) && seen.insert(*position);
        let count = (self.entries.len() / POSITIONS_PER_NEW_ONE).clamp(STEP_SIZES[0], STEP_SIZES[1]);
        let roots = self.recipe.roots.iter().copied();
        roots.chain(self.exits_by_cost()).filter(|position| is_wanted(position)).take(count).collect()
    }

    /// Where each exit leads that could stay in the book, the cheapest first.
    fn exits_by_cost(&self) -> impl Iterator<Item = Position> {
        let mut costs = vec![None; self.entries.len()];
        let roots = self.recipe.roots.iter().filter_map(|root| self.places.get(root));
        roots.for_each(|&root| costs[root] = Some(0));
        let mut exits = Vec::new();
        for place in self.top_down() {
            let (entry, Some(cost)) = (&self.entries[place], costs[place]) else { continue };
            // Captures come with the move that offered them.
            let ply = if entry.position.must_capture() { 0 } else { COST_OF_PLY };
            let cost_with = |score: Score| cost + ply + i64::from(entry.value.0 - score.0);
            for &(_, child) in &entry.children {
                let cost = cost_with(-self.entries[child].value);
                costs[child] = Some(costs[child].map_or(cost, |known: i64| known.min(cost)));
            }
            if let Some((exit, score)) = entry.exit.filter(|&(exit, _)| !entry.position.is_reversible(exit)) {
                let excess = (score.0.abs() - DECISIVE_LEAD).max(0);
                exits.push((cost_with(score) + i64::from(excess), entry.position.after(exit)));
            }
        }
        exits.sort_by_key(|&(cost, _)| cost);
        exits.into_iter().map(|(_, position)| position)
    }
}
