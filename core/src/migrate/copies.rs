//! The copies of `AGENTS.md` that the old Signet generated for some harnesses.

use std::collections::HashSet;
use std::io;

use super::markers;
use crate::install::Plan;
use crate::text;

const SOURCES: [&str; 5] = ["AGENTS.md", "SOUL.md", "IDENTITY.md", "USER.md", "MEMORY.md"];
const ADDED_HEADINGS: [&str; 4] = ["## SOUL", "## IDENTITY", "## USER", "## MEMORY"];

/// The starts of lines that each kind of header has, all of them.
const HEADERS: [&[&str]; 2] = [
    &["# Auto-generated from ", "# Source: ", "# DO NOT EDIT - changes will be overwritten"],
    &["# ====", "# AUTO-GENERATED from ~/.agents/AGENTS.md by Signet"],
];

pub fn is_copy(text: &str) -> bool {
    HEADERS.iter().any(|starts| starts.iter().all(|start| header(text).any(|line| line.starts_with(start))))
}

/// How many lines of a copy are in none of its sources: someone wrote them there, or the source has
/// changed since.
pub fn lines_of_its_own(plan: &Plan, copy: &str) -> io::Result<usize> {
    let mut sources = String::new();
    for name in SOURCES {
        let bytes = plan.read(&plan.signet.workspace.join(name))?.unwrap_or_default();
        sources.extend([&text::decode(&bytes).unwrap_or_default(), "\n"]);
    }
    let known: HashSet<_> = sources.lines().map(str::trim).chain(ADDED_HEADINGS).chain([""]).collect();
    let without_block = markers::strip(copy.as_bytes()).bytes;
    let without_block = String::from_utf8_lossy(&without_block);
    Ok(without_block.lines().skip(header(copy).count()).filter(|line| !known.contains(line.trim())).count())
}

fn header(text: &str) -> impl Iterator<Item = &str> {
    text.lines().take_while(|line| line.starts_with('#'))
}
