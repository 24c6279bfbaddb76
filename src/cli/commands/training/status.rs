//! `status`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::{Value, json};

use crate::cli::force::Force;
use crate::cli::plot::{self, Curve};
use crate::cli::terminal::output::{self, short, shown, span};
use crate::run::{Address, Checkpoint, Goal, Row, Trend, warnings};
use crate::web::api::report::{self, with_elo};

/// A strong leader plays `material` only a few times, and so wide an interval would only confuse.
const WIDEST_INTERVAL_SHOWN: f64 = 400.0;

#[derive(Args)]
pub(crate) struct Status {
    /// The run
    #[arg(value_name = "DIR[@GEN]")]
    run: PathBuf,
    /// Draw the leader's rating, with its interval
    #[arg(long, value_name = "FILE.svg", value_parser = plot::svg_path)]
    plot: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// A label and its text.
type Line = (&'static str, String);

struct Overview {
    checkpoint: Checkpoint,
    history: Vec<Row>,
    last: Row,
    last_rated: Row,
    goal: Goal,
    checkpoints: usize,
}

impl Status {
    pub fn run(self) -> Result<()> {
        let address = Address::new(&self.run);
        let mut checkpoint = address.checkpoint(&mut output::warn)?;
        // A run in training rates its own leaders, and should not lose its cores to whoever looks on.
        if address.is_newest()? && !address.folder.is_training() {
            checkpoint = checkpoint.closed().unwrap_or(checkpoint);
        }
        let history = address.folder.history(&checkpoint, &mut output::warn)?.rows;
        let overview = Overview {
            last: history.last().copied().unwrap_or_default(),
            last_rated: history.iter().rfind(|row| row.rating().is_some()).copied().unwrap_or_default(),
            goal: address.folder.goal(&checkpoint, &mut output::warn),
            checkpoints: address.folder.generations()?.len(),
            checkpoint,
            history,
        };
        if let Some(path) = &self.plot {
            let points = overview
                .history
                .iter()
                .filter_map(|row| Some((row.generation as f64, row.rating()?)))
                .collect();
            let curve = Curve { label: shown(&self.run), points };
            self.force.save_plot(path, &plot::ratings("Generation", &[curve])?)?;
        }
        if self.json { output::json(&overview.json()) } else { overview.print(&shown(&self.run)) }
    }
}

impl Overview {
    fn json(&self) -> Value {
        let (config, last) = (&self.checkpoint.config, &self.last);
        let entry = |(generation, elo)| with_elo(json!({ "generation": generation }), Some(elo));
        let status = json!({
            "strategy": config.strategy_name(),
            "recipe": config.recipe(),
            "seed": config.seed(),
            "network": self.checkpoint.architecture().to_string(),
            "generation": last.generation,
            "last_generation": self.goal.generations,
            "finished": self.goal.is_reached(last.generation, last.seconds),
            "checkpoints": self.checkpoints,
            "games": last.games,
            "nodes": last.nodes,
            "rating_nodes": self.checkpoint.figures.rating_nodes,
            "boards": last.boards,
            "seconds": last.seconds,
            "cpu_seconds": last.cpu_seconds,
            "boards_per_second": last.boards_per_second().round(),
            "draw_rate": last.draw_rate,
            "score_spread": last.score_spread,
            "step_size": last.step_size,
            "largest_weight": last.largest_weight,
            "genes": self.checkpoint.genes().into_iter().collect::<Value>(),
            "champion": self.checkpoint.champion_so_far().map(entry),
            "hall_of_fame": self.checkpoint.hall_of_fame().into_iter().map(entry).collect::<Value>(),
            "against_material": with_elo(json!({}), self.last_rated.against_material()),
            "trend": report::trend(Trend::of(&self.history)),
            "warnings": warnings(config, &self.history),
            "rated_generation": self.last_rated.rating().map(|_| self.last_rated.generation),
        });
        with_elo(status, self.last_rated.rating())
    }

    fn print(&self, name: &str) -> Result<()> {
        let lines = [self.progress(name), self.strength(), self.health()].concat();
        let rows: Vec<_> = lines.into_iter().map(|(label, value)| vec![label.to_owned(), value]).collect();
        output::table(&rows, 2)?;
        warnings(&self.checkpoint.config, &self.history).into_iter().for_each(output::warn);
        Ok(())
    }

    fn progress(&self, name: &str) -> Vec<Line> {
        let (config, last) = (&self.checkpoint.config, &self.last);
        let goal = match self.goal {
            goal if goal.is_reached(last.generation, last.seconds) => ", finished".to_owned(),
            Goal { generations: Some(generations), .. } => format!(" of {generations}"),
            Goal { seconds: Some(seconds), .. } => format!(", {} to go", span(seconds - last.seconds)),
            Goal { until_elo: Some(elo), .. } => format!(", until Elo {elo}"),
            Goal { until_stalled: true, .. } => ", until it stalls".to_owned(),
            _ => ", with no limit".to_owned(),
        };
        let shape = self.checkpoint.architecture();
        let speed = short(last.boards_per_second());
        vec![
            ("Run", format!("{name}: {}, seed {}", config.recipe(), config.seed())),
            ("Network", format!("{shape}, {} weights", shape.weight_count() + shape.pattern_weight_count())),
            ("Generation", format!("{}{goal} ({} kept on disk)", last.generation, self.checkpoints)),
            ("Games", last.games.to_string()),
            (
                "Time",
                format!("{} ({} of CPU), {speed} positions/s", span(last.seconds), span(last.cpu_seconds)),
            ),
        ]
    }

    fn strength(&self) -> Vec<Line> {
        let mut lines = Vec::new();
        if let Some((rating, material)) = self.last_rated.rating().zip(self.last_rated.against_material()) {
            let generation = self.last_rated.generation;
            let depth = self.checkpoint.config.rating_depth();
            lines.push((
                "Leader",
                format!("Elo {rating} at generation {generation} (depth {depth}, `material` = 0)"),
            ));
            if material.high - material.low < WIDEST_INTERVAL_SHOWN {
                lines.push(("", format!("{material} in its games against `material` alone")));
            }
        }
        lines.extend(Trend::of(&self.history).map(|trend| ("Trend", trend.to_string())));
        if let Some((generation, elo)) = self.checkpoint.champion_so_far() {
            let hall = self.checkpoint.hall_of_fame();
            let hall: Vec<_> =
                hall.iter().map(|(generation, elo)| format!("{generation} ({:+.0})", elo.elo)).collect();
            lines.push(("Champion", format!("generation {generation}, Elo {elo}")));
            lines.push(("Hall of fame", hall.join(", ")));
        }
        lines
    }

    fn health(&self) -> Vec<Line> {
        let genes = self.checkpoint.genes();
        let genes: Vec<_> =
            genes.iter().map(|(key, value)| format!("{key} {}", three_digits(*value))).collect();
        let mut lines = Vec::from_iter((!genes.is_empty()).then(|| ("Genes", genes.join(", "))));
        lines.extend([
            ("Draw rate", format!("{:.0}%", 100.0 * self.last.draw_rate)),
            ("Score spread", three_digits(self.last.score_spread).to_string()),
            ("Step size", format!("{:.4}", self.last.step_size)),
            ("Largest weight", format!("{:.2}", self.last.largest_weight)),
        ]);
        lines
    }
}

/// Rounded to three significant digits, for figures whose size differs widely between strategies.
fn three_digits(value: f32) -> f32 {
    format!("{value:.2e}").parse().unwrap_or(value)
}
