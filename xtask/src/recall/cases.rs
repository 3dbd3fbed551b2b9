//! The model-labelled cases in `tests/fixtures/recall`, and counting those that come out right.

use std::fmt;
use std::path::Path;

use anyhow::Result;

use super::user::User;
use crate::shell;

/// The firmware prompts: those that thresholds may be chosen on, and those that they may not.
pub const HALVES: [&str; 2] = ["tuning", "held-out"];

pub fn read(name: &str) -> Result<String> {
    Ok(fs_err::read_to_string(shell::root().join("tests/fixtures/recall").join(name))?)
}

/// The lines under a heading of one half.
pub fn section(half: &str, heading: &str) -> Result<Vec<String>> {
    let (text, heading) = (read(&format!("firmware/{half}.txt"))?, format!("# {heading}"));
    let lines = text.lines().skip_while(|line| *line != heading).skip(1);
    Ok(lines.take_while(|line| !line.starts_with('#')).map(String::from).collect())
}

/// The two sides of each line that has an arrow.
pub fn pairs<'a>(lines: impl IntoIterator<Item = &'a str>) -> Vec<(&'a str, &'a str)> {
    lines.into_iter().filter_map(|line| line.split_once(" => ")).collect()
}

/// On how many of these prompts the hook sends nothing.
pub fn silence<'a>(user: &User, project: &Path, prompts: impl IntoIterator<Item = &'a str>) -> Result<Tally> {
    prompts.into_iter().map(|prompt| Ok(user.prompt(project, prompt)?.trim().is_empty())).collect()
}

pub struct Tally {
    right: usize,
    all: usize,
}

impl Tally {
    pub fn percent(&self) -> usize {
        100 * self.right / self.all.max(1)
    }
}

impl FromIterator<bool> for Tally {
    fn from_iter<I: IntoIterator<Item = bool>>(outcomes: I) -> Self {
        let outcomes = Vec::from_iter(outcomes);
        Self { right: outcomes.iter().filter(|is_right| **is_right).count(), all: outcomes.len() }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {}", self.right, self.all)
    }
}
