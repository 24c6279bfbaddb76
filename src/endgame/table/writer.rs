//! Compressing a table into its two files, as its waves are solved.

use std::io;
use std::path::Path;

use rayon::prelude::*;

use super::blocks::BlockWriter;
use super::{DISTANCES, RESULTS, TableStats, distances, results};
use crate::endgame::Class;
use crate::endgame::index::Layout;
use crate::search::Verdict;

/// So many entries are gathered before they are coded, so that every core has blocks to code.
const BATCH_ENTRIES: usize = 64 * results::BLOCK_ENTRIES;

pub(in crate::endgame) struct TableWriter {
    layout: Layout,
    results: BlockWriter,
    distances: BlockWriter,
    stats: TableStats,
    /// How many entries have been written, and those that follow.
    written: u64,
    pending: Vec<Verdict>,
}

impl TableWriter {
    pub fn create(folder: &Path, class: Class) -> io::Result<TableWriter> {
        Ok(TableWriter {
            layout: Layout::new(class),
            results: BlockWriter::create(&RESULTS, folder, class)?,
            distances: BlockWriter::create(&DISTANCES, folder, class)?,
            stats: TableStats::default(),
            written: 0,
            pending: Vec::new(),
        })
    }

    pub fn append(&mut self, mut entries: &[Verdict]) -> io::Result<()> {
        while let Some((filling, rest)) = entries.split_at_checked(BATCH_ENTRIES - self.pending.len()) {
            self.pending.extend(filling);
            self.write_pending()?;
            entries = rest;
        }
        self.pending.extend(entries);
        Ok(())
    }

    /// The results come last, as their file is what says that a table is there, and may replace an old table.
    pub fn finish(mut self) -> io::Result<()> {
        self.write_pending()?;
        self.distances.finish(self.stats)?;
        self.results.finish(self.stats)
    }

    fn write_pending(&mut self) -> io::Result<()> {
        let layout = &self.layout;
        let code = |(block, entries): (usize, &[Verdict])| {
            let first = self.written + (block * results::BLOCK_ENTRIES) as u64;
            let range = first..first + entries.len() as u64;
            let mut kinds = layout.kinds(range.clone());
            let (results, stats) =
                (results::encode(entries, &kinds), TableStats::count(layout, first, entries, &kinds));
            layout.thin(range, &mut kinds);
            let parts = entries.chunks(distances::BLOCK_ENTRIES).zip(kinds.chunks(distances::BLOCK_ENTRIES));
            let distances = parts.map(|(entries, kinds)| distances::encode(entries, kinds, layout.row_len()));
            (results, Vec::from_iter(distances), stats)
        };
        let coded: Vec<_> = self.pending.par_chunks(results::BLOCK_ENTRIES).enumerate().map(code).collect();
        for (results, distances, stats) in coded {
            self.results.append(&[results])?;
            self.distances.append(&distances)?;
            self.stats = self.stats.merged(stats);
        }
        self.written += self.pending.len() as u64;
        self.pending.clear();
        Ok(())
    }
}
