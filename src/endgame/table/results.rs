//! Wins, draws and losses, in runs that the search reads as they are.
//!
//! Only quiet positions are held. The others join whichever run is longest for it, which also absorbs unused entries.

#[cfg(feature = "cli")]
use crate::endgame::index::Kind;
#[cfg(feature = "cli")]
use crate::search::Verdict;
use crate::search::Wdl;

pub(in crate::endgame) const BLOCK_ENTRIES: usize = 1 << 21;

const RESULTS: [Wdl; 3] = [Wdl::Draw, Wdl::Win, Wdl::Loss];

/// Half of all runs have one entry. So the byte of a run of up to this length also gives the entry after it.
const SHORT_RUN: usize = 36;
const FIRST_LONG_BYTE: usize = 6 * SHORT_RUN;

/// The other bytes give the start of a longer run, in multiples of [`SHORT_RUN`].
const LONG_RUNS: [usize; 13] = [1, 2, 3, 4, 5, 7, 10, 16, 32, 64, 192, 768, 4096];

/// What a byte stands for: so many entries, of which all but the last have the first result.
#[derive(Clone, Copy)]
struct Run {
    length: u32,
    first: Wdl,
    last: Wdl,
}

static RUNS: [Run; 256] = {
    let mut runs = [Run { length: 0, first: Wdl::Draw, last: Wdl::Draw }; 256];
    let mut byte = 0;
    while byte < FIRST_LONG_BYTE + 3 * LONG_RUNS.len() {
        let (length, turn) = match byte.checked_sub(FIRST_LONG_BYTE) {
            None => (byte / 6 + 2, 1 + byte / 3 % 2),
            Some(long) => (SHORT_RUN * LONG_RUNS[long / 3], 0),
        };
        runs[byte] =
            Run { length: length as u32, first: RESULTS[byte % 3], last: RESULTS[(byte + turn) % 3] };
        byte += 1;
    }
    runs
};

/// A look-up scans at most so many runs.
const RUNS_PER_MARK: usize = 32;

#[cfg(feature = "cli")]
pub(in crate::endgame) fn encode(entries: &[Verdict], kinds: &[Kind]) -> Vec<u8> {
    // A result's place in `RESULTS`, without a branch.
    let place = |entry: Verdict| usize::from(entry.is_win()) + 2 * usize::from(entry.is_loss());
    let mut room = Vec::new();
    let quiet = Kind::select(kinds, |kind| kind == Kind::Quiet, &mut room);
    let mut held = quiet.iter().map(|&at| (at as usize, place(entries[at as usize])));
    let mut runs = Vec::new();
    let mut start = 0;
    while start < entries.len() {
        let result = held.next().map_or(0, |(_, result)| result);
        let (end, next) =
            held.find(|&(_, other)| other != result).unwrap_or((entries.len(), (result + 1) % 3));
        while end - start > SHORT_RUN {
            let size = LONG_RUNS.partition_point(|&size| size * SHORT_RUN < end - start) - 1;
            runs.push((FIRST_LONG_BYTE + 3 * size + result) as u8);
            start += LONG_RUNS[size] * SHORT_RUN;
        }
        runs.push((6 * (end - start - 1) + 3 * ((next + 2 - result) % 3) + result) as u8);
        start = end + 1;
    }
    runs
}

/// One block, ready for look-ups.
pub(in crate::endgame) struct Results {
    runs: Vec<u8>,
    /// The entry at which every [`RUNS_PER_MARK`]th run starts.
    marks: Vec<u32>,
}

impl Results {
    /// `None` unless the runs cover so many `entries`.
    pub(super) fn new(runs: Vec<u8>, entries: usize) -> Option<Results> {
        let mut marks = Vec::with_capacity(runs.len().div_ceil(RUNS_PER_MARK));
        let mut covered = 0u32;
        for runs in runs.chunks(RUNS_PER_MARK) {
            marks.push(covered);
            covered = covered.checked_add(runs.iter().map(|&run| RUNS[usize::from(run)].length).sum())?;
        }
        (covered as usize >= entries).then_some(Results { runs, marks })
    }

    #[inline]
    pub fn get(&self, offset: usize) -> Wdl {
        let mark = self.marks.partition_point(|&start| start as usize <= offset) - 1;
        let mut end = self.marks[mark];
        let mut runs = self.runs[mark * RUNS_PER_MARK..].iter().map(|&run| &RUNS[usize::from(run)]);
        let run = runs.find(|run| {
            end += run.length;
            end as usize > offset
        });
        let run = run.expect("the runs cover the block");
        if offset + 1 == end as usize { run.last } else { run.first }
    }
}
