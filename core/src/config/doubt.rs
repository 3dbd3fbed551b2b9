//! Which of the settings that hold something back a mistake may have cost. Signet then acts as if they
//! had been set.

use signet_harness::hint::misspelt;

use super::yaml::Node;

#[derive(Debug, Default)]
pub(super) struct Doubt {
    /// Any key of `capture`.
    pub capture: bool,
    /// `recall.onPrompt`.
    pub on_prompt: bool,
    /// `hiddenTools`, with the words that stood in it. Not all of them need be tools.
    pub hidden_tools: Option<Vec<String>>,
}

impl Doubt {
    /// About a layer that cannot be parsed. `text` is as much of it as there is.
    pub fn about_all(text: &str) -> Self {
        let mut doubt = Self { capture: true, on_prompt: text.contains("onPrompt"), hidden_tools: None };
        doubt.hide(words_after_hidden_tools(text));
        doubt
    }

    pub fn add(&mut self, other: Self) {
        self.capture |= other.capture;
        self.on_prompt |= other.on_prompt;
        if let Some(names) = other.hidden_tools {
            self.hide(names);
        }
    }

    /// Puts `hiddenTools` in doubt, even if there are no `names`.
    pub fn hide(&mut self, names: impl IntoIterator<Item = impl Into<String>>) {
        self.hidden_tools.get_or_insert_default().extend(names.into_iter().map(Into::into));
    }

    /// Notes that `key`, which stood or belonged under the top-level key `block`, is not in force.
    pub fn note_lost(&mut self, block: &str, key: &str, value: &Node) {
        const HIDE_NO_TOOLS: [&str; 11] = [
            "enabled",
            "persona",
            "variables",
            "sections",
            "contexts",
            "runtimeContext",
            "toolOrder",
            "toolEnv",
            "rewrite",
            "skills",
            "budgets",
        ];
        match block {
            "capture" => self.capture = true,
            "recall" if !["model", "announce"].contains(&key) => self.on_prompt = true,
            "prompt" if !HIDE_NO_TOOLS.contains(&key) => self.hide(Vec::<String>::new()),
            _ => {}
        }
        self.capture |= key == "enabled" && value.as_bool() == Some(false);
        self.note_key(key, value);
        for pair in value.pairs_at_any_depth() {
            self.note_key(&pair.key, &pair.value);
        }
    }

    /// A key may be meant for another block than the one that it is in.
    fn note_key(&mut self, key: &str, value: &Node) {
        self.capture |= resembles(key, &["capture", "exclude", "keepDays"]) || key.starts_with("capture.");
        self.on_prompt |= resembles(key, &["onPrompt"]);
        if is_like_hidden_tools(key) {
            self.hide(value.texts().into_iter().flat_map(words));
        }
    }
}

/// Whether `key` is one of `names`, or a misspelling of one.
pub(super) fn resembles(key: &str, names: &[&str]) -> bool {
    names.contains(&key) || misspelt(key, names).is_some()
}

fn is_like_hidden_tools(key: &str) -> bool {
    key.to_lowercase().starts_with("hid") || resembles(key, &["hiddenTools"])
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The words from each `hiddenTools` to the next key, without comments.
fn words_after_hidden_tools(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut is_in_list = false;
    for line in text.lines() {
        let code = line.split('#').next().unwrap_or_default();
        for piece in code.split_inclusive(':') {
            let mut words: Vec<_> = words(piece).collect();
            let next_key = if piece.ends_with(':') { words.pop() } else { None };
            for word in words {
                if is_in_list {
                    found.push(word);
                }
                // Its colon may be what is missing.
                is_in_list |= word == "hiddenTools";
            }
            if let Some(key) = next_key {
                is_in_list = is_like_hidden_tools(key);
            }
        }
    }
    found
}
