//! `cargo xtask recall`: what searches find, and what the prompt hook recalls. `docs/search.md` has the figures.

mod cases;
mod commits;
mod conversations;
mod memories;
mod user;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use commits::Commits;
use conversations::Conversations;
use memories::Memories;
use user::User;

use crate::shell;

/// In percent: far above what keywords reach on the bundled paraphrases, so that a broken model fails.
const PARAPHRASE_FLOOR: usize = 50;

/// Measure search and the prompt hook, without the embedding model and then with it, downloaded by name
#[derive(clap::Args)]
pub struct Args {
    /// LoCoMo conversations, as docs/search.md describes them, in place of the bundled memories
    file: Option<PathBuf>,
    /// Use sessions made from this repository's commits, which needs its whole history
    #[arg(long, conflicts_with = "file")]
    commits: bool,
    /// Measure this executable, in place of a release build
    #[arg(long, value_name = "FILE")]
    exe: Option<PathBuf>,
    /// Leave the model out
    #[arg(long)]
    keywords_only: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let exe = match &self.exe {
            Some(exe) => fs_err::canonicalize(exe)?,
            None => shell::build_signet("release")?,
        };
        let user = User::new(exe)?;
        if let Some(file) = &self.file {
            let conversations = Conversations::store(&user, file)?;
            return self.each_way(&user, || conversations.measure(&user));
        }
        if self.commits {
            let commits = Commits::store(&user)?;
            return self.each_way(&user, || commits.measure(&user));
        }
        let memories = Memories::store(&user)?;
        let paraphrases = self.each_way(&user, || memories.measure(&user))?;
        ensure!(
            self.keywords_only || paraphrases.percent() >= PARAPHRASE_FLOOR,
            "the model's recall is under {PARAPHRASE_FLOOR}%"
        );
        Ok(())
    }

    /// Gives the last result.
    fn each_way<T>(&self, user: &User, measure: impl Fn() -> Result<T>) -> Result<T> {
        println!("\n### Keywords alone\n");
        let by_keywords = measure()?;
        if self.keywords_only {
            return Ok(by_keywords);
        }
        user.add_model()?;
        println!("\n### With the model\n");
        measure()
    }
}
