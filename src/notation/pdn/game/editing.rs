//! Adding lines and notes to a game that has been read.

use super::{Annotation, Branch, PdnGame, Remark};
use crate::checkers::{Checkers, Move, Position};
use crate::game::Game;
use crate::notation::pdn::limits::DEEPEST_VARIATION;

impl Annotation {
    pub fn comments(&self) -> impl Iterator<Item = &str> {
        self.remarks.iter().filter_map(|remark| match remark {
            Remark::Comment(text) => Some(text.as_str()),
            Remark::Variation(_) => None,
        })
    }
}

impl Branch {
    /// Makes `line`, which is legal from this branch's start, a path of the tree. What is there stays as it is, but
    /// a variation may grow longer. So may this branch, if it has no moves yet.
    pub fn add_line(&mut self, line: &[Move]) {
        self.graft(line, self.game.moves().is_empty(), 0);
    }

    /// `depth` is how deeply this branch is nested.
    fn graft(&mut self, line: &[Move], may_grow: bool, depth: usize) {
        let shared = self.shared_plies(line);
        let (known, route) = self.longest_match(line);
        if known == line.len() {
            return;
        }
        if let Some((ply, index)) = route.filter(|_| depth + 1 < DEEPEST_VARIATION) {
            let remark = self.annotations.get_mut(&ply).map(|annotation| &mut annotation.remarks[index]);
            if let Some(Remark::Variation(variation)) = remark {
                variation.graft(&line[ply - 1..], true, depth + 1);
            }
        } else if shared == self.game.moves().len() && may_grow {
            line[shared..].iter().for_each(|&played| self.game.play(played));
        } else {
            // A variation replaces a move, so one that goes on from the end starts with the last move again.
            let fork = shared.min(self.game.moves().len() - 1);
            let mut game = Checkers::new(self.game.positions()[fork]);
            line[fork..].iter().for_each(|&played| game.play(played));
            self.add_remark(fork + 1, Remark::Variation(Branch::new(game)));
        }
    }

    fn shared_plies(&self, line: &[Move]) -> usize {
        self.game.moves().iter().zip(line).take_while(|(own, other)| own == other).count()
    }

    /// How many plies of `line` the tree holds, and the ply and remark at which they leave this branch, if they do.
    fn longest_match(&self, line: &[Move]) -> (usize, Option<(usize, usize)>) {
        let shared = self.shared_plies(line);
        let mut longest = (shared, None);
        for (&ply, annotation) in self.annotations.range(1..=shared + 1) {
            for (index, remark) in annotation.remarks.iter().enumerate() {
                if let Remark::Variation(variation) = remark
                    && let known = ply - 1 + variation.longest_match(&line[ply - 1..]).0
                    && known > longest.0
                {
                    longest = (known, Some((ply, index)));
                }
            }
        }
        longest
    }
}

impl PdnGame {
    /// Every move of every part, with the position before it.
    pub(crate) fn each_move(&self) -> impl Iterator<Item = (&Position, Move)> {
        self.parts.iter().flat_map(|part| part.game.positions().iter().zip(part.game.moves().iter().copied()))
    }

    pub(crate) fn parts(&self) -> &[Branch] {
        &self.parts
    }

    pub(crate) fn parts_mut(&mut self) -> &mut [Branch] {
        &mut self.parts
    }
}
