//! What a search says about a game, in the form that every face shows.

mod annotate;
mod square_values;

pub(crate) use annotate::{Mark, NOTE_LIMIT, Note, annotate, judge_move};
pub(crate) use square_values::square_values;
