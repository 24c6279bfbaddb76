//! Signs that a run is no longer worth its time.

use std::fmt;

use crate::run::{Config, Row, Trend, TrendVerdict};

/// A `tanh` unit with such a weight is a switch, which small mutations no longer move.
const SATURATED_WEIGHT: f32 = 50.0;

const HIGHEST_DRAW_RATE: f32 = 0.9;
const RECENT_GENERATIONS: usize = 10;

/// A network that scores in men starts out counting pieces, which is rated from about -110 to 0.
const BELOW_COUNTING: f64 = -200.0;

/// A fall of more than this, between the ends of two intervals, is a collapse.
const COLLAPSE: f64 = 150.0;

/// One thing that is wrong with a run.
pub(in crate::run) struct Symptom {
    /// Its kind. Training warns of each kind once.
    pub name: &'static str,
    detail: String,
}

impl fmt::Display for Symptom {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.detail)
    }
}

/// A run's symptoms in words.
#[cfg(feature = "cli")]
pub(crate) fn warnings(config: &Config, history: &[Row]) -> Vec<String> {
    symptoms(config, history).iter().map(Symptom::to_string).collect()
}

/// `history` needs its rated rows and its last ten.
pub(in crate::run) fn symptoms(config: &Config, history: &[Row]) -> Vec<Symptom> {
    let found = [
        collapsed(config, history).or_else(|| weakened(history)),
        stalled(history),
        saturated(history),
        drawn(history),
    ];
    found.into_iter().flatten().collect()
}

fn collapsed(config: &Config, history: &[Row]) -> Option<Symptom> {
    let ratings = || history.iter().filter_map(Row::rating);
    let latest = ratings().next_back()?;
    let fall = if config.architecture().kind.counts_men() && latest.high < BELOW_COUNTING {
        "weaker than an untrained network"
    } else if ratings().any(|earlier| latest.high < earlier.low - COLLAPSE) {
        "far below an earlier one"
    } else {
        return None;
    };
    let detail = format!(
        "at Elo {latest} the newest network is {fall}; lower `mutation_size`, `learning_rate` or `step`"
    );
    Some(Symptom { name: "collapsed", detail })
}

/// Only a run that starts from a given network has a rating for generation 0.
fn weakened(history: &[Row]) -> Option<Symptom> {
    let start = history.iter().take_while(|row| row.generation == 0).find_map(Row::rating)?;
    let latest = history.iter().rev().find_map(Row::rating)?;
    let detail =
        format!("at Elo {latest} the newest network is below the one that the run started from, at {start}");
    (latest.high < start.low).then_some(Symptom { name: "weakened", detail })
}

fn stalled(history: &[Row]) -> Option<Symptom> {
    let trend = Trend::of(history)?;
    let name = match trend.verdict {
        TrendVerdict::Stalled => "stalled",
        TrendVerdict::Declining => "declining",
        TrendVerdict::Improving | TrendVerdict::Unknown => return None,
    };
    Some(Symptom { name, detail: format!("{}; try a fork with other settings", trend.gain_in_words()) })
}

fn saturated(history: &[Row]) -> Option<Symptom> {
    let weight = history.last()?.largest_weight;
    let detail = format!(
        "the largest weight is {weight:.0}, so units are stuck at their limits; \
         lower `mutation_size` or `mutation_adaptation`"
    );
    (weight > SATURATED_WEIGHT).then_some(Symptom { name: "saturated", detail })
}

fn drawn(history: &[Row]) -> Option<Symptom> {
    let recent = history.last_chunk::<RECENT_GENERATIONS>()?;
    let detail = "over 90% of the games are drawn, which leaves selection little to go on".to_owned();
    recent
        .iter()
        .all(|row| row.draw_rate > HIGHEST_DRAW_RATE)
        .then_some(Symptom { name: "too many draws", detail })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::Elo;
    use crate::run::Overrides;

    fn names(history: &[Row]) -> Vec<&'static str> {
        let config = Config::new(Overrides::default()).unwrap();
        symptoms(&config, history).iter().map(|symptom| symptom.name).collect()
    }

    #[test]
    fn large_weights_and_drawn_games_are_two_symptoms() {
        let mut row = Row::default();
        (row.generation, row.largest_weight, row.draw_rate) = (10, 60.0, 0.95);
        assert_eq!(names(&[row; 10]), ["saturated", "too many draws"]);
    }

    #[test]
    fn a_leader_that_is_clearly_below_the_given_network_is_a_symptom() {
        let row = |generation, elo| Row::rated(generation, generation, Elo::around(elo, 100.0));
        assert_eq!(names(&[row(0, 780.0), row(1, 690.0)]), ["weakened"]);
        assert!(names(&[row(0, 780.0), row(1, 760.0)]).is_empty());
    }
}
