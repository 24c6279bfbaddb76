//! The work that `crownhead bench` and the `criterion` benchmarks both time.

use std::hint::black_box;

use crate::arena::{balanced_openings, random_opening};
use crate::checkers::{Counting, Position, Rules, perft};
use crate::executor::Executor;
use crate::game::{Player, Referee};
use crate::network::kernel::Kernel;
use crate::network::{MutantPass, Mutation, Network, Parent};
use crate::players::shipped;
use crate::run::{Checkpoint, Config, Overrides};
use crate::search::{Limit, NetworkEvaluator, Searcher};
use crate::support::seed::{Purpose, Seed};

/// One piece of work.
pub struct Workload {
    /// Its name, as `group/detail`.
    pub name: String,
    /// What it counts.
    pub unit: &'static str,
    /// Does the work on one thread, unless it is a barrier, and returns the count. The count is the same on every machine.
    pub run: Box<dyn FnMut() -> u64>,
}

/// Every workload.
pub fn all() -> Vec<Workload> {
    let mut workloads = Vec::new();
    let mut add = |name: String, unit, run| workloads.push(Workload { name, unit, run });
    add("perft/9".into(), "leaves", Box::new(|| perft(black_box(&Position::START), 9, Counting::Paths)));
    for &rules in &Rules::ALL[1..] {
        add(
            format!("perft/9/{rules}"),
            "leaves",
            Box::new(move || perft(black_box(&rules.start()), 9, Counting::Paths)),
        );
    }

    let starts = ["fogel1999", "blondie24", "memetic"].map(|preset| (preset, start(preset, &[])));
    for (preset, start) in &starts {
        let (network, boards) = (start.leader(), sibling_boards());
        add(
            format!("network/{preset}/reference"),
            "boards",
            Box::new(move || score_all(&boards, |position| network.genome().reference_sum(position))),
        );
        for kernel in Kernel::available() {
            let (mut pass, boards) = (start.leader().forward_pass(kernel), sibling_boards());
            let name = format!("network/{preset}/{}", kernel.name());
            add(name, "boards", Box::new(move || score_all(&boards, |position| pass.sum(position))));
        }
    }
    for (preset, start) in &starts {
        let network = start.leader();
        add(format!("search/{preset}"), "leaves", Box::new(move || depth_4_games(&network)));
    }
    let evolving = start("coevolution", &["rounds=1"]);
    for kernel in Kernel::available() {
        let (parent, boards) = (Parent::new(evolving.leader()), sibling_boards());
        let score_both = move || {
            let mut pass = MutantPass::new(&parent, Mutation { key: 1, size: 0.01 }, kernel);
            score_all(&boards, |position| pass.scores(position).iter().sum())
        };
        add(format!("mutants/coevolution/{}", kernel.name()), "boards", Box::new(score_both));
    }
    let champion = shipped("champion").expect("it is shipped");
    add("engine/champion".into(), "nodes", Box::new(move || depth_16_searches(&champion)));
    for (preset, start) in starts.into_iter().chain([("coevolution", evolving)]) {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("one thread can be started");
        add(
            format!("generation/{preset}"),
            "games",
            Box::new(move || {
                pool.install(|| start.advance(&Executor::default())).expect("nothing cancels it").games()
            }),
        );
    }
    add("barrier/all-threads".into(), "waits", Box::new(|| rayon::scope(|_| barriers(1000))));
    workloads
}

/// One thread hands every thread an empty job, and waits for them all.
fn barriers(count: u64) -> u64 {
    (0..count).for_each(|_| drop(rayon::broadcast(|_| ())));
    count
}

fn start(preset: &str, settings: &[&str]) -> Checkpoint {
    let mut settings = ["rating_share=0", "seed=1"].iter().chain(settings).copied();
    let overrides =
        Overrides::from_source(preset).and_then(|preset| settings.try_fold(preset, Overrides::with));
    Checkpoint::initialize(overrides.and_then(Config::new).expect("presets are sound"), &[])
        .expect("presets start")
}

/// Boards in the order that a search meets them: all the successors of one position, then of another.
fn sibling_boards() -> Vec<Position> {
    let parents = (0..8).flat_map(|game| {
        random_opening(Rules::default(), 60, &mut Seed(1).stream(Purpose::Play, game)).positions().to_vec()
    });
    parents
        .flat_map(|parent| parent.legal_moves().into_iter().map(move |legal| parent.after(legal)))
        .collect()
}

fn score_all(boards: &[Position], score: impl FnMut(&Position) -> f32) -> u64 {
    black_box(boards.iter().map(score).sum::<f32>());
    boards.len() as u64
}

fn depth_4_games(network: &Network) -> u64 {
    let leaves = balanced_openings(Rules::English, 8, 1).into_iter().map(|opening| {
        let [mut black, mut white] =
            [(); 2].map(|()| Searcher::new(NetworkEvaluator::new(network), Limit::Depth(4)));
        Referee::new().play(opening, &mut black, &mut white);
        black.stats().leaves + white.stats().leaves
    });
    leaves.sum()
}

fn depth_16_searches(network: &Network) -> u64 {
    let search = |opening: crate::checkers::Checkers| {
        let moves = opening.position().legal_moves();
        Searcher::new(NetworkEvaluator::new(network), Limit::Depth(16))
            .selective_lines(&opening, &moves, None, 1)
    };
    balanced_openings(Rules::English, 8, 1).into_iter().filter_map(search).map(|result| result.nodes).sum()
}
