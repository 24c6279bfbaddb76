//! Replays written moves. A short jump that fits several moves is settled by the moves after it.

use super::BadGame;
use crate::checkers::{Checkers, Position};
use crate::game::Game;
use crate::notation::{matching_moves, parse_move};

/// No real game comes near this many readings at once.
const MOST_READINGS: usize = 64;

pub(super) struct MainLine {
    /// The parts before the last set-up position.
    earlier: Vec<Checkers>,
    /// Every reading that is legal so far. Never empty.
    readings: Vec<Checkers>,
    /// Each ambiguous move since there was last one reading, by its index in the game.
    doubts: Vec<(usize, BadGame)>,
}

impl MainLine {
    pub fn new() -> MainLine {
        MainLine { earlier: Vec::new(), readings: vec![Checkers::default()], doubts: Vec::new() }
    }

    pub fn set_up(&mut self, fen: &str, line: u64) -> Result<(), BadGame> {
        let position: Position =
            fen.parse().map_err(|error| BadGame::new(line, format!("bad FEN: {error}")))?;
        let before = self.settled()?;
        self.earlier.extend(Some(before).filter(|part| !part.moves().is_empty()));
        self.readings = vec![Checkers::new(position)];
        Ok(())
    }

    pub fn play(&mut self, written: &str, ply: usize, line: u64) -> Result<(), BadGame> {
        let mut refusal = None;
        for mut reading in std::mem::take(&mut self.readings) {
            let position = *reading.position();
            let fault = || {
                let error = parse_move(&position, written).expect_err("it is not one move");
                let reason = format!("ply {ply}, {}: {error}", position.turn());
                BadGame { played: Some((ply, written.to_owned())), ..BadGame::new(line, reason) }
            };
            let moves = matching_moves(&position, written).unwrap_or_default();
            let Some((&last, others)) = moves.split_last() else {
                refusal = Some(fault());
                continue;
            };
            for &other in others {
                self.doubts.push((reading.moves().len(), fault()));
                let mut fork = reading.clone();
                fork.play(other);
                self.readings.push(fork);
            }
            reading.play(last);
            self.readings.push(reading);
        }
        match self.readings.len() {
            0 => Err(refusal.expect("some reading failed")),
            1 => {
                self.doubts.clear();
                Ok(())
            }
            2..=MOST_READINGS => Ok(()),
            _ => self.settled().map(drop),
        }
    }

    pub fn finish(mut self) -> Result<Vec<Checkers>, BadGame> {
        let last = self.settled()?;
        self.earlier.push(last);
        Ok(self.earlier)
    }

    /// Takes the one reading, or names the first move at which two part.
    fn settled(&mut self) -> Result<Checkers, BadGame> {
        match &self.readings[..] {
            [first, second, ..] => {
                let parts = |(index, _): &&(usize, BadGame)| first.moves()[*index] != second.moves()[*index];
                Err(self.doubts.iter().find(parts).expect("readings part only at a doubt").1.clone())
            }
            _ => Ok(self.readings.remove(0)),
        }
    }
}
