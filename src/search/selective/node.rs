//! What a node of the search tree inherits from the line that leads to it.

use super::history::MoveKey;
use crate::checkers::{Move, Position};

#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub depth: i32,
    pub ply: usize,
    /// Plies since the last capture or move of a man.
    pub quiet_plies: usize,
    /// The move that led here.
    pub previous: MoveKey,
    /// The rest of a known trap's line. Its moves come first, cost no depth and are never pruned.
    pub trap_line: &'a [Move],
}

impl<'a> Node<'a> {
    /// The node that `played` leads to. `forced` if it is the only move.
    ///
    /// There are two extensions: a forced capture and a move of the trap's line cost no depth.
    #[inline]
    pub fn child(self, position: &Position, played: Move, forced: bool) -> Node<'a> {
        let rest = self.trap_line.strip_prefix(&[played]);
        Node {
            depth: self.depth - i32::from(!(rest.is_some() || forced && played.is_capture())),
            ply: self.ply + 1,
            quiet_plies: if position.is_reversible(played) { self.quiet_plies + 1 } else { 0 },
            previous: MoveKey::of(position, played),
            trap_line: rest.unwrap_or_default(),
        }
    }
}
