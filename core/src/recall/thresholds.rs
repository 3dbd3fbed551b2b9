//! The models whose cosines say whether a text bears on a prompt. Those of others, such as e5, only rank.

use signet_model::{MINILM, MULTILINGUAL_MINILM, Model};
use signet_store::search::Thresholds;

pub(super) fn of(model: &Model) -> Option<Thresholds> {
    let known = [
        (MINILM, Thresholds { among_50: 0.30, among_270: 0.40 }),
        (MULTILINGUAL_MINILM, Thresholds { among_50: 0.39, among_270: 0.44 }),
    ];
    known.into_iter().find(|(pin, _)| model.has_weights_of(pin)).map(|(_, thresholds)| thresholds)
}
