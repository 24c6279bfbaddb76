//! The networks that are built into the program.

use std::sync::OnceLock;

use crate::checkers::Rules;
use crate::network::Network;

macro_rules! files {
    ($($name:literal),*) => {
        [$(($name, include_bytes!(concat!("../../populations/champions/", $name, ".crown")))),*]
    };
}

const ENGLISH: [(&str, &[u8]); 4] = files!("champion", "evolved", "blondie24", "generation-284");
const OTHER_CHAMPIONS: [(&str, &[u8]); 6] = files!(
    "russian-champion",
    "brazilian-champion",
    "pool-champion",
    "italian-champion",
    "spanish-champion",
    "czech-champion"
);

/// Reading one takes far longer than a shallow search, so each is read once.
static READ: [OnceLock<Network>; ENGLISH.len() + OTHER_CHAMPIONS.len()] = [const { OnceLock::new() }; _];

/// A built-in network by name: `champion`, `evolved`, `blondie24` or `generation-284`, which play English checkers,
/// or any game's champion, such as `russian-champion`.
pub fn shipped(name: &str) -> Option<Network> {
    let name = if name.eq_ignore_ascii_case("english-champion") { ENGLISH[0].0 } else { name };
    let mut all = ENGLISH.iter().chain(&OTHER_CHAMPIONS).zip(&READ);
    let ((_, bytes), read) = all.find(|((known, _), _)| known.eq_ignore_ascii_case(name))?;
    Some(read.get_or_init(|| Network::read(*bytes).expect("shipped networks are sound")).clone())
}

/// The strongest built-in network for a game. The English one stands in where none has been trained.
pub fn champion(rules: Rules) -> Network {
    let own = shipped(&format!("{rules}-champion"));
    own.or_else(|| shipped(ENGLISH[0].0)).expect("it is built in").with_rules(rules)
}

/// The built-in networks of one game. `champion` is always among them.
#[cfg(feature = "cli")]
pub(crate) fn names(rules: Rules) -> impl Iterator<Item = &'static str> {
    let count = if rules == Rules::default() { ENGLISH.len() } else { 1 };
    ENGLISH[..count].iter().map(|&(name, _)| name)
}

#[cfg(feature = "cli")]
pub(crate) fn all_names() -> impl Iterator<Item = &'static str> {
    ENGLISH.iter().chain(&OTHER_CHAMPIONS).map(|&(name, _)| name)
}
