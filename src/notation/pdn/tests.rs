use super::*;
use crate::arena::random_opening;
use crate::checkers::twin::random_positions;
use crate::game::Game;
use crate::seed::{Purpose, Seed};

fn read(bytes: impl AsRef<[u8]>) -> Vec<Result<PdnGame, String>> {
    PdnReader::new(bytes.as_ref()).map(|game| game.map_err(|error| error.to_string())).collect()
}

fn only(bytes: impl AsRef<[u8]>) -> PdnGame {
    let [game] = &read(&bytes)[..] else { panic!("{:?}", read(&bytes)) };
    game.clone().unwrap()
}

#[test]
fn what_is_written_reads_back() {
    let name = "a \"b\"] [Result \"0-1\"] {c} “d” \\";
    for (index, start) in random_positions(4).step_by(7).take(400).enumerate() {
        let mut game = random_opening(index % 90, &mut Seed(1).stream(Purpose::Play, index));
        if index % 2 == 0 {
            game = Checkers::new(start);
            while let Some(&last) = game.legal_moves().last().filter(|_| game.moves().len() < 30) {
                game.play(last);
            }
        }
        let outcome = [None, Some(Outcome::Draw), Some(Outcome::Win(Side::First))][index % 3];
        let back = only(PdnGame::new(game.clone(), outcome).with_tag("Black", name).to_string());
        assert_eq!((back.game(), back.outcome(), back.tag("black")), (&game, outcome, Some(name)));
    }
}

#[test]
fn the_whole_grammar_and_loose_habits_give_the_same_game() {
    let clean = only("1. 11-15 22-18 2. 15x22 25x18 1-0");
    assert_eq!((clean.plies(), clean.outcome()), (4, Some(Outcome::Win(Side::First))));
    for text in [
        "% a note 9-13\n[Event \"x\"]\n1. 11-15 {9-13 (} 22-18 $7 (1... 23-19 (23-18 1-0) 2. 8-11) 2. 15:22!? 25x18 (!) 1-0",
        "\u{feff}[event \"x\"]\r\n\r\n\r\n1.\r\n11X15 22x18 2.15-22 25x18Blackwonontime. 1-0\r\n\x1a",
        "My games 1946-55, rounds 1-5 (best of\n\n[Site \"C:\\\"]\r1... 11-15* 2. 22- 18 15 x 22 3. 25x18\r1-0 {The end}",
        "[Result \"1-0\"]\n[Black \"\"Red\" Smith\"]\n[FEN \"\"]\n11–15, 22–18, 15×22, 25×18",
        "[Result “1-0”] [fen \"b:w21-32:b1-12.\"] 11-15\u{a0}22-18 15x22 25x18 *",
    ] {
        let game = only(text);
        assert_eq!((game.game(), game.outcome()), (clean.game(), clean.outcome()), "{text}");
    }
}

#[test]
fn accented_names_read_alike_in_every_encoding() {
    let padding = "[Event \"plain\"] 11-15 *\n".repeat(2000);
    let text = format!("{padding}[Black \"José Müller\"]\n[White \"François Sébastien\"]\n1. 11-15 *\n");
    let utf16 =
        |order: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(order).collect();
    let latin1 = text.chars().map(|c| c as u8).collect();
    for bytes in [text.clone().into_bytes(), latin1, utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        let games = read(bytes);
        let last = games[2000].as_ref().unwrap();
        assert_eq!((last.tag("Black"), last.tag("White")), (Some("José Müller"), Some("François Sébastien")));
    }
}

#[test]
fn later_moves_settle_an_ambiguous_jump() {
    let start = "[FEN \"B:W6,7,14,15,32:B2\"]";
    let game = only(format!("{start} 2x18 15-11 *"));
    assert!(game.to_string().contains("1... 2x9x18 2. 15-11 *"), "{game}");
    let refusal = read(format!("{start}\n2x18\n32-28 *")).remove(0).unwrap_err();
    assert_eq!(refusal, "game 1, line 2: ply 1, Black: 2x18 fits several jumps; choose from 2x9x18, 2x11x18");
}

#[test]
fn a_position_may_be_set_up_among_the_moves() {
    let game = only("1. 11-15 /FEN \"W:WK1:B12\"/ 1-5 12-16 *");
    assert_eq!((game.plies(), game.game().position().to_string()), (3, "W:WK5:B16".to_owned()));
    assert_eq!(only(game.to_string()).parts(), game.parts());
}

#[test]
fn a_bad_game_is_named_and_the_rest_still_load() {
    let many_tags: String = (0..300).map(|index| format!("[T{index} \"\"]")).collect();
    for (bad, cause) in [
        ("1. 11-15 22-18\n2. 9-13 1-0", "line 4: ply 3, Black: 9-13 is not legal here; choose from 15x22"),
        ("1. 11-15 33-28 *", "line 3: ply 2, White: '33-28' is not a move"),
        ("[FEN \"W::.\"] *", "line 3: bad FEN: the board has no pieces"),
        ("[FEN B:W18:B14] 14x23 *", "needs a value in double quotes"),
        ("1. 11-15 { 23-19 *", "{ is never closed"),
        ("1. 11-15 ( 9-13 *", "( is never closed"),
        (&format!("11-15 {}{} *", "(".repeat(101), ")".repeat(101)), "limit of 100"),
        (&format!("11-15 {} *", "a".repeat(5000)), "limit of 4096 bytes"),
        (&format!("[Site \"{}\"] *", "a".repeat(5000)), "limit of 4096 bytes"),
        (&many_tags, "limit of 256"),
        (&format!("[FEN \"B:WK32:BK1\"] {} *", "1-5 32-28 5-1 28-32 ".repeat(5001)), "limit of 20000"),
        ("[GameType \"20,W,10,10,N1,0\"] *", "International draughts (GameType 20)"),
        ("1. 32-28 19-23 *", "International draughts on a 10x10 board"),
        ("[FEN \"W:W31-50:B1-20\"] *", "International draughts on a 10x10 board"),
        ("[FEN \"W:W19,26,27,32:B6,7,9,17\"] 32-28 7-12 27-38 *", "International draughts on a 10x10 board"),
        ("1. 22-18 11-15 *", "Italian or another kind"),
        ("1. c3-d4 f6-g5 *", "Russian or another kind"),
    ] {
        let games = read(format!("[Event \"a\"] 11-15 *\n[Event \"b\"]\n{bad}\n[Event \"c\"] 9-13 *"));
        let [Ok(_), Err(refusal), Ok(last)] = &games[..] else { panic!("{bad}: {games:?}") };
        assert!(refusal.starts_with("game 2, ") && refusal.contains(cause), "{refusal}");
        assert_eq!(last.tag("Event"), Some("c"));
    }
}

#[test]
fn games_need_no_result_between_them_and_binary_is_refused() {
    assert_eq!(read("[FEN \"B:W18:B14\"]\n[FEN \"B:W19:B14\"]\n14-17\n[Black \"x\"] 9-13").len(), 3);
    assert_eq!(read("Only a title\n\n"), []);
    let mut endless = PdnReader::new(io::repeat(0));
    assert!(matches!((endless.next(), endless.next()), (Some(Err(PdnError::Io(_))), None)));
}

#[test]
fn no_mangled_text_panics() {
    use rand::Rng;
    let sample = "[Event \"é\"]\n[FEN \"B:W6,7,14,15,32:B2\"] {c} 1. 2x18 (2x9x18) 15-11 /FEN \"W:WK1:B12\"/ 1-5 1/2-1/2\n";
    let (mut stream, mut legal) = (Seed(1).stream(Purpose::Play, 0), 0);
    for _ in 0..5000 {
        let mut bytes = sample.as_bytes().to_vec();
        for _ in 0..3 {
            let (to, from) = (stream.random_range(0..bytes.len()), stream.random_range(0..bytes.len()));
            bytes[to] = bytes[from];
        }
        for game in read(bytes).into_iter().flatten() {
            assert_eq!(only(game.to_string()).parts(), game.parts());
            legal += 1;
        }
    }
    assert!(legal > 100);
}
