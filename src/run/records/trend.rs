//! Whether a run is still gaining: a weighted regression of its ratings on the logarithm of its training.

use std::fmt;

use crate::arena::Elo;
use crate::run::Row;

/// A stall is judged from this many doublings, as one alone has too few ratings to rule out a gain.
const STALL_DOUBLINGS: f64 = 3.0;

/// In Elo a doubling. A run is not called stalled while its ratings still allow a gain as large as this, which is what a
/// healthy run of hours makes.
const LARGEST_HIDDEN_GAIN: f64 = 10.0;

/// Each rating rests partly on a match with an earlier leader, so neighbours' errors are correlated.
const CORRELATION_ALLOWANCE: f64 = 1.5;

/// What a run's ratings say about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TrendVerdict {
    /// It gained over the last doubling of its training.
    Improving,
    /// It shows no gain over the last three doublings, and has ratings enough to show one.
    Stalled,
    /// It lost strength over the last doubling.
    Declining,
    /// The ratings are too few or too noisy to tell.
    Unknown,
}

impl fmt::Display for TrendVerdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            TrendVerdict::Improving => "improving",
            TrendVerdict::Stalled => "stalled",
            TrendVerdict::Declining => "declining",
            TrendVerdict::Unknown => "unknown",
        })
    }
}

/// How a run's rating has moved lately.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trend {
    /// What it comes to.
    pub verdict: TrendVerdict,
    /// The gain over the last doubling of training.
    pub gain: Elo,
    /// The first rated generation that the gain was judged from.
    pub since_generation: u64,
}

impl Trend {
    /// `None` until there are two ratings, of which the later has had twice the training.
    pub(crate) fn of(history: &[Row]) -> Option<Trend> {
        let trained = history.iter().filter(|row| row.generation > 0);
        let rated: Vec<(&Row, Elo)> = trained.filter_map(|row| Some((row, row.rating()?))).collect();
        // Nodes, unlike time, are the same on every machine.
        let points: Vec<(f64, Elo)> =
            rated.iter().map(|&(row, elo)| (libm::log2(row.nodes.max(1) as f64), elo)).collect();
        let last = points.last()?.0;
        let start_of = |doublings: f64| points.iter().rposition(|&(at, _)| at <= last - doublings);
        let start = start_of(1.0)?;
        let gain = slope(&points[start..]);
        let is_flat = |long: Elo| long.low <= 0.0 && long.high < LARGEST_HIDDEN_GAIN;
        let verdict = match start_of(STALL_DOUBLINGS).map(|start| slope(&points[start..])) {
            _ if gain.low > 0.0 => TrendVerdict::Improving,
            _ if gain.high < 0.0 => TrendVerdict::Declining,
            Some(long) if is_flat(long) => TrendVerdict::Stalled,
            _ => TrendVerdict::Unknown,
        };
        Some(Trend { verdict, gain, since_generation: rated[start].0.generation })
    }

    pub(super) fn gain_in_words(&self) -> String {
        format!(
            "Elo {} for the last doubling of training, since generation {}",
            self.gain, self.since_generation
        )
    }
}

impl fmt::Display for Trend {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.verdict, self.gain_in_words())
    }
}

/// Weighted least squares. The interval widens if the ratings scatter more than their own intervals explain.
fn slope(points: &[(f64, Elo)]) -> Elo {
    let weighted_sum = |term: &dyn Fn(f64, f64) -> f64| -> f64 {
        points.iter().map(|(x, rating)| term(*x, rating.elo) / rating.variance().max(1.0)).sum()
    };
    let weight = weighted_sum(&|_, _| 1.0);
    let mean_x = weighted_sum(&|x, _| x) / weight;
    let mean_y = weighted_sum(&|_, y| y) / weight;
    let spread = weighted_sum(&|x, _| (x - mean_x).powi(2));
    let slope = weighted_sum(&|x, y| (x - mean_x) * (y - mean_y)) / spread;
    let scatter =
        weighted_sum(&|x, y| (y - mean_y - slope * (x - mean_x)).powi(2)) / (points.len() - 2).max(1) as f64;
    Elo::around(slope, scatter.max(CORRELATION_ALLOWANCE) / spread)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::seed::{Purpose, Seed, normal};

    /// How often in 200 runs of 30 noisy ratings each, with the true rating a function of the doublings so far.
    fn share_of(verdict: TrendVerdict, truth: fn(f64) -> f64) -> usize {
        let run = |seed| {
            let stream = &mut Seed(seed).stream(Purpose::Rate, 0);
            let row = |index: u64| {
                let (nodes, deviation) = (index * index, 40.0 / (index as f64).sqrt());
                let elo = truth((nodes as f64).log2()) + deviation * f64::from(normal(stream));
                Row::rated(index, nodes, Elo::around(elo, deviation * deviation))
            };
            Trend::of(&(1..=30).map(row).collect::<Vec<_>>()).unwrap().verdict
        };
        (0..200).filter(|&seed| run(seed) == verdict).count()
    }

    #[test]
    fn verdicts_follow_the_truth() {
        assert!(share_of(TrendVerdict::Stalled, |_| 100.0) >= 190);
        assert!(share_of(TrendVerdict::Stalled, |doublings| 50.0 * doublings.min(5.0)) >= 190);
        assert!(share_of(TrendVerdict::Improving, |doublings| 40.0 * doublings) >= 190);
        assert!(share_of(TrendVerdict::Declining, |doublings| -40.0 * doublings) >= 190);
        assert_eq!(share_of(TrendVerdict::Stalled, |doublings| 15.0 * doublings), 0);
    }

    /// Millions of nodes, ratings and their deviations, of the run of `champion`, which went on to gain 40 more.
    #[test]
    fn a_default_run_that_rests_for_some_minutes_is_not_stalled() {
        let nodes = [1453, 2278, 3280, 4493, 5939, 7346, 8931, 10856, 12833];
        let ratings = [737.4, 766.2, 781.7, 770.1, 789.9, 781.2, 790.9, 776.3, 768.9];
        let deviations = [10.5, 9.6, 8.7, 8.4, 8.2, 7.6, 6.9, 6.9, 6.5];
        let row = |at: usize| {
            Row::rated(at as u64 + 1, nodes[at], Elo::around(ratings[at], deviations[at] * deviations[at]))
        };
        let rows: Vec<Row> = (0..nodes.len()).map(row).collect();
        assert_eq!(Trend::of(&rows).unwrap().verdict, TrendVerdict::Unknown);
    }

    #[test]
    fn the_gain_is_for_one_doubling_and_a_short_run_has_none() {
        let row = |generation, elo| Row::rated(generation, 1000 * generation, Elo::around(elo, 100.0));
        assert_eq!(Trend::of(&[row(3, 0.0), row(4, 50.0)]), None);
        let trend = Trend::of(&[row(1, -300.0), row(2, 0.0), row(8, 100.0)]).unwrap();
        assert_eq!(
            trend.to_string(),
            "improving: Elo +50 [+33, +67] for the last doubling of training, since generation 2"
        );
    }
}
