//! Results under the draw rules, from tables that know none.
//!
//! A table's draw is a draw. Its win stands if it is over before any count of moves could end the game. A longer win
//! is searched: the winner tries the moves that keep the table's win, and the loser tries every move, until what is
//! left is that short. If the fastest win runs into a count, a slower one may still move a man in time.
//!
//! The shortest win never returns to a position. So repetition matters only where the game has been before.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::Tablebase;
use crate::checkers::{Checkers, Countdown, Move, Position};
use crate::game::{Game, Outcome};
use crate::search::{Budget, Verdict};

/// As a number of plies that a win may take.
const UNLIMITED: u8 = u8::MAX;

/// The clock is read once in this many nodes.
const NODES_PER_CHECK: u64 = 32;

/// It remembers what it has found, so related questions are quick.
///
/// An answer is `None` if a table cannot be read, or if the nodes or the time run out first.
pub(crate) struct Solver<'a> {
    tablebase: &'a dyn Tablebase,
    /// The positions that would draw by occurring once more.
    drawing: Vec<Position>,
    /// No win that is this short passes through one of them.
    plies_to_drawing: usize,
    findings: HashMap<Position, Vec<Finding>>,
    nodes_left: u64,
    budget: Option<&'a Budget>,
}

/// A move with its results, for the side that makes it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RankedMove {
    pub played: Move,
    /// If no draw rule applied, unless the move itself completes one.
    pub table: Verdict,
    /// Under the draw rules, if the solver has settled it.
    pub verdict: Option<Verdict>,
}

impl RankedMove {
    /// Higher for a better move. The table decides among draws.
    fn preference(&self) -> (i32, i32) {
        (self.verdict.unwrap_or(self.table).preference(), self.table.preference())
    }
}

/// The plies that a winner has, or needs: in all, and then on each count of moves. More of them never do harm.
#[derive(Clone, Copy)]
struct Room([u8; 1 + Countdown::COUNTS]);

impl Room {
    fn new(plies: u8, countdown: Countdown) -> Room {
        let mut room = [plies; 1 + Countdown::COUNTS];
        room[1..].copy_from_slice(&countdown.counts());
        Room(room)
    }

    fn plies(self) -> usize {
        self.0[0].into()
    }

    fn covers(self, other: Room) -> bool {
        self.0.iter().zip(other.0).all(|(&own, other)| own >= other)
    }

    fn max(self, other: Room) -> Room {
        Room(std::array::from_fn(|count| self.0[count].max(other.0[count])))
    }

    /// What is needed one ply earlier, if that ply changed the counts from `before` to `after`.
    fn one_ply_earlier(self, before: Countdown, after: Countdown) -> Room {
        let before = Room::new(1, before);
        let after = Room::new(0, after);
        let runs_on = |count: usize| before.0[count].checked_sub(1) == Some(after.0[count]);
        Room(std::array::from_fn(|count| if runs_on(count) { self.0[count].saturating_add(1) } else { 1 }))
    }
}

/// What a search of one position found.
#[derive(Clone, Copy)]
enum Finding {
    /// It is won with this much room, or more.
    Won(Room),
    /// It is not won with this much room, or less.
    Spoilt(Room),
}

impl Finding {
    fn decides(self, room: Room) -> bool {
        match self {
            Finding::Won(needed) => room.covers(needed),
            Finding::Spoilt(tried) => tried.covers(room),
        }
    }
}

impl<'a> Solver<'a> {
    pub(super) fn new(tablebase: &'a dyn Tablebase, game: &Checkers, nodes: u64) -> Solver<'a> {
        let mut solver = Solver {
            tablebase,
            drawing: Vec::new(),
            plies_to_drawing: usize::MAX,
            findings: HashMap::new(),
            nodes_left: nodes,
            budget: None,
        };
        solver.follow(game);
        solver
    }

    /// Makes it give up when `budget` is out of time.
    pub(in crate::search) fn within(self, budget: &'a Budget) -> Solver<'a> {
        Solver { budget: Some(budget), ..self }
    }

    /// Makes it ready for `game` instead.
    pub fn follow(&mut self, game: &Checkers) {
        let drawing = game.drawing_positions();
        if drawing != self.drawing {
            let distances = drawing.iter().filter_map(|position| self.tablebase.probe(position)?.plies());
            self.plies_to_drawing = distances.min().unwrap_or(usize::MAX);
            self.drawing = drawing;
            self.findings.clear();
        }
    }

    /// The result of `game` with best play, for the side to move.
    pub fn verdict(&mut self, game: &Checkers) -> Option<Verdict> {
        let table = self.tablebase.probe(game.position())?;
        match game.outcome() {
            Some(Outcome::Draw) => Some(Verdict::DRAW),
            None if table != Verdict::DRAW => self.rank_moves(game, &game.legal_moves(), 1)?[0].verdict,
            _ => Some(table),
        }
    }

    /// The best `count` of `moves`, the best first, and any others that are as good.
    pub fn rank_moves(&mut self, game: &Checkers, moves: &[Move], count: usize) -> Option<Vec<RankedMove>> {
        let position = game.position();
        self.tablebase.probe(position)?;
        let mut candidates = Vec::new();
        for &played in moves {
            let table = self.tablebase.probe(&position.after(played))?.for_the_move();
            let table = if game.is_drawn_by(played) { Verdict::DRAW } else { table };
            candidates.push(RankedMove { played, table, verdict: None });
        }
        candidates.sort_by_key(|candidate| Reverse(candidate.preference()));

        let mut ranked: Vec<RankedMove> = Vec::new();
        for mut candidate in candidates {
            // The rules can make a win slower or a draw, and a loss no better than a draw.
            let at_best = (candidate.table.preference().max(0), candidate.table.preference());
            let has_enough = ranked.get(count - 1).is_some_and(|last| last.preference() >= at_best);
            if has_enough && !(candidate.table == Verdict::DRAW && ranked[0].table == Verdict::DRAW) {
                break;
            }
            let next = position.after(candidate.played);
            candidate.verdict = match candidate.table {
                Verdict::DRAW => Some(Verdict::DRAW),
                _ => self.confirm(&next, game.countdown().after(position, &next)).map(Verdict::for_the_move),
            };
            ranked.push(candidate);
            ranked.sort_by_key(|candidate| Reverse(candidate.preference()));
        }
        Some(ranked)
    }

    /// Whether a table's `verdict` holds without a search, at a position that has just been reached.
    pub(in crate::search) fn is_sure(&self, verdict: Verdict, countdown: Countdown) -> bool {
        verdict.plies().is_none_or(|plies| plies <= countdown.sure_plies() && plies < self.plies_to_drawing)
    }

    /// The result of a position that has just been reached.
    pub(in crate::search) fn confirm(
        &mut self,
        position: &Position,
        countdown: Countdown,
    ) -> Option<Verdict> {
        let table = self.tablebase.probe(position)?;
        let Some(fastest) = table.plies() else { return Some(Verdict::DRAW) };
        if let Finding::Won(_) = self.search(position, table, fastest as u8, countdown)? {
            return Some(table);
        }
        let mut verdict = Verdict::DRAW;
        let mut plies = UNLIMITED;
        while let Finding::Won(needed) = self.search(position, table, plies, countdown)? {
            if needed.plies() >= Verdict::MOST_PLIES {
                return None;
            }
            verdict = Verdict::ending_in(needed.plies());
            plies = needed.plies().saturating_sub(2) as u8;
        }
        Some(verdict)
    }

    /// Finds whether the side that wins `position` by its `table` can do so within `plies` and the counts.
    fn search(
        &mut self,
        position: &Position,
        table: Verdict,
        plies: u8,
        countdown: Countdown,
    ) -> Option<Finding> {
        let room = Room::new(plies, countdown);
        let Some(fastest) = table.plies().filter(|&fastest| fastest <= room.plies()) else {
            return Some(Finding::Spoilt(room));
        };
        if fastest == 0 || self.is_sure(table, countdown) {
            return Some(Finding::Won(Room(room.0.map(|left| left.min(fastest as u8)))));
        }
        if countdown.plies_left() == 0 || self.drawing.contains(position) {
            return Some(Finding::Spoilt(room));
        }
        let mut earlier = self.findings.get(position).into_iter().flatten();
        if let Some(&finding) = earlier.find(|finding| finding.decides(room)) {
            return Some(finding);
        }
        self.count_node()?;
        let finding = self.search_moves(position, table.is_win(), plies, countdown)?;
        self.findings.entry(*position).or_default().push(finding);
        Some(finding)
    }

    /// The winner needs one move that wins in time, and the loser one that holds out.
    fn search_moves(
        &mut self,
        position: &Position,
        is_winners_turn: bool,
        plies: u8,
        countdown: Countdown,
    ) -> Option<Finding> {
        let mut successors = Vec::new();
        for played in position.legal_moves() {
            let next = position.after(played);
            let table = if is_winners_turn {
                self.tablebase.loss(&next)?
            } else {
                Some(self.tablebase.probe(&next)?)
            };
            successors.extend(table.map(|table| (next, table)));
        }
        successors.sort_by_key(|(_, table)| table.preference());

        let spoilt = Finding::Spoilt(Room::new(plies, countdown));
        let plies_below = if plies == UNLIMITED { UNLIMITED } else { plies - 1 };
        let mut most_needed = Room(Default::default());
        for (next, table) in successors {
            let counts_below = countdown.after(position, &next);
            match self.search(&next, table, plies_below, counts_below)? {
                Finding::Won(needed) => {
                    most_needed = most_needed.max(needed.one_ply_earlier(countdown, counts_below));
                    if is_winners_turn {
                        return Some(Finding::Won(most_needed));
                    }
                }
                Finding::Spoilt(_) if is_winners_turn => {}
                Finding::Spoilt(_) => return Some(spoilt),
            }
        }
        Some(if is_winners_turn { spoilt } else { Finding::Won(most_needed) })
    }

    fn count_node(&mut self) -> Option<()> {
        self.nodes_left = self.nodes_left.checked_sub(1)?;
        if self.nodes_left.is_multiple_of(NODES_PER_CHECK) && self.budget.is_some_and(Budget::is_up) {
            self.nodes_left = 0;
        }
        Some(())
    }
}
