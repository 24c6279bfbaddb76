//! Cuts PDN into tokens. Comments are dropped as they pass, so their length costs no memory.

use std::collections::VecDeque;
use std::io::{self, BufRead};

use crate::game::{Outcome, Side};
use crate::text::excerpt;

/// In bytes, for a tag, a move or any other word.
pub(super) const LONGEST_TOKEN: usize = 4096;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    Tag(String, String),
    /// The FEN of a `/FEN "..."/`.
    Setup(String),
    Move(String),
    /// A move such as `c3-d4`, which English checkers does not use.
    Algebraic(String),
    Result(Option<Outcome>),
    Open,
    Close,
    Prose,
    Fault(String),
}

pub(super) struct Lexer<R> {
    source: R,
    /// Bytes that were read ahead, and given back.
    ahead: VecDeque<u8>,
    /// Tokens that were glued together in one word, with their line.
    pending: VecDeque<(Token, u64)>,
    line: u64,
    previous: u8,
}

impl<R: BufRead> Lexer<R> {
    pub fn new(source: R) -> Lexer<R> {
        Lexer { source, ahead: VecDeque::new(), pending: VecDeque::new(), line: 1, previous: b'\n' }
    }

    pub fn give_back(&mut self, token: Token, line: u64) {
        self.pending.push_front((token, line));
    }

    /// The next token and its line.
    pub fn next(&mut self) -> io::Result<Option<(Token, u64)>> {
        while self.pending.is_empty() {
            let (line, starts_line) = (self.line, is_line_end(self.previous));
            let Some(byte) = self.take()? else { break };
            let token = match byte {
                b'(' => Some(Token::Open),
                b')' => Some(Token::Close),
                b'{' => self.comment()?,
                b'[' => Some(self.tag()?),
                b'/' if self.looking_at(b"FEN")? => Some(self.setup()?),
                b'%' | b';' if byte == b'%' || starts_line => self.skip_line().map(|()| None)?,
                _ if byte.is_ascii_whitespace() => None,
                _ => self.word(byte, line)?,
            };
            self.pending.extend(token.map(|token| (token, line)));
        }
        Ok(self.pending.pop_front())
    }

    fn peek_at(&mut self, distance: usize) -> io::Result<Option<u8>> {
        while self.ahead.len() <= distance {
            let bytes = self.source.fill_buf()?;
            let count = bytes.len();
            if count == 0 {
                return Ok(None);
            }
            self.ahead.extend(bytes);
            self.source.consume(count);
        }
        Ok(Some(self.ahead[distance]))
    }

    fn take(&mut self) -> io::Result<Option<u8>> {
        let Some(byte) = self.peek_at(0)? else { return Ok(None) };
        if byte == 0 {
            return Err(io::Error::other("it is not text, or is UTF-16 with no byte-order mark"));
        }
        self.ahead.pop_front();
        self.line += u64::from(byte == b'\n' || byte == b'\r' && self.peek_at(0)? != Some(b'\n'));
        self.previous = byte;
        Ok(Some(byte))
    }

    fn take_if(&mut self, wanted: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
        if self.peek_at(0)?.is_some_and(wanted) { self.take() } else { Ok(None) }
    }

    fn looking_at(&mut self, text: &[u8]) -> io::Result<bool> {
        for (distance, expected) in text.iter().enumerate() {
            if !self.peek_at(distance)?.is_some_and(|found| found.eq_ignore_ascii_case(expected)) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn skip_line(&mut self) -> io::Result<()> {
        while self.take_if(|byte| !is_line_end(byte))?.is_some() {}
        Ok(())
    }

    /// A comment that is never closed ends where the next game begins, so as not to swallow it.
    fn comment(&mut self) -> io::Result<Option<Token>> {
        while !(is_line_end(self.previous) && self.looking_at(b"[Event \"")?) {
            match self.take()? {
                Some(b'}') => return Ok(None),
                Some(_) => {}
                None => break,
            }
        }
        Ok(Some(Token::Fault("a comment's { is never closed".to_owned())))
    }

    /// The text before `closer` on this line, not counting a `closer` inside quotes.
    fn enclosed(&mut self, closer: u8) -> io::Result<Result<String, Token>> {
        let (mut bytes, mut quoted, mut escaped) = (Vec::new(), false, false);
        while let Some(byte) = self.take_if(|byte| !is_line_end(byte))? {
            if byte == closer && !quoted {
                break;
            }
            if bytes.len() == LONGEST_TOKEN {
                return Ok(Err(too_long()));
            }
            quoted ^= byte == b'"' && !escaped;
            escaped = byte == b'\\' && !escaped;
            bytes.push(byte);
        }
        Ok(Ok(String::from_utf8_lossy(&bytes).into_owned()))
    }

    fn tag(&mut self) -> io::Result<Token> {
        Ok(self.enclosed(b']')?.map_or_else(|fault| fault, |text| parse_tag(&text)))
    }

    fn setup(&mut self) -> io::Result<Token> {
        Ok(match self.enclosed(b'/')?.map(|text| parse_tag(&text)) {
            Ok(Token::Tag(_, fen)) => Token::Setup(fen),
            Ok(other) | Err(other) => other,
        })
    }

    fn word(&mut self, first: u8, line: u64) -> io::Result<Option<Token>> {
        let mut bytes = vec![first];
        loop {
            while let Some(byte) =
                self.take_if(|byte| !byte.is_ascii_whitespace() && !b"(){[".contains(&byte))?
            {
                if bytes.len() == LONGEST_TOKEN {
                    return Ok(Some(too_long()));
                }
                bytes.push(byte);
            }
            if !self.skip_space_in_move(&bytes)? {
                break;
            }
        }
        let word = String::from_utf8_lossy(&bytes).replace(['–', '−'], "-").replace('×', "x");
        for part in
            word.split(|c: char| c.is_whitespace() || ",;".contains(c)).filter(|part| !part.is_empty())
        {
            self.pending.extend(classify(part).map(|token| (token, line)));
        }
        Ok(None)
    }

    /// Steps over the space in `11- 7`, which lines up columns, and in `11 - 7`.
    fn skip_space_in_move(&mut self, word: &[u8]) -> io::Result<bool> {
        let is_separator = |byte: Option<u8>| matches!(byte, Some(b'-' | b'x' | b'X'));
        let is_digit = |byte: Option<u8>| byte.is_some_and(|byte| byte.is_ascii_digit());
        let inside = self.peek_at(0)? == Some(b' ')
            && match *word {
                [.., digit, last] if is_digit(Some(digit)) && is_separator(Some(last)) => {
                    is_digit(self.peek_at(1)?)
                }
                [.., last] if is_digit(Some(last)) && !word.iter().any(|&byte| is_separator(Some(byte))) => {
                    is_separator(self.peek_at(1)?)
                        && self.peek_at(2)? == Some(b' ')
                        && is_digit(self.peek_at(3)?)
                }
                _ => false,
            };
        Ok(inside && self.take()?.is_some())
    }
}

fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

fn too_long() -> Token {
    Token::Fault(format!("a tag or word is longer than the limit of {LONGEST_TOKEN} bytes"))
}

/// `Name "value"`. The value runs to the last quote, since real files forget to escape the others.
fn parse_tag(text: &str) -> Token {
    const QUOTES: [char; 3] = ['"', '“', '”'];
    let name = text.split(|c: char| QUOTES.contains(&c)).next().unwrap_or_default().trim();
    let is_name = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
    match text.split_once(QUOTES).and_then(|(_, rest)| rest.rsplit_once(QUOTES)) {
        Some((value, _)) if is_name => {
            let parts: Vec<String> = value.split(r"\\").map(|part| part.replace(r#"\""#, "\"")).collect();
            Token::Tag(name.to_owned(), parts.join(r"\"))
        }
        // Passing over a broken FEN tag would replay the moves from the wrong position.
        _ if is_name && text.contains(QUOTES) || name.to_ascii_uppercase().starts_with("FEN") => {
            Token::Fault(format!("the tag '{}' needs a value in double quotes", excerpt(text)))
        }
        _ => Token::Prose,
    }
}

/// The outcome that a result stands for. `2-0` and `0-2` name no side, as programs disagree on them.
pub(super) fn parse_result(word: &str) -> Option<Option<Outcome>> {
    match word.trim() {
        "1-0" => Some(Some(Outcome::Win(Side::First))),
        "0-1" => Some(Some(Outcome::Win(Side::Second))),
        "1/2-1/2" | "½-½" | "1/2" | "1-1" => Some(Some(Outcome::Draw)),
        "*" | "0-0" | "2-0" | "0-2" => Some(None),
        _ => None,
    }
}

/// `None` for a move number or a mark such as `$7` and `!?`. Whatever is glued behind a move is dropped.
fn classify(word: &str) -> Option<Token> {
    let after_digits = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let word = if after_digits.starts_with(['.', '…']) {
        after_digits.trim_start_matches(['.', '…'])
    } else {
        word
    };
    if let Some(outcome) = parse_result(word.trim_end_matches('.')) {
        return Some(Token::Result(outcome));
    }
    let is_separator = |c: char| "-xX:".contains(c);
    let length = word.find(|c: char| !c.is_ascii_digit() && !is_separator(c)).unwrap_or(word.len());
    let written = word[..length].trim_end_matches(is_separator);
    if written.contains(is_separator)
        && written.split(is_separator).all(|square| (1..=2).contains(&square.len()))
    {
        return Some(Token::Move(written.to_owned()));
    }
    match word.as_bytes() {
        [b'a'..=b'h', b'1'..=b'8', b'a'..=b'h', b'1'..=b'8', ..]
        | [b'a'..=b'h', b'1'..=b'8', b'-' | b'x' | b':', b'a'..=b'h', b'1'..=b'8', ..] => {
            Some(Token::Algebraic(word.to_owned()))
        }
        _ => word.contains(char::is_alphabetic).then_some(Token::Prose),
    }
}
