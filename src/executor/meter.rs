//! Work and span: how much processor time jobs take, and how much of it no number of cores could overlap.

use std::time::Duration;

use parking_lot::Mutex;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct WorkAndSpan {
    /// The time of all jobs.
    pub work: Duration,
    /// The sum over batches of the longest job.
    pub span: Duration,
    /// The batches of that sum. After each, the threads wait for each other.
    pub barriers: u64,
}

impl WorkAndSpan {
    pub fn of_job(time: Duration) -> WorkAndSpan {
        WorkAndSpan { work: time, span: time, barriers: 1 }
    }
}

#[derive(Default)]
pub(super) struct Meter(Mutex<WorkAndSpan>);

impl Meter {
    #[cfg(feature = "train")]
    pub fn usage(&self) -> WorkAndSpan {
        *self.0.lock()
    }

    /// Adds parts that ran side by side: the jobs of one batch, or whole lanes of batches.
    pub fn add_parallel(&self, parts: impl Iterator<Item = WorkAndSpan>) {
        let total = &mut *self.0.lock();
        let longest = parts.inspect(|part| total.work += part.work).max_by_key(|part| part.span);
        let WorkAndSpan { span, barriers, .. } = longest.unwrap_or_default();
        total.span += span;
        total.barriers += barriers;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_adds_up_and_only_the_longest_part_of_each_batch_counts_as_span() {
        let (meter, ms) = (Meter::default(), Duration::from_millis);
        for batch in [[3, 5, 1], [2, 2, 2]] {
            meter.add_parallel(batch.map(ms).map(WorkAndSpan::of_job).into_iter());
        }
        assert_eq!(meter.usage(), WorkAndSpan { work: ms(15), span: ms(7), barriers: 2 });
    }
}
