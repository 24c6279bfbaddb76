//! Chains of jumps.

use std::ops::Range;

use super::square::{CAN_JUMP, ROTATION};
use super::{Color, Move, MoveList, Position, Square};

/// One piece in the middle of its move.
struct Jumper {
    from: Square,
    directions: Range<usize>,
    prey: u32,
    /// Includes his own starting square, on which a king may land again.
    empty: u32,
}

impl Jumper {
    #[inline]
    fn new(position: &Position, from: Square) -> Jumper {
        // A man keeps a man's directions to the end, which is why crowning ends the move.
        let directions = match position.turn() {
            _ if position.kings & from.mask() != 0 => 0..4,
            Color::Black => 0..2,
            Color::White => 2..4,
        };
        Jumper { from, directions, prey: position.waiter, empty: position.empty() | from.mask() }
    }

    /// The piece taken and the landing square of a jump from `at`, if it is possible.
    #[inline]
    fn hop(&self, at: u32, direction: usize, captured: u32) -> Option<(u32, u32)> {
        let rotation = ROTATION[direction % 4];
        let over = (at & CAN_JUMP[direction % 4]).rotate_left(rotation) & self.prey & !captured;
        let landing = over.rotate_left(rotation) & self.empty;
        (landing != 0).then_some((over, landing))
    }

    fn each_route(&self, at: u32, captured: u32, found: &mut impl FnMut(Move)) {
        let mut finished = true;
        for direction in self.directions.clone() {
            if let Some((over, landing)) = self.hop(at, direction, captured) {
                finished = false;
                self.each_route(landing, captured | over, found);
            }
        }
        if finished {
            found(Move { captured, from: self.from, to: Square::from_bit(at.trailing_zeros()) });
        }
    }

    fn trace(&self, wanted: Move, captured: u32, route: &mut Vec<Square>, routes: &mut Vec<Vec<Square>>) {
        let at = route[route.len() - 1];
        if captured == wanted.captured && at == wanted.to {
            routes.push(route.clone());
        }
        for direction in self.directions.clone() {
            if let Some((over, landing)) = self.hop(at.mask(), direction, captured | !wanted.captured) {
                route.push(Square::from_bit(landing.trailing_zeros()));
                self.trace(wanted, captured | over, route, routes);
                route.pop();
            }
        }
    }
}

impl Position {
    /// Every way to make a legal move, as the starting square and each landing square.
    ///
    /// There is more than one only where a king's jumps close a loop.
    pub fn routes(&self, played: Move) -> Vec<Vec<Square>> {
        if !played.is_capture() {
            return vec![vec![played.from, played.to]];
        }
        let mut routes = Vec::new();
        Jumper::new(self, played.from).trace(played, 0, &mut vec![played.from], &mut routes);
        routes
    }

    /// Fills an empty list with the distinct captures of `jumpers`.
    #[inline]
    pub(crate) fn captures(&self, jumpers: u32, moves: &mut MoveList) {
        self.each_jump_route(jumpers, |capture| {
            if !moves.contains(&capture) {
                moves.push(capture);
            }
        });
    }

    #[inline]
    pub(super) fn each_jump_route(&self, jumpers: u32, mut found: impl FnMut(Move)) {
        for from in Square::each(jumpers) {
            Jumper::new(self, from).each_route(from.mask(), 0, &mut found);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn subsets(set: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(set), move |&subset| (subset != 0).then(|| (subset - 1) & set))
    }

    /// A piece only ever lands on eight squares, and jumps over nine. The four such lattices are
    /// independent at best, so the sum of their worst cases bounds every position.
    #[test]
    fn the_move_list_holds_any_position() {
        let worst_case = |corner: (u8, u8)| {
            let on_lattice = |square: &Square| {
                let (column, row) = square.coordinates();
                let (across, up) = (column + 8 - corner.0, row + 8 - corner.1);
                across % 2 == 0 && (across + up) % 4 == 0
            };
            let landings = Square::all().filter(on_lattice).fold(0, |set, square| set | square.mask());
            let prey = (0..4).fold(0, |set, way| set | (landings & CAN_JUMP[way]).rotate_left(ROTATION[way]));
            assert_eq!((landings.count_ones(), prey.count_ones()), (8, 9));
            let boards = subsets(landings).flat_map(|kings| subsets(prey).map(move |white| (kings, white)));
            let routes = boards.map(|(kings, white)| {
                let position =
                    Position::new(crate::checkers::Board { black: kings, white, kings }, Color::Black);
                let mut routes = 0;
                position.each_jump_route(position.jumpers(), |_| routes += 1);
                routes
            });
            routes.max().unwrap()
        };
        let bound: usize = [(0, 0), (2, 0), (1, 1), (3, 1)].map(worst_case).iter().sum();
        assert!(bound <= MoveList::new().capacity(), "{bound}");
    }
}
