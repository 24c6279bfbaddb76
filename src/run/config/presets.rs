//! The configs that are built in. The first preset of a strategy has all its keys, and a later one may leave some out.

use std::sync::LazyLock;

use toml::Table;

pub(crate) const DEFAULT_PRESET: &str = "memetic";

/// The first preset of each strategy supplies that strategy's defaults.
const PRESETS: [(&str, &str); 6] = [
    ("memetic", include_str!("../../../configs/memetic.toml")),
    ("coevolution", include_str!("../../../configs/coevolution.toml")),
    ("es", include_str!("../../../configs/es.toml")),
    ("fogel1999", include_str!("../../../configs/fogel1999.toml")),
    ("blondie24", include_str!("../../../configs/blondie24.toml")),
    ("cluster", include_str!("../../../configs/cluster.toml")),
];

static TABLES: LazyLock<[Table; PRESETS.len()]> = LazyLock::new(|| {
    let written: [Table; PRESETS.len()] =
        PRESETS.map(|(_, text)| text.parse().expect("presets are valid TOML"));
    written.each_ref().map(|own| {
        let first = written.iter().find(|first| first["strategy"] == own["strategy"]).unwrap_or(own);
        first.clone().into_iter().chain(own.clone()).collect()
    })
});

pub(super) fn all() -> impl Iterator<Item = (&'static str, &'static Table)> {
    PRESETS.iter().map(|&(name, _)| name).zip(TABLES.iter())
}

pub(super) fn named(name: &str) -> Option<&'static Table> {
    all().find(|(preset, _)| preset.eq_ignore_ascii_case(name)).map(|(_, table)| table)
}

/// The defaults of a built-in strategy.
pub(super) fn defaults_of(strategy: &str) -> Option<&'static Table> {
    TABLES.iter().find(|table| table["strategy"].as_str() == Some(strategy))
}

/// The text of the preset with this name, comments and all.
pub(crate) fn preset_meant_by(name: &str) -> Option<&'static str> {
    PRESETS.iter().find(|(preset, _)| preset.eq_ignore_ascii_case(name)).map(|&(_, text)| text)
}

pub(crate) fn preset_names() -> String {
    PRESETS.map(|(name, _)| name).join(", ")
}
