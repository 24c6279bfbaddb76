//! CheckerBoard's numbers for the squares.

use crate::checkers::{Rules, Square};

#[derive(Clone, Copy)]
pub(super) struct HostNumbers(pub Rules);

impl HostNumbers {
    /// CheckerBoard numbers the Czech board as it does the Spanish one.
    pub fn numbering(self) -> Rules {
        if self.0 == Rules::Czech { Rules::Spanish } else { self.0 }
    }

    pub fn number(self, square: Square) -> i32 {
        self.numbering().number(square).into()
    }
}
