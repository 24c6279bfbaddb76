//! Training through the public API alone.

use std::fs;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use crownhead::evolution::{Generation, Population, SettingError, Strategy, StrategyError};
use crownhead::players::shipped;
use crownhead::run::{Address, Config, Goal, Overrides, Run, RunError, Start};
use crownhead::search::{Limit, Stop};
use serde::{Deserialize, Serialize};
use tempfile::{TempDir, tempdir};

/// Adds a growing amount to one weight, which it counts in a state of its own.
#[derive(Default, Serialize, Deserialize)]
struct Drift {
    size: f32,
    behaviour: String,
}

static JOBS_RUNNING: AtomicUsize = AtomicUsize::new(0);

impl Strategy for Drift {
    fn name(&self) -> &str {
        "drift"
    }

    fn check(&self) -> Result<(), SettingError> {
        if self.size < 0.0 { Err(SettingError::new("size", "must not be negative")) } else { Ok(()) }
    }

    fn initialize(&self, generation: &Generation) -> Result<Population, StrategyError> {
        Ok(Population::new(generation.new_network(0), [generation.new_network(1)]).with_state(&0u32)?)
    }

    fn advance(&self, population: &Population, generation: &Generation) -> Result<Population, StrategyError> {
        let (leader, count) = (population.leader(), population.state::<u32>()? + 1);
        match self.behaviour.as_str() {
            "Play" => drop(generation.play(&leader, &leader, 2, Limit::Depth(1), generation.seed(0))?),
            "fail" => return Err("out of ideas".into()),
            "stray" => return Ok(Population::new(shipped("evolved").unwrap(), [])),
            "linger" => drop(generation.map(100, |_| {
                JOBS_RUNNING.fetch_add(1, SeqCst);
                while !generation.stop().is_raised() {
                    std::thread::sleep(Duration::from_millis(1));
                }
                std::thread::sleep(Duration::from_millis(100));
                JOBS_RUNNING.fetch_sub(1, SeqCst);
            })),
            _ => {}
        }
        let mut weights = leader.weights().to_vec();
        weights[0] += self.size * count as f32;
        Ok(Population::new(leader.with_weights(weights)?, population.networks().skip(1))
            .with_state(&count)?)
    }
}

fn overrides(assignments: &str) -> Overrides {
    assignments.split_whitespace().fold(Overrides::default(), |all, one| all.with(one).unwrap())
}

fn drift(assignments: &str) -> (TempDir, Run) {
    let settings = overrides(&format!("seed=1 hidden=2 rating_depth=1 size=0.25 {assignments}"));
    let (folder, config) = (tempdir().unwrap(), Config::with_strategy(&Drift::default(), settings).unwrap());
    let run = Run::create(folder.path().join("run"), &Start::new(config).unwrap()).unwrap();
    (folder, run)
}

#[test]
fn a_strategy_of_ones_own_is_rated_resumed_and_forked_with_its_state() {
    let ((_kept, mut whole), (folder, mut broken)) = (drift("behaviour=Play"), drift("behaviour=Play"));
    whole.set_goal(Goal::generations(3)).unwrap();
    whole.train(|_| {}).unwrap();
    broken.step().unwrap();
    let path = broken.path().to_owned();
    assert!(matches!(Run::open_with::<Drift>(&path), Err(RunError::Locked(_))));
    drop(broken);
    assert!(matches!(Run::open(&path), Err(RunError::ForeignStrategy(_))));
    let mut resumed = Run::open_with::<Drift>(&path).unwrap();
    (0..2).for_each(|_| resumed.step().unwrap());
    let last = |run: &Run| fs::read(run.path().join("checkpoints/00000003.ckpt")).unwrap();
    assert!(last(&resumed) == last(&whole));
    assert_eq!((resumed.checkpoint().leader().weights()[0], resumed.last_row().games), (2.5, 12));
    assert!(resumed.checkpoint().best_rating().is_some() && resumed.take_warnings().is_empty());

    let start = Start::fork_with::<Drift>(folder.path().join("run@1"), overrides("size=1")).unwrap();
    let mut fork = Run::create(folder.path().join("fork"), &start).unwrap();
    fork.step().unwrap();
    let file = folder.path().join("fork.crown");
    Address::new(folder.path().join("fork@2")).network(&mut drop).unwrap().export(&file).unwrap();
    assert_eq!(crownhead::network::Network::load(file).unwrap().weights()[0], 3.25);
}

#[test]
fn a_strategy_that_counts_no_games_is_rated_all_the_same() {
    let (_folder, mut run) = drift("");
    let rated = (1..=5).filter(|_| run.step().is_ok() && run.last_row().rating().is_some());
    assert_eq!(rated.collect::<Vec<_>>(), [1, 2, 4]);
}

#[test]
fn a_strategys_faults_are_errors_and_nothing_is_saved() {
    for (behaviour, cause) in
        [("fail", "out of ideas"), ("stray", "its networks must be 128-2-1 in 2 buckets")]
    {
        let (_folder, mut run) = drift(&format!("behaviour={behaviour}"));
        assert_eq!(run.step().unwrap_err().to_string(), format!("the strategy failed: {cause}"));
        assert_eq!(Address::new(run.path()).checkpoint(&mut drop).unwrap().generation(), 0);
    }
    for (assignment, cause) in
        [("size=-1", "`size` must not be negative"), ("sise=1", "did you mean `size`?")]
    {
        let error = Config::with_strategy(&Drift::default(), overrides(assignment)).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn cancelling_waits_for_every_job_and_saves_none_of_their_work() {
    let ((_folder, mut run), stop) = (drift("behaviour=linger"), Stop::default());
    run.set_stop(stop.clone());
    let ended = run.train(|_| _ = (JOBS_RUNNING.load(SeqCst) > 0).then(|| stop.raise()));
    assert!(matches!(ended, Err(RunError::Cancelled)));
    assert_eq!((JOBS_RUNNING.load(SeqCst), run.checkpoint().generation()), (0, 0));
}

/// Each of these generations would take days.
#[test]
fn every_built_in_strategy_can_be_cancelled_in_the_middle_of_a_search() {
    for settings in [
        "preset=blondie24 depth=12",
        "preset=es depth=8 openings=256 rounds=10000",
        "depth=12 hidden=8 games=100000 max_games=100000",
        "preset=coevolution depth=8 rounds=10000",
        "preset=fogel1999 depth=1 population=2 rating_depth=12",
    ] {
        let (folder, stop) = (tempdir().unwrap(), Stop::default());
        let start = Start::new(Config::new(overrides(settings)).unwrap()).unwrap();
        let mut run = Run::create(folder.path(), &start).unwrap();
        run.set_stop(stop.clone());
        let ended = run.train(|run| _ = (run.seconds() > 0.2).then(|| stop.raise()));
        assert!(matches!(ended, Err(RunError::Cancelled)), "{settings}");
    }
}

#[test]
fn a_history_that_is_edited_during_training_keeps_its_edits_and_its_columns_in_line() {
    let (_folder, mut run) = drift("");
    run.step().unwrap();
    let path = run.path().join("history.csv");
    let edited: String =
        fs::read_to_string(&path).unwrap().lines().map(|line| format!("mine,{line}\r\n")).collect();
    fs::write(&path, edited).unwrap();
    (0..2).for_each(|_| run.step().unwrap());
    let starts = |line: &str| line.split(',').take(2).collect::<Vec<_>>().join(",");
    assert_eq!(
        fs::read_to_string(&path).unwrap().lines().map(starts).collect::<Vec<_>>(),
        ["mine,generation", "mine,1", ",2", ",3"]
    );
}
