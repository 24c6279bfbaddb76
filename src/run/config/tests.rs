use proptest::prelude::*;
use proptest::sample::select;

use super::{Config, Overrides, presets};
use crate::network::Network;
use crate::support::testing::proptest_config;

fn config(preset: &str, assignments: &[impl AsRef<str>]) -> Result<Config, super::ConfigError> {
    let with = |overrides: Overrides, assignment: &_| overrides.with(AsRef::<str>::as_ref(assignment));
    Config::new(assignments.iter().try_fold(Overrides::from_source(preset)?, with)?)
}

fn assignment() -> impl Strategy<Value = String> {
    let keys: Vec<String> = presets::all().flat_map(|(_, table)| table.keys().cloned()).collect();
    let value = prop_oneof![
        4 => "[0-9]{1,2}",
        2 => "0\\.[0-9]{1,3}",
        1 => "-?[0-9]{1,20}(e[0-9]{1,3})?",
        1 => "([0-9]{1,19},){1,9}",
        1 => "true|NaN|inf|best|es|plain|\\[\\]|\\{\\}|\\[\\[1\\]\\]|1979-05-27",
        1 => "\\PC{0,12}",
    ];
    (prop_oneof![9 => select(keys), 1 => "\\PC{0,12}"], value)
        .prop_map(|(key, value)| format!("{key}={value}"))
}

proptest! {
    #![proptest_config(proptest_config())]

    #[test]
    fn settings_are_refused_or_read_back_as_they_were_saved(
        preset in select(vec!["memetic", "coevolution", "es", "fogel1999"]),
        assignments in prop::collection::vec(assignment(), 0..3),
    ) {
        if let Ok(config) = config(preset, &assignments) {
            let read = Config::from_toml(&config.to_toml()).unwrap();
            prop_assert_eq!((read.to_toml(), read.differences(&config)), (config.to_toml(), vec![]));
        }
    }

    #[test]
    fn a_file_of_any_text_is_refused_or_read(lines in prop::collection::vec(prop_oneof![assignment(), ".{0,9}"], 0..4)) {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, lines.join("\r\n")).unwrap();
        match Overrides::from_source(&file).and_then(Config::new) {
            Ok(config) => prop_assert!(Config::from_toml(&config.to_toml()).is_ok()),
            Err(error) => prop_assert!(!error.to_string().is_empty()),
        }
    }
}

#[test]
fn a_fault_names_its_key_in_plain_words() {
    for (assignment, expected) in [
        ("populaton=8", "did you mean `population`?"),
        (
            "variant=russian",
            "unknown config key `variant`; the keys are age_in_games, architecture, averaging, batch,",
        ),
        ("depth=-3", "`depth` cannot be -3: it takes a whole number from 0 up"),
        ("passes=often", "`passes` cannot be \"often\": it takes a number"),
        ("opening_plies=3", "`opening_plies` cannot be [3]: it takes a list of numbers, such as [2, 13]"),
        ("hidden=0", "`hidden` must have 1 to 2048 units in each layer, not 0"),
    ] {
        let error = config("memetic", &[assignment]).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn values_are_compared_by_their_types() {
    let of = |assignment| config("memetic", &["seed=1", assignment]).unwrap();
    assert_eq!(of("passes=2").to_toml(), of("passes=2.0").to_toml());
    assert_eq!([of("passes=2.0").recipe(), of("passes=3.0").recipe()], ["memetic", "memetic passes=3"]);
}

#[test]
fn a_strategy_has_the_defaults_of_its_first_preset() {
    for (strategy, preset) in [("classic", "fogel1999"), ("coevolution", "coevolution")] {
        assert_eq!(config("memetic", &[format!("strategy={strategy}")]).unwrap().recipe(), preset);
    }
}

#[test]
fn a_setting_that_another_keeps_from_working_is_refused() {
    for (preset, assignments, expected) in [
        ("memetic", "games=60000000", "`games` has no effect with max_games = 50000000"),
        ("memetic", "age_in_games=9 population=3", "`population` has no effect with age_in_games = 9"),
        ("memetic", "population=1 gene_mutation=0.2", "`gene_mutation` has no effect with population = 1"),
        ("memetic", "passes=0 learning_rate=0.1", "`learning_rate` has no effect with passes = 0"),
        ("coevolution", "island_games=10", "`island_games` has no effect with islands = 1"),
        ("es", "step=0 discount=0.9", "`discount` has no effect with step = 0"),
        ("coevolution", "hidden=[] max_hidden=64", "`max_hidden` has no effect with hidden = []"),
        ("fogel1999", "tournament_size=4", "`tournament_size` has no effect with selection = \"best\""),
        ("fogel1999", "pairing=round-robin opponents=2", "`opponents` has no effect with pairing"),
        ("fogel1999", "architecture=n-tuple king_value=1.5", "`king_value` has no effect with architecture"),
    ] {
        let error = config(preset, &Vec::from_iter(assignments.split(' '))).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_removed_key_passes_only_at_the_value_that_its_preset_had() {
    let kept =
        config("memetic", &["nodes=0", "rate_halving=0.0", "split_learning=true", "head_start=2"]).unwrap();
    assert_eq!(kept.recipe(), "memetic");
    for assignment in ["nodes=40", "rate_halving=30", "split_learning=false", "survivors=2"] {
        assert!(config("memetic", &[assignment]).unwrap_err().to_string().contains("has been removed"));
    }
}

#[test]
fn an_old_run_goes_on_at_its_age_with_the_rate_that_it_began_with() {
    let text = include_str!("../../../tests/data/format-1/memetic/config.toml");
    let network = Network::read(&include_bytes!("../../../tests/data/format-1/memetic.crown")[..]).unwrap();
    let mut populations = [crate::evolution::Population::new(network, [])];
    populations[0].members[0].genes = vec![0.5, 1.0, 1.0];
    let (config, notice) = Config::upgrade(text, 90, &mut populations).unwrap();
    assert!(notice.is_some() && !config.to_toml().contains("rate_halving"));
    assert_eq!(populations[0].members.len(), 3);
    let settings = config.built_in().unwrap().evolved_settings(&populations[0].members[2]);
    assert_eq!(settings[0], ("learning_rate", 0.004));
    assert_eq!(populations[0].state[..8], 90u64.to_le_bytes());
}

#[test]
fn a_run_goes_on_with_what_its_founder_had_reached_unless_told_otherwise() {
    let trained = config("memetic", &["age_in_games=3645500", "learning_rate=0.0025"]).unwrap();
    let founder = crate::run::Checkpoint::initialize(trained, &[]).unwrap().leader();
    let recipe = |overrides: Overrides| Config::new(overrides.with_shape_of(&founder)).unwrap().recipe();
    let with = |assignment| Overrides::default().with(assignment).unwrap();
    let inherited = "memetic age_in_games=3645500 learning_rate=0.0025";
    assert_eq!(recipe(Overrides::default()), inherited);
    assert_eq!(recipe(with("learning_rate=0.003")), "memetic age_in_games=3645500");
    assert_eq!(recipe(with("rules=pool")), "memetic rules=pool");
    assert_eq!(recipe(with("strategy=coevolution")), "coevolution age=520 hidden=[128] patterns=64");
    assert!(!recipe(with("strategy=classic")).contains("age="));

    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "learning_rate = 0.0025\ndepth = 5").unwrap();
    assert_eq!(
        recipe(Overrides::from_source(&file).unwrap()),
        inherited.replace(" learning", " depth=5 learning")
    );
}
