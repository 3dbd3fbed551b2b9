//! A session file that several harnesses have inherited: a header, then rows that form a tree by `id` and `parentId`.
//! Which rows are speech, and which tools are work, is for each connector to say.

use std::io;
use std::path::Path;

use jiff::Timestamp;
use serde_json::Value;

use crate::history::{Archive, PastSession};
use crate::row::{self, items, string};
use crate::transcript::Entry;
use crate::work::Work;

/// Gathers the entries of one row, each under a key that a fork's copy of the row shares.
pub struct RowEntries {
    key: Option<String>,
    at: Option<Timestamp>,
    pub entries: Vec<Entry>,
}

impl RowEntries {
    /// Where a row `can_start_branch`, its first entry is a step.
    pub fn of(row: &Value, can_start_branch: bool) -> Self {
        let at = row::time(&row["timestamp"]);
        // An id is eight digits, unique only within its file.
        let key = at.zip(row["id"].as_str()).map(|(at, id)| format!("{at}:{id}"));
        let mut gathered = Self { key, at, entries: Vec::new() };
        if can_start_branch {
            gathered.add_part("step", row.get("parentId").map(|parent| Entry::step_after(string(parent))));
        }
        gathered
    }

    /// What the row itself says.
    pub fn add(&mut self, entry: Option<Entry>) {
        self.entries.extend(entry.map(|entry| entry.known_as(self.key.clone(), self.at)));
    }

    pub fn add_part(&mut self, part: &str, entry: Option<Entry>) {
        self.entries.extend(entry.map(|entry| entry.part_of(self.key.as_deref(), part, self.at)));
    }

    pub fn add_work(&mut self, work: Vec<Work>) {
        for (place, work) in work.into_iter().enumerate() {
            self.add_part(&format!("work{place}"), Some(Entry::work(work)));
        }
    }
}

/// A message's text, without its tool calls, thinking or images.
pub fn text_of(message: &Value) -> String {
    row::texts(&message["content"]).join("\n")
}

/// The work that an assistant's message starts. `of_call` takes a call's id, its tool and its arguments.
pub fn work_begun(message: &Value, of_call: fn(&str, &str, &Value) -> Option<Work>) -> Vec<Work> {
    let mut work = Vec::new();
    for call in items(&message["content"]).iter().filter(|block| block["type"] == "toolCall") {
        work.extend(of_call(string(&call["id"]), string(&call["name"]), &call["arguments"]));
    }
    if ["error", "aborted"].contains(&string(&message["stopReason"])) {
        work.push(Work::CutOff);
    }
    work
}

/// The first row of a type. That of the header is `session`.
pub fn first_row(file: &Path, kind: &str, archive: &dyn Archive) -> io::Result<Option<Value>> {
    Ok(archive.find_line(file, &|line| row::parse(line)["type"] == kind)?.map(|line| row::parse(&line)))
}

pub fn past_session(key: &str, file: &Path, header: &Value) -> io::Result<PastSession> {
    let session = PastSession::in_file(key, file, string(&header["cwd"]))?;
    Ok(PastSession { began: row::time(&header["timestamp"]), ..session })
}
