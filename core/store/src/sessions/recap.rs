//! Where a session stands, which is kept up to date as its turns come and outlasts them.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use signet_harness::{Task, TaskChange, text};

/// In characters.
const LONGEST_REQUEST: usize = 400;
const LONGEST_TASK: usize = 200;
const MOST_TASKS: usize = 50;
const MOST_FILES: usize = 50;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Recap {
    /// Where it started.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<PathBuf>,
    /// Its start and its end.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub last_request: String,
    /// Whether there was a real request before that one.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_earlier_request: bool,
    /// No reply has closed the last turn.
    #[serde(rename = "cut_off", skip_serializing_if = "std::ops::Not::not")]
    pub is_cut_off: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// The files that were edited, the latest last.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tasks: Vec<Task>,
    /// A heartbeat's run or a dispatched worker. Queries read it by this name.
    #[serde(rename = "background", skip_serializing_if = "std::ops::Not::not")]
    pub is_background: bool,
}

impl Recap {
    /// Returns false for words that ask nothing by themselves, and so leave the last request standing.
    pub(super) fn note_request(&mut self, request: &str) -> bool {
        if is_filler(request) && !self.last_request.is_empty() {
            return false;
        }
        self.has_earlier_request |= !self.last_request.is_empty() && !is_filler(&self.last_request);
        self.last_request = text::both_ends(&text::one_line(request, usize::MAX), LONGEST_REQUEST);
        true
    }

    pub(super) fn note_edit(&mut self, file: &str) {
        self.files.retain(|other| other != file);
        self.files.push(file.into());
        if self.files.len() > MOST_FILES {
            self.files.remove(0);
        }
    }

    /// `clean` redacts a task's words.
    pub(super) fn change_tasks(&mut self, change: TaskChange, clean: impl Fn(&str) -> String) {
        let clean = |words: &str| text::one_line(&clean(words), LONGEST_TASK);
        let cleaned = |task: Task| Task { id: clean(&task.id), text: clean(&task.text), ..task };
        match change {
            TaskChange::Replace(tasks) => self.tasks = tasks.into_iter().map(cleaned).collect(),
            TaskChange::Add(task) => {
                self.tasks.retain(|other| other.id != task.id);
                self.tasks.push(cleaned(task));
            }
            TaskChange::Update { id, text, is_done } => {
                if let Some(task) = self.tasks.iter_mut().find(|task| task.id == id) {
                    task.text = text.as_deref().map_or(task.text.clone(), clean);
                    task.is_done = is_done.unwrap_or(task.is_done);
                }
            }
        }
        self.tasks.retain(|task| !task.text.is_empty());
        if self.tasks.len() > MOST_TASKS {
            self.tasks.retain(|task| !task.is_done);
            self.tasks.truncate(MOST_TASKS);
        }
    }

    pub(super) fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        let tasks = self.tasks.iter_mut().map(|task| &mut task.text);
        std::iter::once(&mut self.last_request).chain(&mut self.branch).chain(&mut self.files).chain(tasks)
    }

    /// The latest files that fit in about `width` characters, and how many more there are.
    pub fn listed_files(&self, width: usize) -> String {
        let (mut shown, mut length) = (Vec::new(), 0);
        for file in self.files.iter().rev() {
            length += text::chars(file) + 2;
            if length > width && !shown.is_empty() {
                break;
            }
            shown.insert(0, file.as_str());
        }
        match self.files.len() - shown.len() {
            0 => shown.join(", "),
            more => format!("{} and {more} more", shown.join(", ")),
        }
    }
}

/// A greeting, or a nudge to go on.
pub(super) fn is_filler(said: &str) -> bool {
    const LONGEST: usize = 40;
    const WORDS: [&str; 31] = [
        "hi", "hello", "hey", "there", "ping", "yes", "yep", "yeah", "y", "no", "ok", "okay", "sure", "good",
        "great", "thanks", "thank", "you", "please", "go", "on", "ahead", "continue", "carry", "keep",
        "going", "proceed", "do", "it", "try", "again",
    ];
    // With any other word, it asks for something.
    if said.trim().eq_ignore_ascii_case("test") {
        return true;
    }
    let mut words = said.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    said.len() <= LONGEST && words.all(|word| WORDS.iter().any(|filler| filler.eq_ignore_ascii_case(word)))
}
