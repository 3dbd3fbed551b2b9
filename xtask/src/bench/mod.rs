//! `cargo xtask bench`. `docs/performance.md` has the method and the figures.

mod commands;
mod corpus;
mod dashboard;
mod history;
mod hooks;
mod measure;
mod model;
mod sync;
mod tools;
mod upkeep;
mod user;

use std::path::{Path, PathBuf};

use anyhow::Result;
use measure::{Cases, HEADING};
use user::User;

use crate::{harnesses, shell};

/// Time each hook, command and tool as a whole process, beside `/bin/true`
#[derive(clap::Args)]
pub struct Args {
    /// How many memories the store holds
    #[arg(long, value_delimiter = ',', default_value = "100,10000,100000")]
    sizes: Vec<usize>,
    /// How many megabytes of transcripts are imported
    #[arg(long, value_delimiter = ',', default_value = "400,4000", value_name = "MB")]
    history: Vec<u64>,
    /// Only the cases whose names hold this, such as `hook`, `tool`, `model`, `sync`, `upkeep`, `dashboard`, `page`, `history`, `engine` or `harness`
    #[arg(long)]
    only: Option<String>,
    /// The most samples of each case
    #[arg(long, default_value_t = 200)]
    runs: usize,
    /// Time this executable instead of building one
    #[arg(long, value_name = "FILE")]
    signet: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let signet = self
            .signet
            .map_or_else(|| shell::build_signet("release"), |path| Ok(fs_err::canonicalize(path)?))?;
        let harnesses = harnesses::known_to(&signet)?;
        let is_elsewhere = matches!(
            self.only.as_deref(),
            Some("upkeep" | "dashboard" | "page" | "history" | "engine" | "harness")
        );
        let cases = Cases { runs: self.runs, only: self.only };
        for &size in self.sizes.iter().filter(|_| !is_elsewhere) {
            let user = User::new(&signet, size)?;
            println!("{HEADING}");
            commands::reading(&cases, &user)?;
            hooks::time(&cases, &user, &harnesses)?;
            commands::writing(&cases, &user)?;
            tools::time(&cases, &user)?;
            model::time(&cases, &user, size)?;
            sync::time(&cases, &user)?;
        }
        for size in self.sizes {
            with_sessions(&cases, &signet, size)?;
        }
        if cases.wants("history") {
            history::time(&signet, &self.history)?;
        }
        if cases.wants("engine") {
            println!("\n### The prompt engine\n");
            shell::run(&mut shell::cargo(&["bench", "--quiet", "--workspace", "--bench", "assembly"]))?;
        }
        if cases.wants("harness") {
            println!("\n### Real harnesses\n");
            shell::run(std::process::Command::new(std::env::current_exe()?).args(["e2e", "--timing"]))?;
        }
        Ok(())
    }
}

/// The groups of cases whose store also holds 3 sessions for each 100 memories.
fn with_sessions(cases: &Cases, signet: &Path, memories: usize) -> Result<()> {
    let [page, dashboard, upkeep] = ["page", "dashboard", "upkeep"].map(|group| cases.wants(group));
    if !(page || dashboard || upkeep) {
        return Ok(());
    }
    let (user, sessions) = (User::new(signet, memories)?, (memories * 3).div_ceil(100));
    history::import_sessions(&user, sessions)?;
    println!("With {sessions} sessions of 80 turns.\n");
    if page {
        dashboard::time_page(&user)?;
    }
    if dashboard {
        println!("\n{HEADING}");
        dashboard::time_calls(&cases.unfiltered(), &user)?;
    }
    if upkeep {
        println!("\n{HEADING}");
        upkeep::time(&cases.unfiltered(), &user)?;
    }
    Ok(())
}
