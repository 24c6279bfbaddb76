//! Plays an event's games on all threads, among entrants that may be busy or away.
//!
//! It decides only when each game starts. Games end one by one, so that each can be saved and the event can stop midway.

use std::collections::{BTreeMap, VecDeque};
use std::ops::ControlFlow;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use super::{Entrant, Pairing, Presence};
use crate::arena::{Contestant, MatchRunner};
use crate::checkers::{Checkers, Color};
use crate::game::Record;
use crate::support::seed::Seed;

/// The longest time between two calls of the watcher.
const TICK: Duration = Duration::from_millis(20);

/// Games handed to the thread pool for each thread, so that none idles while a result is being saved.
const BACKLOG: usize = 4;

/// While a game waits for a remote engine, games up to this many rounds later may overtake it.
const LOOKAHEAD_ROUNDS: usize = 100;

/// An opening, and the games that are still to be played from it.
pub(super) type Round = (Checkers, Vec<Pairing>);

pub(super) struct Schedule {
    pub entrants: Vec<Arc<dyn Entrant>>,
    pub runner: MatchRunner,
    pub seed: Seed,
    /// How long to wait for those who are away, once there is nothing else to play.
    pub timeout: Duration,
    /// Whether results must come in the order of their pairings, rather than as soon as they can.
    pub ordered: bool,
}

impl Schedule {
    /// Plays `rounds` until `watch` breaks. It is called with each result, and with `None` on each tick.
    ///
    /// A round is taken from the iterator only when it is needed. Games under way at a break are not waited
    /// for. The caller must not be one of `rayon`'s threads.
    pub fn play<B>(
        self: &Arc<Schedule>,
        rounds: impl Iterator<Item = Round>,
        mut watch: impl FnMut(Option<(Pairing, Record<Checkers>)>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut dispatcher = Dispatcher::new(self, rounds);
        let (sender, results) = mpsc::channel();
        let mut finished = BTreeMap::new();
        let mut next_due = 0;
        while !dispatcher.is_done() {
            let tick = Instant::now() + TICK;
            loop {
                while let Some(job) = dispatcher.start() {
                    self.spawn(job, sender.clone());
                }
                if Instant::now() >= tick || !dispatcher.take_round() {
                    break;
                }
            }
            let Ok((record, job)) = results.recv_timeout(tick.saturating_duration_since(Instant::now()))
            else {
                watch(None)?;
                continue;
            };
            dispatcher.finish(&job);
            finished.insert(if self.ordered { job.index } else { next_due }, (job.pairing, record));
            while let Some(result) = finished.remove(&next_due) {
                watch(Some(result))?;
                next_due += 1;
            }
        }
        ControlFlow::Continue(())
    }

    /// A game between other machines only waits, so it takes none of the pool's threads.
    fn spawn(self: &Arc<Schedule>, job: Job, results: mpsc::Sender<(Record<Checkers>, Job)>) {
        let schedule = Arc::clone(self);
        let is_local = job.is_local;
        let game = move || drop(results.send((schedule.play_one(&job), job)));
        if is_local { rayon::spawn_fifo(game) } else { drop(std::thread::spawn(game)) }
    }

    fn play_one(&self, Job { pairing, opening, .. }: &Job) -> Record<Checkers> {
        let seed = self.seed.part(pairing.round as u64).part(pairing.black as u64).part(pairing.white as u64);
        let contestants = pairing.entrants().map(|entrant| &*self.entrants[entrant] as &dyn Contestant);
        let seeds = pairing.entrants().map(|entrant| seed.part(entrant as u64));
        let (record, _) = self.runner.play_game(opening, contestants, seeds);
        self.entrants[pairing.black].game_over(&record, Color::Black);
        self.entrants[pairing.white].game_over(&record, Color::White);
        record
    }
}

struct Job {
    /// Its place in the order of play.
    index: usize,
    pairing: Pairing,
    opening: Arc<Checkers>,
    /// Whether the game needs one of this machine's cores. It is set when the game starts.
    is_local: bool,
}

/// Decides which game can start next.
struct Dispatcher<'a, R> {
    schedule: &'a Schedule,
    /// `None` once they have all been taken.
    rounds: Option<R>,
    waiting: VecDeque<Job>,
    jobs_made: usize,
    /// For each entrant, its games under way.
    playing: Vec<usize>,
    /// For each entrant, whether it has been away for so long that its games start without it.
    timed_out: Vec<bool>,
    local_games: usize,
    last_activity: Instant,
}

impl<R: Iterator<Item = Round>> Dispatcher<'_, R> {
    fn new(schedule: &Schedule, rounds: R) -> Dispatcher<'_, R> {
        let count = schedule.entrants.len();
        Dispatcher {
            schedule,
            rounds: Some(rounds),
            waiting: VecDeque::new(),
            jobs_made: 0,
            playing: vec![0; count],
            timed_out: vec![false; count],
            local_games: 0,
            last_activity: Instant::now(),
        }
    }

    fn is_idle(&self) -> bool {
        self.playing.iter().all(|&games| games == 0)
    }

    fn is_done(&self) -> bool {
        self.rounds.is_none() && self.waiting.is_empty() && self.is_idle()
    }

    /// Adds the next round to the waiting games, unless enough are waiting or there is none.
    fn take_round(&mut self) -> bool {
        if let Some((first, last)) = self.waiting.front().zip(self.waiting.back())
            && (last.pairing.round - first.pairing.round >= LOOKAHEAD_ROUNDS
                || self.schedule.entrants.iter().all(|entrant| entrant.presence() == Presence::Local))
        {
            return false;
        }
        let Some((opening, pairings)) = self.rounds.as_mut().and_then(R::next) else {
            self.rounds = None;
            return false;
        };
        let opening = Arc::new(opening);
        for pairing in pairings {
            let opening = Arc::clone(&opening);
            self.waiting.push_back(Job { index: self.jobs_made, pairing, opening, is_local: false });
            self.jobs_made += 1;
        }
        self.last_activity = Instant::now();
        true
    }

    fn start(&mut self) -> Option<Job> {
        let presences: Vec<Presence> =
            self.schedule.entrants.iter().map(|entrant| entrant.presence()).collect();
        let overdue = self.is_idle() && self.last_activity.elapsed() > self.schedule.timeout;
        for (timed_out, &presence) in self.timed_out.iter_mut().zip(&presences) {
            *timed_out = presence == Presence::Away && (*timed_out || overdue);
        }
        let all_local = presences.iter().all(|&presence| presence == Presence::Local);
        let core_free = self.local_games < rayon::current_num_threads() * if all_local { BACKLOG } else { 1 };
        if all_local && !core_free {
            return None;
        }
        let is_free = |entrant: usize| match presences[entrant] {
            Presence::Local => true,
            Presence::Connected { .. } => self.playing[entrant] == 0,
            Presence::Away => self.playing[entrant] == 0 && self.timed_out[entrant],
        };
        let is_local = |pairing: Pairing| {
            let elsewhere = Presence::Connected { same_machine: false };
            pairing.entrants().iter().any(|&entrant| presences[entrant] != elsewhere)
        };
        let can_start = |pairing: Pairing| {
            pairing.entrants().into_iter().all(is_free) && (core_free || !is_local(pairing))
        };
        let next = self.waiting.iter().position(|job| can_start(job.pairing))?;
        let mut job = self.waiting.remove(next)?;
        job.is_local = is_local(job.pairing);
        job.pairing.entrants().into_iter().for_each(|entrant| self.playing[entrant] += 1);
        self.local_games += usize::from(job.is_local);
        Some(job)
    }

    fn finish(&mut self, job: &Job) {
        job.pairing.entrants().into_iter().for_each(|entrant| self.playing[entrant] -= 1);
        self.local_games -= usize::from(job.is_local);
        self.last_activity = Instant::now();
    }
}
