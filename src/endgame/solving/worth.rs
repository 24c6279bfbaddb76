//! Verdicts in the order that the mover prefers them, so that choosing among moves is a maximum of bytes.

use crate::search::Verdict;

/// A loss counts its moves up from 0, and a win counts its moves down from 255.
#[derive(Clone, Copy, PartialEq, Eq, bytemuck::NoUninit)]
#[repr(transparent)]
pub(super) struct Worth(u8);

impl Worth {
    /// That of a position with no move. Every legal move is worth more, so it also marks an illegal one.
    pub const NONE: Worth = Worth(0);
    pub const DRAW: Worth = Worth(128);

    #[inline(always)]
    pub fn of(verdict: Verdict) -> Worth {
        let moves = verdict.0 / 2;
        let decided = if verdict.is_loss() { moves } else { moves.wrapping_neg() };
        if verdict == Verdict::DRAW { Worth::DRAW } else { Worth(decided) }
    }

    #[inline(always)]
    pub fn verdict(self) -> Verdict {
        let doubled = self.0.wrapping_mul(2);
        Verdict(if self.0 < Worth::DRAW.0 { doubled + 1 } else { doubled.wrapping_neg() })
    }

    /// As [`Verdict::for_the_move`].
    #[inline(always)]
    pub fn for_the_move(self) -> Worth {
        Worth(if self.0 < Worth::DRAW.0 { (!self.0).max(Worth::DRAW.0 + 1) } else { self.0.wrapping_neg() })
    }

    #[inline(always)]
    pub fn or_better(self, other: Worth) -> Worth {
        Worth(self.0.max(other.0))
    }

    /// [`Worth::NONE`] unless the move `is_legal`.
    #[inline(always)]
    pub fn only_if(self, is_legal: bool) -> Worth {
        Worth(self.0 & u8::from(is_legal).wrapping_neg())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_every_verdict() {
        for verdict in (0..=u8::MAX).map(Verdict) {
            let worth = Worth::of(verdict);
            assert_eq!((worth.verdict(), worth.for_the_move().verdict()), (verdict, verdict.for_the_move()));
            assert!(worth.for_the_move() != Worth::NONE);
            for other in (0..=u8::MAX).map(Verdict) {
                assert_eq!(worth.or_better(Worth::of(other)).verdict(), verdict.or_better(other));
            }
        }
    }
}
