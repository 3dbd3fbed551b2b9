//! Settings of ours that stand outside our top-level keys, where nothing reads them.
//!
//! Other tools keep their keys in the same file, and `enabled` or `exclude` may well be theirs. So a key
//! is taken for ours only on evidence: its place, a name that is Signet's alone, or what it holds.

use signet_harness::hint::misspelt;

use super::doubt::{Doubt, resembles};
use super::error::Mistake;
use super::salvage::{is_key_of, is_valid};
use super::schema::{Layer, Prompt};
use super::yaml::{MERGE_KEY, Node, Pair};

/// Finding a line means counting from the top, and nobody reads more than these.
const MOST_REPORTED: usize = 10;
/// Top-level keys that a user may take for the home of `exclude` and `keepDays`.
const MISTAKEN_FOR_CAPTURE: [&str; 4] = ["signet", "sessions", "transcripts", "memory"];

pub(super) fn find(root: &Node, layer: &Layer, text: &str, doubt: &mut Doubt) -> Vec<Mistake> {
    let has_empty_capture = root.pairs().iter().any(|pair| pair.key == "capture" && pair.value.is_null());
    let mut search = Search {
        already_set: restrictions_set_in(layer),
        has_empty_capture,
        text,
        doubt,
        mistakes: Vec::new(),
    };
    // The block of ours that a key would be in, had it and the keys since then been indented.
    let mut block_above: Option<&Pair> = None;
    for pair in root.pairs() {
        if Layer::KEYS.contains(&pair.key.as_str()) {
            block_above = Some(pair);
            continue;
        }
        let block = block_above;
        block_above.take_if(|block| !is_key_of(&block.key, &pair.key));
        let is_explained = search.failed_merge(pair)
            || search.false_indent(pair)
            || search.misspelt_block(pair)
            || search.joined_key(pair)
            || block.is_some_and(|block| search.lost_indent(block, pair))
            || search.top_level_setting(pair);
        if !is_explained {
            search.nested_settings(pair);
        }
    }
    search.mistakes
}

/// Each check of one top-level key returns whether it found a mistake.
struct Search<'a> {
    already_set: Vec<&'static str>,
    has_empty_capture: bool,
    text: &'a str,
    doubt: &'a mut Doubt,
    mistakes: Vec<Mistake>,
}

impl Search<'_> {
    /// `<<: base`, without the `*`. A merge that worked has left no such key.
    fn failed_merge(&mut self, pair: &Pair) -> bool {
        if pair.key != MERGE_KEY {
            return false;
        }
        self.doubt.add(Doubt::about_all(""));
        self.doubt.note_lost("", "", &pair.value);
        self.report(pair, "`<<` takes an alias of a map, such as `*base`, or a list of them".into());
        true
    }

    /// Text copied from a web page may be indented with no-break spaces, which YAML takes for letters.
    fn false_indent(&mut self, pair: &Pair) -> bool {
        let key = pair.key.trim_start();
        if key == pair.key {
            return false;
        }
        let Some(block) = Layer::KEYS.into_iter().find(|block| is_key_of(block, key)) else { return false };
        self.doubt.note_lost(block, key, &pair.value);
        self.report(pair, format!("`{key}` is indented with no-break spaces; use plain ones"));
        true
    }

    /// `promt:`. It is ours only if what it holds would be valid under our spelling.
    fn misspelt_block(&mut self, pair: &Pair) -> bool {
        let Some(block) = misspelt(&pair.key, &Layer::KEYS) else { return false };
        let settings = pair.value.pairs();
        let is_sound = |setting: &Pair| is_valid(block, &setting.key, &setting.value);
        let is_ours = match block {
            // The most is at stake here, so less evidence will do.
            "capture" => settings.iter().any(|setting| is_key_of(block, &setting.key)),
            _ => pair.value.is_map() && settings.iter().all(is_sound),
        };
        if is_ours {
            for setting in settings {
                self.doubt.note_lost(block, &setting.key, &setting.value);
            }
            self.report(pair, format!("unknown key `{}`; did you mean `{block}`?", pair.key));
        }
        is_ours
    }

    /// `capture.enabled: false`, which is how prose names a setting.
    fn joined_key(&mut self, pair: &Pair) -> bool {
        let Some((block, path)) = pair.key.split_once('.') else { return false };
        let setting = path.split('.').next().unwrap_or_default();
        if !Layer::KEYS.contains(&block) || !is_key_of(block, setting) {
            return false;
        }
        for part in path.split('.').take(5) {
            self.doubt.note_lost(block, part, &pair.value);
        }
        self.report(pair, format!("unknown key `{}`; write `{path}` on a line under `{block}:`", pair.key));
        true
    }

    /// A key of `block` that comes straight after it.
    fn lost_indent(&mut self, block: &Pair, pair: &Pair) -> bool {
        let (name, key) = (block.key.as_str(), pair.key.as_str());
        let holds_back = match (name, key) {
            ("capture", "enabled") => pair.value.as_bool() != Some(true),
            ("capture", _) => resembles(key, &["exclude", "keepDays"]),
            ("prompt", "hiddenTools" | "runtimeContext") | ("recall", "onPrompt") => true,
            _ => false,
        };
        let fills_empty_block = block.value.is_null() && is_valid(name, key, &pair.value);
        if !holds_back && !fills_empty_block {
            return false;
        }
        self.doubt.note_lost(name, key, &pair.value);
        let advice = format!("indent it under `{name}:`, or move it elsewhere if it is another tool's");
        self.report(pair, format!("`{key}` is not read at the top level; {advice}"));
        true
    }

    /// Anywhere else at the top level, a setting that can hardly be another tool's.
    fn top_level_setting(&mut self, pair: &Pair) -> bool {
        let (block, key) = match pair.key.as_str() {
            "enabled" if pair.value.as_bool() == Some(false) && self.has_empty_capture => {
                ("capture", "enabled")
            }
            "exclude" if is_list_of_folders(&pair.value) => ("capture", "exclude"),
            "keepDays" => ("capture", "keepDays"),
            "onPrompt" => ("recall", "onPrompt"),
            key if resembles(key, &["hiddenTools"]) => {
                self.doubt.note_lost("prompt", key, &pair.value);
                self.report(
                    pair,
                    format!("`{key}` is not read at the top level; write `hiddenTools` under `prompt:`"),
                );
                return true;
            }
            _ => return false,
        };
        self.report_unless_set(pair, block, key, "at the top level")
    }

    /// Under another top-level key, `owner`.
    fn nested_settings(&mut self, owner: &Pair) {
        let place = format!("under `{:.100}`", owner.key);
        let is_mistaken_for_capture = MISTAKEN_FOR_CAPTURE.contains(&owner.key.as_str());
        for pair in owner.value.pairs() {
            if is_mistaken_for_capture && pair.key == "keepDays" {
                self.report_unless_set(pair, "capture", "keepDays", &place);
            } else if is_mistaken_for_capture && pair.key == "exclude" && is_list_of_folders(&pair.value) {
                self.report_unless_set(pair, "capture", "exclude", &place);
            }
        }
        for pair in owner.value.pairs_at_any_depth() {
            if pair.key == "capture" {
                self.nested_capture(pair, &place);
            } else if pair.key == "hiddenTools" && owner.key == "scopes" {
                self.doubt.note_lost("prompt", &pair.key, &pair.value);
                self.report(owner, "`scopes` is not read at the top level; indent it under `prompt:`".into());
            } else if pair.key == "hiddenTools" {
                self.report_unless_set(pair, "prompt", "hiddenTools", &place);
            }
        }
    }

    /// A whole `capture` block that has gained an indent.
    fn nested_capture(&mut self, block: &Pair, place: &str) {
        let settings = block.value.pairs();
        if !settings.iter().all(|setting| is_valid("capture", &setting.key, &setting.value)) {
            return;
        }
        for setting in settings.iter().filter(|setting| setting.value.as_bool() != Some(true)) {
            self.report_unless_set(setting, "capture", &setting.key, place);
        }
    }

    /// A user who has set the same key in its proper place knows where it goes. The stray one is then
    /// another tool's, or the anchor that the proper one is merged from.
    fn report_unless_set(&mut self, stray: &Pair, block: &str, key: &str, place: &str) -> bool {
        if self.already_set.contains(&key) {
            return false;
        }
        self.doubt.note_lost(block, key, &stray.value);
        let advice =
            format!("move it under a top-level `{block}:`, or set it there too if it is another tool's");
        self.report(stray, format!("`{key}` is not read {place}; {advice}"));
        true
    }

    fn report(&mut self, pair: &Pair, message: String) {
        if self.mistakes.len() < MOST_REPORTED {
            self.mistakes.push(Mistake { line: pair.line_in(self.text), message });
        }
    }
}

/// Which of the keys that hold something back are set in their proper place.
fn restrictions_set_in(layer: &Layer) -> Vec<&'static str> {
    let capture = layer.capture.clone().unwrap_or_default();
    let mut prompts = layer.prompt.iter().flat_map(Prompt::with_scopes);
    let keys = [
        ("enabled", capture.enabled.is_some()),
        ("exclude", capture.exclude.is_some()),
        ("keepDays", capture.keep_days.is_some()),
        ("onPrompt", layer.recall.as_ref().is_some_and(|recall| recall.on_prompt.is_some())),
        ("hiddenTools", prompts.any(|prompt| prompt.hidden_tools.is_some())),
    ];
    keys.into_iter().filter(|(_, is_set)| *is_set).map(|(key, _)| key).collect()
}

/// As opposed to the relative patterns that other tools exclude.
fn is_list_of_folders(value: &Node) -> bool {
    let entries = value.texts();
    !entries.is_empty() && entries.iter().all(|entry| entry.starts_with(['~', '/']))
}
