//! A WebAssembly module that searches through the public API. `search.test.mjs` compares it with the native program.

use std::ffi::{CString, c_char};
use std::sync::Mutex;

use crownhead::checkers::Checkers;
use crownhead::game::Referee;
use crownhead::network::Network;
use crownhead::search::{Analysis, Limit, NetworkEvaluator, Searcher};

static FEN: Mutex<String> = Mutex::new(String::new());

/// Adds a character to the FEN of the next search.
#[unsafe(no_mangle)]
pub extern "C" fn push_fen(character: u8) {
    FEN.lock().unwrap().push(character.into());
}

/// The result of a search as JSON, in a C string that is never freed.
#[unsafe(no_mangle)]
pub extern "C" fn analyze(depth: u32, nodes: u32) -> *const c_char {
    let game = Checkers::new(std::mem::take(&mut *FEN.lock().unwrap()).parse().unwrap());
    let Analysis { best_move, score, depth, nodes, .. } =
        champion(depth, nodes).analyze(&game, None).unwrap();
    let json = format!(r#"{{"move":"{best_move}","score":{},"depth":{depth},"nodes":{nodes}}}"#, score.men());
    CString::new(json).unwrap().into_raw()
}

/// The number of plies in a refereed game of the champion against itself.
#[unsafe(no_mangle)]
pub extern "C" fn play_game(depth: u32, nodes: u32) -> usize {
    let (mut black, mut white) = (champion(depth, nodes), champion(depth, nodes));
    Referee::new().play(Checkers::default(), &mut black, &mut white).game.moves().len()
}

/// Searches to `depth`, or if that is 0, for `nodes`.
fn champion(depth: u32, nodes: u32) -> Searcher<NetworkEvaluator> {
    let network =
        Network::read(&include_bytes!("../../../populations/champions/champion.crown")[..]).unwrap();
    let limit = if depth > 0 { Limit::Depth(depth) } else { Limit::Nodes(nodes.into()) };
    Searcher::new(NetworkEvaluator::new(&network), limit)
}
