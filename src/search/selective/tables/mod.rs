//! What the search remembers: the scores of positions, their evaluations, which moves tend to be good, and what
//! its threads are busy with.

pub(super) mod busy;
pub(super) mod eval_cache;
pub(super) mod history;
pub(super) mod transposition;
