//! The models whose cosines say whether a text bears on a prompt. Those of others, such as e5, only rank.

use signet_model::{MINILM, MULTILINGUAL_MINILM, Model};

/// The cosines that an unrelated prompt seldom reaches with any memory. More memories give chance more tries.
#[derive(Debug, Clone, Copy)]
pub struct Thresholds {
    pub among_50: f32,
    pub among_270: f32,
}

impl Thresholds {
    pub(super) fn of(model: &Model) -> Option<Self> {
        let known = [
            (MINILM, Self { among_50: 0.30, among_270: 0.40 }),
            (MULTILINGUAL_MINILM, Self { among_50: 0.39, among_270: 0.44 }),
        ];
        known.into_iter().find(|(pin, _)| model.has_weights_of(pin)).map(|(_, thresholds)| thresholds)
    }
}
