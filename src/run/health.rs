//! Signs that a run is no longer worth its time.

use super::Row;

/// A `tanh` unit with such a weight is a switch, which small mutations no longer move.
const SATURATED_WEIGHT: f32 = 50.0;
const SATURATED_DRAW_RATE: f32 = 0.9;

/// Too few ratings cannot tell a stall from noise.
const RATINGS_TO_JUDGE: usize = 12;
const RECENT_GENERATIONS: usize = 10;

pub(crate) fn warnings(history: &[Row]) -> Vec<String> {
    let mut warnings = Vec::new();
    let ratings: Vec<(u64, f64)> =
        history.iter().filter_map(|row| Some((row.generation, row.rating()?.elo))).collect();
    if ratings.len() >= RATINGS_TO_JUDGE {
        let third = ratings.len() / 3;
        let (earlier, later) = ratings[ratings.len() - 2 * third..].split_at(third);
        let total = |part: &[(u64, f64)]| part.iter().map(|(_, elo)| elo).sum::<f64>();
        if total(later) <= total(earlier) {
            warnings.push(format!(
                "stalled: the leader has gained nothing since generation {}; try a fork with other settings",
                earlier[0].0
            ));
        }
    }
    if let Some(last) = history.last().filter(|last| last.largest_weight > SATURATED_WEIGHT) {
        warnings.push(format!(
            "saturated: the largest weight is {:.0}, so units are stuck at their limits; \
             lower `mutation_size` or `mutation_adaptation`",
            last.largest_weight
        ));
    }
    if let Some(recent) = history.last_chunk::<RECENT_GENERATIONS>()
        && recent.iter().all(|row| row.draw_rate > SATURATED_DRAW_RATE)
    {
        warnings.push(
            "saturated: over 90% of the games are drawn, which leaves selection little to go on".to_owned(),
        );
    }
    warnings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_flat_curve_is_a_stall() {
        let stalls = |count: u64, elo: fn(u64) -> f64| {
            let history: Vec<Row> =
                (1..=count).map(|generation| Row::rated(generation, elo(generation))).collect();
            warnings(&history).iter().any(|warning| warning.starts_with("stalled"))
        };
        assert!(stalls(30, |generation| generation.min(10) as f64));
        assert!(!stalls(30, |generation| generation as f64));
        assert!(!stalls(5, |_| 0.0));
    }
}
