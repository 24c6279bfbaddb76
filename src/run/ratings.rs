//! Ratings as one joint normal distribution, updated match by match.
//!
//! This is a Kalman filter. It gives the same answer as fitting every match ever played, yet a player can be
//! dropped without loss, so it stays small. A lucky winner's rating falls back as it goes on being played.

use crate::arena::Elo;

/// Player 0 is the anchor, at exactly 0.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Ratings {
    pub means: Vec<f64>,
    pub covariances: Vec<Vec<f64>>,
}

impl Ratings {
    pub fn anchored() -> Ratings {
        Ratings { means: vec![0.0], covariances: vec![vec![0.0]] }
    }

    pub fn is_sound_for(&self, players: usize) -> bool {
        self.means.len() == players
            && self.covariances.len() == players
            && self.covariances.iter().all(|row| row.len() == players)
            && self.covariances.iter().flatten().chain(&self.means).all(|figure| figure.abs() < 1e12)
    }

    /// Adds a player whose rating is that of `like`, give or take `deviation`, and returns its index.
    pub fn add(&mut self, like: usize, deviation: f64) -> usize {
        self.means.push(self.means[like]);
        self.covariances.iter_mut().for_each(|row| row.push(row[like]));
        self.covariances.push(self.covariances[like].clone());
        let added = self.means.len() - 1;
        self.covariances[added][added] += deviation * deviation;
        added
    }

    pub fn remove(&mut self, player: usize) {
        self.means.remove(player);
        self.covariances.remove(player);
        for row in &mut self.covariances {
            row.remove(player);
        }
    }

    /// Takes in a match that measured `a`'s lead over `b`.
    pub fn observe(&mut self, a: usize, b: usize, measured: Elo) {
        let (expected, variance) = self.lead(a, b);
        let total = variance + measured.variance();
        let links: Vec<f64> = self.covariances.iter().map(|row| row[a] - row[b]).collect();
        for ((mean, row), link) in self.means.iter_mut().zip(&mut self.covariances).zip(&links) {
            *mean += link * (measured.elo - expected) / total;
            row.iter_mut().zip(&links).for_each(|(covariance, other)| *covariance -= link * other / total);
        }
    }

    /// The mean and variance of `a`'s lead over `b`.
    pub fn lead(&self, a: usize, b: usize) -> (f64, f64) {
        let variance = self.covariances[a][a] + self.covariances[b][b] - 2.0 * self.covariances[a][b];
        (self.means[a] - self.means[b], variance.max(0.0))
    }

    pub fn of(&self, player: usize) -> Elo {
        Elo::around(self.means[player], self.covariances[player][player])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_adds_up_and_outlives_its_links() {
        let mut ratings = Ratings::anchored();
        for step in 0..4 {
            let previous = usize::from(step > 0);
            let added = ratings.add(previous, 1e5);
            ratings.observe(added, previous, Elo::around(300.0, 100.0));
            if previous > 0 {
                ratings.remove(previous);
            }
        }
        assert_eq!(
            (ratings.of(0).to_string(), ratings.of(1).to_string()),
            ("+0 [+0, +0]".into(), "+1200 [+1161, +1239]".into())
        );
    }
}
