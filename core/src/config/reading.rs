//! From the text of a layer to as much of it as can be read.

use signet_harness::hint::did_you_mean;

use super::doubt::Doubt;
use super::error::Mistake;
use super::schema::Layer;
use super::yaml::{self, DecodeError, Node, Pair};
use super::{misplaced, salvage};

#[derive(Debug, Default)]
pub(super) struct Reading {
    pub layer: Layer,
    pub mistakes: Vec<Mistake>,
    pub doubt: Doubt,
}

impl Reading {
    pub fn of(text: &str) -> Self {
        let root = match yaml::parse(text) {
            Ok(root) => root,
            Err(mistake) => return Self::of_broken(text, mistake),
        };
        let mut reading = Self::default();
        match yaml::decode::<Layer>(&root) {
            Ok(layer) => reading.layer = layer,
            Err(error) if !root.is_map() => return Self::of_broken(text, explain(error, text)),
            Err(_) => {
                reading.layer = salvage::sound_settings(root.pairs(), &mut reading.doubt);
                reading.mistakes = first_mistake_of_each_block(&root, text);
            }
        }
        reading.mistakes.extend(misplaced::find(&root, &reading.layer, text, &mut reading.doubt));
        if let Some(mistake) = empty_capture_switch(&root, text) {
            reading.doubt.capture = true;
            reading.mistakes.push(mistake);
        }
        reading
    }

    /// A layer of which nothing counts. `text` is as much of it as there is.
    pub fn unreadable(why: impl Into<String>, text: &str) -> Self {
        Self { layer: Layer::default(), mistakes: vec![Mistake::new(why)], doubt: Doubt::about_all(text) }
    }

    pub fn has_settings(&self) -> bool {
        !matches!(self.layer, Layer { prompt: None, capture: None, recall: None })
    }

    /// A syntax error under one top-level key need not cost what is under the others.
    fn of_broken(text: &str, mistake: Mistake) -> Self {
        let mut doubt = Doubt::about_all(text);
        let mut blocks = Vec::new();
        for key in Layer::KEYS {
            if let Some(root) = yaml::parse_block(text, key) {
                blocks.extend(root.pairs().iter().cloned());
            }
        }
        Self { layer: salvage::sound_settings(&blocks, &mut doubt), mistakes: vec![mistake], doubt }
    }
}

/// Other settings may be left empty. But capture is on by default, so whoever wrote this key may have meant off.
fn empty_capture_switch(root: &Node, text: &str) -> Option<Mistake> {
    let block = root.pairs().iter().find(|pair| pair.key == "capture")?;
    let switch = block.value.pairs().iter().find(|pair| pair.key == "enabled" && pair.value.is_null())?;
    let message = "`enabled` under `capture` has no value; write `true` or `false`".into();
    Some(Mistake { line: switch.line_in(text), message })
}

/// So that a mistake under `prompt` does not hide the one that has stopped capture.
fn first_mistake_of_each_block(root: &Node, text: &str) -> Vec<Mistake> {
    let mut mistakes = Vec::new();
    for key in Layer::KEYS {
        let blocks: Vec<Pair> = root.pairs().iter().filter(|pair| pair.key == key).cloned().collect();
        if let Some(second) = blocks.get(1) {
            mistakes
                .push(Mistake { line: second.line_in(text), message: format!("`{key}` is defined twice") });
        } else if let Err(error) = yaml::decode::<Layer>(&Node::Map(blocks)) {
            mistakes.push(explain(error, text));
        }
    }
    mistakes
}

pub(super) fn explain(error: DecodeError, text: &str) -> Mistake {
    let line = error.line_in(text);
    let Some((key, known)) = error.unknown_key() else {
        return Mistake { line, message: error.to_string() };
    };
    let parent = error.parent_path();
    let home = Layer::KEYS.into_iter().find(|block| salvage::is_key_of(block, key));
    let suggestion = did_you_mean(key, known.iter().copied());
    let advice = match home {
        _ if Layer::KEYS.contains(&key) => "; it belongs at the top level, with no indent".into(),
        _ if key == "enabled" => "; it belongs directly under `capture` or `prompt`".into(),
        Some(block) => format!("; it belongs directly under `{block}`"),
        None if suggestion.is_empty() => format!("; the keys there are {}", known.join(", ")),
        None => suggestion,
    };
    Mistake { line, message: format!("unknown key `{key}` in `{parent}`{advice}") }
}
