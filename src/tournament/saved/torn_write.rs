//! Recognising a game that a crash cut short while it was being added to a match log.
//!
//! Only text that is, byte for byte, the start of what the log writes counts as such. Anything else at the end
//! of the file may be the user's, and is never cut.

use crate::game::Thought;

/// The tags of a logged game, in the order in which they are written. The last two come only with a set-up.
const TAGS: [&str; 11] = [
    "Event",
    "Date",
    "Black",
    "White",
    "Termination",
    "Round",
    "Conditions",
    "Result",
    "GameType",
    "SetUp",
    "FEN",
];
const OPTIONAL_TAGS: usize = 2;

pub(super) const RESULTS: [&str; 4] = ["1-0", "0-1", "1/2-1/2", "*"];

/// Where a torn write starts in `tail`, the last bytes of the log of this `event` under these `conditions`.
pub(super) fn find(tail: &[u8], event: &str, conditions: &str) -> Option<usize> {
    let known = [("Event", &*format!("Crownhead {event}")), ("Conditions", conditions)];
    let starts_tag_line = |&at: &usize| tail[at] == b'[' && (at == 0 || tail[at - 1] == b'\n');
    (0..tail.len()).filter(starts_tag_line).find(|&at| is_torn(&tail[at..], &known))
}

/// `known` has the tags whose values every game of the log shares.
fn is_torn(text: &[u8], known: &[(&str, &str)]) -> bool {
    // Lossy, as the cut may fall inside a character.
    let mut lines = text.split(|&byte| byte == b'\n').map(String::from_utf8_lossy).peekable();
    for (index, name) in TAGS.into_iter().enumerate() {
        let is_blank = |line: &str| line.trim_end_matches('\r').is_empty();
        if index == TAGS.len() - OPTIONAL_TAGS && lines.peek().is_some_and(|line| is_blank(line)) {
            break;
        }
        let Some(line) = lines.next() else { return false };
        let is_last = lines.peek().is_none();
        let value = known.iter().find(|(tag, _)| *tag == name).map(|&(_, value)| value);
        if !is_tag(line.trim_end_matches('\r'), name, value, is_last) {
            return false;
        }
        if is_last {
            return true;
        }
    }
    let rest: Vec<_> = lines.collect();
    let rest: Vec<&str> = rest.iter().map(|line| line.trim_end_matches('\r')).collect();
    match rest[..] {
        [""] => true,
        ["", ref whole @ .., last] => {
            let moves = without_thoughts(&[whole, &[last]].concat().join(" "));
            !whole.contains(&"") && moves.is_some_and(|moves| is_moves(without_torn_draw(&moves)))
        }
        _ => false,
    }
}

/// Whether `line` is the tag `name`, or may be the start of it if `partial`.
fn is_tag(line: &str, name: &str, value: Option<&str>, partial: bool) -> bool {
    let start = format!("[{name} \"");
    match (value.map(|value| format!("{start}{value}\"]")), line.strip_prefix(&start)) {
        (Some(whole), _) => whole == line || partial && whole.starts_with(line),
        (None, None) => partial && start.starts_with(line),
        (None, Some(rest)) => {
            let unescaped = rest.replace(r"\\", "").replace(r#"\""#, "");
            unescaped.split_once('"').map_or(partial, |(_, end)| end == "]" || partial && end.is_empty())
        }
    }
}

/// `text` without the comments that the log writes, of which the last may be cut short. `None` if it has any other.
fn without_thoughts(text: &str) -> Option<String> {
    let mut parts = text.split('{');
    let mut moves = parts.next()?.to_owned();
    let mut parts = parts.peekable();
    while let Some(part) = parts.next() {
        match part.split_once('}') {
            Some((comment, rest)) => moves += Thought::read(0, comment).map(|_| rest)?,
            None if parts.peek().is_none() && Thought::may_start_with(part) => {}
            None => return None,
        }
    }
    Some(moves)
}

/// Whether `line` holds only moves and their numbers: no comment, mark or result.
fn is_moves(line: &str) -> bool {
    let starts_square = |at: usize| line[at + 1..].chars().next().is_none_or(|rank| rank.is_ascii_digit());
    let belongs = |(at, c): (usize, char)| {
        c.is_ascii_digit() || " .-x:".contains(c) || ('a'..='h').contains(&c) && starts_square(at)
    };
    line.char_indices().all(belongs) && line.split(' ').all(|word| !RESULTS.contains(&word))
}

fn without_torn_draw(line: &str) -> &str {
    ["1/", "1/2", "1/2-", "1/2-1", "1/2-1/"]
        .into_iter()
        .rev()
        .find_map(|start| line.strip_suffix(start).filter(|rest| rest.is_empty() || rest.ends_with(' ')))
        .unwrap_or(line)
}
