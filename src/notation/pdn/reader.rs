//! Gathers tokens into games, one at a time.

use std::io::{self, BufReader, Read};

use super::lexer::{Lexer, Token, parse_result};
use super::main_line::MainLine;
use super::{BadGame, PdnError, PdnGame, find_tag, foreign};
use crate::checkers::Position;
use crate::game::Outcome;
use crate::notation::parse_move;
use crate::text::Decoded;

const DEEPEST_VARIATION: usize = 100;
const MOST_TAGS: usize = 256;
const MOST_PLIES: usize = 20_000;

/// The games of a PDN file, in constant memory. The text's encoding is detected.
///
/// ```
/// use crownhead::notation::PdnReader;
///
/// let text = "[Black \"A\"] 1. 11-15 23-19 {Old Fourteenth, perhaps} 1-0";
/// let game = PdnReader::new(text.as_bytes()).next().unwrap()?;
/// assert_eq!((game.tag("Black"), game.game().moves().len()), (Some("A"), 2));
/// # Ok::<(), crownhead::notation::PdnError>(())
/// ```
pub struct PdnReader<R> {
    lexer: Lexer<BufReader<Decoded<R>>>,
    games: u64,
    /// What the last game was, if foreign. The next is taken to be the same unless it has legal moves.
    foreign: Option<String>,
    failed: bool,
}

/// A game as far as it has been read.
struct Draft {
    first_line: Option<u64>,
    tags: Vec<(String, String)>,
    /// The first fault takes the main line's place.
    line: Result<MainLine, BadGame>,
    foreign: Option<(String, u64)>,
    set_up: bool,
    plies: usize,
    /// The depth of variations, and the line on which the outermost opened.
    open: (usize, u64),
    /// The last line with prose on it, outside any game.
    title_line: u64,
}

impl<R: Read> PdnReader<R> {
    /// A reader of `source`, which needs no buffer of its own.
    pub fn new(source: R) -> PdnReader<R> {
        PdnReader {
            lexer: Lexer::new(BufReader::new(Decoded::new(source))),
            games: 0,
            foreign: None,
            failed: false,
        }
    }

    /// The next game's tokens, and the result that ends them.
    fn gather(&mut self) -> io::Result<(Draft, Option<Outcome>)> {
        let mut draft = Draft::new();
        while let Some((token, line)) = self.lexer.next()? {
            match token {
                Token::Tag(ref name, _) if draft.is_ended_by_tag(name) => {
                    self.lexer.give_back(token, line);
                    break;
                }
                Token::Result(outcome) if draft.first_line.is_some() && draft.open.0 == 0 => {
                    return Ok((draft, outcome));
                }
                _ => draft.add(token, line),
            }
        }
        Ok((draft, None))
    }

    fn finish(
        &mut self,
        mut draft: Draft,
        first_line: u64,
        outcome: Option<Outcome>,
    ) -> Result<PdnGame, BadGame> {
        let shows_nothing =
            (draft.plies == 0 || draft.line.is_err()) && find_tag(&draft.tags, "GameType").is_none();
        let inherited = self.foreign.take().filter(|_| shows_nothing).map(|kind| (kind, first_line));
        let judged = if draft.foreign.is_some() { "" } else { "to judge by an earlier game, " };
        if let Some((kind, line)) = draft.foreign.take().or(inherited) {
            let reason = format!("{judged}this is not English checkers but {kind}");
            self.foreign = Some(kind);
            return Err(BadGame { foreign: true, ..BadGame::new(line, reason) });
        }
        if let (1.., line) = draft.open {
            draft.fail(line, "a variation's ( is never closed".to_owned());
        }
        let outcome = outcome.or_else(|| parse_result(find_tag(&draft.tags, "Result")?)?);
        Ok(PdnGame { parts: draft.line?.finish()?, tags: draft.tags, outcome })
    }
}

impl<R: Read> Iterator for PdnReader<R> {
    type Item = Result<PdnGame, PdnError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        let (draft, outcome) = match self.gather() {
            Ok(gathered) => gathered,
            Err(error) => {
                self.failed = true;
                return Some(Err(error.into()));
            }
        };
        let (first_line, plies_written) = (draft.first_line?, draft.plies);
        self.games += 1;
        let game = self.finish(draft, first_line, outcome);
        Some(game.map_err(|bad| BadGame { number: self.games, plies_written, ..bad }.into()))
    }
}

impl Draft {
    fn new() -> Draft {
        Draft {
            first_line: None,
            tags: Vec::new(),
            line: Ok(MainLine::new()),
            foreign: None,
            set_up: false,
            plies: 0,
            open: (0, 0),
            title_line: 0,
        }
    }

    /// Games do not always end in a result. A tag after moves, or a second of its name, starts the next.
    fn is_ended_by_tag(&self, name: &str) -> bool {
        let once = ["Event", "FEN"].iter().any(|once| once.eq_ignore_ascii_case(name));
        self.plies > 0 || once && find_tag(&self.tags, name).is_some()
    }

    fn add(&mut self, token: Token, line: u64) {
        let begun = self.first_line.is_some();
        match token {
            Token::Prose if !begun => return self.title_line = line,
            Token::Open if begun => return self.open_variation(line),
            Token::Close => return self.open.0 = self.open.0.saturating_sub(1),
            Token::Open | Token::Prose | Token::Result(_) => return,
            Token::Fault(reason) => self.fail(line, reason),
            Token::Tag(name, value) => self.tag(name, value, line),
            _ if self.open.0 > 0 => {}
            Token::Setup(fen) => self.set_up(&fen, line),
            // Numbers in a title, as in "Rounds 1-5", start no game.
            Token::Move(ref written) | Token::Algebraic(ref written)
                if !begun && line == self.title_line && parse_move(&Position::START, written).is_err() =>
            {
                return;
            }
            Token::Move(written) => self.play(&written, line),
            Token::Algebraic(written) => {
                if self.plies == 0 {
                    self.suspect(Some(foreign::by_algebraic_move(&written)), line);
                }
                self.play(&written, line);
            }
        }
        self.first_line.get_or_insert(line);
    }

    fn open_variation(&mut self, line: u64) {
        self.open = (self.open.0 + 1, if self.open.0 == 0 { line } else { self.open.1 });
        if self.open.0 == DEEPEST_VARIATION + 1 {
            self.fail(line, format!("variations are nested deeper than the limit of {DEEPEST_VARIATION}"));
        }
    }

    fn tag(&mut self, name: String, value: String, line: u64) {
        self.suspect(foreign::by_tag(&name, &value), line);
        if name.eq_ignore_ascii_case("FEN") && !value.trim().is_empty() {
            self.set_up(&value, line);
        }
        match self.tags.len() {
            MOST_TAGS => self.fail(line, format!("it has more tags than the limit of {MOST_TAGS}")),
            _ => self.tags.push((name, value)),
        }
    }

    fn set_up(&mut self, fen: &str, line: u64) {
        self.set_up = true;
        self.apply(|main| main.set_up(fen, line));
    }

    fn play(&mut self, written: &str, line: u64) {
        self.plies += 1;
        if self.set_up {
            self.suspect(foreign::beyond_32(written), line);
        } else if self.plies == 1 {
            self.suspect(foreign::by_opening(written), line);
        }
        if self.plies == MOST_PLIES + 1 {
            self.fail(line, format!("it has more plies than the limit of {MOST_PLIES}"));
        }
        let ply = self.plies;
        self.apply(|main| main.play(written, ply, line));
    }

    fn suspect(&mut self, kind: Option<String>, line: u64) {
        self.foreign = self.foreign.take().or(kind.map(|kind| (kind, line)));
    }

    fn fail(&mut self, line: u64, reason: String) {
        self.apply(|_| Err(BadGame::new(line, reason)));
    }

    fn apply(&mut self, step: impl FnOnce(&mut MainLine) -> Result<(), BadGame>) {
        if let Ok(Err(fault)) = self.line.as_mut().map(step) {
            self.line = Err(fault);
        }
    }
}
