//! The moving average that is the leader.

use crate::network::{Genome, Patterns};

/// One generation's step of an exponential moving average.
#[derive(Clone, Copy, Debug)]
pub(super) struct MovingAverage {
    /// The share of the average that outlasts the generation.
    memory: f32,
}

impl MovingAverage {
    /// Early networks are far from later ones, so the memory starts short. It is a half at the age of `delay`
    /// generations, and grows up to `most`.
    pub fn at_age(age: u64, delay: f32, most: f32) -> MovingAverage {
        MovingAverage { memory: most.min(age as f32 / (age as f32 + delay)) }
    }

    /// `average`, moved towards `newest`. Weights in which the two agree stay exactly as they are.
    pub fn updated(self, average: &Genome, newest: &Genome) -> Genome {
        let share = 1.0 - self.memory;
        let mut next = average.clone();
        next.weights.zip_mut_with(&newest.weights, |weight, newest| *weight += share * (newest - *weight));
        next.patterns = Patterns::blend(&[(&average.patterns, self.memory), (&newest.patterns, share)], 1);
        next
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::network::{Architecture, Kind};

    #[test]
    fn its_memory_grows_with_age_up_to_the_limit() {
        let counter = Genome::piece_counter(&Architecture::without_patterns(Kind::PieceSquare, &[], &[]));
        let newest = counter.with_weights(vec![9.0; counter.weights.len()]).unwrap();
        let man = |age| MovingAverage::at_age(age, 10.0, 0.75).updated(&counter, &newest).weights[0];
        assert_eq!([0, 10, 30, 9000].map(man), [9.0, 5.0, 3.0, 3.0]);
        assert!(MovingAverage::at_age(7, 10.0, 0.9).updated(&counter, &counter) == counter);
    }
}
