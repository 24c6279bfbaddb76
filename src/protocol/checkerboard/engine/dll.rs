//! The exports that make the library a CheckerBoard engine.

use std::ffi::{CStr, c_char, c_int};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicI32, Ordering};

use super::{CheckerBoardEngine, MoveRequest, Options};
use crate::arena::shipped::champion;
use crate::checkers::Rules;
use crate::endgame::Database;
use crate::network::Network;
use crate::protocol::checkerboard::cells::{Cells, HostMove};
use crate::protocol::checkerboard::timing::Timing;
use crate::protocol::checkerboard::{REPLY_BYTES, while_polling};
use crate::support::data_folder::{data_folder, endgame_folder};
use crate::support::{Stop, text};

/// A release has a small database in this folder beside the library. The user's own is used if it has more pieces.
const DATABASE_FOLDER: &str = "crownhead-endgame";

static ENGINE: LazyLock<CheckerBoardEngine> = LazyLock::new(|| {
    let library =
        process_path::get_dylib_path().and_then(|path| std::path::absolute(path).ok()).unwrap_or_default();
    let own_name = file_name(&library).to_lowercase();
    let named_rules = Rules::ALL.iter().copied().find(|rules| own_name.contains(rules.name()));
    let built_in = || champion(named_rules.unwrap_or_default());
    let (network, source) = match own_network(&library, named_rules) {
        Ok(Some(found)) => found,
        Ok(None) => (built_in(), "the built-in champion".to_owned()),
        Err(reason) => (built_in(), format!("the built-in champion, as {reason}")),
    };
    let options = options(&library, network.rules());
    CheckerBoardEngine::new(network, source, options)
});

/// The network beside the library with the name of its file, or the reason why it cannot be played.
fn own_network(library: &Path, rules: Option<Rules>) -> Result<Option<(Network, String)>, String> {
    let path = match &networks_beside(library)[..] {
        [] => return Ok(None),
        [only] => only.clone(),
        _ => return Err("several .crown files are beside the engine and none has its name".to_owned()),
    };
    let name = file_name(&path);
    let network = Network::load(&path).map_err(|error| format!("{name} cannot be read: {error}"))?;
    if let Some(rules) = rules {
        network.rules().must_be(rules, &name).map_err(|error| error.to_string())?;
    }
    Ok(Some((network, name)))
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Each copy of the library keeps its options under its own name.
fn options(library: &Path, rules: Rules) -> Options {
    let beside = library.with_file_name(DATABASE_FOLDER);
    let database = [endgame_folder(), Some(beside)]
        .into_iter()
        .flatten()
        .max_by_key(|folder| Database::begun(folder, rules));
    let file =
        |folder: PathBuf| Some(folder.join("checkerboard").join(library.file_name()?).with_extension("txt"));
    Options::new(rules, library, database.unwrap_or_default(), data_folder().and_then(file))
}

/// The `.crown` file that has the library's name, or else all in its folder.
fn networks_beside(library: &Path) -> Vec<PathBuf> {
    let namesake = library.with_extension("crown");
    if namesake.exists() {
        return vec![namesake];
    }
    let paths =
        library.with_file_name("").read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    paths
        .filter(|path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("crown")))
        .collect()
}

/// # Safety
/// `buffer` is null, or has room for [`REPLY_BYTES`].
unsafe fn write_reply(buffer: *mut c_char, text: &str) {
    // The host's code page is unknown, and ASCII is in all of them.
    let ascii = text.chars().map(|c| if c.is_ascii() { c as u8 } else { b'?' });
    let bytes: Vec<u8> = ascii.take(REPLY_BYTES - 1).chain([0]).collect();
    // The host reads the status line during a search, with no lock. Written backwards, it always has an end.
    for (index, &byte) in bytes.iter().enumerate().rev().filter(|_| !buffer.is_null()) {
        // SAFETY: there are at most `REPLY_BYTES`.
        unsafe { buffer.add(index).write_volatile(byte as c_char) };
    }
}

/// Replaces `board` with the position after the engine's move, describes that in `record`, and returns what it has proved. `status` shows
/// each iteration as it finishes.
///
/// # Safety
/// `board` is valid. `status` is null or has room for 1024 bytes. `play_now` and `record` are null or valid
/// throughout.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn getmove(
    board: *mut Cells,
    color: c_int,
    seconds: f64,
    status: *mut c_char,
    play_now: *mut c_int,
    info: c_int,
    more_info: c_int,
    record: *mut HostMove,
) -> c_int {
    // SAFETY: the caller's promises. The host sets the flag from another thread, so it is read as an atomic.
    let (mut cells, play_now) = unsafe { (*board, play_now.cast::<AtomicI32>().as_ref()) };
    let stop = Stop::default();
    // SAFETY: the caller's promises.
    let status = &|line: &str| unsafe { write_reply(status, line) };
    let request =
        MoveRequest { color, timing: Timing { seconds, info, more_info }, stop: stop.clone(), status };
    let mut played = HostMove::default();
    let relay = || {
        if play_now.is_some_and(|flag| flag.load(Ordering::Relaxed) != 0) {
            stop.raise();
        }
    };
    let claim = while_polling(relay, || ENGINE.play(&mut cells, &mut played, request));
    // SAFETY: the caller's promises.
    unsafe {
        *board = cells;
        record.as_mut().into_iter().for_each(|record| *record = played);
    }
    claim as c_int
}

/// Returns 1, and describes the move in `record`, if `color` may move between two squares, or jump from the first
/// over the second where several jumps have the same ends.
///
/// # Safety
/// `board` is valid. `record` is null or valid.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn islegal(
    board: *const Cells,
    color: c_int,
    from: c_int,
    to: c_int,
    record: *mut HostMove,
) -> c_int {
    // SAFETY: the caller's promises.
    let (cells, record) = unsafe { (&*board, record.as_mut()) };
    let legal = ENGINE.legal_move(cells, color, [from, to]);
    record.zip(legal).into_iter().for_each(|(record, legal)| *record = legal);
    legal.is_some().into()
}

/// Answers a text command, and returns 1 if it is one that the engine knows.
///
/// # Safety
/// `command` is a C string. `reply` is null or has room for 1024 bytes.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn enginecommand(command: *const c_char, reply: *mut c_char) -> c_int {
    // SAFETY: the caller's promises.
    let command = unsafe { CStr::from_ptr(command) }.to_bytes();
    // A path is in the host's code page.
    let answer = ENGINE.command(&text::decode(command));
    // SAFETY: the caller's promises.
    unsafe { write_reply(reply, answer.as_deref().unwrap_or("?")) };
    answer.is_some().into()
}
