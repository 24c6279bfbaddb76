//! Indexed jobs on all threads, with their results in order.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

/// Runs `job` for each index, and hands the results to `consume` in index order as they become ready.
///
/// `consume` runs on the calling thread, which must not be one of `rayon`'s. Once it breaks, no new job starts.
pub(crate) fn in_order<T: Send, B>(
    indices: Range<usize>,
    job: impl Fn(usize) -> T + Sync,
    mut consume: impl FnMut(usize, T) -> ControlFlow<B>,
) -> Option<B> {
    let next = AtomicUsize::new(indices.start);
    rayon::in_place_scope(|scope| {
        let (sender, results) = mpsc::channel();
        for _ in 0..rayon::current_num_threads() {
            let (sender, next, job) = (sender.clone(), &next, &job);
            scope.spawn(move |_| {
                let claim =
                    || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < indices.end);
                while claim().is_some_and(|index| sender.send((index, job(index))).is_ok()) {}
            });
        }
        drop(sender);
        let (mut waiting, mut due) = (BTreeMap::new(), indices.start);
        for (index, result) in results {
            waiting.insert(index, result);
            while let Some(result) = waiting.remove(&due) {
                if let ControlFlow::Break(reason) = consume(due, result) {
                    return Some(reason);
                }
                due += 1;
            }
        }
        None
    })
}
