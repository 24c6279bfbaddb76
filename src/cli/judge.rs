//! The player that judges games for `analyze` and `puzzles`.

use std::collections::HashSet;

use anyhow::Result;
use rayon::prelude::*;

use crate::analysis::{NOTE_LIMIT, Pending, Query, Searches};
use crate::cli::commands::tools::endgame;
use crate::players::{FileOption, PlayerConfig};
use crate::search::Limit;

pub(crate) struct Judge {
    pub player: PlayerConfig,
    /// For the first search of each move.
    pub limit: Limit,
}

impl Judge {
    /// It uses the endgame database unless its options say otherwise, but no trap memory unless they ask for one.
    pub fn new(mut player: PlayerConfig, limit: Option<Limit>) -> Result<Judge> {
        player.check_searches()?;
        player.resources.options.traps.get_or_insert(FileOption::Off);
        endgame::add_defaults(&mut player.resources);
        Ok(Judge { limit: player.limit.or(limit).unwrap_or(NOTE_LIMIT), player })
    }

    /// Runs the searches that `task` asks for on every thread, until it has its answer.
    pub fn complete<T>(&self, task: impl Fn(&Searches) -> Pending<T>) -> T {
        let mut searches = Searches::new();
        loop {
            let missing = match task(&searches) {
                Ok(answer) => return answer,
                Err(missing) => Vec::from_iter(HashSet::<Query>::from_iter(missing)),
            };
            let search = |query: Query| {
                let line = query.search(self.player.analyst(self.limit), self.limit);
                (query, line)
            };
            searches.par_extend(missing.into_par_iter().with_max_len(1).map(search));
        }
    }
}
