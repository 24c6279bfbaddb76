//! Property tests: no line makes either end panic, and what is written reads back.

use std::io::{Cursor, Read};
use std::num::NonZeroU32;
use std::time::Duration;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

use super::server::{Disconnect, Server};
use super::wire::{Dialect, Log, Message, SearchSettings, level_messages};
use crate::checkers::reference::any_game;
use crate::game::Clock;
use crate::search::{Limit, Material, Searcher};
use crate::support::testing::proptest_config;

fn any_dialect() -> impl Strategy<Value = Dialect> {
    select(Dialect::all(Default::default()).collect::<Vec<_>>())
}

/// Mostly Hub's own words, since arbitrary text would seldom get past the command.
fn any_line() -> impl Strategy<Value = String> {
    let number = "-?[0-9]{1,3}(\\.[0-9]{1,3})?(e-?[0-9]{1,3})?|inf|-inf|NaN|[0-9]{25}|\\PC{0,3}";
    let argument = ("depth|nodes|move-time|time|inc|moves|infinite", number);
    let level = vec(argument.prop_map(|(name, value)| format!(" {name}={value}")), 0..4);
    prop_oneof![
        level.prop_map(|arguments| format!("level{}", arguments.concat())),
        (any_game(), any_dialect()).prop_map(|(game, dialect)| dialect.write_game(&game).to_string()),
        "pos (start|pos=[WB][wbWBeeeeeeee]{32}|pos=[WBwbeé]{30,35})( moves=\"([0-9]{1,2}([-x][0-9]{1,2}){0,3} ){0,3}\")?",
        "set-param name=(variant|frame|numbering|x) value=(english|plain|reversed|classroom|\\PC{0,4})",
        "hub|init|ping|stop|new-game|ponder-hit|overlong|go|go think|go analyze|go ponder",
        "[ =\"a-c\t\r\u{feff}İ]{0,12}|\\PC{0,20}",
    ]
}

proptest! {
    #![proptest_config(proptest_config())]

    #[test]
    fn a_message_reads_back(arguments in vec(("[a-z-]{1,8}", option::of(any::<String>())), 0..5)) {
        let message = arguments.iter().fold(Message::new("id"), |message, (name, value)| match value {
            Some(value) => message.with(name, value),
            None => message.flag(name),
        });
        prop_assert!(!message.to_string().contains(['\n', '\r']));
        prop_assert_eq!(Message::parse(&message.to_string()), message);
    }

    #[test]
    fn a_game_reads_back(game in any_game(), dialect in any_dialect()) {
        let line = dialect.write_game(&game).to_string();
        prop_assert_eq!(dialect.read_game(&Message::parse(&line)), Ok(game));
    }

    #[test]
    fn limits_and_clocks_read_back(
        depth in option::of(any::<u32>()),
        nodes in option::of(0..1u64 << 53),
        move_time in option::of(0..10_000_000u64),
        clock in option::of((0..10_000_000u64, 0..100_000u64, 0..100u32)),
    ) {
        let limit = Limit::first_of(depth, nodes, move_time.map(Duration::from_millis));
        let clock = clock.map(|(time, increment, moves)| Clock {
            remaining: Duration::from_millis(time + increment),
            increment: Duration::from_millis(increment),
            moves_to_go: NonZeroU32::new(moves),
        });
        let mut read = SearchSettings::default();
        for line in level_messages(limit, clock) {
            read.update(&Message::parse(&line.to_string()))?;
        }
        prop_assert_ne!(read, SearchSettings::default());
        prop_assert_eq!((read.limit, read.clock), (limit, clock));
    }

    #[test]
    fn the_server_survives_any_lines_and_answers_every_search(lines in vec(any_line(), 0..12), tail: Vec<u8>) {
        let script = [lines.join("\n").as_bytes(), b"\n#", &tail, b"\ngo think\nstop\nquit\n"].concat();
        let server = Server {
            name: "test",
            token: None,
            dialect: Dialect::default(),
            variants: crate::checkers::Rules::ALL,
            options: Some(super::EngineOptions { hash_megabytes: 1, threads: 1, uses_book: false }),
            own_limit: None,
            default_limit: Limit::Nodes(100),
            engine: &|_, _| Ok(Box::new(Searcher::new(Material, Limit::Open))),
            after_search: &|| (),
            log: &Log::default(),
        };
        let (mut replies, writer) = std::io::pipe()?;
        let reading = std::thread::spawn(move || {
            let mut text = String::new();
            replies.read_to_string(&mut text).map(|_| text)
        });
        prop_assert_eq!(server.serve(Cursor::new(script), writer), Disconnect::Quit);
        let replies = reading.join().unwrap()?;
        let searches = lines.iter().filter(|line| ["go", "go think", "go analyze"].contains(&line.as_str())).count();
        prop_assert!(replies.lines().filter(|line| line.starts_with("done")).count() > searches, "{replies}");
        prop_assert!(replies.lines().last().unwrap().starts_with("done"), "{replies}");
    }
}
