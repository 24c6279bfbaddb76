//! The parameters that size our engine: its hash table, its threads and its book.

use crate::protocol::hub::wire::{Message, MessageError};
use crate::search::{MOST_HASH_MEGABYTES, MOST_THREADS};
use crate::support::text::excerpt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct EngineOptions {
    pub hash_megabytes: u32,
    pub threads: u32,
    pub uses_book: bool,
}

impl EngineOptions {
    /// Their part of the answer to `hub`.
    pub(super) fn declarations(self) -> [Message; 3] {
        let parameter =
            |name: &str, value: String| Message::new("param").with("name", name).with("value", value);
        let count = |name, value: u32, most: u32| {
            parameter(name, value.to_string()).with("type", "int").with("min", 1).with("max", most)
        };
        [
            count("hash", self.hash_megabytes, MOST_HASH_MEGABYTES),
            count("threads", self.threads, MOST_THREADS),
            parameter("book", self.uses_book.to_string()).with("type", "bool"),
        ]
    }

    /// These with one parameter changed, or `None` if `name` is not among them.
    pub(super) fn with(self, name: &str, value: &str) -> Result<Option<EngineOptions>, MessageError> {
        let wrong =
            |wanted: String| MessageError::Value { name: excerpt(name), wanted, text: excerpt(value) };
        let count = |most: u32| {
            let count = value.trim().parse().ok().filter(|count| (1..=most).contains(count));
            count.ok_or_else(|| wrong(format!("a whole number from 1 to {most}")))
        };
        Ok(Some(match name {
            "hash" => EngineOptions { hash_megabytes: count(MOST_HASH_MEGABYTES)?, ..self },
            "threads" => EngineOptions { threads: count(MOST_THREADS)?, ..self },
            "book" => {
                let uses_book = value
                    .trim()
                    .to_ascii_lowercase()
                    .parse()
                    .map_err(|_| wrong("true or false".to_owned()))?;
                EngineOptions { uses_book, ..self }
            }
            _ => return Ok(None),
        }))
    }
}
