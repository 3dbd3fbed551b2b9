//! What an agent did, as far as a transcript tells: never a file's contents or a command's output.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::row::{items, string};
use crate::shell;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Work {
    /// A shell command was started. Its outcome names the same `call`. The line is empty if it was no work.
    Command {
        call: String,
        line: String,
    },
    /// Files were written, unless the call's outcome says that it failed. A relative path starts at the
    /// session's folder.
    Edit {
        call: String,
        files: Vec<String>,
    },
    /// How a tool call ended. That of a call which is no work is ignored.
    Outcome {
        call: String,
        failed: bool,
        git: GitNews,
    },
    /// The branch that is checked out.
    Branch(String),
    Tasks(TaskChange),
    /// The turn ended in an error, or was interrupted.
    CutOff,
}

impl Work {
    pub fn command(call: &str, line: &str) -> Self {
        Self::Command { call: call.into(), line: shell::outline(line) }
    }

    /// `output` is what a command printed, of which only git's news is kept.
    pub fn outcome(call: &str, failed: bool, output: &str) -> Self {
        Self::Outcome { call: call.into(), failed, git: GitNews::in_output(output) }
    }

    /// The files that a patch in the format of `apply_patch` changes.
    pub fn patch(call: &str, patch: &str) -> Self {
        const HEADINGS: [&str; 4] =
            ["*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "];
        let file_in =
            |line: &str| Some(HEADINGS.iter().find_map(|it| line.strip_prefix(it))?.trim().to_owned());
        Self::Edit { call: call.into(), files: patch.lines().filter_map(file_in).collect() }
    }

    /// A whole list of tasks, each an object with its words in the field `text`, and a `status`.
    pub fn task_list(list: &Value, text: &str) -> Self {
        let task = |item: &Value| Task {
            id: String::new(),
            text: string(&item[text]).into(),
            is_done: Task::is_closed(string(&item["status"])),
        };
        Self::Tasks(TaskChange::Replace(items(list).iter().map(task).collect()))
    }

    pub(crate) fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Command { line: text, .. }
            | Self::Branch(text)
            | Self::Tasks(TaskChange::Add(Task { text, .. })) => vec![text],
            Self::Edit { files, .. } => files.iter_mut().collect(),
            Self::Outcome { git, .. } => git.commits.iter_mut().chain(&mut git.branch).collect(),
            Self::Tasks(TaskChange::Replace(tasks)) => tasks.iter_mut().map(|task| &mut task.text).collect(),
            Self::Tasks(TaskChange::Update { text, .. }) => Vec::from_iter(text),
            Self::CutOff => Vec::new(),
        }
    }
}

/// What git reported while a command ran.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct GitNews {
    pub branch: Option<String>,
    /// Each is a short hash and a subject.
    pub commits: Vec<String>,
}

impl GitNews {
    /// Output has no news unless it has one of these, which is much quicker to tell than parsing its row.
    pub const SIGNS: [&str; 3] = ["Switched to ", " file changed", " files changed"];

    fn in_output(output: &str) -> Self {
        let mut news = Self::default();
        for line in output.lines() {
            if let Some(branch) = switched_to(line) {
                news.branch = Some(branch.into());
            } else if let Some((branch, hash, subject)) = committed(line) {
                news.commits.push(format!("{hash} {subject}"));
                if !branch.contains(' ') {
                    news.branch = Some(branch.into());
                }
            }
        }
        news
    }
}

/// `Switched to a new branch 'NAME'`
fn switched_to(line: &str) -> Option<&str> {
    line.strip_prefix("Switched to ")?.split_once("branch '")?.1.strip_suffix('\'')
}

/// `[BRANCH (root-commit) HASH] SUBJECT`, where the branch may be `detached HEAD`.
fn committed(line: &str) -> Option<(&str, &str, &str)> {
    let (inside, subject) = line.strip_prefix('[')?.split_once("] ")?;
    let (branch, hash) = inside.rsplit_once(' ')?;
    let is_hash = (7..=40).contains(&hash.len()) && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
    if is_hash { Some((branch.trim_end_matches(" (root-commit)"), hash, subject)) } else { None }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum TaskChange {
    Replace(Vec<Task>),
    Add(Task),
    /// What is `None` stays.
    Update {
        id: String,
        text: Option<String>,
        is_done: Option<bool>,
    },
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Task {
    /// Empty where the harness only ever writes whole lists.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub id: String,
    pub text: String,
    #[serde(rename = "done")]
    pub is_done: bool,
}

impl Task {
    /// Whether a task with this status needs no more work, in any harness's words.
    pub fn is_closed(status: &str) -> bool {
        ["completed", "cancelled", "abandoned", "deleted"].contains(&status)
    }
}
