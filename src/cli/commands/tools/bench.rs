//! `bench`.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::Args;
use serde_json::{Value, json};

use crate::cli::terminal::interrupt::PartialResult;
use crate::cli::terminal::output::{self, short};
use crate::network::kernel::Kernel;
use crate::players::parse_duration;
use crate::workloads;

#[derive(Args)]
pub(crate) struct Bench {
    /// Run only the workloads whose names hold this: perft, network, mutants, search, engine, generation or barrier, say
    #[arg(default_value = "", hide_default_value = true)]
    filter: String,
    /// How long to repeat each workload
    #[arg(long, default_value = "300ms", value_parser = parse_duration)]
    time: Duration,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        let mut workloads = workloads::all();
        workloads.retain(|workload| workload.name.contains(&self.filter));
        ensure!(
            !workloads.is_empty(),
            "no workload's name holds '{}'; try perft, network, mutants, search, engine, generation or barrier",
            self.filter
        );
        let kernel = Kernel::active().name();
        output::note(&format!(
            "One thread, except for the barrier; search and training use the {kernel} kernel."
        ));

        let (as_json, planned, mut reference) = (self.json, workloads.len(), 0.0);
        let report = move |results: Vec<Value>| {
            let interrupted = results.len() < planned;
            if interrupted {
                output::note(&format!("Stopped after {} of {planned} workloads.", results.len()));
            }
            let summary = json!({ "kernel": kernel, "results": results, "interrupted": interrupted });
            if as_json { output::json(&summary) } else { Ok(()) }
        };
        let results = PartialResult::new(Vec::new(), report)?;
        for mut workload in workloads {
            let (started, mut count, mut times) = (Instant::now(), 0, Vec::new());
            while times.is_empty() || started.elapsed() < self.time {
                let lap = Instant::now();
                count = (workload.run)();
                times.push(lap.elapsed());
            }
            times.sort();
            let seconds = times[times.len() / 2].as_secs_f64();
            let rate = count as f64 / seconds;
            let remark = match workload.name.split('/').collect::<Vec<_>>()[..] {
                [_, _, "reference"] => {
                    reference = rate;
                    String::new()
                }
                ["network", ..] if reference > 0.0 => format!("{:.0} times the reference", rate / reference),
                ["generation", ..] => format!("{seconds:.3} s"),
                _ => format!("{count} {}", workload.unit),
            };
            if !self.json {
                let line = format!(
                    "{:<28} {:>7} {:<9} {remark}",
                    workload.name,
                    short(rate),
                    format!("{}/s", workload.unit)
                );
                say!("{}", line.trim_end())?;
            }
            let result = json!({
                "name": workload.name,
                "unit": workload.unit,
                "count": count,
                "seconds": seconds,
                "per_second": rate,
            });
            results.update(|results| results.push(result));
        }
        report(results.finish())
    }
}
