//! The keys of a network's shape that only some architectures have.

use serde::Deserialize;
use toml::{Table, Value};

use super::overrides::lower_case;
use crate::network::Kind;

/// When `overrides` ask for another architecture or for no hidden layer, clears the keys of `table` that then have no meaning.
pub(super) fn clear_unused_keys(table: &mut Table, overrides: &Table) {
    if overrides.get("hidden").and_then(Value::as_array).is_some_and(Vec::is_empty) {
        table.remove("patterns");
    }
    let kind =
        overrides.get("architecture").and_then(|name| Kind::deserialize(lower_case(name.clone())).ok());
    let Some(kind) = kind else { return };
    if kind.counts_men() {
        table.remove("piece_difference");
    } else {
        table.remove("lead_buckets");
    }
    if kind == Kind::NTuple {
        table.insert("hidden".to_owned(), Value::Array(Vec::new()));
        table.remove("patterns");
    } else {
        table.remove("tuples");
        table.remove("tuple_states");
    }
}

#[cfg(test)]
mod tests {
    use crate::run::{Config, ConfigError, Overrides};

    fn overrides(start: Overrides, assignments: &str) -> Overrides {
        assignments.split_whitespace().try_fold(start, Overrides::with).unwrap()
    }

    fn classic(assignments: &str) -> Result<Config, ConfigError> {
        Config::new(overrides(Overrides::from_source("fogel1999")?.with("root_view=false")?, assignments))
    }

    #[test]
    fn another_architecture_clears_the_keys_that_it_lacks() {
        let change = |config: Config, assignments| {
            config.applied(&overrides(Overrides::default(), assignments)).unwrap().checked().unwrap()
        };
        let linked = classic("piece_difference=evolved").unwrap();
        assert_eq!(linked.shape(), "32-40-10-1, with an evolved piece difference");
        let tuples = change(linked, "architecture=N-Tuple tuples=walks tuple_states=3 buckets=8");
        assert_eq!(tuples.shape(), "n-tuples (walks, 3 states) in 2 buckets");
        assert_eq!(change(tuples, "architecture=piece-square").shape(), "128-1 in 2 buckets");
    }

    #[test]
    fn a_key_at_its_default_is_saved_and_compared_like_any_other() {
        let (plain, absent) =
            (classic("seed=1").unwrap(), classic("seed=1 piece_difference=absent").unwrap());
        assert_eq!(classic("seed=1 tuples=neighbours tuple_states=5").unwrap().to_toml(), plain.to_toml());
        assert!(plain.to_toml().contains("piece_difference = \"fixed\""));
        assert_eq!(plain.differences(&absent), ["piece_difference=fixed"]);
        assert_eq!(absent.differences(&plain), ["piece_difference=absent"]);
    }

    #[test]
    fn a_key_that_would_do_nothing_is_refused() {
        for (assignments, expected) in [
            ("tuples=walks", "`tuples` needs architecture = \"n-tuple\""),
            ("architecture=piece-square lead_buckets=true", "`lead_buckets` needs hidden = []"),
            ("architecture=n-tuple tuple_states=4", "`tuple_states` must be 3, or 5"),
            ("architecture=n-tuple hidden=8", "`hidden` must be []"),
            ("architecture=n-tuple tuples=rows", "expected one of `neighbours`, `diamonds`, `walks`"),
            ("architecture=n-tuple patterns=32", "`patterns` needs architecture = \"piece-square\""),
            (
                "architecture=n-tuple piece_difference=absent",
                "`piece_difference` needs architecture = \"plain\"",
            ),
            ("architecture=piece-square hidden=[] patterns=32", "`patterns` needs a layer in `hidden`"),
        ] {
            let error = classic(assignments).unwrap_err().to_string();
            assert!(error.contains(expected), "{error}");
        }
    }

    #[test]
    fn memetic_refuses_what_it_cannot_learn_by_name() {
        for (assignment, name) in [
            ("architecture=n-tuple", "n-tuple"),
            ("root_view=true", "`root_view`"),
            ("hidden=[] patterns=0", "`hidden`"),
        ] {
            let error = Config::new(overrides(Overrides::default(), assignment)).unwrap_err().to_string();
            assert!(error.contains(name) && error.contains("memetic"), "{error}");
        }
    }
}
