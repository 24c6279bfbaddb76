//! Training as one process, or as the ranks of an MPI job.

use std::env;

use anyhow::Result;
use serde_json::{Value, json};

use super::options::Threads;
use super::signals::Signals;
use crate::executor::Executor;

/// What launchers set to the number of ranks: Open MPI, then MPICH and Slurm's PMI-2.
const SIZE_VARIABLES: [&str; 2] = ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE"];

/// What the process that writes the run works with.
pub(super) struct Seat {
    pub executor: Executor,
    pub signals: Signals,
}

impl Seat {
    pub fn hands(&self) -> String {
        match (self.executor.workload().filter(|all| all.ranks > 1), rayon::current_num_threads()) {
            (Some(all), _) => format!("{} ranks with {} threads in all", all.ranks, all.threads),
            (None, 1) => "1 thread".to_owned(),
            (None, threads) => format!("{threads} threads"),
        }
    }

    /// `summary`, with what the ranks have done if there are several.
    pub fn with_workload(&self, mut summary: Value) -> Value {
        if let Some(all) = self.executor.workload() {
            summary["cluster"] = json!({
                "ranks": all.ranks,
                "threads": all.threads,
                "batches": all.batches,
                "jobs": all.jobs,
                "remote_jobs": all.remote_jobs,
                "repeated_jobs": all.repeated_jobs,
                "job_seconds": all.job_time.as_secs_f64(),
                "longest_job_seconds": all.longest_job_time.as_secs_f64(),
                "serial_seconds": all.serial_time.as_secs_f64(),
                "job_bytes": all.job_bytes,
                "verdict_bytes": all.verdict_bytes,
            });
        }
        summary
    }
}

/// Runs `train` on rank 0, with any other ranks as its crew.
pub(super) fn lead(threads: &Threads, train: impl FnOnce(&Seat) -> Result<()> + Send) -> Result<()> {
    let signals = Signals::catch()?;
    let ranks = SIZE_VARIABLES.iter().find_map(|name| env::var(name).ok()?.parse::<usize>().ok());
    // Without a launcher, starting MPI would only take time and might fail. PMIx does not give the size.
    #[cfg(feature = "mpi")]
    if ranks.map_or(env::var_os("PMIX_RANK").is_some(), |ranks| ranks > 1) {
        return super::ranks::run(threads, signals, train);
    }
    if ranks.is_some_and(|ranks| ranks > 1) {
        let remedy = "to share one run, install with `--features mpi`";
        super::output::warn(format!("this build has no MPI, so each rank trains alone; {remedy}"));
    }
    threads.start()?;
    train(&Seat { executor: Executor::ALONE, signals })
}
