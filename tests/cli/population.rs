//! Naming members, and the records of their fitness, parents and diversity.

use std::fs;

use crownhead::evolution::{Generation, Population, Strategy, StrategyError};
use crownhead::run::{Address, Config, Overrides, PopulationRecord, Run, Start};
use serde::{Deserialize, Serialize};

use crate::sandbox::*;

fn records(sandbox: &Sandbox, run: &str) -> Vec<PopulationRecord> {
    Address::new(sandbox.path(run)).records(&mut |warning| panic!("{warning}")).unwrap()
}

#[test]
fn any_member_is_a_player_and_a_wrong_one_is_explained() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("train {CLASSIC} --set islands=2 --seed 1 --out run --generations 2"));
    assert!(sandbox.export("run@2:1") == sandbox.export("run@2"));
    let checkpoint = Address::new(sandbox.path("run@2")).checkpoint(&mut drop).unwrap();
    checkpoint.members().last().unwrap().export(sandbox.path("last.crown")).unwrap();
    assert!(sandbox.export("run@2:6") == sandbox.bytes("last.crown"));
    assert_ne!(sandbox.scores("run@2:2"), sandbox.scores("run@2"));
    holds(&sandbox.run("match run@2:2,depth=1 run@0:3 --depth 1 --games 2"), "run@2:2,depth=1");
    sandbox.run(&format!("train {CLASSIC} --from run@2:5 --out child --generations 1"));
    assert_eq!(sandbox.scores("child@0"), sandbox.scores("run@2:5"));

    for member in ["0", "7", "best", "", "99999999999999999999"] {
        let cause =
            format!("no member '{member}'; its members are 1 to 6. `crownhead inspect run@2` lists them");
        ["eval", "inspect"]
            .iter()
            .for_each(|verb| sandbox.refuses(&format!("{verb} run@2:{member}"), &cause));
    }
    sandbox.refuses("eval run@3:1", "has only reached generation 2");
    for verb in ["resume", "status", "compare"] {
        sandbox.refuses(&format!("{verb} run@2:3"), "run@2:3 is one member");
    }
}

#[test]
fn the_records_agree_with_the_networks() {
    for config in STRATEGIES {
        let sandbox = Sandbox::new();
        let islands = "--set islands=2 --set island_interval=2 --set island_games=2";
        sandbox.run(&format!("train {config} {islands} --seed 1 --out run --generations 3"));
        let weights = |generation: u64, member: usize| {
            let address = Address::new(sandbox.path(&format!("run@{generation}:{member}")));
            address.network(&mut drop).unwrap().weights().to_vec()
        };
        let all = records(&sandbox, "run");
        assert_eq!(all.iter().map(|record| record.generation).collect::<Vec<_>>(), [0, 1, 2, 3]);
        assert_eq!(all[2].members.last().unwrap().role.as_deref(), Some("migrant"));
        for record in &all[1..] {
            // So young an average is its learner, and generation 2 copies one island to the other.
            let is_diverse = record.diversity.unwrap() > 0.0;
            assert_eq!(is_diverse, (config, record.generation) != (MEMETIC, 2), "{config}");
            assert!(record.candidates.unwrap().count >= 2, "{config}");
            for member in &record.members {
                let own = weights(record.generation, member.member);
                let parent = weights(record.generation - 1, member.parents[0]);
                let squares: f32 = own.iter().zip(&parent).map(|(a, b)| (a - b) * (a - b)).sum();
                assert!(((squares / own.len() as f32).sqrt() - member.distance.unwrap()).abs() < 1e-4);
                assert_eq!(member.survivor, own == parent, "{config}");
            }
        }
    }
}

#[test]
fn thinned_records_fit_the_budget_and_have_the_same_bytes_resumed_or_forked() {
    let sandbox = Sandbox::new();
    let train =
        |run: &str, options: &str| sandbox.run(&format!("train {CLASSIC} --seed 1 --out {run} {options}"));
    train("full", "--generations 60");
    train("whole", "--generations 60 --set disk_budget_mb=0.25 --threads 2");
    train("broken", "--generations 10 --set disk_budget_mb=0.25 --threads 1");
    sandbox.run("resume broken --out fork --generations 60");
    // As if it had died between a record and its checkpoint, and then in the middle of a record.
    fs::remove_file(sandbox.checkpoint("broken", 10)).unwrap();
    sandbox.run("resume broken --generations 45");
    sandbox.write("broken/members.bin", [&sandbox.bytes("broken/members.bin")[..], b"CROWNPOP\x01"].concat());
    assert_eq!(sandbox.outputs("resume broken --generations 60").1.find("members.bin"), None);
    let bytes = sandbox.bytes("whole/members.bin");
    assert!(bytes == sandbox.bytes("broken/members.bin") && bytes == sandbox.bytes("fork/members.bin"));
    assert!(bytes.len() <= 5000);

    let (full, thinned) = (records(&sandbox, "full"), records(&sandbox, "whole"));
    assert!(thinned.len() < 40 && thinned.last() == full.last());
    for record in &thinned[1..] {
        let skipped = &full[record.parent_generation.unwrap() as usize + 1..=record.generation as usize];
        let ancestor = |number| skipped.iter().rfold(number, |at: usize, one| one.members[at - 1].parents[0]);
        record.members.iter().for_each(|member| assert_eq!(member.parents[0], ancestor(member.member)));
    }
}

#[test]
fn damaged_or_missing_records_never_stop_a_run() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("train {CLASSIC} --seed 1 --out run --generations 4"));
    let mut bytes = sandbox.bytes("run/members.bin");
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    sandbox.write("run/members.bin", &bytes);
    holds(&sandbox.outputs("inspect run").1, "run/members.bin is damaged");
    holds(&sandbox.outputs("resume run --generations 5").1, "is now run/members.bin.old");
    assert!(sandbox.bytes("run/members.bin.old") == bytes && records(&sandbox, "run").len() == 5);

    fs::remove_file(sandbox.path("run/members.bin")).unwrap();
    let unrecorded = sandbox.run("inspect run");
    ["were not recorded", "two members differ", "run@5:3"].iter().for_each(|part| holds(&unrecorded, part));
    sandbox.run("resume run --generations 6");
    assert_eq!(records(&sandbox, "run")[0].parent_generation, Some(5));
}

/// Keeps its second member as the leader, and gives the first a child.
#[derive(Default, Serialize, Deserialize)]
struct Swap {
    member: usize,
    parent: usize,
}

impl Strategy for Swap {
    fn name(&self) -> &str {
        "swap"
    }

    fn initialize(&self, generation: &Generation) -> Result<Population, StrategyError> {
        Ok(Population::new(generation.new_network(0), [generation.new_network(1)]))
    }

    fn advance(&self, population: &Population, generation: &Generation) -> Result<Population, StrategyError> {
        let first = population.leader();
        let child = first.with_weights(first.weights().iter().map(|weight| weight + 0.5).collect())?;
        generation.record_fitness(0, f32::NAN);
        generation.record_fitness(self.member, 0.1);
        generation.record_parents(1, [self.parent, 1, self.parent]);
        generation.record_role(1, "=child\x1b");
        generation.map(4, |index| generation.record_candidates([index as f32, f32::INFINITY]))?;
        Ok(Population::new(population.networks().last().unwrap(), [child]))
    }
}

fn swapping(sandbox: &Sandbox, name: &str, swap: Swap) -> Run {
    let settings = Overrides::default().with("hidden=1").unwrap().with("rating_share=0").unwrap();
    let start = Start::new(Config::with_strategy(&swap, settings).unwrap()).unwrap();
    Run::create(sandbox.path(name), &start).unwrap()
}

#[test]
fn inspect_shows_what_a_strategy_of_ones_own_recorded() {
    let sandbox = Sandbox::new();
    let mut run = swapping(&sandbox, "run", Swap { member: 1, parent: 0 });
    (0..4).for_each(|_| run.step().unwrap());
    let shown = sandbox.run("inspect run --csv members.csv");
    holds(&shown, "from 0 to 3, median 1.5, among 4 candidates");
    let words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    let rows: Vec<String> = shown.lines().filter(|line| line.starts_with("run@")).map(words).collect();
    assert_eq!(rows, ["run@4:1 2 unchanged", "run@4:2 =child\\u{1b} 0.1 1, 2 0.5"]);
    let table = sandbox.read("members.csv");
    holds(&table, "\n4,2,1,'=child\\u{1b},0.1,3,1 2,false,");
    assert_eq!(table.lines().count(), 11);
    sandbox.refuses("inspect run@1 --csv members.csv", "it has rows that the new table lacks");
    sandbox.refuses("inspect run --csv run/history.csv", "a file of another kind");

    let json = sandbox.json("inspect run@3:2");
    assert_eq!(
        (json["members"][1]["fitness"].as_f64(), json["common_ancestor"].is_null()),
        (Some(0.1), true)
    );
    let steps = json["line_of_descent"].as_array().unwrap().iter();
    let line: Vec<String> = steps.map(|step| format!("{}:{}", step["generation"], step["member"])).collect();
    assert_eq!(line, ["3:2", "2:1", "1:2", "0:1"]);

    let mut inbred = swapping(&sandbox, "inbred", Swap { member: 1, parent: 1 });
    (0..2).for_each(|_| inbred.step().unwrap());
    holds(&sandbox.run("inspect inbred"), "all descend from inbred@1:2");
}

#[test]
fn a_record_of_a_member_that_is_not_there_is_the_strategys_error() {
    let sandbox = Sandbox::new();
    for (member, parent, cause) in [(2, 0, "member 2"), (1, 5, "parent 5")] {
        let error = swapping(&sandbox, cause, Swap { member, parent }).step().unwrap_err().to_string();
        [cause, "has indices 0 to 1"].iter().for_each(|part| holds(&error, part));
    }
}

#[test]
fn an_old_runs_generations_grow_and_keep_their_parents() {
    let sandbox = Sandbox::new();
    let es = format!("{ES} --set rounds=1 --set population_growth=1 --set max_population=6");
    for (run, config) in [("a", format!("{CLASSIC} --set ordinary_generations=200")), ("b", es)] {
        sandbox.run(&format!("train {config} --set rating_share=0 --seed 1 --generations 201 --out {run}"));
        let games = |row: &str| row.split(',').nth(3).unwrap().parse::<u64>().unwrap();
        let last =
            Vec::from_iter(sandbox.read(&format!("{run}/history.csv")).lines().rev().take(3).map(games));
        assert_eq!(last[0] - last[1], 2 * (last[1] - last[2]), "{config}");
        let newest = records(&sandbox, run).pop().unwrap();
        assert!(newest.members.iter().all(|member| !member.parents.is_empty()), "{config}");
    }
}
