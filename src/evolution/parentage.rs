//! What a strategy says of its members, and what follows from comparing them with their parents.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::statistics::distance;
use super::{Member, Population, StrategyError};
use crate::network::Genome;
use crate::support::text::excerpt;

/// One member of one generation.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MemberRecord {
    /// Its number, from 1, as in `DIR@GEN:N`. The numbers run through all islands, and the leader is 1.
    pub member: usize,
    /// Its island, from 1. Islands are numbered by how they did at the last migration.
    pub island: usize,
    /// What its strategy calls it, such as "moving average".
    pub role: Option<String>,
    /// Its fitness in this generation, if its strategy measured one. Higher is fitter.
    pub fitness: Option<f32>,
    /// The numbers of the earlier members that it comes from, the main one first. Empty if they are not known.
    pub parents: Vec<usize>,
    /// Whether it is its first parent, unchanged.
    pub survivor: bool,
    /// The root-mean-square difference between its weights and its first parent's, if they have one shape.
    pub distance: Option<f32>,
}

/// What a strategy has recorded in one generation. Members and parents are indices, from 0.
#[derive(Default)]
pub(super) struct Recorded {
    pub members: BTreeMap<usize, MemberRecord>,
    pub candidates: Vec<f32>,
    pub samples: Vec<String>,
}

/// Where each member of a generation came from, and what selection saw.
#[derive(Debug, Default)]
pub(crate) struct Parentage {
    /// The members of each island, which are not numbered yet.
    pub islands: Vec<Vec<MemberRecord>>,
    /// The fitness of all that was tried, in any order.
    pub candidates: Vec<f32>,
}

impl Recorded {
    /// A record for each member of `after`. Their parents are in `before`, whose first member has `first_number`.
    pub fn complete(
        &self,
        before: &Population,
        first_number: usize,
        after: &Population,
    ) -> Result<Vec<MemberRecord>, StrategyError> {
        self.check_indices(before.members.len(), after.members.len())?;
        let mut records = Vec::new();
        for (index, Member { genome, .. }) in after.members.iter().enumerate() {
            let MemberRecord { role, fitness, mut parents, .. } =
                self.members.get(&index).cloned().unwrap_or_default();
            if parents.is_empty() {
                parents.extend(evident_parent(genome, index, &before.members));
            }
            let first_parent = parents.first().map(|&at| &before.members[at].genome);
            let comparable = first_parent.filter(|parent| parent.architecture() == genome.architecture());
            records.push(MemberRecord {
                role: role.as_deref().map(excerpt),
                fitness,
                survivor: first_parent.is_some_and(|parent| have_same_weights(parent, genome)),
                distance: comparable.map(|parent| distance(parent, genome)),
                parents: distinct(parents.into_iter().map(|at| first_number + at)).collect(),
                ..MemberRecord::default()
            });
        }
        Ok(records)
    }

    fn check_indices(&self, parents: usize, members: usize) -> Result<(), StrategyError> {
        if let Some((&member, _)) = self.members.range(members..).next() {
            return Err(out_of_range("member", member, "it returned", members));
        }
        match self.members.values().flat_map(|record| &record.parents).find(|&&parent| parent >= parents) {
            Some(&parent) => Err(out_of_range("parent", parent, "it was given", parents)),
            None => Ok(()),
        }
    }
}

impl Parentage {
    /// Members of which nothing is known.
    pub fn unknown(populations: &[Population]) -> Parentage {
        let islands = populations.iter().map(|one| vec![MemberRecord::default(); one.members.len()]);
        Parentage { islands: islands.collect(), candidates: Vec::new() }
    }
}

/// An earlier member with the same weights, preferably the one at `index`, or else the only earlier member.
fn evident_parent(genome: &Genome, index: usize, earlier: &[Member]) -> Option<usize> {
    let is_same = |&at: &usize| earlier.get(at).is_some_and(|old| have_same_weights(&old.genome, genome));
    let same = [index].into_iter().chain(0..earlier.len()).find(is_same);
    same.or((earlier.len() == 1).then_some(0))
}

fn have_same_weights(a: &Genome, b: &Genome) -> bool {
    a.architecture() == b.architecture()
        && a.king == b.king
        && a.weights == b.weights
        && a.patterns == b.patterns
}

/// `numbers` without repeats, in the order in which each first comes.
pub(crate) fn distinct(numbers: impl IntoIterator<Item = usize>) -> impl Iterator<Item = usize> {
    let mut seen = BTreeSet::new();
    numbers.into_iter().filter(move |&number| seen.insert(number))
}

fn out_of_range(what: &str, index: usize, which: &str, count: usize) -> StrategyError {
    format!("it recorded {what} {index}, but the population that {which} has indices 0 to {}", count - 1)
        .into()
}
