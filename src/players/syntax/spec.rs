//! Cutting a PLAYER into its name and its options.

use super::error::{OPTIONS, SpecError, ValueError};
use super::options::{PlayerOptions, parse_count};
use super::time::parse_duration;
use crate::protocol::hub::Preferences;
use crate::search::Limit;
use crate::support::text::excerpt;

/// A PLAYER, cut into its name and what follows it.
#[derive(Clone, Default)]
pub(in crate::players) struct Spec<'a> {
    pub name: &'a str,
    pub limit: Option<Limit>,
    /// The value of `name=`.
    pub alias: Option<&'a str>,
    pub preferences: Preferences,
    pub options: PlayerOptions,
}

impl<'a> Spec<'a> {
    /// Splits off each final `,key=value` that has a known key. Any other comma stays in the name, as a file's name
    /// or a command may have one.
    ///
    /// An `external` engine takes no [`PlayerOptions`], so such keys stay in its command.
    pub fn parse(text: &'a str, external: bool) -> Result<Spec<'a>, SpecError> {
        let mut spec = Spec { name: text, ..Spec::default() };
        let mut given = Vec::new();
        while let Some((name, option)) = spec.name.rsplit_once(',')
            && let Some((key, value)) = option.split_once('=')
        {
            let key = normalized(key);
            let had_limit = spec.limit;
            match spec.set(&key, value, external) {
                Ok(true) => spec.name = name,
                Ok(false) => break,
                Err(cause) => return Err(SpecError::BadValue { key, cause }),
            }
            if given.contains(&key) {
                return Err(SpecError::Repeated(key));
            }
            if had_limit.is_some() && had_limit != spec.limit {
                return Err(SpecError::TwoLimits(excerpt(text)));
            }
            if !external && !OPTIONS.contains(&key.as_str()) {
                return Err(SpecError::OnlyForHub(key));
            }
            given.push(key);
        }
        Ok(spec)
    }

    /// Sets the option `key`. Returns `false` if there is no such option.
    fn set(&mut self, key: &str, value: &'a str, external: bool) -> Result<bool, ValueError> {
        match key {
            "depth" => self.limit = Some(Limit::Depth(parse_count(value, Limit::DEEPEST.into())? as u32)),
            "nodes" => self.limit = Some(Limit::Nodes(parse_count(value, u64::MAX)?)),
            "move-time" => self.limit = Some(Limit::MoveTime(parse_duration(value)?)),
            "name" => self.alias = Some(value.trim()).filter(|alias| !alias.is_empty()),
            _ => return Ok(self.preferences.set(key, value)? || !external && self.options.set(key, value)?),
        }
        Ok(true)
    }

    /// Why `option`, which [`Spec::parse`] left at the end of the name, is not one.
    pub fn bad_option(option: &str) -> SpecError {
        let key = normalized(option.split('=').next().unwrap_or_default());
        if OPTIONS.contains(&key.as_str()) {
            SpecError::NoValue(key)
        } else {
            SpecError::UnknownOption(excerpt(&key))
        }
    }
}

fn normalized(key: &str) -> String {
    key.trim().to_ascii_lowercase().replace('_', "-")
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use proptest::prelude::*;

    use super::*;
    use crate::players::{EndgameOption, FileOption};

    const NEAR_MISSES: &str = "\\PC{0,6}(, ?(depth|NODES|move[-_]time|name|endgame|traps|learn|threads|level|frame|\
                               numbering|\\PC{0,3}) ?={0,2}(-?[0-9]{0,21}(ms|s|y|)|on|off|plain|(?s:.{0,4}))){0,4}";

    fn limit() -> impl Strategy<Value = (String, Limit)> {
        prop_oneof![
            (1..=Limit::DEEPEST).prop_map(|depth| (format!("depth={depth}"), Limit::Depth(depth))),
            (1..=u64::MAX).prop_map(|nodes| (format!(" Nodes = {nodes}"), Limit::Nodes(nodes))),
            (1..1u64 << 32)
                .prop_map(|ms| (format!("move-time={ms}ms"), Limit::MoveTime(Duration::from_millis(ms)))),
        ]
    }

    proptest! {
        #![proptest_config(crate::support::testing::proptest_config())]

        #[test]
        fn any_text_gives_a_printable_error_or_starts_with_its_name(text in NEAR_MISSES, external: bool) {
            match Spec::parse(&text, external) {
                Ok(spec) => prop_assert!(text.starts_with(spec.name)),
                Err(error) => prop_assert!(!error.to_string().contains(char::is_control), "{error:?}"),
            }
        }

        #[test]
        fn written_options_are_read_back_in_any_order(
            name in "[^=]{0,12}",
            (written, limit) in limit(),
            alias in "[^,\\s]{1,8}",
            pieces in 2..=6u32,
            threads in 1..=256usize,
            order in Just([0, 1, 2, 3, 4]).prop_shuffle(),
        ) {
            let options = [
                written,
                format!("name={alias}"),
                format!("endgame={pieces}"),
                format!("threads={threads}"),
                "TRAPS=On".to_owned(),
            ];
            let text = format!("{name},{}", order.map(|index: usize| options[index].as_str()).join(","));
            let spec = Spec::parse(&text, false)?;
            prop_assert_eq!((spec.name, spec.limit, spec.alias), (&*name, Some(limit), Some(&*alias)));
            let expected = PlayerOptions {
                endgame: Some(EndgameOption::Pieces(pieces)),
                threads: Some(threads),
                traps: Some(FileOption::Default),
                ..PlayerOptions::default()
            };
            prop_assert_eq!(spec.options, expected);
        }
    }
}
