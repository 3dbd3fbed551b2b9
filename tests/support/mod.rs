//! A user of our own for each test: a scratch home, a cleared environment and a stopped clock.

mod harnesses;
mod mcp;
pub mod old_signet;
pub mod system;
mod tree;

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

pub use harnesses::{assert_every_harness_is_in, harness_titles, harnesses};
pub use mcp::Mcp;
use serde_json::Value;
pub use tree::tree;

pub const SIGNET: &str = env!("CARGO_BIN_EXE_signet");
pub const NOW: &str = "2027-01-02T09:30:00Z";

pub struct Sandbox {
    root: tempfile::TempDir,
    /// Its name holds what careless quoting breaks on.
    pub home: PathBuf,
}

impl Sandbox {
    /// A home with one repository, `~/code/app`, in which commands run.
    pub fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        let home = signet_harness::files::canonical(root.path()).join("zoë's $home");
        let sandbox = Self { root, home };
        sandbox.repository("code/app");
        sandbox
    }

    /// The folder `home` in `root`, which is deleted with the sandbox.
    #[cfg(target_os = "linux")]
    pub fn within(root: tempfile::TempDir) -> Self {
        Self { home: root.path().join("home"), root }
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.home.join(relative)
    }

    pub fn repository(&self, relative: &str) -> PathBuf {
        self.write(&format!("{relative}/.git/HEAD"), "ref: refs/heads/main\n");
        for folder in ["objects", "refs"] {
            fs_err::create_dir_all(self.path(relative).join(".git").join(folder)).unwrap();
        }
        self.path(relative)
    }

    pub fn write(&self, relative: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(relative);
        fs_err::create_dir_all(path.parent().unwrap()).unwrap();
        fs_err::write(&path, contents).unwrap();
        path
    }

    /// A copy that this process wrote could be busy when it is run, if another test forked meanwhile.
    pub fn copy_executable(&self, from: impl AsRef<Path>, to: &Path) {
        fs_err::create_dir_all(to.parent().unwrap()).unwrap();
        if cfg!(unix) {
            assert!(Command::new("cp").arg(from.as_ref()).arg(to).status().unwrap().success());
        } else {
            fs_err::copy(from, to).unwrap();
        }
    }

    pub fn read(&self, relative: &str) -> String {
        fs_err::read_to_string(self.path(relative)).unwrap()
    }

    pub fn command(&self, args: &[&str]) -> Command {
        self.command_of(SIGNET, args)
    }

    /// Any program, with the surroundings that Signet gets.
    pub fn command_of(&self, program: impl AsRef<Path>, args: &[&str]) -> Command {
        let mut command = Command::new(program.as_ref());
        system::isolate(&mut command, &self.home).args(args).current_dir(self.path("code/app"));
        command.env(if cfg!(windows) { "TEMP" } else { "TMPDIR" }, self.root.path()).env("SIGNET_NOW", NOW);
        system::set_path(&mut command, &[]);
        command
    }

    /// Runs a prepared command to its end.
    pub fn finish(&self, command: Command, stdin: impl Into<Vec<u8>>) -> Output {
        let output = assert_cmd::Command::from_std(command).write_stdin(stdin).output().unwrap();
        let text = |bytes: &[u8]| self.portable(&String::from_utf8_lossy(bytes));
        Output { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    pub fn run(&self, args: &[&str]) -> Output {
        self.finish(self.command(args), "")
    }

    pub fn run_with(&self, args: &[&str], stdin: impl Into<Vec<u8>>) -> Output {
        self.finish(self.command(args), stdin)
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> String {
        self.run(args).success()
    }

    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.ok(args)).unwrap()
    }

    /// A hook's answer through OpenCode's connector, which prints it bare.
    #[track_caller]
    pub fn hook(&self, event: &str, payload: Value) -> String {
        self.run_with(&["hook", event, "-H", "opencode"], payload.to_string()).success()
    }

    /// The names of the sections that `signet prompt` gives with `args`.
    #[track_caller]
    pub fn sections(&self, args: &[&str]) -> String {
        let report = self.json(&[&["prompt", "--json"], args].concat());
        let names =
            report["sections"].as_array().unwrap().iter().map(|section| section["name"].as_str().unwrap());
        names.collect::<Vec<_>>().join(" ")
    }

    /// Replaces the two paths that differ between runs, and nothing else.
    pub fn portable(&self, text: &str) -> String {
        text.replace(self.home.to_str().unwrap(), "[HOME]").replace(SIGNET, "[SIGNET]")
    }
}

#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Displays as one snapshot of status, stdout and stderr.
#[derive(Debug, PartialEq)]
pub struct Output {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.status, Some(0), "{self}");
        self.stdout
    }
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "exit: {}", self.status.unwrap_or(-1))?;
        for (name, text) in [("stdout", &self.stdout), ("stderr", &self.stderr)] {
            if !text.is_empty() {
                write!(f, "--- {name}\n{text}")?;
            }
        }
        Ok(())
    }
}
