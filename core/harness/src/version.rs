//! Which versions of a harness Signet works with.

use std::cmp::Ordering;

/// One line of a harness's releases.
#[derive(Debug, Clone, Copy)]
pub struct Versions {
    pub oldest: &'static str,
    /// The newest that was tried. A later one may well work.
    pub tested: &'static str,
    /// What goes wrong with a version before `oldest`, completing "with Codex 0.1, ...".
    pub when_older: &'static str,
}

#[derive(Debug, Clone, Copy)]
pub enum Support {
    Supported,
    TooOld(Versions),
    Untested(Versions),
}

impl Support {
    /// `lines` go from the oldest to the newest. A version belongs to the last that began by its major number.
    pub fn of(version: &str, lines: &[Versions]) -> Self {
        let has_begun = |line: &&Versions| major(line.oldest) <= major(version);
        match lines.iter().rfind(has_begun).or(lines.first()) {
            Some(line) if compare(version, line.oldest).is_lt() => Self::TooOld(*line),
            Some(line) if compare(version, line.tested).is_gt() => Self::Untested(*line),
            _ => Self::Supported,
        }
    }
}

/// The version among the words that a program prints for `--version`.
pub fn printed_in(text: &str) -> Option<&str> {
    let is_version = |word: &&str| word.starts_with(|c: char| c.is_ascii_digit()) && word.contains('.');
    text.split([' ', '\n', '\r', '/', 'v']).find(is_version)
}

pub fn major(version: &str) -> u64 {
    numbers(version).first().copied().unwrap_or_default()
}

pub fn compare(a: &str, b: &str) -> Ordering {
    numbers(a).cmp(&numbers(b))
}

/// Not all harnesses follow semantic versioning, so a suffix such as `-beta.1` or `-2` counts for nothing.
fn numbers(version: &str) -> Vec<u64> {
    let release = version.split(['-', '+']).next().unwrap_or_default();
    release.split('.').map_while(|number| number.parse().ok()).collect()
}
