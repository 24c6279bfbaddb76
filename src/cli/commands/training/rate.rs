//! `rate`.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, value_parser};
use serde_json::{Value, json};

use crate::arena::{Elo, Match};
use crate::cli::event::EventArgs;
use crate::cli::plot::{self, Curve};
use crate::cli::terminal::output::{self, shown};
use crate::players::NamedPlayer;
use crate::run::{Address, RunError};
use crate::tournament::Format;
use crate::tournament::{Dominance, Results, Trajectory};
use crate::web::api::report::with_elo;

const MOST_GENERATIONS: usize = 100;

#[derive(Args)]
pub(crate) struct Rate {
    /// The run, up to its newest generation or to GEN. Leaders search to depth 4 unless told otherwise
    #[arg(value_name = "DIR[@GEN]")]
    run: PathBuf,
    /// How many saved generations play, evenly spaced from the first to the last
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u8).range(2..=MOST_GENERATIONS as i64))]
    count: u8,
    /// The generations that play instead
    #[arg(long, value_name = "A,B...", value_delimiter = ',', conflicts_with = "count")]
    generations: Vec<u64>,
    /// Games between each two, rounded up to whole pairs [default: 200, or all of --openings]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    games: Option<u32>,
    /// Draw the CIAO plot, which shows each generation against each earlier one, and the ratings
    #[arg(long, value_name = "FILE.svg", value_parser = plot::svg_path)]
    plot: Option<PathBuf>,
    #[command(flatten)]
    args: EventArgs,
}

/// The finished games among the generations.
struct RoundRobin {
    generations: Vec<u64>,
    ratings: Vec<Elo>,
    table: Dominance,
    games: usize,
    time_control: String,
}

impl Rate {
    pub fn run(self) -> Result<()> {
        let (generations, players): (Vec<u64>, Vec<NamedPlayer>) = self.leaders()?.into_iter().unzip();
        ensure!(
            generations.len() >= 2,
            "rating needs two generations of {}, and has fewer",
            shown(&self.run)
        );
        let mut prepared = self.args.prepare_with("tournament", Format::RoundRobin, |_| Ok(players))?;
        let rounds = prepared.rounds(self.games, Match::DEFAULT_GAMES);
        let time_control = prepared.event.conditions.time_control();
        let watch = |_: &Results, _: &_| ControlFlow::Continue(String::new());
        prepared.play(Vec::new(), rounds, watch, |Results { standings, games, .. }, interrupted| {
            let table = Dominance::new(standings, generations.len());
            let played =
                RoundRobin { generations, ratings: standings.ratings(), table, games: *games, time_control };
            self.show(&played, interrupted)
        })
    }

    /// The plot is drawn even if nothing can be printed.
    fn show(&self, played: &RoundRobin, interrupted: bool) -> Result<()> {
        let printed = if self.args.json { output::json(&played.json(interrupted)) } else { played.print() };
        if let Some(path) = self.plot.as_ref().filter(|_| !interrupted) {
            self.args.force.save_plot(path, &played.plot(&shown(&self.run))?)?;
        }
        printed
    }

    /// A run in progress may thin out a generation that was picked for it, and then the others go ahead.
    fn leaders(&self) -> Result<Vec<(u64, NamedPlayer)>> {
        let address = Address::new(&self.run);
        let last = address.checkpoint(&mut output::warn)?.generation();
        let mut saved = address.generations()?;
        saved.retain(|&generation| generation <= last);
        let wanted = match self.generations.is_empty() {
            true => evenly_spaced(&saved, self.count.into()),
            false => self.generations.iter().copied().collect(),
        };
        ensure!(wanted.len() <= MOST_GENERATIONS, "at most {MOST_GENERATIONS} generations can play");
        let mut leaders = Vec::new();
        for generation in wanted {
            match address.folder.at(generation) {
                Err(error @ (RunError::Read { .. } | RunError::ThinnedOut { .. }))
                    if self.generations.is_empty() =>
                {
                    output::warn(format!("leaving out generation {generation}: {error}"));
                }
                loaded => {
                    let name = format!("generation {generation}");
                    let leader = loaded?.leader();
                    leaders.push((generation, NamedPlayer::of_network(&name, leader)));
                }
            }
        }
        Ok(leaders)
    }
}

/// Of the `saved` generations, which are in order, the nearest to each of `count` even steps from first to last.
fn evenly_spaced(saved: &[u64], count: usize) -> BTreeSet<u64> {
    if saved.len() <= count {
        return saved.iter().copied().collect();
    }
    let first = saved[0];
    let last = saved[saved.len() - 1];
    let mut picked = BTreeSet::from([first, last]);
    for step in 1..count - 1 {
        let target = first + ((last - first) as f64 * step as f64 / (count - 1) as f64).round() as u64;
        let free = saved.iter().filter(|generation| !picked.contains(generation));
        picked.extend(free.min_by_key(|generation| generation.abs_diff(target)));
    }
    picked
}

impl RoundRobin {
    fn print(&self) -> Result<()> {
        let RoundRobin { generations, ratings, table, games, time_control } = self;
        let dominant = table.dominant();
        let setbacks = table.setbacks();
        let cycles = table.cycles();
        let headings = ["Generation", "Elo", "Earlier ones beaten", "Lost to", "Dominant"];
        let mut rows = vec![headings.map(String::from).to_vec()];
        for (entrant, (generation, rating)) in generations.iter().zip(ratings).enumerate() {
            let beaten = (0..entrant).filter(|&earlier| table.beats(entrant, earlier)).count();
            rows.push(vec![
                generation.to_string(),
                rating.to_string(),
                format!("{beaten} of {entrant}"),
                setbacks.iter().filter(|&&(later, _)| later == entrant).count().to_string(),
                if dominant.contains(&entrant) { "yes" } else { "" }.to_owned(),
            ]);
        }
        output::table(&rows, 0)?;
        say!("{games} games at {time_control}. Ratings average 0, with 95% intervals.")?;
        say!(
            "Only clear results count as beating or losing. A dominant generation beats every earlier dominant one."
        )?;
        if let Some(cycle) = cycles.last() {
            let [a, b, c] = cycle.map(|entrant| generations[entrant]);
            say!("Cycles: {}. For example, {a} beats {b}, {b} beats {c}, and {c} beats {a}.", cycles.len())?;
        }
        say!("{}", self.conclusion())
    }

    fn conclusion(&self) -> String {
        let best = self.generations[self.table.dominant().pop().unwrap_or(0)];
        match self.table.trajectory() {
            Trajectory::Progress => {
                format!(
                    "Progress is real, up to generation {best} at least: no generation loses to an earlier one."
                )
            }
            Trajectory::Uneven => {
                format!(
                    "Progress is real up to generation {best}, but uneven: some generations lose to earlier ones."
                )
            }
            Trajectory::Circling => {
                format!("It goes in circles: since generation {best} it has lost ground and won it again.")
            }
            Trajectory::Declining => {
                format!("It is declining: since generation {best} it has only lost ground.")
            }
            Trajectory::Level => {
                format!(
                    "It is level: there is no clear gain since generation {best}. More games may show one."
                )
            }
        }
    }

    fn json(&self, interrupted: bool) -> Value {
        let RoundRobin { generations, ratings, table, games, .. } = self;
        let dominant = table.dominant();
        let entries = generations.iter().zip(ratings).enumerate().map(|(entrant, (generation, rating))| {
            with_elo(
                json!({ "generation": generation, "dominant": dominant.contains(&entrant) }),
                Some(*rating),
            )
        });
        let matches = table.pairs().map(|(later, earlier)| {
            let tally = table.tally(later, earlier);
            let result = json!({
                "generation": generations[later],
                "opponent": generations[earlier],
                "wins": tally.wins(),
                "draws": tally.draws(),
                "losses": tally.losses(),
                "score": tally.score(),
                "clear": table.beats(later, earlier) || table.beats(earlier, later),
            });
            with_elo(result, (tally.games() > 0).then(|| tally.elo()))
        });
        let cycles: Vec<[u64; 3]> =
            table.cycles().iter().map(|cycle| cycle.map(|at| generations[at])).collect();
        json!({
            "verdict": table.trajectory().word(),
            "games": games,
            "interrupted": interrupted,
            "ratings": entries.collect::<Value>(),
            "matches": matches.collect::<Value>(),
            "cycles": cycles,
        })
    }

    fn plot(&self, run: &str) -> Result<String> {
        let points = self.generations.iter().zip(&self.ratings).map(|(&at, &rating)| (at as f64, rating));
        let label = format!("{run}: {} games at {}", self.games, self.time_control);
        plot::ciao(
            &self.conclusion(),
            &self.generations,
            &self.table,
            Curve { label, points: points.collect() },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn generations_are_picked_evenly_however_the_run_has_thinned_out() {
        let picked = |saved: &[u64], count| Vec::from_iter(evenly_spaced(saved, count));
        assert_eq!(picked(&Vec::from_iter(0..=48), 5), [0, 12, 24, 36, 48]);
        assert_eq!(picked(&[0, 32, 64, 96, 98, 99, 100], 4), [0, 32, 64, 100]);
        assert_eq!(picked(&[0, 97, 98, 99, 100], 4), [0, 97, 98, 100]);
        assert_eq!(picked(&[7, 8], 10), [7, 8]);
    }
}
