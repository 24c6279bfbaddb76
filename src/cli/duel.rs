//! `match`.

use anyhow::Result;
use clap::{Args, value_parser};
use serde_json::json;

use super::event::{MatchArgs, Results};
use super::options::PLAYER_HELP;
use super::output;
use crate::arena::Sprt;
use crate::report::with_elo;

const USUAL_GAMES: usize = 200;
const MOST_SPRT_GAMES: usize = 20_000;

#[derive(Args)]
#[command(after_help = PLAYER_HELP)]
pub(super) struct Match {
    /// The player from whose side results are given
    a: String,
    /// Its opponent. Both search to depth 4 unless told otherwise
    b: String,
    /// Games to play, rounded up to whole pairs [default: 200, up to 20000 with --sprt, or all of --openings]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    games: Option<u32>,
    /// Stop as soon as it is clear whether A leads by ELO0 or by ELO1 [default: 0,10]
    #[arg(long, value_name = "ELO0,ELO1", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "0,10", value_parser = parse_sprt)]
    sprt: Option<Sprt>,
    #[command(flatten)]
    terms: MatchArgs,
}

fn parse_sprt(text: &str) -> Result<Sprt, &'static str> {
    let bounds = text.split_once(',').and_then(|(low, high)| {
        Some(Sprt { low: low.trim().parse().ok()?, high: high.trim().parse().ok()? })
    });
    bounds
        .filter(|test| -1000.0 <= test.low && test.low < test.high && test.high <= 1000.0)
        .ok_or("give two rising leads within 1000 Elo, as in 0,10")
}

impl Match {
    pub fn run(self) -> Result<()> {
        let mut event = self.terms.prepare(&[self.a.clone(), self.b.clone()])?;
        if let Some(path) = &self.terms.pdn {
            event.keep_ledger(path, "match")?;
        }
        let rounds =
            event.rounds(self.games, if self.sprt.is_some() { MOST_SPRT_GAMES } else { USUAL_GAMES });
        if self.games.is_some_and(|games| games % 2 == 1) {
            output::note(&format!(
                "Each opening is played from both sides, which makes {} games.",
                2 * rounds
            ));
        }
        let verdict = |results: &Results| self.sprt?.verdict(&results.standings.between(0, 1));
        let progress = |results: &Results, _: &_| format!("Elo {}", results.standings.between(0, 1).elo());
        let results = event.play(Vec::new(), rounds, |results| verdict(results).is_some(), progress)?;

        let (tally, [a, b]) = (results.standings.between(0, 1), [0, 1].map(|at| &results.names[at]));
        if self.terms.json {
            let sprt = self.sprt.map(|test| {
                let accepted = verdict(&results).map(|high| if high { "elo1" } else { "elo0" });
                json!({ "elo0": test.low, "elo1": test.high, "llr": test.evidence(&tally), "accepted": accepted })
            });
            let summary = json!({
                "a": a,
                "b": b,
                "games": tally.games(),
                "distinct_games": results.distinct_games(),
                "wins": tally.wins(),
                "draws": tally.draws(),
                "losses": tally.losses(),
                "score": tally.score(),
                "forfeits": { "a": results.forfeits[0], "b": results.forfeits[1] },
                "sprt": sprt,
            });
            return output::json(&with_elo(summary, Some(tally.elo())));
        }
        say!("{a} against {b}: {} games at {}", tally.games(), event.pace_in_force())?;
        say!(
            "Won {}, drew {}, lost {}: {:.1}%",
            tally.wins(),
            tally.draws(),
            tally.losses(),
            100.0 * tally.score()
        )?;
        for (name, forfeits) in
            results.names.iter().zip(&results.forfeits).filter(|(_, forfeits)| **forfeits > 0)
        {
            say!("{name} forfeited {forfeits}")?;
        }
        say!("Elo {} (95% interval)", tally.elo())?;
        match (self.sprt, verdict(&results)) {
            (None, _) => Ok(()),
            (Some(Sprt { low, high }), None) => {
                say!("SPRT: undecided between {low:+} and {high:+}; play more --games")
            }
            (Some(Sprt { low, high }), Some(true)) => {
                say!("SPRT: the lead is {high:+} or more, rather than {low:+}")
            }
            (Some(Sprt { low, high }), Some(false)) => {
                say!("SPRT: the lead is {low:+} or less, rather than {high:+}")
            }
        }
    }
}
