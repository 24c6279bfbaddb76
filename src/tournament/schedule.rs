//! Plays a list of games on all threads, among entrants that may be busy or away.

use std::collections::{BTreeMap, VecDeque};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::{Entrant, Presence};
use crate::checkers::{Checkers, Color};
use crate::game::{Record, Referee};
use crate::seed::Seed;

/// How often the watcher hears from a schedule while no game ends.
const TICK: Duration = Duration::from_millis(20);

/// Games that wait for a thread, for each thread, so that none idles while a result is being saved.
const BACKLOG: usize = 4;

/// One game to play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pairing {
    /// Picks the opening. Each two entrants play it twice, once with each colour.
    pub round: usize,
    pub black: usize,
    pub white: usize,
}

impl Pairing {
    /// Every game of a round robin, round by round, with the two games of a pair side by side.
    pub fn round_robin(entrants: usize, rounds: usize) -> impl Iterator<Item = Pairing> {
        let pairs = move || (1..entrants).flat_map(move |gap| (gap..entrants).map(move |b| (b - gap, b)));
        (0..rounds).flat_map(move |round| {
            pairs().flat_map(move |(a, b)| {
                [(a, b), (b, a)].map(|(black, white)| Pairing { round, black, white })
            })
        })
    }

    fn entrants(self) -> [usize; 2] {
        [self.black, self.white]
    }
}

pub(crate) struct Schedule {
    pub entrants: Vec<Arc<dyn Entrant>>,
    /// Rounds go through these in turn.
    pub openings: Vec<Checkers>,
    pub referee: Referee,
    pub seed: Seed,
    /// How long to wait for those who are away, once there is nothing else to play.
    pub patience: Duration,
    /// Whether results must come in the order of their fixtures, rather than as soon as they can.
    pub ordered: bool,
}

impl Schedule {
    pub fn opening(&self, round: usize) -> &Checkers {
        &self.openings[round % self.openings.len()]
    }

    /// Plays `pairings` until `watch` breaks. It is called with each result, and with `None` on each tick.
    ///
    /// Games under way at a break are not waited for. The caller must not be one of `rayon`'s threads.
    pub fn play<B>(
        self: &Arc<Schedule>,
        pairings: impl Iterator<Item = Pairing>,
        mut watch: impl FnMut(Option<(Pairing, Record<Checkers>)>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut queue = Queue::new(self, pairings);
        let (sender, results) = mpsc::channel();
        let (mut held, mut due) = (BTreeMap::new(), 0);
        while !queue.is_done() {
            while let Some(start) = queue.start() {
                let (schedule, sender) = (Arc::clone(self), sender.clone());
                let game = move || drop(sender.send((start, schedule.play_one(start.pairing))));
                if start.local { rayon::spawn_fifo(game) } else { drop(std::thread::spawn(game)) }
            }
            match results.recv_timeout(TICK) {
                Ok((start, record)) => {
                    queue.finish(start);
                    held.insert(if self.ordered { start.place } else { due }, (start.pairing, record));
                    while let Some(result) = held.remove(&due) {
                        watch(Some(result))?;
                        due += 1;
                    }
                }
                Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => watch(None)?,
            }
        }
        ControlFlow::Continue(())
    }

    fn play_one(&self, pairing: Pairing) -> Record<Checkers> {
        let seed = self.seed.part(pairing.round as u64).part(pairing.black as u64).part(pairing.white as u64);
        let [mut black, mut white] =
            pairing.entrants().map(|at| self.entrants[at].player(seed.part(at as u64)));
        let record = self.referee.play(self.opening(pairing.round).clone(), &mut *black, &mut *white);
        self.entrants[pairing.black].game_over(&record, Color::Black);
        self.entrants[pairing.white].game_over(&record, Color::White);
        record
    }
}

#[derive(Clone, Copy)]
struct Start {
    place: usize,
    pairing: Pairing,
    /// Whether the game needs one of this machine's cores.
    local: bool,
}

/// Decides which game can start next.
struct Queue<'a> {
    schedule: &'a Schedule,
    waiting: VecDeque<(usize, Pairing)>,
    /// For each entrant, its games under way.
    playing: Vec<usize>,
    /// For each entrant, whether it has been waited for long enough.
    given_up: Vec<bool>,
    local_games: usize,
    last_activity: Instant,
}

impl Queue<'_> {
    fn new(schedule: &Schedule, pairings: impl Iterator<Item = Pairing>) -> Queue<'_> {
        let count = schedule.entrants.len();
        Queue {
            schedule,
            waiting: pairings.enumerate().collect(),
            playing: vec![0; count],
            given_up: vec![false; count],
            local_games: 0,
            last_activity: Instant::now(),
        }
    }

    fn is_idle(&self) -> bool {
        self.playing.iter().all(|&games| games == 0)
    }

    fn is_done(&self) -> bool {
        self.waiting.is_empty() && self.is_idle()
    }

    fn start(&mut self) -> Option<Start> {
        let presences: Vec<Presence> =
            self.schedule.entrants.iter().map(|entrant| entrant.presence()).collect();
        let overdue = self.is_idle() && self.last_activity.elapsed() > self.schedule.patience;
        for (given_up, &presence) in self.given_up.iter_mut().zip(&presences) {
            *given_up = presence == Presence::Away && (*given_up || overdue);
        }
        let all_local = presences.iter().all(|&presence| presence == Presence::Local);
        let core_free = self.local_games < rayon::current_num_threads() * if all_local { BACKLOG } else { 1 };
        if all_local && !core_free {
            return None;
        }
        let is_free = |at: usize| match presences[at] {
            Presence::Local => true,
            Presence::Connected { .. } => self.playing[at] == 0,
            Presence::Away => self.playing[at] == 0 && self.given_up[at],
        };
        let is_local = |pairing: Pairing| {
            pairing.entrants().iter().any(|&at| presences[at] != Presence::Connected { same_machine: false })
        };
        let can_start = |pairing: Pairing| {
            pairing.entrants().into_iter().all(is_free) && (core_free || !is_local(pairing))
        };
        let next = self.waiting.iter().position(|&(_, pairing)| can_start(pairing))?;
        let (place, pairing) = self.waiting.remove(next)?;
        let local = is_local(pairing);
        pairing.entrants().into_iter().for_each(|at| self.playing[at] += 1);
        self.local_games += usize::from(local);
        Some(Start { place, pairing, local })
    }

    fn finish(&mut self, start: Start) {
        start.pairing.entrants().into_iter().for_each(|at| self.playing[at] -= 1);
        self.local_games -= usize::from(start.local);
        self.last_activity = Instant::now();
    }
}
