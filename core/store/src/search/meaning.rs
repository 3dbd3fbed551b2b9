//! A model as a search uses it, and what its cosines say.

use std::{panic, thread};

use crate::index::Vector;
use crate::index::models::ModelNumber;

/// A model that can embed a query.
#[derive(Clone, Copy)]
pub struct Encoder<'a> {
    pub model: ModelNumber,
    /// `None` for a model whose cosines only rank.
    pub thresholds: Option<Thresholds>,
    /// The model knows the query's words only in bits of a letter or two.
    pub is_garbled: bool,
    /// `None` if it fails, and the search then goes by keywords.
    pub embed: &'a (dyn Fn(&str) -> Option<Vec<f32>> + Sync),
}

impl Encoder<'_> {
    /// The cosine that a row needs to be a hit without any of the query's words.
    pub(super) fn least_cosine(&self, rows: u32) -> f32 {
        match self.thresholds {
            // Any two garbled texts look alike.
            Some(thresholds) if self.is_garbled => thresholds.close(rows),
            Some(thresholds) => thresholds.relevant(rows) / 2.0,
            None => 0.0,
        }
    }
}

/// The cosines that an unrelated prompt seldom reaches with any memory. More memories give chance more tries.
#[derive(Debug, Clone, Copy)]
pub struct Thresholds {
    pub among_50: f32,
    pub among_270: f32,
}

impl Thresholds {
    /// Above this, texts are on one topic however many there are.
    const HIGHEST: f32 = 0.55;
    /// The measured cosines leave nine in ten unrelated prompts silent, and shared words add to the tenth.
    const MARGIN: f32 = 0.02;

    /// The cosine at which one of so many rows bears on a prompt.
    pub(super) fn relevant(self, rows: u32) -> f32 {
        let steps = (rows as f32 / 50.0).max(1.0).log(270.0 / 50.0);
        (self.among_50 + Self::MARGIN + steps * (self.among_270 - self.among_50)).min(Self::HIGHEST)
    }

    /// The cosine at which one of so many memories may be the correction of another.
    pub(super) fn close(self, rows: u32) -> f32 {
        self.relevant(rows.max(270)) + 0.03
    }
}

/// Embeds `text` on another thread while `here` runs on this one.
pub(super) fn embed_during<T>(
    encoder: Option<Encoder>,
    text: &str,
    here: impl FnOnce() -> T,
) -> (Option<Vector>, T) {
    let Some(Encoder { embed, .. }) = encoder else { return (None, here()) };
    thread::scope(|scope| {
        let (there, here) = (scope.spawn(|| embed(text)), here());
        let direction = there.join().unwrap_or_else(|fault| panic::resume_unwind(fault));
        (direction.as_deref().map(Vector::new), here)
    })
}
