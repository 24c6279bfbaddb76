//! A slow square-by-square move generator that checks the fast one, and random positions for tests.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::{Strategy, any};
use proptest::sample::Index;
use rand::Rng;
use rand::seq::SliceRandom;

use super::{Board, Checkers, Color, Piece, Position, Square};
use crate::game::Game;
use crate::seed::{Purpose, Seed};

/// Scattered boards of every density, far stranger than games produce.
pub(crate) fn random_positions(seed: u64) -> impl Iterator<Item = Position> {
    let mut rng = Seed(seed).stream(Purpose::Play, 0);
    std::iter::repeat_with(move || {
        let mut squares: Vec<Square> = Square::all().collect();
        squares.shuffle(&mut rng);
        let (black, white, crowned) = (rng.random_range(1..=12), rng.random_range(1..=12), rng.random());
        let pieces = squares.into_iter().take(black + white).enumerate().map(|(index, square)| {
            let color = if index < black { Color::Black } else { Color::White };
            (square, Piece { color, king: rng.random_bool(crowned) })
        });
        let board = Board::new(pieces).unwrap();
        Position::new(board, if rng.random() { Color::Black } else { Color::White })
    })
}

/// A random position, and up to 12 random moves from it.
pub(crate) fn any_game() -> impl Strategy<Value = Checkers> {
    (any::<u64>(), proptest::collection::vec(any::<Index>(), 0..=12)).prop_map(|(seed, choices)| {
        let mut game = Checkers::new(random_positions(seed).next().unwrap());
        for choice in choices {
            match &game.legal_moves()[..] {
                [] => break,
                moves => game.play(*choice.get(moves)),
            }
        }
        game
    })
}

type Grid = BTreeMap<(i8, i8), Piece>;

/// The squares visited, and the FEN that results.
type Line = (Vec<u8>, String);

fn square((column, row): (i8, i8)) -> Option<Square> {
    Square::at(column as u8, row as u8)
}

fn directions(piece: Piece) -> impl Iterator<Item = (i8, i8)> {
    let forward = if piece.color == Color::Black { 1 } else { -1 };
    [(1, 1), (-1, 1), (1, -1), (-1, -1)].into_iter().filter(move |way| piece.king || way.1 == forward)
}

fn finish(mut grid: Grid, mut piece: Piece, route: &[(i8, i8)]) -> Line {
    let end = route[route.len() - 1];
    piece.king |= end.1 == if piece.color == Color::Black { 7 } else { 0 };
    grid.insert(end, piece);
    let board = Board::new(grid.into_iter().map(|(place, piece)| (square(place).unwrap(), piece))).unwrap();
    let numbers = route.iter().map(|&place| square(place).unwrap().number()).collect();
    (numbers, Position::new(board, !piece.color).to_string())
}

fn jump(grid: &Grid, piece: Piece, route: &[(i8, i8)], lines: &mut BTreeSet<Line>) {
    let (column, row) = route[route.len() - 1];
    let mut went_on = false;
    for (right, up) in directions(piece) {
        let (over, landing) = ((column + right, row + up), (column + 2 * right, row + 2 * up));
        let prey = grid.get(&over).is_some_and(|other| other.color != piece.color);
        if prey && square(landing).is_some() && !grid.contains_key(&landing) {
            let mut rest = grid.clone();
            rest.remove(&over);
            jump(&rest, piece, &[route, &[landing]].concat(), lines);
            went_on = true;
        }
    }
    if !went_on && route.len() > 1 {
        lines.insert(finish(grid.clone(), piece, route));
    }
}

fn slow_lines(position: &Position) -> BTreeSet<Line> {
    let place = |square: Square| (square.coordinates().0 as i8, square.coordinates().1 as i8);
    let grid: Grid = position.board().pieces().map(|(square, piece)| (place(square), piece)).collect();
    let (mut steps, mut jumps) = (BTreeSet::new(), BTreeSet::new());
    for (&from, &piece) in grid.iter().filter(|(_, piece)| piece.color == position.turn()) {
        let mut rest = grid.clone();
        rest.remove(&from);
        jump(&rest, piece, &[from], &mut jumps);
        for to in directions(piece).map(|(right, up)| (from.0 + right, from.1 + up)) {
            if square(to).is_some() && !grid.contains_key(&to) {
                steps.insert(finish(rest.clone(), piece, &[from, to]));
            }
        }
    }
    if jumps.is_empty() { steps } else { jumps }
}

#[test]
fn both_generators_agree() {
    for position in random_positions(1).take(20_000) {
        let mut fast = Vec::new();
        for played in position.legal_moves() {
            for route in position.routes(played) {
                let numbers = route.iter().map(|square| square.number()).collect();
                fast.push((numbers, position.after(played).to_string()));
            }
        }
        fast.sort();
        assert_eq!(fast, Vec::from_iter(slow_lines(&position)), "{position}");
    }
}
