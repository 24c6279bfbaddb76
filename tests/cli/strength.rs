//! Seeded runs and matches, so these figures are the same on every machine.

use crate::sandbox::*;

fn lower_bound(sandbox: &Sandbox, arguments: &str) -> f64 {
    sandbox.json(&format!("match {arguments} --games 200 --seed 5"))["elo_low"].as_f64().unwrap()
}

#[test]
fn the_default_and_pure_evolution_both_learn_within_seconds() {
    let sandbox = Sandbox::new();
    sandbox.run("train --set rating_share=0 --seed 1 --generations 2 --out memetic");
    sandbox.run("train --config es --set rating_share=0 --seed 1 --generations 2 --out es");
    assert!(lower_bound(&sandbox, "memetic material") > 200.0);
    assert!(lower_bound(&sandbox, "es material") > 50.0);
}

#[test]
fn the_last_leader_gets_its_chance_at_the_title() {
    let sandbox = Sandbox::new();
    let summary =
        sandbox.json("train --set hidden=64 --set rating_share=0.001 --seed 1 --generations 4 --out run");
    assert_eq!(summary["rated_generation"], 4);
    assert_eq!(sandbox.json("export run -o best.crown")["generation"], 4);
    assert_eq!(sandbox.json("status run")["champion"]["generation"], 4);
}

#[test]
fn the_shipped_networks_rank_as_documented_and_carry_their_recipes() {
    let sandbox = Sandbox::new();
    assert!(lower_bound(&sandbox, "champion evolved") > 30.0);
    assert!(lower_bound(&sandbox, "evolved material") > 450.0);
    assert!(lower_bound(&sandbox, "generation-284 random") > 200.0);
    for (name, recipe) in [
        ("champion", "strategy = \"memetic\""),
        ("evolved", "strategy = \"coevolution\""),
        ("generation-284", "is generation 284 "),
    ] {
        holds(&sandbox.run(&format!("config {name}")), recipe);
    }
    let beside = |name| format!("{}/populations/champions/{name}", env!("CARGO_MANIFEST_DIR"));
    for name in ["champion", "evolved", "blondie24", "generation-284"] {
        sandbox.run(&format!("train --config '{}.toml' --generations 0 --out {name}", beside(name)));
        let recipe = sandbox.run(&format!("config '{}.crown'", beside(name)));
        assert_eq!(recipe.split_once('\n').unwrap().1, sandbox.read(&format!("{name}/config.toml")));
    }
}
