//! Longer generations for a long run, so that it writes little and a crash still loses little of it.

use super::{Generation, GenerationStats, MemberRecord, Population, StrategyError, distinct};

/// No generation does more than so many ordinary ones.
const LONGEST: u64 = 10_000;

/// The work of a long run's generation, in any unit: one in a hundred of all that was `done` before it.
pub(super) fn share_of(done: u64) -> u64 {
    done / 100
}

/// How many ordinary generations' work is done by the end of `generation`, if the first `ordinary` ones are such.
///
/// With `ordinary` at 0, all are.
pub(super) fn work_up_to(generation: u64, ordinary: u64) -> u64 {
    if ordinary == 0 || generation <= ordinary {
        return generation;
    }
    let mut work = ordinary;
    for done in ordinary..generation {
        match share_of(work).max(1) {
            LONGEST.. => return work.saturating_add(LONGEST.saturating_mul(generation - done)),
            length => work += length,
        }
    }
    work
}

/// How many ordinary generations' work `generation` does.
pub(super) fn length_of(generation: u64, ordinary: u64) -> usize {
    (work_up_to(generation, ordinary) - work_up_to(generation.saturating_sub(1), ordinary)).max(1) as usize
}

/// Makes one generation of `length` ordinary ones. It records the last of them, with parents that lead back to `first`.
pub(super) fn repeated(
    length: usize,
    first: &Population,
    generation: &Generation,
    advance: impl Fn(&Population, &Generation) -> Result<Population, StrategyError>,
) -> Result<Population, StrategyError> {
    if length == 1 {
        return advance(first, generation);
    }
    let mut population = first.clone();
    let mut ancestors: Vec<Vec<usize>> = (0..first.members.len()).map(|member| vec![member]).collect();
    let mut total = GenerationStats::default();
    for round in 0..length {
        let seed = generation.seed.part(round as u64);
        let own = Generation::new(generation.number, seed, generation.executor, generation.architecture)
            .with_openings(generation.openings);
        population = advance(&population, &own)?;
        let (mut recorded, mut stats) = own.finish();
        let through = |record: &MemberRecord| {
            distinct(record.parents.iter().flat_map(|&parent| ancestors[parent].clone())).collect()
        };
        ancestors = recorded.members.values().map(through).collect();
        stats.search += total.search;
        total =
            GenerationStats { games: total.games + stats.games, draws: total.draws + stats.draws, ..stats };
        if round + 1 == length {
            recorded
                .members
                .values_mut()
                .zip(&ancestors)
                .for_each(|(record, own)| record.parents.clone_from(own));
            generation.record_all(recorded);
        }
    }
    generation.record(total);
    Ok(population)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_generation_stays_near_a_hundredth_of_the_run_up_to_a_limit() {
        assert_eq!([1, 200, 201, 260].map(|generation| length_of(generation, 200)), [1, 1, 2, 3]);
        assert_eq!(
            [10_000, 10_001, u64::MAX >> 20].map(|generation| length_of(generation, 10_000)),
            [1, 100, 10_000]
        );
        assert_eq!((length_of(1 << 40, 0), work_up_to(1 << 40, 0)), (1, 1 << 40));
    }
}
