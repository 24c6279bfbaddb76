//! Reading runs, and training them one generation at a time.

use std::path::{Path, PathBuf};

use crownhead::run::{self, Address, Config, Goal, Overrides, Run, Start};
use pyo3::prelude::*;
use serde::Serialize;

use crate::ask_tell::AskTell;
use crate::errors::{self, RunError, invalid, of_run};
use crate::network::Network;
use crate::worker::{self, Caller};

/// Each setting is `KEY=VALUE`.
fn with_settings(overrides: Overrides, settings: &[String]) -> PyResult<Overrides> {
    settings.iter().try_fold(overrides, |overrides, setting| overrides.with(setting)).map_err(invalid)
}

/// The network that a run with these settings would start from.
#[pyfunction]
pub fn untrained_network(py: Python, settings: Vec<String>) -> PyResult<Network> {
    let config = AskTell::config(with_settings(Overrides::default(), &settings)?)?;
    let start = worker::run(py, 1, |_| Start::new(config).map_err(of_run))?;
    Ok(Network(start.checkpoint().population().leader()))
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("rows and records are plain data")
}

#[pyclass(frozen, module = "crownhead._native")]
pub struct Checkpoint(run::Checkpoint);

#[pymethods]
impl Checkpoint {
    fn generation(&self) -> u64 {
        self.0.generation()
    }

    fn config(&self) -> String {
        self.0.config().to_toml()
    }

    fn leader(&self) -> Network {
        Network(self.0.leader())
    }

    /// It may play the leader's rating games, as `best_rating` may.
    fn champion(&self, py: Python) -> PyResult<Network> {
        worker::run(py, 0, |_| Ok(Network(self.0.champion())))
    }

    fn members(&self) -> Vec<Network> {
        self.0.members().map(Network).collect()
    }

    fn best_rating(&self, py: Python, so_far: bool) -> PyResult<Option<(f64, f64, f64)>> {
        let best =
            if so_far { self.0.champion_so_far() } else { worker::run(py, 0, |_| Ok(self.0.best_rating()))? };
        Ok(best.map(|(_, rating)| (rating.elo, rating.low, rating.high)))
    }

    /// What an ask-and-tell run saved with it.
    fn state(&self) -> PyResult<Vec<u8>> {
        self.0.population().state().map_err(|error| RunError::new_err(error.to_string()))
    }
}

/// `DIR` or `DIR@GENERATION`.
#[pyclass(frozen, module = "crownhead._native")]
pub struct Folder(Address);

#[pymethods]
impl Folder {
    #[new]
    fn new(address: PathBuf) -> Folder {
        Folder(Address::new(address))
    }

    fn path(&self) -> PathBuf {
        self.0.path().to_owned()
    }

    fn generations(&self) -> PyResult<Vec<u64>> {
        self.0.generations().map_err(of_run)
    }

    fn checkpoint(&self, py: Python) -> PyResult<Checkpoint> {
        errors::warning(py, |warn| self.0.checkpoint(warn), of_run).map(Checkpoint)
    }

    fn history(&self, py: Python) -> PyResult<String> {
        errors::warning(py, |warn| self.0.history(warn).map(|rows| json(&rows)), of_run)
    }

    fn records(&self, py: Python) -> PyResult<String> {
        errors::warning(py, |warn| self.0.records(warn).map(|records| json(&records)), of_run)
    }
}

/// What a run starts from, if its folder holds none yet.
#[derive(FromPyObject)]
pub struct Recipe {
    is_ask_tell: bool,
    /// A preset or a file.
    source: Option<PathBuf>,
    settings: Vec<String>,
    network: Option<Network>,
    fork: Option<PathBuf>,
}

impl Recipe {
    fn open(&self, path: &Path) -> PyResult<Run> {
        let source = self.source.as_ref().map(Overrides::from_source).transpose().map_err(invalid)?;
        let mut overrides = with_settings(source.unwrap_or_default(), &self.settings)?;
        if let Some(network) = &self.network {
            overrides = overrides.with_shape_of(&network.0);
        }
        let opened = match self.is_ask_tell {
            true => Run::open_matching_with::<AskTell>(path, overrides.clone()),
            false => Run::open_matching(path, overrides.clone()),
        };
        match opened {
            Err(run::RunError::NotARun(_)) => Run::create(path, &self.start(overrides)?).map_err(of_run),
            opened => opened.map_err(of_run),
        }
    }

    fn start(&self, overrides: Overrides) -> PyResult<Start> {
        let config = |overrides| match self.is_ask_tell {
            true => AskTell::config(overrides),
            false => Config::new(overrides).map_err(invalid),
        };
        let start = match (&self.fork, &self.network) {
            (Some(source), _) if self.is_ask_tell => Start::fork_with::<AskTell>(source, overrides),
            (Some(source), _) => Start::fork(source, overrides),
            (_, Some(network)) => Start::from_network(config(overrides)?, &network.0),
            _ => Start::new(config(overrides)?),
        };
        start.map_err(of_run)
    }
}

/// A run that is locked for training, until it is closed.
#[pyclass(module = "crownhead._native")]
pub struct Trainer {
    run: Option<Run>,
    threads: usize,
}

impl Trainer {
    fn run(&mut self) -> PyResult<&mut Run> {
        self.run.as_mut().ok_or_else(|| RunError::new_err("the run is closed"))
    }

    fn work(
        &mut self,
        py: Python,
        work: impl FnOnce(&mut Run, &Caller) -> Result<(), run::RunError> + Send,
    ) -> PyResult<()> {
        let threads = self.threads;
        let run = self.run()?;
        worker::run(py, threads, |caller| {
            run.set_stop(caller.stop.clone());
            work(run, caller).map_err(of_run)
        })?;
        errors::warn(py, run.take_warnings())
    }
}

#[pymethods]
impl Trainer {
    #[new]
    fn new(py: Python, path: PathBuf, recipe: Recipe, threads: usize) -> PyResult<Trainer> {
        let mut run = worker::run(py, threads, |_| recipe.open(&path))?;
        errors::warn(py, run.take_warnings())?;
        Ok(Trainer { run: Some(run), threads })
    }

    fn checkpoint(&mut self) -> PyResult<Checkpoint> {
        Ok(Checkpoint(self.run()?.checkpoint().clone()))
    }

    fn last_row(&mut self) -> PyResult<String> {
        Ok(json(&self.run()?.last_row()))
    }

    /// `seconds` count from now. With neither limit, the run keeps those that it has.
    fn set_goal(&mut self, generations: Option<u64>, seconds: Option<f64>) -> PyResult<()> {
        let run = self.run()?;
        let mut goal = Goal::default();
        goal.generations = generations;
        goal.seconds = seconds.map(|more| run.seconds() + more);
        if goal.is_open_ended() {
            (goal.generations, goal.seconds) = (run.goal().generations, run.goal().seconds);
        }
        run.set_goal(goal).map_err(of_run)
    }

    fn log_to_tensorboard(&mut self, folder: PathBuf) -> PyResult<()> {
        self.run()?.log_to_tensorboard(folder).map_err(of_run)
    }

    fn is_finished(&mut self) -> PyResult<bool> {
        let run = self.run()?;
        Ok(run.goal().is_reached(run.checkpoint().generation(), run.seconds()))
    }

    fn step(&mut self, py: Python, make: Option<Py<PyAny>>) -> PyResult<()> {
        self.work(py, |run, caller| {
            if let Some(make) = make {
                run.set_strategy(AskTell::calling(make, caller))?;
            }
            run.step()
        })
    }

    /// Marks the run as finished where it stands, and rates its last generation.
    fn finish(&mut self, py: Python) -> PyResult<()> {
        self.work(py, |run, _| {
            run.set_goal(Goal::generations(run.checkpoint().generation()))?;
            run.rate_last_generation()
        })
    }

    fn close(&mut self) {
        self.run = None;
    }
}
