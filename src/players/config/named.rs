//! A PLAYER that has been read, and has yet to be told which game it plays.
//!
//! That comes second because any one player of a match may be the one that decides it.

use std::path::Path;
use std::sync::Arc;

use super::{HubProgram, HubSettings, Kind, PlayerConfig, PlayerError, Resources};
use crate::arena::shipped::{all_names, champion, shipped};
use crate::checkers::Rules;
use crate::network::Network;
use crate::players::syntax::{FileOption, PlayerOptions, Spec, SpecError};
use crate::protocol::hub::Preferences;
use crate::run::{Address, Folder};
use crate::search::{Level, Limit};
use crate::support::Warn;
use crate::support::text::{excerpt, nearest, printable};

pub(crate) const DEFAULT_PLAYER: &str = "champion";

const BUILT_IN: [(&str, Kind); 4] = [
    ("material", Kind::Material),
    ("count", Kind::Count),
    ("greedy", Kind::Greedy),
    ("random", Kind::Random),
];

#[derive(Clone)]
enum Source {
    Ready(Kind),
    /// Whichever belongs to the game.
    Champion,
    Command(String, Preferences, HubSettings),
    /// The file of a CheckerBoard engine.
    Library(String, HubSettings),
}

#[derive(Clone)]
pub(crate) struct NamedPlayer {
    /// As it was typed, unless `name=` gives another.
    pub name: String,
    source: Source,
    pub limit: Option<Limit>,
    options: PlayerOptions,
}

impl NamedPlayer {
    /// Reads `NAME[,KEY=VALUE]...`. A name is tried as a run, then as a built-in player, then as a file.
    ///
    /// The player's own options override `defaults`. Another program is refused if `hub` is `None`.
    pub fn new(
        text: &str,
        defaults: PlayerOptions,
        hub: Option<&HubSettings>,
        warn: Warn,
    ) -> Result<NamedPlayer, PlayerError> {
        let Spec { name, limit, alias, preferences, options } =
            Spec::parse(text, hub_command(text).is_some())?;
        let options = options.or(defaults);
        if limit.is_some() && options.level.is_some() {
            return Err(SpecError::LimitAndLevel(excerpt(text)).into());
        }
        let hub = || hub.cloned().ok_or_else(|| PlayerError::NoNetwork(excerpt(name)));
        let source = match (hub_command(name), after_scheme("checkerboard", name)) {
            (Some(command), _) => Source::Command(command.to_owned(), preferences, hub()?),
            (_, Some(_)) if !suits_checkerboard(limit, &options) => {
                return Err(SpecError::NotForCheckerBoard.into());
            }
            (_, Some(file)) => Source::Library(file.to_owned(), hub()?),
            _ => local_source(name, warn)?,
        };
        let name = printable(alias.unwrap_or(text));
        let limit = limit.or(options.level.map(Level::limit));
        Ok(NamedPlayer { name, source, limit, options })
    }

    pub fn of_network(name: &str, network: Network) -> NamedPlayer {
        let source = Source::Ready(Kind::Network(network));
        NamedPlayer { name: name.to_owned(), source, limit: None, options: PlayerOptions::default() }
    }

    /// The same player with some of its options replaced.
    pub fn with_options(self, options: PlayerOptions) -> NamedPlayer {
        NamedPlayer { options: options.or(self.options.clone()), ..self }
    }

    pub fn options(&self) -> &PlayerOptions {
        &self.options
    }

    /// The one game that it plays, unless it plays any.
    pub fn rules(&self) -> Option<Rules> {
        match &self.source {
            Source::Ready(Kind::Network(network)) => self.options.rules.or(Some(network.rules())),
            _ => self.options.rules,
        }
    }

    /// Opens what it needs for `rules`, or else for its own. Another program is started at once.
    pub fn open(self, rules: Option<Rules>, warn: Warn) -> Result<PlayerConfig, PlayerError> {
        let rules = rules.or(self.rules()).unwrap_or_default();
        if let Some(own) = self.rules() {
            own.must_be(rules, excerpt(&self.name))?;
        }
        let NamedPlayer { name, source, limit, mut options } = self;
        let started = |program: HubProgram| match program.warm_up() {
            Ok(()) => Ok(Kind::External(Arc::new(program))),
            Err(cause) => Err(PlayerError::DidNotStart { name: excerpt(&name), cause }),
        };
        let kind = match source {
            Source::Ready(Kind::Network(network)) => Kind::Network(network.with_rules(rules)),
            Source::Ready(kind) => kind,
            Source::Champion => Kind::Network(champion(rules)),
            Source::Command(command, preferences, hub) => {
                started(HubProgram::new(&command, rules, preferences, &hub)?)?
            }
            // The options are the engine's own, and open nothing of ours.
            Source::Library(file, hub) => {
                started(HubProgram::of_library(&file, rules, &std::mem::take(&mut options), &hub))?
            }
        };
        let player = PlayerConfig { name, kind, limit, resources: Resources::none(rules) };
        if options.need_search() {
            player.check_searches()?;
        }
        Ok(PlayerConfig { resources: Resources::open(rules, options, warn)?, ..player })
    }
}

fn local_source(name: &str, warn: Warn) -> Result<Source, PlayerError> {
    if let Some(source) = built_in(name) {
        if !Folder::new(name).is_run().unwrap_or(false) {
            return Ok(source);
        }
        warn(format!("{name} means the run in this folder, not the built-in player"));
    }
    let address = Address::new(name);
    let network = if address.path().is_dir() {
        address.network(warn)?
    } else if Path::new(name).exists() {
        Network::load(name).map_err(|cause| PlayerError::File { path: name.into(), cause })?
    } else {
        return Err(not_found(name));
    };
    Ok(Source::Ready(Kind::Network(network)))
}

fn built_in(name: &str) -> Option<Source> {
    match BUILT_IN.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
        Some((_, kind)) => Some(Source::Ready(kind)),
        None if name.eq_ignore_ascii_case(DEFAULT_PLAYER) => Some(Source::Champion),
        None => shipped(name).map(|network| Source::Ready(Kind::Network(network))),
    }
}

/// Blames what follows the last comma if that looks like an option, or if a player comes before the first.
fn not_found(name: &str) -> PlayerError {
    if let Some(((first, _), (_, last))) = name.split_once(',').zip(name.rsplit_once(','))
        && (last.contains('=') || built_in(first).is_some() || Address::new(first).path().exists())
    {
        return Spec::bad_option(last).into();
    }
    let known: Vec<&str> = all_names().chain(BUILT_IN.map(|(name, _)| name)).collect();
    let guess = nearest(name, known.iter().copied()).unwrap_or_default().to_owned();
    PlayerError::Unknown { name: excerpt(name), guess, known: known.join(", ") }
}

fn hub_command(name: &str) -> Option<&str> {
    after_scheme("hub", name)
}

fn after_scheme<'a>(scheme: &str, name: &'a str) -> Option<&'a str> {
    name.split_once(':').filter(|(own, _)| own.eq_ignore_ascii_case(scheme)).map(|(_, rest)| rest)
}

fn suits_checkerboard(limit: Option<Limit>, options: &PlayerOptions) -> bool {
    limit.is_none_or(|limit| limit.move_time().is_some())
        && !matches!(options.book, Some(FileOption::File(_)))
        && (&options.traps, options.learn, options.level) == (&None, None, None)
}

/// The program of `[hub:]COMMAND[,KEY=VALUE]...`, not yet started.
pub(crate) fn hub_program(text: &str, rules: Rules, settings: &HubSettings) -> Result<HubProgram, SpecError> {
    let spec = Spec::parse(text, true)?;
    HubProgram::new(hub_command(spec.name).unwrap_or(spec.name), rules, spec.preferences, settings)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<NamedPlayer, PlayerError> {
        NamedPlayer::new(text, PlayerOptions::default(), None, &mut drop)
    }

    #[test]
    fn the_error_for_a_bad_option_names_it() {
        for (text, expected) in [
            ("champion,hash=64x", "bad option `hash`: it must be a whole number from 1 to"),
            ("checkerboard:cake.dll,depth=3", "a checkerboard: engine takes only"),
            ("champion,table=64", "a player has no option `table`. The options are name, rules, depth"),
            ("champion,Dpeth=3,threads=2", "a player has no option `dpeth`"),
            ("champion,fast", "a player has no option `fast`"),
            ("champion,depth", "the option `depth` needs a value"),
            ("champion,depth=x", "bad option `depth`: it must be a whole number from 1 to 64, not 'x'"),
            ("champion,nodes=0", "bad option `nodes`"),
            ("champion,move_time=5", "bad option `move-time`: '5' is not a time"),
            ("champion,level=11", "bad option `level`"),
            ("champion,endgame=1", "bad option `endgame`"),
            ("champion,traps=", "bad option `traps`"),
            ("champion,learn=maybe", "bad option `learn`"),
            ("champion,threads=0", "bad option `threads`"),
            ("champion,rules=chess", "bad option `rules`"),
            ("hub:bot,frame=round", "bad option `frame`"),
            ("champion,frame=plain", "the option `frame` is only for a hub: engine"),
            ("champion,threads=2,threads=3", "the option `threads` is given twice"),
            ("champion,depth=2,nodes=3", "'champion,depth=2,nodes=3' has two limits"),
            ("lost,and found.crown", "'lost,and found.crown' is not a player"),
        ] {
            let error = read(text).err().unwrap().to_string();
            assert!(error.starts_with(expected), "{text}: {error}");
        }
    }

    #[test]
    fn a_files_name_may_look_as_if_it_had_options() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("hidden=8,seed=2.crown");
        champion(Rules::Czech).export(&path).unwrap();
        let player = read(&format!("{},depth=3", path.display())).unwrap();
        assert_eq!((player.rules(), player.limit), (Some(Rules::Czech), Some(Limit::Depth(3))));
    }
}
