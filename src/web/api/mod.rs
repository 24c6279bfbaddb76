//! The routes of the JSON API, and the state that they share.

mod game;
mod judging;
mod networks;
mod play;
mod population;
mod practice;
pub(crate) mod report;
mod review;
mod runs;
mod tournaments;

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, State};
use axum::routing::{get, post};
use axum::{Json, Router};
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::catalog::{Catalog, PerPath, Served};
use super::error::ApiError;
use super::players::Players;
use super::search_queue::{self, SearchKind, SearchQueue, off_thread};
use super::{connections, guard};
use crate::analysis::{RulesView, Searches};
use crate::checkers::Rules;
use crate::players::{Resources, shipped_names};
use crate::search::Level;
use crate::support::Stop;

pub(crate) struct Settings {
    pub served: Served,
    /// Names by which the server may be reached, beside `localhost` and addresses.
    pub hosts: Vec<String>,
    /// How many searches may run at once.
    pub searches: usize,
    /// The database and trap memory for the rules that the page starts with.
    pub resources: Resources,
    pub warn: fn(String),
}

struct App {
    settings: Settings,
    players: Players,
    catalog: Catalog,
    runs: PerPath<runs::CachedRun>,
    tournaments: PerPath<tournaments::CachedTournament>,
    queue: SearchQueue,
    /// The searches behind marks and puzzles.
    judged: Mutex<Searches>,
}

type Shared = State<Arc<App>>;
type Answer = Result<Json<Value>, ApiError>;

pub(super) fn routes(settings: Settings) -> Router {
    Router::new()
        .route("/api/about", get(about))
        .route("/api/game", post(game::show))
        .route("/api/move", post(play::reply))
        .route("/api/draw", post(play::answer_draw_offer))
        .route("/api/lesson", post(play::learn))
        .route("/api/analysis", post(review::analyze))
        .route("/api/notes", post(review::annotate))
        .route(guard::PDN_ROUTE, post(review::read).layer(DefaultBodyLimit::max(guard::LARGEST_PDN)))
        .route("/api/review", post(review::review))
        .route(guard::SAVE_ROUTE, post(review::save).layer(DefaultBodyLimit::max(guard::LARGEST_PDN)))
        .route("/api/ballots", get(practice::ballots))
        .route("/api/ending", post(practice::ending))
        .route("/api/slip", post(practice::slip))
        .route("/api/puzzles", post(practice::find_puzzles))
        .route("/api/runs", get(runs::list))
        .route("/api/run", get(runs::show))
        .route("/api/training-games", get(runs::training_games))
        .route("/api/population", get(population::show))
        .route("/api/files", get(networks::files))
        .route("/api/network", get(networks::describe))
        .route("/api/values", get(networks::values))
        .route("/api/sample", get(networks::sample_game))
        .route("/api/export", get(networks::export))
        .route("/api/tournaments", get(tournaments::list))
        .route("/api/tournament", get(tournaments::show))
        .route("/api/tournament/games", get(tournaments::games_between))
        .route("/api/tournament/game", get(tournaments::game))
        .layer(DefaultBodyLimit::max(guard::LARGEST_JSON))
        .with_state(Arc::new(App::new(settings)))
}

impl App {
    fn new(settings: Settings) -> App {
        App {
            players: Players::new(settings.resources.clone(), settings.warn),
            catalog: Catalog::new(settings.served.clone()),
            runs: PerPath::default(),
            tournaments: PerPath::default(),
            queue: SearchQueue::new(settings.searches),
            judged: Mutex::default(),
            settings,
        }
    }

    /// Runs `work`, which may read files, off the thread that handles the connections.
    async fn blocking<T: Send + 'static>(
        self: Arc<App>,
        work: impl FnOnce(&App) -> Result<T, ApiError> + Send + 'static,
    ) -> Result<T, ApiError> {
        off_thread(move || self.reporting_faults(work)).await
    }

    /// Runs `search` when its turn comes. It must end soon after its `Stop` is raised.
    async fn search<T: Send + 'static>(
        self: Arc<App>,
        kind: SearchKind,
        search: impl FnOnce(&App, Stop) -> Result<T, ApiError> + Send + 'static,
    ) -> Result<T, ApiError> {
        let app = Arc::clone(&self);
        self.queue.run(kind, move |stop| app.reporting_faults(|app| search(app, stop))).await
    }

    fn reporting_faults<T>(&self, work: impl FnOnce(&App) -> T) -> T {
        let answer = work(self);
        self.players.report_faults();
        answer
    }
}

async fn about(State(app): Shared) -> Json<Value> {
    let rules = app.settings.resources.rules;
    let rule_set = |&rules: &Rules| {
        let mut view = json!(RulesView::new(rules));
        view["players"] = shipped_names(rules).collect();
        view
    };
    Json(json!({
        "version": env!("CARGO_PKG_VERSION"),
        "rules": rules,
        "rule_sets": Rules::ALL.iter().map(rule_set).collect::<Value>(),
        "players": shipped_names(rules).collect::<Value>(),
        "opponent": app.settings.served.file_name().map(|name| json!({ "file": name })),
        "levels": Level::TOP.number(),
        "endgame_pieces": app.settings.resources.endgame.as_ref().map(|database| database.pieces()),
        "learns": app.settings.resources.memory.is_some(),
        "limits": {
            "json_bytes": guard::LARGEST_JSON,
            "pdn_bytes": guard::LARGEST_PDN,
            "plies": game::MOST_PLIES,
            "notes": review::MOST_NOTES,
            "columns": population::MOST_COLUMNS,
            "searches": app.settings.searches,
            "connections": connections::MOST_CONNECTIONS,
            "idle_seconds": connections::IDLE_TIMEOUT.as_secs(),
            "searches_in_line": search_queue::QUEUE_CAPACITY,
        },
    }))
}
