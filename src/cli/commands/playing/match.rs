//! `match`.

use std::ops::ControlFlow;

use anyhow::Result;
use clap::{Args, value_parser};
use serde_json::{Value, json};

use crate::arena::{self, Sprt};
use crate::checkers::Rules;
use crate::cli::event::{EventArgs, of_game};
use crate::cli::options::PLAYER_HELP;
use crate::cli::terminal::output;
use crate::tournament::Format;
use crate::tournament::Results;
use crate::web::api::report::with_elo;

const MOST_SPRT_GAMES: usize = 20_000;

#[derive(Args)]
#[command(after_help = PLAYER_HELP)]
pub(crate) struct Match {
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
    args: EventArgs,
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
        let mut prepared =
            self.args.prepare("match", Format::RoundRobin, &[self.a.clone(), self.b.clone()])?;
        let rounds = prepared.rounds(
            self.games,
            if self.sprt.is_some() { MOST_SPRT_GAMES } else { arena::Match::DEFAULT_GAMES },
        );
        if self.games.is_some_and(|games| games % 2 == 1) {
            output::note(&format!(
                "Each opening is played from both sides, which makes {} games.",
                2 * rounds
            ));
        }
        let conditions = &prepared.event.conditions;
        let rules = conditions.rules;
        let own_limits =
            conditions.clock.is_none() && conditions.players.iter().all(|player| player.limit.is_some());
        let time_control = if own_limits { "their own limits".to_owned() } else { conditions.time_control() };
        let watch = |results: &Results, _: &_| {
            let tally = results.standings.between(0, 1);
            match self.sprt.and_then(|sprt| sprt.decision(&tally)) {
                Some(_) => ControlFlow::Break(()),
                None => ControlFlow::Continue(format!("Elo {}", tally.elo())),
            }
        };
        prepared.play(Vec::new(), rounds, watch, |results, interrupted| match self.args.json {
            true => output::json(&self.to_json(results, rules, interrupted)),
            false => self.print(results, rules, &time_control),
        })
    }

    fn to_json(&self, results: &Results, rules: Rules, interrupted: bool) -> Value {
        let tally = results.standings.between(0, 1);
        let sprt = self.sprt.map(|sprt| {
            let accepted = sprt.decision(&tally).map(|high| if high { "elo1" } else { "elo0" });
            json!({ "elo0": sprt.low, "elo1": sprt.high, "llr": sprt.llr(&tally), "accepted": accepted })
        });
        let summary = json!({
            "a": results.names[0],
            "b": results.names[1],
            "rules": rules.name(),
            "games": tally.games(),
            "distinct_games": results.distinct_games().min(tally.games() as usize),
            "wins": tally.wins(),
            "draws": tally.draws(),
            "losses": tally.losses(),
            "score": tally.score(),
            "forfeits": { "a": results.standings.forfeits(0), "b": results.standings.forfeits(1) },
            "sprt": sprt,
            "interrupted": interrupted,
        });
        with_elo(summary, (tally.games() > 0).then(|| tally.elo()))
    }

    fn print(&self, results: &Results, rules: Rules, time_control: &str) -> Result<()> {
        let tally = results.standings.between(0, 1);
        let (a, b) = (&results.names[0], &results.names[1]);
        say!("{a} against {b}: {} games{} at {time_control}", tally.games(), of_game(rules))?;
        if tally.games() == 0 {
            return Ok(());
        }
        let (wins, draws, losses) = (tally.wins(), tally.draws(), tally.losses());
        say!("Won {wins}, drew {draws}, lost {losses}: {:.1}%", 100.0 * tally.score())?;
        for (entrant, name) in results.names.iter().enumerate() {
            if let forfeits @ 1.. = results.standings.forfeits(entrant) {
                say!("{name} forfeited {forfeits}")?;
            }
        }
        say!("Elo {} (95% interval)", tally.elo())?;
        let Some(sprt @ Sprt { low, high }) = self.sprt else { return Ok(()) };
        match sprt.decision(&tally) {
            None => say!("SPRT: undecided between {low:+} and {high:+}; it needs more games"),
            Some(true) => say!("SPRT: the lead is {high:+} or more, rather than {low:+}"),
            Some(false) => say!("SPRT: the lead is {low:+} or less, rather than {high:+}"),
        }
    }
}
