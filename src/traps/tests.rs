use std::sync::Arc;

use super::minimize::smallest_trap;
use super::*;
use crate::arena::balanced_openings;
use crate::checkers::{Checkers, Color, Move, Position};
use crate::game::{Game, Outcome, Referee, Side};
use crate::notation::parse_move;
use crate::search::{Evaluator, Limit, Material, NetworkEvaluator, Searcher, Traps};

/// White's 30-25 lets Black give one man and take two.
const SHOT: &str = "W:W13,14,30:B1,5,6; empty 9,10,17,25; move 30-25; then 6-9 13x6 1x17";

fn english(text: &str) -> Result<Trap, text::TrapError> {
    Trap::parse(Default::default(), text)
}

fn played(fen: &str, moves: &str) -> Checkers {
    let mut game = Checkers::new(fen.parse().unwrap());
    moves.split_whitespace().for_each(|text| game.play(parse_move(game.position(), text).unwrap()));
    game
}

fn choice(evaluator: impl Evaluator, nodes: u64, position: Position, traps: &[Trap]) -> Move {
    let mut player = Searcher::new(evaluator, Limit::Nodes(nodes));
    player.traps = Some(Arc::new(TrapBook::new(traps)));
    player.analyze(&Checkers::new(position), None).unwrap().best_move
}

#[test]
fn a_trap_keeps_only_the_pieces_that_the_shot_needs() {
    let game = played("W:W13,18,28,29,31,32:B1,3,4,5,6,12", "18-14 6-9 13x6 1x17 29-25 4-8");
    let trap = smallest_trap(game.positions()[0], game.moves()).unwrap();
    // 5 backs up the man that is given, and nothing else takes part.
    assert!(
        trap.to_string().starts_with("W:W13,18:B1,5,6; empty 9,10,14,17; move 18-14; then 6-9 13x6 1x17"),
        "{trap}"
    );
    assert_eq!(english(&trap.to_string()).unwrap(), trap);
}

#[test]
fn a_shift_is_kept_only_where_the_victim_has_no_way_out() {
    let game = played("B:W19,24:B11,12", "11-15 19x10");
    let trap = smallest_trap(game.positions()[0], game.moves()).unwrap();
    assert_eq!(trap.pattern.position.to_string(), "B:W19:B11");
    let fatal: Vec<String> = trap.patterns().map(|pattern| pattern.line[0].to_string()).collect();
    assert!(["22-18", "10-14", "10-15"].iter().all(|known| fatal.contains(&known.to_string())), "{fatal:?}");
    assert!(
        smallest_trap(Position::START, played("B:W21-32:B1-12", "11-15 22-18 15x22 25x18").moves()).is_none()
    );
}

#[test]
fn a_match_is_never_taken_as_proof() {
    // The pattern is there and its line is legal, but here the move that it calls fatal wins two for one.
    let trap = english("B:W13,14,32:B1,6; empty 9; move 6-9; then 13x6 1x17 32-27").unwrap();
    let position = "B:W13,14,29,31,32:B1,3,4,5,6".parse().unwrap();
    let fatal = trap.pattern.line[0];
    assert_eq!(
        TrapBook::new(std::slice::from_ref(&trap)).line(&position, fatal),
        Some(&trap.pattern.line[..])
    );
    assert_eq!(choice(Material, 500, position, &[trap]), fatal);
}

/// The same position with one piece that the trap does not need on a square that it does not watch.
fn with_a_bystander_moved(position: Position, pattern: &Pattern) -> impl Iterator<Item = Position> {
    let watched = pattern.position.occupied() | pattern.empty;
    let steps = [position, position.passed()].into_iter().flat_map(move |side| {
        let steps = side.steps().of(!watched).map(move |step| side.move_of(step));
        let steps = steps.filter(move |step| step.to().mask() & watched == 0);
        steps.map(move |step| side.after(step))
    });
    let in_turn =
        steps.map(move |moved| if moved.turn() == position.turn() { moved } else { moved.passed() });
    in_turn.filter(|moved| Pattern::new(*moved, &pattern.line).is_some())
}

#[test]
fn most_traps_of_real_games_fail_again_with_colours_swapped_or_a_bystander_moved() {
    const NODES: u64 = 300;
    let frozen = include_bytes!("../../populations/references/reference-4.crown");
    let network = crate::network::Network::read(&frozen[..]).unwrap();
    let judge = |nodes| Searcher::new(NetworkEvaluator::new(&network), Limit::Nodes(nodes));
    let (mut falls, mut escapes) = ([0; 3], [0; 3]);
    for opening in balanced_openings(crate::checkers::Rules::English, 120, 3) {
        let record = Referee::new().play(opening, &mut judge(NODES), &mut judge(10 * NODES));
        let lost = record.outcome == Outcome::Win(Side::Second);
        let Some(lesson) = lost.then(|| learn(&mut judge(0), &record.game, Color::Black)).flatten() else {
            continue;
        };
        let (position, pattern) = (record.game.positions()[lesson.ply], &lesson.trap.pattern);
        let turned = [(1, position.turned(), pattern.turned().line[0])];
        let moved = with_a_bystander_moved(position, pattern).map(|moved| (2, moved, pattern.line[0]));
        for (kind, position, fatal) in [(0, position, pattern.line[0])].into_iter().chain(turned).chain(moved)
        {
            let falls_with =
                |traps: &[Trap]| choice(NetworkEvaluator::new(&network), NODES, position, traps) == fatal;
            if falls_with(&[]) {
                falls[kind] += 1;
                escapes[kind] += usize::from(!falls_with(std::slice::from_ref(&lesson.trap)));
            }
        }
    }
    // Some of these traps close too late for so small a search, even along their lines. With a bystander moved
    // only about half are escaped, and those cases are few.
    let [escaped, fallen] = [escapes, falls].map(|counts| counts.iter().sum::<usize>());
    assert!(!escapes.contains(&0) && 3 * escaped >= 2 * fallen, "{escapes:?} of {falls:?}");
}

#[test]
fn traps_are_read_as_people_type_them_and_bad_ones_say_why() {
    let trap = english(SHOT).unwrap();
    assert_eq!(trap.to_string(), SHOT);
    assert_eq!(
        english("w:w13,14,30:b1,5,6. ;MOVE 30-25;Empty 25 17, 10 9; then 6-9  13X6 1x10x17;").unwrap(),
        trap
    );
    for (from, to, reason) in [
        ("30-25", "30-21", "30-21 is not legal here"),
        ("empty 9", "empty 13", "'13' is not an empty square"),
        ("then", "and", "'and' is not empty, move, then or also"),
        ("1x17", "1x17; also +7+7", "cannot be moved by +7+7"),
        ("1x17", "1x17; also é+0", "is not a shift"),
        ("move 30-25;", "", "a trap has one `move`"),
    ] {
        let error = english(&SHOT.replace(from, to)).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}
