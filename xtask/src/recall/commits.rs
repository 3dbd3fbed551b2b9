//! A stand-in for real coding sessions: one for each of this repository's commits.
//!
//! A session has a request in other words than the commit's subject, an edit of each file, a search for each new
//! function, and as the assistant's turns the comments and the prose that the commit added. The subject, which is
//! the query, is left out.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::cases::{self, HALVES, Tally};
use super::memories::Project;
use super::user::User;
use crate::shell;

/// A longer session is cut, since one hook captures it.
const MOST_ROWS: usize = 1_500;

pub struct Commits {
    project: PathBuf,
    /// The subjects that have a request, and their sessions' ids.
    asked: Vec<(String, String)>,
}

impl Commits {
    pub fn store(user: &User) -> Result<Self> {
        let project = Project::store(user, "commits", "firmware/memories.txt")?.folder;
        let requests = cases::read("commits.txt")?;
        let requests = cases::pairs(requests.lines());
        let (mut asked, mut sessions, mut turns) = (Vec::new(), 0, 0);
        for line in git(&["log", "--reverse", "--no-merges", "--format=%H %s"])?.lines() {
            // Later commits are left out, so that the figures do not drift as the history grows.
            if asked.len() == requests.len() {
                break;
            }
            let (hash, subject) = line.split_once(' ').context("a commit has no subject")?;
            let request = requests.iter().find(|(other, _)| *other == subject).map(|(_, request)| *request);
            let diff = git(&["show", "--format=", "--unified=0", hash])?;
            let rows = transcript(&project, hash, request.unwrap_or("Go ahead"), &diff);
            (sessions, turns) = (sessions + 1, turns + rows.len());
            let file = user.write(&format!("{hash}.jsonl"), &rows.concat())?;
            let id = user.capture(&project, "claude-code", hash, json!({"transcript_path": file}))?;
            asked.extend(request.map(|_| (subject.to_owned(), id)));
        }
        ensure!(asked.len() == requests.len(), "the history lacks some of the commits in `commits.txt`");
        println!("{sessions} sessions of {turns} turns, and 50 memories");
        Ok(Self { project, asked })
    }

    pub fn measure(&self, user: &User) -> Result<()> {
        for (first, half) in HALVES.iter().enumerate() {
            let asked = || self.asked.iter().skip(first).step_by(HALVES.len());
            let answers = user.search(&self.project, asked().map(|(subject, _)| subject.as_str()))?;
            let leading: Tally = asked()
                .zip(answers)
                .map(|((_, id), hits)| hits.first().is_some_and(|hit| hit.id == *id))
                .collect();
            let pointed_to: Result<Tally> =
                asked().map(|(subject, id)| Ok(user.prompt(&self.project, subject)?.contains(id))).collect();
            let unrelated = cases::section(half, "unrelated")?;
            let silent = cases::silence(user, &self.project, unrelated.iter().map(String::as_str))?;
            println!(
                "{half}: the right session first {leading}, pointed to {}, silent on {silent}",
                pointed_to?
            );
        }
        Ok(())
    }
}

fn git(args: &[&str]) -> Result<String> {
    let output = Command::new("git").args(args).current_dir(shell::root()).output()?;
    ensure!(output.status.success(), "`git {}` failed", args.join(" "));
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

fn function_added_by(line: &str) -> Option<&str> {
    let definition = line.strip_prefix('+')?.trim_start().trim_start_matches("pub ").strip_prefix("fn ")?;
    definition.split(['(', '<']).next()
}

/// As Claude Code writes one.
fn transcript(project: &Path, hash: &str, request: &str, diff: &str) -> Vec<String> {
    let mut blocks = vec![json!({"type": "text", "text": request})];
    let mut is_markdown = false;
    for (number, line) in diff.lines().enumerate() {
        if let Some(file) = line.strip_prefix("+++ b/") {
            is_markdown = file.ends_with(".md");
            let input = json!({"file_path": project.join(file)});
            blocks.push(
                json!({"type": "tool_use", "id": format!("{hash}-{number}"), "name": "Edit", "input": input}),
            );
        } else if let Some(function) = function_added_by(line) {
            let input = json!({"command": format!("grep -rn {function}")});
            blocks.push(
                json!({"type": "tool_use", "id": format!("{hash}-{number}"), "name": "Bash", "input": input}),
            );
        } else if let Some(added) = line.strip_prefix('+')
            && let Some(prose) = if is_markdown { Some(added) } else { added.trim_start().strip_prefix("//") }
            && prose.contains(char::is_alphabetic)
        {
            blocks.push(json!({"type": "text", "text": prose.trim_start_matches(['/', '!', ' '])}));
        }
    }
    let row = |(number, block): (usize, Value)| {
        let (role, id) = (if number == 0 { "user" } else { "assistant" }, format!("{hash}-{number}"));
        format!("{}\n", json!({"type": role, "uuid": id, "message": {"role": role, "content": [block]}}))
    };
    blocks.into_iter().take(MOST_ROWS).enumerate().map(row).collect()
}
