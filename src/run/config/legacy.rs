//! What earlier releases stored: configs with other keys, populations of another form, and networks that do not say
//! how far their runs had come.

use toml::{Table, Value};

use super::{Config, ConfigError, presets, settings};
use crate::evolution::{Population, SettingError};
use crate::network::{Network, TrainingState};
use crate::storage;

/// For each strategy, the keys that older runs lack, at the values that are nearest to how they trained. The keys of a
/// network's shape have such defaults of their own.
const ADDED_KEYS: [(&str, &str); 3] = [
    ("memetic", "averaging = 0\ncareful_after = 4000000\nmax_hidden = 0\nmax_patterns = 0\ntuning_share = 0"),
    (
        "coevolution",
        "age = 0\ndisagreement = 0.5\nmax_depth = 0\nmax_hidden = 0\nmax_patterns = 0\nmax_population = 8192\n\
         population_growth = 0\nresult_weight = 0.9\nside_weight = 0.3\ntuning_share = 0",
    ),
    (
        "classic",
        "crossover = 'none'\nhall_opponents = 0\nhall_size = 20\nopening_plies = 0\nordinary_generations = 0\n\
         pairing = 'random'\ntournament_size = 2",
    ),
];

/// What `coevolution` needs to take over a run of the former strategy `es`.
const IN_PLACE_OF_ES: &str = "strategy = 'coevolution'\ndiscount = 0.998\nopenings = 1\nstall_credit = 0.6\n\
                              stall_plies = 30\nstep = 0.009\nthinned_openings = 0.3\nwinning_lead = 3";

/// The keys that `memetic` has lost, each with the value that its preset had, and what to do instead.
const REMOVED_KEYS: [(&str, Value, &str); 9] = [
    ("age", Value::Integer(0), "`age_in_games` takes its place"),
    ("crossbreed", Value::Boolean(true), ONE_LEARNER),
    ("head_start", Value::Float(2.0), ONE_LEARNER),
    ("max_depth", Value::Integer(7), "`depth` and `deeper_from` set the search of the games"),
    ("mutation_size", Value::Float(0.0), ONE_LEARNER),
    ("nodes", Value::Integer(0), "`depth` sets the search of the games"),
    ("rate_halving", Value::Integer(0), "the rates fall by themselves, and a fork can set them"),
    ("split_learning", Value::Boolean(true), "every step is shared among all threads"),
    ("survivors", Value::Integer(1), ONE_LEARNER),
];
const ONE_LEARNER: &str = "`memetic` has one learner";

/// The keys that an older run of `memetic` takes from the preset: it lacks them, or they meant something else.
const RENEWED_KEYS: [&str; 5] = ["gene_mutation", "pattern_rate", "resignation", "take_backs", "variety"];

impl Config {
    /// Reads the config of a checkpoint from an earlier release, and brings its `populations` up to date. They have
    /// played so many `games`.
    ///
    /// It comes with a notice if the run can no longer go on by the method that it had.
    pub(crate) fn upgrade(
        text: &str,
        games: u64,
        populations: &mut [Population],
    ) -> Result<(Config, Option<String>), ConfigError> {
        let mut table = settings::table_of(text)?;
        let strategy_of =
            |table: &Table| table.get("strategy").and_then(Value::as_str).unwrap_or_default().to_owned();
        let has_new_method = match strategy_of(&table).as_str() {
            "memetic" if table.contains_key("survivors") => upgrade_memetic(&mut table, games, populations)?,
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

    /// Whether `network` was trained by a method that this release no longer has.
    #[cfg(feature = "cli")]
    pub(crate) fn has_new_method_for(network: &Network) -> bool {
        Config::upgrade(&network.origin().config, 0, &mut []).is_ok_and(|(_, notice)| notice.is_some())
    }
}

/// Lets a user's settings keep a removed key, as long as it has the value that the preset had.
pub(super) fn drop_removed_keys(keys: &mut Table) -> Result<(), SettingError> {
    for (key, fixed, instead) in &REMOVED_KEYS {
        if keys.remove(*key).is_some_and(|value| {
            value != *fixed && as_number(&value).is_none_or(|own| Some(own) != as_number(fixed))
        }) {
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

/// The first three members are still leader, average and learner. They go on as a founder with their `games` would.
fn upgrade_memetic(
    config: &mut Table,
    games: u64,
    populations: &mut [Population],
) -> Result<bool, ConfigError> {
    let founders_games = games_in_generations(number(config, "age"));
    config.retain(|key, _| REMOVED_KEYS.iter().all(|&(removed, ..)| key != removed));
    let preset = presets::defaults_of("memetic").expect("it is built in");
    config.extend(RENEWED_KEYS.map(|key| (key.to_owned(), preset[key].clone())));
    config.insert("age_in_games".to_owned(), (founders_games as i64).into());

    let (summed_games, tuning_credit, squares) = (0u64, 0i64, Vec::<f32>::new());
    let state = (games / populations.len().max(1) as u64, summed_games, tuning_credit, squares);
    for population in populations {
        if let Some(leader) = population.members.first().cloned() {
            population.members.resize(population.members.len().max(3), leader);
        }
        for member in &mut population.members {
            member.genes.clear();
            member.genome.training = TrainingState::default();
        }
        population.state =
            storage::to_bytes(&state).map_err(|error| ConfigError::Malformed(error.to_string()))?;
    }
    Ok(true)
}

/// The games that so many generations of the former preset `memetic` played: 1,000, and 200 more in each up to 16,000.
fn games_in_generations(generations: f32) -> f32 {
    let growing = generations.min(75.0);
    growing * (1000.0 + 100.0 * growing) + (generations - growing) * 16_000.0
}

/// A network's notes, as this release would have written them. `strategy` is that of its run.
///
/// The rates that an earlier `memetic` noted had fallen with its age, which now does that, so they are left out.
pub(super) fn notes_of(network: &Network, strategy: &str) -> TrainingState {
    let mut notes = network.genome().training.clone();
    let generations = notes.number("age").unwrap_or(network.generation() as f32);
    if strategy != "memetic" {
        notes.set("age", vec![generations]);
    } else if notes.number("age_in_games").is_none() {
        notes = TrainingState::default();
        notes.set("age_in_games", vec![games_in_generations(generations)]);
    }
    notes
}

/// 0 if `config` has no such number.
fn number(config: &Table, key: &str) -> f32 {
    config.get(key).and_then(as_number).unwrap_or_default()
}

fn as_number(value: &Value) -> Option<f32> {
    match *value {
        Value::Integer(whole) => Some(whole as f32),
        Value::Float(real) => Some(real as f32),
        _ => None,
    }
}
