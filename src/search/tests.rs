use super::*;
use crate::checkers::twin::random_positions;
use crate::checkers::{Checkers, Move, Position};
use crate::game::Game;
use crate::network::{Architecture, Genome, Kind, Network};
use crate::notation::parse_move;
use crate::seed::{Purpose, Seed};

/// Leaves many ties, which test the order of preference.
struct Count;

impl Evaluator for Count {
    fn evaluate(&mut self, position: &Position) -> Score {
        Material::balance(position)
    }
}

fn minimax(
    position: &Position,
    depth: u32,
    ply: usize,
    guess: &dyn Fn(&Position) -> Score,
) -> (Option<Move>, Score) {
    let moves = position.legal_moves();
    if depth == 0 && moves.first().is_some_and(|first| !first.is_capture()) {
        return (None, guess(position));
    }
    let below = if moves.len() == 1 && moves[0].is_capture() { depth } else { depth.saturating_sub(1) };
    let scored = moves.iter().map(|&m| (Some(m), -minimax(&position.after(m), below, ply + 1, guess).1));
    scored
        .reduce(|best, next| if next.1 > best.1 { next } else { best })
        .unwrap_or((None, Score::loss_at(ply)))
}

fn check_against_minimax(evaluator: impl Evaluator, guess: &dyn Fn(&Position) -> Score, positions: usize) {
    let mut search = Exact::new(evaluator);
    for (position, depth) in random_positions(10).take(positions).zip((1..=4).cycle()) {
        let (best, score) = minimax(&position, depth, 0, guess);
        assert_eq!(search.best(&position, depth, &[]), best.map(|best| (best, score)), "{position} {depth}");
        assert_eq!(search.value(&position, depth), score, "{position} {depth}");
    }
}

#[test]
fn the_exact_search_is_minimax_with_ties_to_the_first_move() {
    check_against_minimax(Count, &Material::balance, 1500);
}

#[test]
fn the_cache_changes_nothing() {
    let architecture = Architecture { kind: Kind::Plain, hidden: vec![40, 10], buckets: Vec::new() };
    let network =
        Network::new(Genome::uniform(&architecture, 0.2, 2.0, &mut Seed(1).stream(Purpose::Found, 0)));
    let pass = std::cell::RefCell::new(network.forward_pass(crate::network::kernel::Kernel::active()));
    let guess = |position: &Position| Score::from_men(pass.borrow_mut().sum(position));
    check_against_minimax(NetworkEvaluator::new(&network), &guess, 200);
}

fn analyze(game: &Checkers, limit: Limit) -> Analysis {
    Searcher::new(Material, limit).analyze(game, None).unwrap()
}

/// The longest wins of two pieces, as a retrograde solver found them.
#[test]
fn wins_are_fastest_and_losses_slowest() {
    for (fen, plies) in [("B:WK13:BK1", 11), ("B:W30:B25", 13)] {
        for limit in [Limit::Depth(14), Limit::Nodes(200_000)] {
            let mut game = Checkers::new(fen.parse().unwrap());
            for left in (1..=plies).rev() {
                let analysis = analyze(&game, limit);
                assert_eq!(analysis.score.plies_to_end(), Some(left), "{fen} {limit}");
                game.play(analysis.best_move);
            }
            assert!(game.legal_moves().is_empty());
        }
    }
}

#[test]
fn a_repetition_is_a_draw_that_only_the_weaker_side_wants() {
    let mut game = Checkers::new("B:WK32:BK1,K2".parse().unwrap());
    for played in ["1-5", "32-28", "5-1"] {
        game.play(parse_move(game.position(), played).unwrap());
    }
    for limit in [Limit::Depth(4), Limit::Nodes(2_000)] {
        let analysis = analyze(&game, limit);
        assert_eq!((analysis.best_move.to_string(), analysis.score), ("28-32".to_owned(), Score::DRAW));
        let mut repeated = game.clone();
        repeated.play(analysis.best_move);
        assert_ne!(analyze(&repeated, limit).best_move.to_string(), "1-5");
    }
}

#[test]
fn a_node_limit_is_kept_and_reproducible() {
    for nodes in [0, 1, 777, 30_000] {
        let analysis = analyze(&Checkers::default(), Limit::Nodes(nodes));
        assert_eq!((analysis.nodes, analysis), (nodes, analyze(&Checkers::default(), Limit::Nodes(nodes))));
    }
}

#[test]
fn a_raised_stop_ends_any_search_with_a_legal_move() {
    for limit in [Limit::Depth(Limit::DEEPEST), Limit::Open] {
        let (game, stop, mut searcher) =
            (Checkers::default(), Stop::default(), Searcher::new(Material, limit));
        searcher.set_stop(stop.clone());
        stop.raise();
        assert!(game.legal_moves().contains(&searcher.analyze(&game, None).unwrap().best_move));
    }
}

#[test]
fn no_guess_outranks_a_proof() {
    assert!(Score::from_men(f32::INFINITY) < -Score::loss_at(500));
    assert_eq!((Score::from_men(-1e30).plies_to_end(), Score::from_men(f32::NAN)), (None, Score::DRAW));
}
