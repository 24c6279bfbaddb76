//! Lazy evaluation: bounds on a slow network's score that follow from the piece count alone.

use super::Score;
use crate::checkers::{Move, Position, Square};
use crate::network::Genome;

/// In men. Larger weights leave bounds too wide to be of use, and smaller ones cannot overflow a [`Score`].
const LARGEST: f32 = 100.0;

/// Far more than the network's sums and these integers can lose to rounding, as a share of their size.
const SLACK: f32 = 0.002;

/// A score is always the side's material plus a number in `rest`. All are in the steps of a [`Score`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Envelope {
    man: i32,
    /// What crowning adds to a man.
    pub crown: i32,
    pub rest: [i32; 2],
}

impl Envelope {
    /// Holds every score, for an evaluator of which nothing is known.
    pub const OPEN: Envelope =
        Envelope { man: 0, crown: 0, rest: [-Score::LARGEST_EVAL, Score::LARGEST_EVAL] };

    /// The envelope of one of the papers' networks, from whose scores `level` is taken away.
    ///
    /// Its output adds the piece difference, a bias, and weighted units that `tanh` keeps between -1 and 1.
    pub fn of(genome: &Genome, level: Score) -> Option<Envelope> {
        let architecture = genome.architecture();
        if !architecture.kind.ends_in_tanh() || architecture.hidden.is_empty() {
            return None;
        }
        let (weights, bias) = genome.parts(0).dense.pop().map(|(weights, biases)| (weights, biases[0]))?;
        let reach: f32 = weights.iter().map(|weight| weight.abs()).sum();
        let (man, king) = (genome.piece_difference_weight(), genome.piece_difference_weight() * genome.king);
        let size = 1.0 + reach + bias.abs() + man.abs() + king.abs();
        let steps = |men: f32| Score::from_men(men).0;
        (size <= LARGEST).then(|| Envelope {
            man: steps(man),
            crown: steps(king) - steps(man),
            rest: [-1.0, 1.0].map(|sign| steps(bias + sign * (reach + SLACK * size)) - level.0),
        })
    }

    /// The lead of the side to move.
    #[inline]
    pub fn material(&self, position: &Position) -> i32 {
        self.man * position.piece_lead() + self.crown * position.king_lead()
    }

    /// What the mover's lead grows by with `capture`, which leads to `next`. It is quicker than counting afresh.
    #[inline(always)]
    pub fn gain(&self, position: &Position, capture: Move, next: &Position) -> i32 {
        let is_king = |position: &Position, square: Square| i32::from(position.kings() & square.mask() != 0);
        let mut gain = self.crown * (is_king(next, capture.to()) - is_king(position, capture.from()));
        for square in Square::each(capture.taken()) {
            gain += self.man + self.crown * is_king(position, square);
        }
        gain
    }
}
