//! Chains of jumps.

use super::square::{CAN_JUMP, ROTATION};
use super::{Color, Move, MoveList, Position, Square};

/// The rotation to the square jumped over, by the rotation to the landing square.
const HALFWAY: [u8; 32] = {
    let (mut halfway, mut direction) = ([0; 32], 0);
    while direction < 4 {
        halfway[2 * ROTATION[direction] as usize % 32] = ROTATION[direction] as u8;
        direction += 1;
    }
    halfway
};

/// One piece in the middle of its move.
struct Jumper {
    from: Square,
    /// The pieces that he may take in Black's directions, and in White's.
    capturable: [u32; 2],
    /// Includes his own starting square, on which a king may land again.
    empty: u32,
}

/// The piece taken by a jump between two squares.
#[inline(always)]
fn jumped(at: Square, landing: Square) -> u32 {
    at.mask().rotate_left(HALFWAY[landing.bit().wrapping_sub(at.bit()) % 32].into())
}

impl Jumper {
    #[inline(always)]
    fn new(position: &Position, from: Square) -> Jumper {
        // A man keeps a man's directions to the end, which is why crowning ends the move.
        let capturable = [Color::Black, Color::White].map(|heading| {
            let allowed = (position.kings & from.mask() != 0) | (position.turn() == heading);
            position.them & u32::from(allowed).wrapping_neg()
        });
        Jumper { from, capturable, empty: position.empty() | from.mask() }
    }

    /// Where one jump from `at` can land without taking any of `excluded`.
    #[inline(always)]
    fn landings(&self, at: Square, excluded: u32) -> u32 {
        let beyond = (0..4).fold(0, |beyond, direction| {
            let over = (at.mask() & CAN_JUMP[direction]).rotate_left(ROTATION[direction])
                & self.capturable[direction / 2]
                & !excluded;
            beyond | over.rotate_left(ROTATION[direction])
        });
        beyond & self.empty
    }

    /// Most jumps end after one hop, so only the rest pay for a call.
    #[inline(always)]
    fn each_route(&self, at: Square, captured: u32, found: &mut impl FnMut(Move)) {
        for to in Square::each(self.landings(at, captured)) {
            let captured = captured | jumped(at, to);
            match self.landings(to, captured) {
                0 => found(Move { captured, from: self.from, to }),
                _ => self.each_longer_route(to, captured, found),
            }
        }
    }

    #[inline(never)]
    fn each_longer_route(&self, at: Square, captured: u32, found: &mut impl FnMut(Move)) {
        self.each_route(at, captured, found);
    }

    fn trace(&self, wanted: Move, captured: u32, route: &mut Vec<Square>, routes: &mut Vec<Vec<Square>>) {
        let at = route[route.len() - 1];
        if captured == wanted.captured && at == wanted.to {
            routes.push(route.clone());
        }
        for landing in Square::each(self.landings(at, captured | !wanted.captured)) {
            route.push(landing);
            self.trace(wanted, captured | jumped(at, landing), route, routes);
            route.pop();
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
            // Two routes make one move only by going round a loop, which takes four pieces.
            let without_lowest = |set: u32| set & set.wrapping_sub(1);
            if without_lowest(without_lowest(capture.captured)) == 0 || !moves.contains(&capture) {
                moves.push(capture);
            }
        });
    }

    #[inline]
    pub(super) fn each_jump_route(&self, jumpers: u32, mut found: impl FnMut(Move)) {
        for from in Square::each(jumpers) {
            Jumper::new(self, from).each_route(from, 0, &mut found);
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
            let capturable = (0..4).fold(0, |set, direction| {
                set | (landings & CAN_JUMP[direction]).rotate_left(ROTATION[direction])
            });
            assert_eq!((landings.count_ones(), capturable.count_ones()), (8, 9));
            let boards =
                subsets(landings).flat_map(|kings| subsets(capturable).map(move |white| (kings, white)));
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
