//! A scratch home with every connector installed, a lived-in workspace, and a store of a given size.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Result;
use serde_json::json;

use super::corpus::Corpus;
use super::measure::{self, Sample};

const PROJECTS: usize = 5;
const SKILLS: usize = 10;

pub struct User {
    pub home: tempfile::TempDir,
    pub signet: PathBuf,
    spares: AtomicU64,
}

impl User {
    pub fn new(signet: &Path, memories: usize) -> Result<Self> {
        let user = Self { home: tempfile::tempdir()?, signet: signet.into(), spares: AtomicU64::new(0) };
        let mut corpus = Corpus::new(1);
        for number in 0..PROJECTS {
            let git_dir = user.project(number).join(".git");
            fs_err::create_dir_all(git_dir.join("objects"))?;
            fs_err::create_dir_all(git_dir.join("refs/heads"))?;
            fs_err::write(git_dir.join("HEAD"), "ref: refs/heads/main\n")?;
        }
        user.run(&["install", "all", "--yes", "--offline"], "")?;
        for (name, notes) in [("AGENTS.md", 20), ("SOUL.md", 10), ("IDENTITY.md", 3), ("USER.md", 10)] {
            user.write(name, &(0..notes).map(|_| corpus.note() + "\n").collect::<String>())?;
        }
        (0..SKILLS)
            .try_for_each(|number| user.write(&format!("skills/skill-{number}/SKILL.md"), &corpus.note()))?;
        let config = "prompt:\n  persona: You are {{model}}, working in {{cwd}}.\n  variables: {team: payments}\n  \
                      sections:\n    - {name: rules, order: 30, text: \"You work for {{team}}.\"}\n";
        user.write("agent.yaml", config)?;

        // Most memories are visible from the project that is timed, which is the hard case.
        let mut rows = BufWriter::new(fs_err::File::create(user.path("memories.jsonl"))?);
        for number in 0..memories {
            let project = match corpus.below(10) {
                0..3 => None,
                3..8 => Some(user.project(0)),
                _ => Some(user.project(1 + corpus.below(PROJECTS - 1))),
            };
            let importance = (3 + corpus.below(8)) as f64 / 10.0;
            let row = json!({"content": corpus.note(), "project": project, "importance": importance, "pinned": number < 3});
            writeln!(rows, "{row}")?;
        }
        rows.flush()?;
        let import = user.run(&["memory", "import", "../memories.jsonl"], "")?;
        println!("\n### {memories} memories (imported in {:.1?})\n", import.time);
        Ok(user)
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.home.path().join(relative)
    }

    pub fn project(&self, number: usize) -> PathBuf {
        self.path(&format!("project-{number}"))
    }

    pub fn write(&self, in_workspace: &str, text: &str) -> Result<()> {
        let path = self.path(".agents").join(in_workspace);
        path.parent().map(fs_err::create_dir_all).transpose()?;
        Ok(fs_err::write(path, text)?)
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = crate::shell::isolated(&self.signet, self.home.path());
        command.args(args).current_dir(self.project(0));
        command
    }

    pub fn run(&self, args: &[&str], stdin: &str) -> Result<Sample> {
        measure::process(self.command(args), stdin)
    }

    /// The ids of so many new memories in `project`, for a case that uses them up.
    pub fn spare_memories(&self, project: &Path, count: usize) -> Result<Vec<String>> {
        let batch = self.next_spare();
        let mut corpus = Corpus::new(100 + batch);
        let ids: Vec<_> = (0..count).map(|number| format!("spare-{batch}-{number}-id")).collect();
        let rows = ids
            .iter()
            .map(|id| format!("{}\n", json!({"id": id, "content": corpus.note(), "project": project})));
        self.run(&["memory", "import", "-"], &rows.collect::<String>())?;
        Ok(ids)
    }

    /// A new project with so many memories. Gives its folder.
    pub fn spare_project(&self, memories: usize) -> Result<String> {
        let folder = self.path(&format!("spare-{}", self.next_spare()));
        fs_err::create_dir(&folder)?;
        self.spare_memories(&folder, memories)?;
        Ok(folder.display().to_string())
    }

    /// The key of a new session of one turn.
    pub fn spare_session(&self) -> Result<String> {
        let key = format!("spare-{}", self.next_spare());
        let said = json!([{"by": "user", "text": format!("Is {key} done?"), "at": 1}]);
        self.run(
            &["hook", "session-end", "-H", "opencode"],
            &json!({"session_id": key, "said": said}).to_string(),
        )?;
        Ok(key)
    }

    /// The id of one that is not pinned.
    pub fn some_memory(&self) -> Result<String> {
        Ok(self.json(&["remember", "One more memory", "--json"])?["id"].as_str().unwrap_or_default().into())
    }

    fn next_spare(&self) -> u64 {
        self.spares.fetch_add(1, Ordering::Relaxed)
    }

    pub fn json(&self, args: &[&str]) -> Result<serde_json::Value> {
        Ok(serde_json::from_slice(&self.command(args).output()?.stdout)?)
    }
}
