//! The networks that are built into the program.

use crate::network::Network;

const SHIPPED: [(&str, &[u8]); 4] = [
    ("champion", include_bytes!("../../populations/champions/champion.crown")),
    ("evolved", include_bytes!("../../populations/champions/evolved.crown")),
    ("blondie24", include_bytes!("../../populations/champions/blondie24.crown")),
    ("generation-284", include_bytes!("../../populations/champions/generation-284.crown")),
];

/// A built-in network by name: `champion`, `evolved`, `blondie24` or `generation-284`.
pub fn shipped(name: &str) -> Option<Network> {
    let (_, bytes) = SHIPPED.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
    Some(Network::read(*bytes).expect("shipped networks are sound"))
}

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    SHIPPED.iter().map(|&(name, _)| name)
}
