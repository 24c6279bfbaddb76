//! Telling other kinds of draughts from English checkers. Most files have no `GameType`, so it goes by
//! content too.

use crate::text::excerpt;

const INTERNATIONAL: &str = "International draughts on a 10x10 board";

const GAME_TYPES: [(&str, &str); 13] = [
    ("20", "International draughts"),
    ("22", "Italian draughts"),
    ("23", "American pool checkers"),
    ("24", "Spanish draughts"),
    ("25", "Russian draughts"),
    ("26", "Brazilian draughts"),
    ("27", "Canadian draughts"),
    ("28", "Portuguese draughts"),
    ("29", "Czech draughts"),
    ("30", "Turkish draughts"),
    ("31", "Thai draughts"),
    ("40", "Frisian draughts"),
    ("41", "Spantsiretti"),
];

/// The first moves of White, who opens in nearly every other kind.
const WHITE_OPENINGS: [&str; 10] =
    ["21-17", "21-18", "22-17", "22-18", "22-19", "23-18", "23-19", "23-20", "24-19", "24-20"];

/// What a tag shows the game to be, if not English checkers.
pub(super) fn by_tag(name: &str, value: &str) -> Option<String> {
    match name.to_ascii_lowercase().as_str() {
        "gametype" => {
            let number = value.split(',').next().unwrap_or_default().trim();
            let named = GAME_TYPES.iter().find(|(known, _)| *known == number).map(|(_, name)| *name);
            let english = ["", "?", "21", "english"].iter().any(|known| number.eq_ignore_ascii_case(known));
            (!english).then(|| format!("{} (GameType {})", named.unwrap_or("another game"), excerpt(number)))
        }
        "fen" => beyond_32(value),
        "bianco" | "nero" => Some(format!("Italian draughts, by its tag {name}")),
        _ => None,
    }
}

/// The same for the first move of a game that sets up no position.
pub(super) fn by_opening(played: &str) -> Option<String> {
    if WHITE_OPENINGS.contains(&played) {
        Some(format!("Italian or another kind of draughts in which White opens ({played})"))
    } else if ["31-26", "31-27", "32-27", "32-28"].contains(&played) {
        Some(format!("{INTERNATIONAL} (it opens {played})"))
    } else {
        beyond_32(played)
    }
}

pub(super) fn by_algebraic_move(played: &str) -> String {
    format!("Russian or another kind of draughts with lettered squares ({})", excerpt(played))
}

pub(super) fn beyond_32(text: &str) -> Option<String> {
    let mut numbers = text.split(|c: char| !c.is_ascii_digit()).filter_map(|number| number.parse().ok());
    let square: u32 = numbers.find(|number| (33..=50).contains(number))?;
    Some(format!("{INTERNATIONAL} (it has a square {square})"))
}
