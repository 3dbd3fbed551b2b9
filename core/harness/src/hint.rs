//! What to do about an error, kept apart from what went wrong.

use serde_json::{Map, Value};

/// An error that may know its own remedy.
pub trait Hint: std::error::Error {
    /// The next step for the user, in one line.
    fn hint(&self) -> Option<String> {
        None
    }

    /// Whether to assure the user, ahead of the hint, that the command left everything as it was.
    fn changed_nothing(&self) -> bool {
        false
    }
}

/// Agents run commands in sandboxes that let them write to the project alone.
pub const ACCESS_REFUSED: &str = "if this ran in an agent's sandbox, that forbids it: use Signet's tools, or ask to \
                                  run it outside; otherwise run `signet doctor`";

impl Hint for std::io::Error {
    fn hint(&self) -> Option<String> {
        use std::io::ErrorKind::{PermissionDenied, ReadOnlyFilesystem};
        match self.kind() {
            PermissionDenied | ReadOnlyFilesystem => Some(ACCESS_REFUSED.into()),
            _ => None,
        }
    }
}

/// The candidate that `typed` is most likely a misspelling of.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    candidates
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(&typed, &candidate.to_lowercase()), candidate))
        .filter(|(likeness, _)| *likeness > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

/// The one of `ours` that `key` misspells by letter case, a separator or one letter. In a file that may
/// hold other tools' keys, anything further off is taken for theirs.
pub fn misspelt<'a>(key: &str, ours: &[&'a str]) -> Option<&'a str> {
    if ours.contains(&key) {
        return None;
    }
    let fold = |name: &str| name.to_lowercase().replace(['_', '-', ' '], "");
    let key = fold(key);
    ours.iter().copied().find(|name| strsim::osa_distance(&key, &fold(name)) <= usize::from(name.len() > 3))
}

/// Fails if `object` lacks one of `ours` and has it [`misspelt`], which would change its meaning unseen.
pub fn check_spelling(object: &Map<String, Value>, ours: &[&str]) -> Result<(), String> {
    let mut mistakes = object.keys().filter_map(|key| Some((key, misspelt(key, ours)?)));
    match mistakes.find(|(_, meant)| !object.contains_key(*meant)) {
        Some((key, meant)) => Err(format!("unknown key `{key}`; did you mean `{meant}`?")),
        None => Ok(()),
    }
}

/// "; did you mean `x`?" to end a message with, or nothing.
pub fn did_you_mean<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    closest(typed, candidates).map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
}
