//! Judging positions and games, and the view of a game that the faces show. None of it reads a file or a clock.

mod annotate;
mod draw_offer;
mod square_values;
mod view;

pub(crate) use annotate::{Mark, NOTE_LIMIT, Note, annotate, annotate_move, annotated_pdn, line_text};
pub(crate) use draw_offer::{DRAW_OFFER_LIMIT, accepts_draw};
pub(crate) use square_values::PositionSample;
pub(crate) use view::{
    DeclaredEnd, GameView, MoveView, end_of, position_warnings, square_letters, termination,
};
