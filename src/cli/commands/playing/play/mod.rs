//! `play`.

mod input;
mod practice;
mod session;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};

use crate::checkers::{Color, Rules};
use crate::cli::commands::tools::endgame;
use crate::cli::options::{EngineArgs, HubArgs, PLAYER_HELP, RulesArg, SearchLimit, named_player};
use crate::cli::terminal::interrupt::PartialResult;
use crate::cli::terminal::output;
use crate::notation::PdnGame;
use crate::players::{DEFAULT_PLAYER, PlayerConfig, PlayerOptions};
use crate::search::{Level, Limit};
use crate::support::seed::Seed;
use crate::tournament::{GamesFile, saved_rules};
pub(crate) use input::{Typed, ask_move, help};
use practice::{Start, StartArgs};
use session::{COMMANDS, Session};

/// For a Hub engine, which has no levels.
const HUB_LIMIT: Limit = Limit::Depth(6);

#[derive(Args)]
#[command(after_help = PLAYER_HELP)]
pub(crate) struct Play {
    /// Your opponent
    #[arg(default_value = DEFAULT_PLAYER)]
    player: String,
    #[command(flatten)]
    rules: RulesArg,
    /// Your colour [default: the one that moves first, or the side to move in the --fen of an --ending]
    #[arg(long = "as", value_enum, ignore_case = true)]
    color: Option<HumanColor>,
    #[command(flatten)]
    start: StartArgs,
    /// From 1, which a child can beat, to 10, full strength [default: 10]
    #[arg(long, value_name = "L", conflicts_with = "limit")]
    level: Option<Level>,
    #[command(flatten)]
    limit: SearchLimit,
    #[command(flatten)]
    engine: EngineArgs,
    /// Picks how the book and a level vary their play, and a random ballot or ending [default: a new one each game]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Add the game to this PDN file, finished or not
    #[arg(long, value_name = "FILE")]
    pdn: Option<PathBuf>,
    #[command(flatten)]
    hub: HubArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum HumanColor {
    #[value(alias = "red")]
    Black,
    White,
}

impl From<HumanColor> for Color {
    fn from(color: HumanColor) -> Color {
        if color == HumanColor::Black { Color::Black } else { Color::White }
    }
}

impl Play {
    pub fn run(self) -> Result<()> {
        let mut opponent = self.open_opponent()?;
        let fen = self.start.position(opponent.rules())?;
        let autosave = PartialResult::new(
            Autosave::open(self.pdn.as_deref(), opponent.rules())?,
            Autosave::interrupted,
        )?;
        self.add_defaults(&mut opponent);
        let seed = self.seed.map_or_else(Seed::fresh, Seed);
        let mut player = opponent.player(self.limit.given().unwrap_or(HUB_LIMIT), seed);
        let start = self.start.start(fen, self.color.map(Color::from), &opponent, seed)?;
        introduce(&start, &opponent)?;

        let Start { game, human, coach, .. } = start;
        let mut session = Session {
            ballot_plies: game.moves().len(),
            game,
            coach,
            human,
            opponent,
            forfeit: None,
            thoughts: Vec::new(),
        };
        let remember = |session: &Session| autosave.update(|autosave| autosave.game = Some(session.to_pdn()));
        let played = session.play(&mut *player, remember);
        remember(&session);
        // Saved under the lock, so that a signal can neither lose the game nor save it twice.
        autosave.update(Autosave::save)?;
        autosave.finish();
        played?;
        session.learn()
    }

    /// The rules are those of the flag, or else the opponent's, or else those of the games in the file.
    fn open_opponent(&self) -> Result<PlayerConfig> {
        let options = PlayerOptions { level: self.level, ..self.engine.options() };
        let hub = self.hub.settings_beside(self.pdn.as_deref())?;
        let named = named_player(&self.player, options, Some(&hub))?;
        let rules = self.rules.given().or(named.rules()).or_else(|| saved_rules(self.pdn.as_deref()?));
        Ok(named.open(rules, &mut output::warn)?)
    }

    /// An opponent that searches plays at the top level and with the database and the book, unless it was told otherwise.
    fn add_defaults(&self, opponent: &mut PlayerConfig) {
        if opponent.searches() {
            if opponent.limit.or(self.limit.given()).is_none() {
                opponent.resources.options.level = Some(Level::TOP);
            }
            endgame::add_defaults(&mut opponent.resources);
        }
    }
}

fn introduce(start: &Start, opponent: &PlayerConfig) -> Result<()> {
    let rules = opponent.rules();
    let title = rules.unless_default().map(|rules| format!(" in {}", rules.title())).unwrap_or_default();
    let level = opponent.resources.options.level.filter(|_| start.coach.is_none());
    let level = level.map(|level| format!(" at level {level} (--level takes 1 to {})", Level::TOP));
    say!("You are {}{title}, against {}{}.", start.human, opponent.name, level.unwrap_or_default())?;
    say!("{}", help(rules, COMMANDS))?;
    start.task.iter().try_for_each(|task| say!("{task}"))
}

/// The game as it stands, and where to save it.
struct Autosave {
    file: Option<GamesFile>,
    /// The start of the message if saving fails.
    unwritable: String,
    game: Option<PdnGame>,
}

impl Autosave {
    fn open(path: Option<&Path>, rules: Rules) -> Result<Autosave> {
        let unwritable = path.map(|path| format!("cannot write {}", path.display())).unwrap_or_default();
        let file = path.map(|path| GamesFile::open(path, rules)).transpose().context(unwritable.clone())?;
        Ok(Autosave { file, unwritable, game: None })
    }

    fn interrupted(mut self) -> Result<()> {
        self.save()?;
        match self.game.filter(|game| game.outcome().is_none()) {
            Some(game) => say!("\nLeft unfinished at {}", game.game().position()),
            None => Ok(()),
        }
    }

    fn save(&mut self) -> Result<()> {
        let Some((mut file, game)) = self.file.take().zip(self.game.as_ref().filter(|game| game.plies() > 0))
        else {
            return Ok(());
        };
        file.add(game).with_context(|| {
            format!("{}. The moves were {}", self.unwritable, game.movetext().replace('\n', " "))
        })
    }
}
