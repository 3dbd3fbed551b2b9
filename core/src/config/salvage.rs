//! Keeping the sound settings of a layer that has a mistake.

use std::collections::HashMap;

use super::doubt::Doubt;
use super::schema::Layer;
use super::yaml::{self, Node, Pair};

/// Our keys among `top_level`, without the settings and list entries that are at fault.
pub(super) fn sound_settings(top_level: &[Pair], doubt: &mut Doubt) -> Layer {
    let mut sound = Vec::new();
    for block in Layer::KEYS {
        let mut settings = Vec::new();
        for (repeats, Pair { value, .. }) in top_level.iter().filter(|pair| pair.key == block).enumerate() {
            let is_map_of_settings = value.is_map() || value.is_null();
            if repeats > 0 || !is_map_of_settings {
                doubt.note_lost(block, "", value);
            }
            settings.extend(value.pairs());
        }
        let mut kept = Vec::new();
        for (Pair { key, value, .. }, is_repeated) in with_repeats(&settings) {
            let value = without_faulty_entries(block, key, value, doubt);
            if !is_repeated && is_valid(block, key, &value) {
                kept.push(Pair::new(key, value));
            } else {
                doubt.note_lost(block, key, &value);
            }
        }
        if !kept.is_empty() {
            sound.push(Pair::new(block, Node::Map(kept)));
        }
    }
    yaml::decode(&Node::Map(sound)).unwrap_or_default()
}

/// Whether `key` may have `value` directly under the top-level key `block`.
pub(super) fn is_valid(block: &str, key: &str, value: &Node) -> bool {
    yaml::decode::<Layer>(&Node::single(block, Node::single(key, value.clone()))).is_ok()
}

pub(super) fn is_key_of(block: &str, key: &str) -> bool {
    // Every setting may be left empty.
    is_valid(block, key, &Node::null())
}

fn without_faulty_entries(block: &str, key: &str, value: &Node, doubt: &mut Doubt) -> Node {
    match value {
        Node::Scalar(_) => value.clone(),
        Node::List(items) => {
            let mut kept = Vec::new();
            for item in items {
                if is_valid(block, key, &Node::List(vec![item.clone()])) {
                    kept.push(item.clone());
                } else {
                    doubt.note_lost(block, key, item);
                }
            }
            Node::List(kept)
        }
        Node::Map(pairs) => {
            let mut kept = Vec::new();
            for (pair, is_repeated) in with_repeats(&pairs.iter().collect::<Vec<_>>()) {
                let alone = Node::Map(vec![pair.clone()]);
                if !is_repeated && is_valid(block, key, &alone) {
                    kept.push(pair.clone());
                } else {
                    doubt.note_lost(block, key, &alone);
                }
            }
            Node::Map(kept)
        }
    }
}

/// Each pair, and whether another has its key. Nobody can say which of the two was meant.
fn with_repeats<'a>(pairs: &[&'a Pair]) -> Vec<(&'a Pair, bool)> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for pair in pairs {
        *counts.entry(&pair.key).or_default() += 1;
    }
    pairs.iter().map(|pair| (*pair, counts[pair.key.as_str()] > 1)).collect()
}
