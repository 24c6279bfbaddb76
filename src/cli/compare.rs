//! `compare`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use serde_json::{Value, json};

use super::output::{self, shown};
use super::plot::{self, Curve};
use crate::report::with_elo;
use crate::run::{Address, Group, Row, Track};

const CURVE_POINTS: usize = 60;

/// The table's columns, as shares of the stretch that every run covers.
const COLUMNS: [f64; 3] = [0.25, 0.5, 1.0];

#[derive(Args)]
pub(super) struct Compare {
    /// The runs. Those that differ only in their seed are pooled
    #[arg(value_name = "DIR", required = true)]
    runs: Vec<PathBuf>,
    /// What to set the runs against
    #[arg(long, value_enum, default_value = "cpu-time")]
    by: Axis,
    /// Write the curves as CSV
    #[arg(long, value_name = "FILE.csv")]
    csv: Option<PathBuf>,
    /// Draw the curves
    #[arg(long, value_name = "FILE.svg", value_parser = plot::svg_path)]
    plot: Option<PathBuf>,
    /// Print the curves as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Axis {
    #[value(alias = "cpu", alias = "time")]
    CpuTime,
    #[value(alias = "generation")]
    Generations,
}

impl Axis {
    fn of(self, row: &Row) -> f64 {
        if self == Axis::CpuTime { row.cpu_seconds } else { row.generation as f64 }
    }

    /// As a column of `history.csv`, and in words.
    fn names(self) -> (&'static str, &'static str) {
        if self == Axis::CpuTime { ("cpu_seconds", "CPU seconds") } else { ("generation", "Generation") }
    }

    fn rounded(self, x: f64) -> f64 {
        if self == Axis::CpuTime { (x * 1000.0).round() / 1000.0 } else { x.round() }
    }
}

impl Compare {
    pub fn run(self) -> Result<()> {
        let groups = self.groups()?;
        let curves: Vec<Curve> = groups.iter().map(|group| self.curve(group)).collect();
        if let Some(path) = &self.plot {
            plot::save(path, self.by.names().1, &curves)?;
        }
        if let Some(path) = &self.csv {
            self.save_csv(path, &groups, &curves)?;
        }
        if !self.json {
            return self.print(&groups);
        }
        let entries = groups.iter().zip(&curves).map(|(group, curve)| {
            let points =
                curve.points.iter().map(|&(x, elo)| with_elo(json!({ self.by.names().0: x }), Some(elo)));
            json!({ "recipe": group.recipe, "runs": group.tracks.len(), "points": points.collect::<Value>() })
        });
        output::json(&json!({ "groups": entries.collect::<Value>() }))
    }

    fn groups(&self) -> Result<Vec<Group>> {
        let (mut groups, mut seen) = (Vec::<Group>::new(), Vec::new());
        for path in &self.runs {
            let address = Address::new(path);
            let checkpoint = address.checkpoint(&mut output::warn)?;
            let history = address.folder.history(&checkpoint, &mut output::warn)?;
            let Some(track) = Track::new(&history, |row| self.by.of(row)) else {
                bail!("{} has no rated generation to compare", shown(path));
            };
            let recipe = checkpoint.config.recipe();
            // A copy of a run is no second opinion. Runs from different founders differ from their first row.
            let identity = (recipe.clone(), checkpoint.config.seed(), history[0].nodes);
            if seen.contains(&identity) {
                output::warn(format!(
                    "leaving out {}: it has the config and seed of an earlier run",
                    shown(path)
                ));
                continue;
            }
            seen.push(identity);
            match groups.iter_mut().find(|group| group.recipe == recipe) {
                Some(group) => group.tracks.push(track),
                None => groups.push(Group { recipe, tracks: vec![track] }),
            }
        }
        Ok(groups)
    }

    fn curve(&self, group: &Group) -> Curve {
        let (start, end) = group.extent();
        // Closer together at first, where curves are steep.
        let along = |step: usize| start + (end - start) * (step as f64 / CURVE_POINTS as f64).powi(2);
        let mut xs: Vec<f64> = (0..=CURVE_POINTS).map(|step| self.by.rounded(along(step))).collect();
        xs.dedup();
        let label = match group.tracks.len() {
            1 => group.recipe.clone(),
            runs => format!("{} ({runs} seeds)", group.recipe),
        };
        Curve { label, points: xs.into_iter().filter_map(|x| Some((x, group.at(x)?))).collect() }
    }

    fn save_csv(&self, path: &Path, groups: &[Group], curves: &[Curve]) -> Result<()> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(["recipe", "runs", self.by.names().0, "elo", "elo_low", "elo_high"])?;
        for (group, curve) in groups.iter().zip(curves) {
            for (x, elo) in &curve.points {
                // A recipe starts with a preset's name, so no spreadsheet takes it for a formula.
                let figures = [elo.elo, elo.low, elo.high].map(|figure| format!("{figure:.1}"));
                writer.serialize((&group.recipe, group.tracks.len(), x, figures))?;
            }
        }
        output::save(path, &writer.into_inner()?)
    }

    fn print(&self, groups: &[Group]) -> Result<()> {
        let common = groups.iter().map(|group| group.extent().1).fold(f64::INFINITY, f64::min);
        let mut xs = COLUMNS.map(|share| self.by.rounded(share * common)).to_vec();
        xs.dedup();
        let heading = |x: f64| {
            if self.by == Axis::CpuTime { format!("{x:.1} CPU s") } else { format!("generation {x}") }
        };
        let mut rows = vec![
            ["Config", "Runs"].map(String::from).into_iter().chain(xs.iter().map(|&x| heading(x))).collect(),
        ];
        for group in groups {
            let ratings = xs.iter().map(|&x| group.at(x).map_or("-".to_owned(), |elo| elo.to_string()));
            rows.push(
                [group.recipe.clone(), group.tracks.len().to_string()].into_iter().chain(ratings).collect(),
            );
        }
        output::table(&rows, 1)?;
        say!("Elo of the leader where `material` is 0, with 95% intervals, as far as every run was rated.")
    }
}
