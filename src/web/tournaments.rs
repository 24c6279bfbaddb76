//! Cross tables, and the games behind them.

use std::path::Path;

use axum::Json;
use axum::extract::State;
use serde::Deserialize;
use serde_json::{Value, json};

use super::catalog::latest_first;
use super::game::listed;
use super::refusal::{Asked, Refusal};
use super::runs::Named;
use super::{Answer, App, Shared};
use crate::game::Side;
use crate::report::with_elo;
use crate::tournament::{Played, Scoreboard};

/// How many games one answer lists.
const PAGE: usize = 500;

#[derive(Default)]
pub(super) struct Watched {
    board: Scoreboard,
    table: Value,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Pairing {
    name: String,
    player: usize,
    opponent: usize,
    /// Only games with a lower number.
    before: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Numbered {
    name: String,
    number: usize,
}

impl App {
    fn with_tournament(&self, name: &str, look: impl FnOnce(&Watched, &Path) -> Answer) -> Answer {
        let path = self.catalog.tournament(name)?;
        self.tournaments.with(&path, |watched| {
            let changed = watched.board.update(&path);
            if changed.map_err(|error| Refusal::fault(format!("cannot read {name}: {error}")))? {
                watched.table = cross_table(name, &watched.board);
            }
            look(watched, &path)
        })
    }
}

pub(super) async fn list(State(app): Shared) -> Answer {
    app.aside(|app| Ok(Json(json!({ "tournaments": latest_first(&app.catalog.listing().tournaments) }))))
        .await
}

pub(super) async fn show(State(app): Shared, Asked(Named { name }): Asked<Named>) -> Answer {
    app.aside(move |app| app.with_tournament(&name, |watched, _| Ok(Json(watched.table.clone())))).await
}

pub(super) async fn games_between(State(app): Shared, Asked(asked): Asked<Pairing>) -> Answer {
    let Pairing { name, player, opponent, before } = asked;
    let is_theirs = move |game: &Played| {
        [(player, opponent), (opponent, player)].contains(&(game.pairing.black, game.pairing.white))
    };
    app.aside(move |app| {
        app.with_tournament(&name, |Watched { board, .. }, _| {
            let earlier = board.games.len().min(before.map_or(usize::MAX, |number| number.saturating_sub(1)));
            Ok(Json(json!({ "games": latest(&board.games[..earlier], is_theirs) })))
        })
    })
    .await
}

pub(super) async fn game(State(app): Shared, Asked(Numbered { name, number }): Asked<Numbered>) -> Answer {
    app.aside(move |app| {
        app.with_tournament(&name, |Watched { board, .. }, path| {
            let played = number.checked_sub(1).and_then(|index| board.games.get(index));
            let game = played.map(|played| played.read(path)).transpose().map_err(Refusal::fault)?.flatten();
            let game = game.ok_or_else(|| Refusal::missing(format!("{name} has no game {number}")))?;
            Ok(Json(listed(number as u64, &game)))
        })
    })
    .await
}

/// The last page of the games that are `wanted`, the latest first.
fn latest(games: &[Played], wanted: impl Fn(&Played) -> bool) -> Value {
    let numbered = games.iter().enumerate().rev().filter(|(_, game)| wanted(game)).take(PAGE);
    let brief = |(index, game): (usize, &Played)| {
        json!({
            "number": index + 1,
            "black": game.pairing.black,
            "white": game.pairing.white,
            "black_points": game.outcome.half_points(Side::First) as f64 / 2.0,
            "forfeit": game.forfeited,
        })
    };
    numbered.map(brief).collect()
}

/// Points count every game. Ratings count whole pairs, as they do on the command line.
fn cross_table(name: &str, board: &Scoreboard) -> Value {
    let count = board.names.len();
    // Losses, draws and wins of each player against each other.
    let mut results = vec![vec![[0u64; 3]; count]; count];
    for Played { pairing, outcome, .. } in &board.games {
        results[pairing.black][pairing.white][outcome.half_points(Side::First)] += 1;
        results[pairing.white][pairing.black][outcome.half_points(Side::Second)] += 1;
    }
    let standings = board.standings();
    let ratings = if count > 1 { standings.ratings() } else { Vec::new() };
    let points = |[_, draws, wins]: [u64; 3]| wins as f64 + draws as f64 / 2.0;
    let players = results.iter().enumerate().map(|(player, row)| {
        let total @ [losses, draws, wins] = [0, 1, 2].map(|kind| row.iter().map(|pair| pair[kind]).sum());
        let described = json!({
            "name": board.names[player],
            "points": points(total),
            "wins": wins,
            "draws": draws,
            "losses": losses,
            "points_against": row.iter().copied().map(points).collect::<Value>(),
            "games_against": row.iter().map(|pair| pair.iter().sum::<u64>()).collect::<Value>(),
        });
        with_elo(described, ratings.get(player).copied().filter(|_| standings.total(player).games() > 0))
    });
    json!({
        "name": name,
        "games": board.games.len(),
        "skipped": board.left_out.len(),
        "players": players.collect::<Value>(),
        "latest": latest(&board.games, |_| true),
    })
}
