//! The learning curves of several runs, pooled over the seeds of each config.

use super::Row;
use crate::arena::Elo;

/// Student's t for a two-sided 95% interval, for 2 to 10 runs. Beyond that the last is close enough.
const STUDENT_95: [f64; 9] = [12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26];

/// One run's ratings, along a rising axis.
pub(crate) struct Track(Vec<(f64, Elo)>);

impl Track {
    /// `None` if the run was never rated.
    pub fn new(history: &[Row], axis: impl Fn(&Row) -> f64) -> Option<Track> {
        let points: Vec<_> = history.iter().filter_map(|row| Some((axis(row), row.rating()?))).collect();
        (!points.is_empty()).then_some(Track(points))
    }

    /// Between two ratings it is read off the line that joins them. Outside them there is none.
    fn at(&self, x: f64) -> Option<Elo> {
        let next = self.0.partition_point(|&(at, _)| at < x);
        let &(right, after) = self.0.get(next)?;
        if right == x {
            return Some(after);
        }
        let (left, before) = self.0[next.checked_sub(1)?];
        let between = |a: f64, b: f64| a + (b - a) * (x - left) / (right - left);
        Some(Elo {
            elo: between(before.elo, after.elo),
            low: between(before.low, after.low),
            high: between(before.high, after.high),
        })
    }
}

/// The runs of one config.
pub(crate) struct Group {
    pub recipe: String,
    pub tracks: Vec<Track>,
}

impl Group {
    /// The stretch of the axis that all its runs cover.
    pub fn extent(&self) -> (f64, f64) {
        let ends = self.tracks.iter().map(|track| (track.0[0].0, track.0[track.0.len() - 1].0));
        ends.fold((0.0, f64::INFINITY), |(start, end), (first, last)| (first.max(start), last.min(end)))
    }

    /// The runs' mean rating. Its interval is the wider of what the seeds' spread and the matches allow.
    pub fn at(&self, x: f64) -> Option<Elo> {
        let ratings: Vec<Elo> = self.tracks.iter().map(|track| track.at(x)).collect::<Option<_>>()?;
        let count = ratings.len() as f64;
        let mean = ratings.iter().map(|rating| rating.elo).sum::<f64>() / count;
        let measured = Elo::around(mean, ratings.iter().map(Elo::variance).sum::<f64>() / (count * count));
        let Some(index) = ratings.len().checked_sub(2) else { return Some(measured) };
        let variance = ratings.iter().map(|rating| (rating.elo - mean).powi(2)).sum::<f64>() / (count - 1.0);
        let margin = (STUDENT_95[index.min(8)] * (variance / count).sqrt()).max(measured.high - mean);
        Some(Elo { elo: mean, low: mean - margin, high: mean + margin })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seeds_are_pooled_where_they_all_have_ratings() {
        let track =
            |end: f64, gain: f64| Track(vec![(1.0, Elo::around(0.0, 1.0)), (end, Elo::around(gain, 1.0))]);
        let group = Group {
            recipe: String::new(),
            tracks: vec![track(3.0, 90.0), track(5.0, 200.0), track(3.0, 110.0)],
        };
        assert_eq!(group.extent(), (1.0, 3.0));
        assert_eq!(group.at(3.0).unwrap().to_string(), "+100 [+75, +125]");
        assert_eq!(group.at(1.0).unwrap().to_string(), "+0 [-1, +1]");
        assert_eq!((group.at(0.5), group.at(4.0)), (None, None));
    }
}
