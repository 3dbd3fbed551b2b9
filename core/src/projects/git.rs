//! Asking git about a repository, within a time limit and without the network.

use std::cell::{Cell, OnceCell};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use signet_harness::files;
use signet_harness::host::Host;
use signet_store::project::{Examined, Repository};

use super::origin;
use crate::process::{self, Ending, Limits};

/// In all, for a command. Only the walk to the root of a very long history takes more than milliseconds.
const TIME: Duration = Duration::from_secs(15);
const MOST_OUTPUT: usize = 1 << 20;

pub struct Git {
    program: OnceCell<Option<PathBuf>>,
    time_left: Cell<Duration>,
    is_hurried: Cell<bool>,
}

impl Default for Git {
    fn default() -> Self {
        Self { program: OnceCell::new(), time_left: Cell::new(TIME), is_hurried: Cell::new(false) }
    }
}

/// What git said of a repository.
#[derive(Debug)]
pub(super) struct History {
    pub repository: Repository,
    /// All remotes, `origin` among them.
    pub remotes: Vec<String>,
    pub examined: Examined,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum NoAnswer {
    NotInstalled,
    OutOfTime,
    Failed,
}

impl Git {
    /// For a hook. What it has no time for is left to the next command.
    pub fn hurry(&self, time: Duration) {
        self.time_left.set(time);
        self.is_hurried.set(true);
    }

    /// For a command that looks at many repositories.
    pub(crate) fn renew(&self) {
        if !self.is_hurried.get() {
            self.time_left.set(TIME);
        }
    }

    pub(super) fn is_hurried(&self) -> bool {
        self.is_hurried.get()
    }

    /// Whether asking would tell more than is known.
    pub(super) fn could_add_to(&self, host: &Host, examined: Examined) -> bool {
        match examined {
            Examined::Never => self.program(host).is_some(),
            Examined::Partly => !self.is_hurried.get(),
            Examined::BeforeFirstCommit | Examined::Fully => false,
        }
    }

    /// Runs `work` with half of the time that is left, so that it cannot use up what comes after.
    pub(super) fn with_half_the_time<T>(&self, work: impl FnOnce() -> T) -> T {
        let kept = self.time_left.get() / 2;
        self.time_left.set(kept);
        let result = work();
        self.time_left.set(self.time_left.get() + kept);
        result
    }

    pub(super) fn history(&self, host: &Host, git_dir: &Path, checkout: &Path) -> Result<History, NoAnswer> {
        let (mut repository, mut remotes) = (Repository::default(), Vec::new());
        for line in self.ask(host, git_dir, &["remote", "--verbose"])?.lines() {
            // A partial clone's filter follows.
            let Some((name, address)) =
                line.split_once(" (fetch)").and_then(|(remote, _)| remote.split_once('\t'))
            else {
                continue;
            };
            let address = origin::normalise(address, checkout);
            if name == "origin" {
                repository.origin = Some(address.clone());
            }
            remotes.push(address);
        }
        let examined = match self.with_half_the_time(|| self.root_commit(host, git_dir)) {
            Ok(Some(root)) => {
                repository.root_commit = Some(root);
                Examined::Fully
            }
            Ok(None) => Examined::BeforeFirstCommit,
            Err(NoAnswer::OutOfTime) if self.is_hurried.get() => Examined::Partly,
            Err(_) => Examined::Fully,
        };
        Ok(History { repository, remotes, examined })
    }

    pub(super) fn has_commit(&self, host: &Host, git_dir: &Path, commit: Option<&str>) -> bool {
        // It may have come from an import.
        let Some(commit) = commit.filter(|commit| commit.chars().all(|c| c.is_ascii_hexdigit())) else {
            return false;
        };
        self.ask(host, git_dir, &["cat-file", "-e", commit]).is_ok()
    }

    pub(super) fn commit_time(&self, host: &Host, git_dir: &Path, commit: &str) -> Option<Timestamp> {
        let answer =
            self.ask(host, git_dir, &["rev-list", "--timestamp", "--max-count=1", commit, "--"]).ok()?;
        Timestamp::from_second(answer.split(' ').next()?.parse().ok()?).ok()
    }

    fn root_commit(&self, host: &Host, git_dir: &Path) -> Result<Option<String>, NoAnswer> {
        if git_dir.join("shallow").exists() {
            return Err(NoAnswer::Failed);
        }
        // A bare repository's `HEAD` may name a branch that it does not have.
        for start in ["HEAD", "--branches"] {
            let args = ["rev-list", "--max-parents=0", "--first-parent", "--ignore-missing", start, "--"];
            if let Some(oldest) = self.ask(host, git_dir, &args)?.lines().last() {
                return Ok(Some(oldest.into()));
            }
        }
        Ok(None)
    }

    fn ask(&self, host: &Host, git_dir: &Path, args: &[&str]) -> Result<String, NoAnswer> {
        let time = self.time_left.get();
        let program = self.program(host).ok_or(NoAnswer::NotInstalled)?;
        if time.is_zero() {
            return Err(NoAnswer::OutOfTime);
        }
        let mut command = Command::new(program);
        // Inside a git hook, these would point at another repository.
        let env =
            host.env.iter().filter(|(name, _)| !name.to_string_lossy().to_uppercase().starts_with("GIT_"));
        command.env_clear().envs(env).current_dir(git_dir);
        // A partial clone would fetch a commit that it lacks.
        command.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "");
        command.args(["--no-replace-objects", "--git-dir=."]).args(args);

        let start = Instant::now();
        let finished = process::run(command, Vec::new(), Limits { time, bytes: MOST_OUTPUT });
        self.time_left.set(time.saturating_sub(start.elapsed()));
        let finished = finished.map_err(|_| NoAnswer::NotInstalled)?;
        match finished.ending {
            // It may have ended just in time, with its output still unread.
            _ if self.time_left.get().is_zero() => Err(NoAnswer::OutOfTime),
            Ending::Exited(status) if status.success() => {
                Ok(String::from_utf8_lossy(&finished.stdout.bytes).into())
            }
            Ending::Exited(_) => Err(NoAnswer::Failed),
            Ending::TimedOut => Err(NoAnswer::OutOfTime),
        }
    }

    fn program(&self, host: &Host) -> Option<&PathBuf> {
        self.program.get_or_init(|| host.which("git")).as_ref()
    }
}

/// A quick guess, without git, at whether a repository has this origin.
pub(super) fn may_have_origin(git_dir: &Path, origin: Option<&str>) -> bool {
    let config = files::read_text(&git_dir.join("config")).ok().flatten().unwrap_or_default().to_lowercase();
    let Some(origin) = origin else { return !config.contains("[remote \"origin\"]") };
    let mut addresses = config.lines().filter(|line| line.trim_start().starts_with("url"));
    addresses.any(|address| repository_name(address) == repository_name(&origin.to_lowercase()))
}

fn repository_name(address: &str) -> &str {
    let address = address.trim_end_matches(['/', '"', ' ']);
    let address = address.strip_suffix(".git").unwrap_or(address).trim_end_matches('/');
    address.rsplit(['/', '\\', ':', ' ']).next().unwrap_or_default()
}
