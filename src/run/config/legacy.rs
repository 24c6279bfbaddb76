//! What earlier releases stored: configs with other keys, populations of another form, and networks that do not say
//! how far their runs had come.

use toml::{Table, Value};

use super::{Config, ConfigError, settings};
use crate::evolution::{Population, SettingError};
use crate::network::Network;
use crate::storage;

/// For each strategy, the keys that older runs lack, at the values that are nearest to how they trained. The keys of a
/// network's shape have such defaults of their own.
const ADDED_KEYS: [(&str, &str); 3] = [
    (
        "memetic",
        "age = 0\naveraging = 0\nmax_depth = 0\nmax_hidden = 0\nmax_patterns = 0\npattern_rate = 0.05\ntuning_share = 0",
    ),
    (
        "coevolution",
        "age = 0\ndisagreement = 0.5\nmax_depth = 0\nmax_hidden = 0\nmax_patterns = 0\nmax_population = 8192\n\
         population_growth = 0\nresult_weight = 0.9\nside_weight = 0.3\ntuning_share = 0",
    ),
    (
        "classic",
        "crossover = 'none'\nhall_opponents = 0\nhall_size = 20\nopening_plies = 0\npairing = 'random'\ntournament_size = 2",
    ),
];

/// What `coevolution` needs to take over a run of the former strategy `es`.
const IN_PLACE_OF_ES: &str = "strategy = 'coevolution'\ndiscount = 0.998\nopenings = 1\nstall_credit = 0.6\n\
                              stall_plies = 30\nstep = 0.009\nthinned_openings = 0.3\nwinning_lead = 3";

/// The keys that `memetic` has lost, each with the value that it always has now, and what to do instead.
const REMOVED_KEYS: [(&str, Value, &str); 3] = [
    ("nodes", Value::Integer(0), "`depth` sets the search of the games"),
    ("rate_halving", Value::Integer(0), "selection lowers the rates, and a fork can set them"),
    ("split_learning", Value::Boolean(true), "each bucket always learns as a job of its own"),
];

/// A member of format 1 has the first three genes of these.
const FIRST_GENES: [f32; 5] = [1.0, 1.0, 1.0, 1.0, 0.0];
const LEARNING_RATE_GENE: usize = 0;
const PATTERN_RATE_GENE: usize = 3;

/// Selection lowers the learning rate about as 1 + generation / this does: to a fourteenth in `champion`'s 263.
const USUAL_HALVING: f32 = 20.0;

/// The games after which a run's trials have usually made its search two plies deeper.
const DEEPER_AFTER: [f32; 2] = [500_000.0, 8_000_000.0];

impl Config {
    /// Reads the config of a checkpoint from an earlier release, and brings its `populations` up to date.
    ///
    /// It comes with a notice if the run can no longer go on by the method that it had.
    pub(crate) fn upgrade(
        text: &str,
        generation: u64,
        populations: &mut [Population],
    ) -> Result<(Config, Option<String>), ConfigError> {
        let mut table = settings::table_of(text)?;
        let strategy_of =
            |table: &Table| table.get("strategy").and_then(Value::as_str).unwrap_or_default().to_owned();
        let has_new_method = match strategy_of(&table).as_str() {
            "memetic" => upgrade_memetic(&table, generation, populations)?,
            "es" if table.contains_key("playout_plies") => {
                replace_es(&mut table)?;
                upgrade_coevolution(&mut table, populations)
            }
            "coevolution" if !table.contains_key("side_weight") => {
                upgrade_coevolution(&mut table, populations)
            }
            _ => false,
        };
        let strategy = strategy_of(&table);
        let notice = has_new_method.then(|| {
            format!(
                "an earlier release trained this run. It goes on by this release's `{strategy}`, which cannot make its \
                 earlier generations again"
            )
        });
        for (_, added) in ADDED_KEYS.iter().filter(|(own, _)| *own == strategy) {
            for (key, value) in settings::table_of(added)? {
                table.entry(key).or_insert(value);
            }
        }
        Ok((Config::parse(&table, settings::built_in_or_foreign)?.checked()?, notice))
    }

    /// The config of the run that `network` comes from, in any release. `None` if it comes from no run.
    pub(crate) fn of_network(network: &Network) -> Option<Config> {
        Config::upgrade(&network.origin().config, 0, &mut []).ok().map(|(config, _)| config)
    }
}

/// Lets a user's settings keep a removed key, as long as it asks for what is done anyway.
pub(super) fn drop_removed_keys(keys: &mut Table) -> Result<(), SettingError> {
    for (key, fixed, instead) in &REMOVED_KEYS {
        if keys.remove(*key).is_some_and(|value| value != *fixed && value != Value::Float(0.0)) {
            return Err(SettingError::new(key, format!("has been removed, so leave it out; {instead}")));
        }
    }
    Ok(())
}

/// A round keeps its number of games, and a run that never moved still does not.
fn replace_es(config: &mut Table) -> Result<(), ConfigError> {
    let [games, depth, rounds, step] = ["games", "depth", "rounds", "step"].map(|key| number(config, key));
    config.extend(settings::table_of(IN_PLACE_OF_ES)?);
    let kept = [("population", games.max(2.0)), ("depth", depth.min(8.0)), ("rounds", rounds.min(10_000.0))];
    config.extend(kept.map(|(key, value)| (key.to_owned(), Value::Integer(value as i64))));
    config.extend((step == 0.0).then(|| ("step".to_owned(), Value::Float(0.0))));
    Ok(())
}

/// Each opening used to be played twice. The sums behind the step sizes had another scale, and without them the run
/// goes on as it would from a founder of its age.
fn upgrade_coevolution(config: &mut Table, populations: &mut [Population]) -> bool {
    let openings = (2 * number(config, "openings") as i64).min(256);
    config.insert("openings".to_owned(), openings.into());
    populations.iter_mut().for_each(|population| population.state.clear());
    true
}

/// Returns whether the run's method has changed.
fn upgrade_memetic(
    config: &Table,
    generation: u64,
    populations: &mut [Population],
) -> Result<bool, ConfigError> {
    let halving = number(config, "rate_halving");
    let slowing = if halving > 0.0 { 1.0 + generation as f32 / halving } else { 1.0 };
    let mut has_new_method = halving > 0.0 || number(config, "nodes") > 0.0;
    for population in populations {
        if population.state.is_empty() {
            upgrade_format_1(population)?;
            has_new_method = true;
        }
        for genes in population.members.iter_mut().map(|member| &mut member.genes) {
            genes.extend(FIRST_GENES.iter().skip(genes.len()));
            genes[LEARNING_RATE_GENE] /= slowing;
            genes[PATTERN_RATE_GENE] /= slowing;
        }
    }
    Ok(has_new_method)
}

/// Format 1 has only ranked learners, and no state. The first three now serve as leader, average and survivor.
fn upgrade_format_1(population: &mut Population) -> Result<(), ConfigError> {
    if let Some(leader) = population.members.first().cloned() {
        population.members.resize(population.members.len().max(3), leader);
    }
    let (schedule, tuning_credit, squares) = ([0u64; 3], 0i64, Vec::<f32>::new());
    population.state = storage::to_bytes(&(schedule, tuning_credit, squares))
        .map_err(|error| ConfigError::Malformed(error.to_string()))?;
    Ok(())
}

/// What a network that notes nothing had probably reached, going by its generation and `config`, which is its run's.
pub(super) fn estimate_reached(network: &Network, config: &Table) -> Vec<(&'static str, f32)> {
    let age = network.generation() as f32;
    if config["strategy"].as_str() != Some("memetic") {
        return vec![("age", age)];
    }
    let setting = |key: &str| number(config, key);
    let (first, growth, most) = (setting("games"), setting("games_growth"), setting("max_games"));
    let growing = if growth > 0.0 { ((most - first) / growth).clamp(0.0, age) } else { 0.0 };
    let games = (first + growth * growing).min(most);
    let played = growing * (first + games) / 2.0 + (age - growing) * games;

    let listed = config["deeper_from"].as_array().into_iter().flatten().filter_map(Value::as_integer);
    let mut depth = setting("depth") + listed.filter(|&from| from as f32 <= age).count() as f32;
    for due in DEEPER_AFTER {
        if played > due && depth + 2.0 <= setting("max_depth") {
            depth += 2.0;
        }
    }
    let learning_rate = setting("learning_rate") / (1.0 + age / USUAL_HALVING);
    vec![("age", age), ("games", games), ("depth", depth), ("learning_rate", learning_rate)]
}

/// 0 if `config` has no such number.
fn number(config: &Table, key: &str) -> f32 {
    match config.get(key) {
        Some(&Value::Integer(whole)) => whole as f32,
        Some(&Value::Float(real)) => real as f32,
        _ => 0.0,
    }
}
