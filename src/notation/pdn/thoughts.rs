//! The comment that gives a move's score, depth and time, as in `{+0.12/17 0.010s}`.
//!
//! A score is in men for the side that moves, or `+M9` for a win in 9 plies. The depth of a move from a book is `book`.
//! A player that tells no score has only the time. Chess programs' match runners write the same form.

use std::fmt;
use std::time::Duration;

use super::PdnGame;
use crate::game::{Finding, Score, Thought};

/// With no score and less time than this, a comment would say nothing.
const LEAST_TIME: Duration = Duration::from_micros(500);

impl fmt::Display for Thought {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(Finding { score, depth }) = self.finding {
            match score.plies_to_end() {
                Some(plies) => write!(f, "{}M{plies}", if score > Score::DRAW { '+' } else { '-' })?,
                None => score.fmt(f)?,
            }
            match depth {
                Some(depth) => write!(f, "/{depth} ")?,
                None => f.write_str("/book ")?,
            }
        }
        write!(f, "{:.3}s", self.time.as_secs_f64())
    }
}

impl Thought {
    /// `None` if the comment after `ply` plies is anything else.
    pub fn read(ply: usize, comment: &str) -> Option<Thought> {
        let (finding, time) = match comment.split_whitespace().collect::<Vec<_>>()[..] {
            [time] => (None, time),
            [finding, time] => (Some(read_finding(finding)?), time),
            _ => return None,
        };
        let time = Duration::try_from_secs_f64(decimal(time.strip_suffix('s')?)?).ok()?;
        Some(Thought { ply, finding, time })
    }

    /// Whether `text` may be what is left of such a comment that was cut short.
    pub fn may_start_with(text: &str) -> bool {
        text.chars().all(|c| c.is_ascii_digit() || c.is_ascii_whitespace() || "+-./Mboks".contains(c))
    }
}

fn read_finding(text: &str) -> Option<Finding> {
    let (score, depth) = text.split_once('/')?;
    let size = score.strip_prefix(['+', '-'])?;
    let size = match size.strip_prefix('M') {
        Some(plies) => -Score::loss_at(plies.parse::<u16>().ok()?.into()),
        None => Score::nearest(decimal(size)?),
    };
    let depth = if depth == "book" { None } else { Some(depth.parse().ok()?) };
    Some(Finding { score: if score.starts_with('-') { -size } else { size }, depth })
}

fn decimal(text: &str) -> Option<f64> {
    text.parse().ok().filter(|_| text.contains('.') && text.starts_with(|c: char| c.is_ascii_digit()))
}

impl PdnGame {
    pub(crate) fn with_thoughts(mut self, thoughts: &[Thought]) -> PdnGame {
        for thought in
            thoughts.iter().filter(|thought| thought.finding.is_some() || thought.time >= LEAST_TIME)
        {
            self.last_part_mut().add_comment(thought.ply, &thought.to_string());
        }
        self
    }

    /// Those of [`PdnGame::game`].
    pub(crate) fn thoughts(&self) -> impl Iterator<Item = Thought> {
        let branch = &self.parts[self.parts.len() - 1];
        let of_ply = |ply| branch.annotation(ply).comments().find_map(|comment| Thought::read(ply, comment));
        (1..=branch.game.moves().len()).filter_map(of_ply)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_is_read_back_and_a_persons_comment_is_left_alone() {
        for text in [
            "+0.12/17 0.010s",
            "-1.07/4 12.500s",
            "+0.00/book 0.000s",
            "-M8/11 0.001s",
            "+M9/0 0.001s",
            "0.250s",
        ] {
            assert_eq!(Thought::read(1, text).unwrap().to_string(), text);
        }
        for text in [
            "",
            "1950s",
            "a good move",
            "+1 0.5s",
            "0.5/3 0.1s",
            "+0.1/3 -1.0s",
            "+0.1/3 1.e999s",
            "+inf/3 0.1s",
        ] {
            assert_eq!(Thought::read(1, text), None, "{text}");
        }
    }
}
