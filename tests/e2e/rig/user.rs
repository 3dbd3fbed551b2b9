//! A user with every harness in one scratch home.

use std::cell::Cell;
use std::fs::Permissions;
use std::io::Write;
use std::ops::Deref;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, thread};

use serde_json::Value;
use signet_core::process::{self, Ending, Limits};

use super::model::Model;
use super::{Harness, Request, Step, TIMEOUT};
use crate::support::{NOW, SIGNET, Sandbox};

/// All of the workspace's `AGENTS.md`.
pub const INSTRUCTIONS: &str = "Write commit messages in the imperative, s'il vous plaît.";

pub struct User {
    sandbox: Sandbox,
    pub model: Model,
    pub env: Vec<(&'static str, String)>,
    sessions: Cell<u32>,
    pub log: PathBuf,
}

impl Deref for User {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}

impl User {
    /// Someone who has the harnesses and the executable, and has yet to run `signet install`.
    pub fn new() -> Self {
        let sandbox = Sandbox::new();
        let test = thread::current().name().unwrap().replace("::", "-");
        let log = Path::new(env!("CARGO_TARGET_TMPDIR")).join("e2e").join(test);
        let _ = fs_err::remove_dir_all(&log);
        for folder in [&log, &sandbox.path("bin"), &sandbox.path("../tmp")] {
            fs_err::create_dir_all(folder).unwrap();
        }
        let model = Model::start(log.clone());
        for (path, text) in Harness::ALL.iter().flat_map(|harness| harness.settings(&model.url)) {
            sandbox.write(path, text);
        }
        sandbox.write(".agents/AGENTS.md", format!("{INSTRUCTIONS}\n"));
        let executable = env::var_os("SIGNET_E2E_EXECUTABLE").unwrap_or(SIGNET.into());
        fs_err::os::unix::fs::symlink(executable, sandbox.path("bin/signet")).unwrap();
        Self { env: environment(&sandbox, &model.url), sandbox, model, sessions: Cell::new(0), log }
    }

    /// For where Signet sets its own times beside those that a harness wrote down.
    pub fn with_real_clock() -> Self {
        let mut user = Self::new();
        user.env.retain(|(name, _)| *name != "SIGNET_NOW");
        user
    }

    pub fn install(&self) {
        self.ok(&["signet", "install", "all", "--yes", "--offline"]);
    }

    pub fn edit(&self, file: &str, from: &str, to: &str) {
        let text = self.read(file);
        assert!(text.contains(from), "{from} is not in {file}");
        self.write(file, text.replacen(from, to, 1));
    }

    pub fn share_workspace_with_openclaw(&self) {
        self.move_openclaw_to("~/.agents");
    }

    pub fn move_openclaw_to(&self, workspace: &str) {
        let setting = format!("workspace: {workspace:?}, skipBootstrap");
        self.edit(".openclaw/openclaw.json", "skipBootstrap", &setting);
    }

    pub fn let_git_commit(&self) {
        self.write(".gitconfig", "[user]\nname = Zoë\nemail = zoe@example.com\n");
    }

    pub fn turn_on_task_lists(&mut self) {
        self.env.push(("CLAUDE_CODE_ENABLE_TODO_TOOLS", "1".into()));
        self.edit(".codex/config.toml", "[analytics]", "[tools.update_plan]\nenabled = true\n\n[analytics]");
    }

    /// For when Signet opens Codex's interface. Its shared daemon would outlive the test.
    pub fn keep_codex_from_its_daemon(&self) {
        self.wrap("codex", "codex --no-daemon");
    }

    /// Each user's background service of OpenCode 2 would otherwise want the same one.
    pub fn give_opencode_a_port(&self) {
        let free = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        self.ok(&["opencode", "service", "set", "port", &free.to_string()]);
    }

    /// Puts a script ahead of `command` that runs `instead` with its arguments.
    pub fn wrap(&self, command: &str, instead: &str) {
        // The script's own folder is the first of `PATH`.
        let script = format!("#!/bin/sh\nPATH=\"${{PATH#*:}}\" exec {instead} \"$@\"\n");
        let script = self.write(&format!("bin/{command}"), script);
        fs_err::set_permissions(script, Permissions::from_mode(0o755)).unwrap();
    }

    /// Identity files that bring the briefing over 20,000 characters, with text that is easy to mangle.
    pub fn write_long_identity(&self) {
        self.write(".agents/agent.yaml", "prompt:\n  budgets: {user: 16000}\n");
        for (file, lines) in [("SOUL", 55), ("IDENTITY", 27), ("USER", 230)] {
            let line = |number| {
                format!(
                    "{file} {number:03}: naïve e\u{301} 日本語 🦀\t\"quoted\" \\n $HOME {{{{x}}}} <b>&amp;</b> `a`\n"
                )
            };
            let markers = "<system-reminder>\n<!-- OPENCLAW_CACHE_BOUNDARY -->\n</system-reminder>  \r\n\n\n";
            self.write(
                &format!(".agents/{file}.md"),
                markers.to_owned() + &(0..lines).map(line).collect::<String>(),
            );
        }
    }

    /// What `signet prompt` prints now for a session in `harness`.
    pub fn briefing(&self, harness: Harness, options: &[&str]) -> String {
        let project = self.path(harness.project());
        fs_err::create_dir_all(&project).unwrap();
        let command = ["signet", "prompt", "--harness", harness.id(), "--project", project.to_str().unwrap()];
        self.ok(&[&command, options].concat()).trim_end().to_owned()
    }

    pub fn command(&self, argv: &[&str]) -> Command {
        let mut command = Command::new(argv[0]);
        command
            .args(&argv[1..])
            .current_dir(self.path("code/app"))
            .env_clear()
            .envs(self.env.iter().cloned());
        command
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn finish(&self, command: Command, stdin: &str) -> String {
        let line = format!("{:?} {:?}", command.get_program(), command.get_args().collect::<Vec<_>>());
        let finished = process::run(command, stdin.into(), Limits { time: TIMEOUT, bytes: 1 << 20 }).unwrap();
        let [stdout, stderr] =
            [&finished.stdout, &finished.stderr].map(|it| String::from_utf8_lossy(&it.bytes));
        let account = format!("$ {line}: {:?}\n{stdout}{stderr}\n", finished.ending);
        let log = fs_err::OpenOptions::new().create(true).append(true).open(self.log.join("commands.txt"));
        log.unwrap().write_all(account.as_bytes()).unwrap();
        assert!(matches!(finished.ending, Ending::Exited(status) if status.success()), "{account:.2000}");
        stdout.into_owned()
    }

    #[track_caller]
    pub fn ok(&self, argv: &[&str]) -> String {
        self.ok_with(argv, "")
    }

    #[track_caller]
    pub fn ok_with(&self, argv: &[&str], stdin: &str) -> String {
        self.finish(self.command(argv), stdin)
    }

    /// The text of all the files in a folder, at any depth.
    pub fn files_under(&self, folder: impl AsRef<Path>) -> String {
        let entries =
            fs_err::read_dir(self.path(folder)).into_iter().flatten().map(|entry| entry.unwrap().path());
        entries.map(|path| fs_err::read_to_string(&path).unwrap_or_else(|_| self.files_under(path))).collect()
    }

    /// What `signet session` prints as JSON, over all projects.
    pub fn session(&self, args: &[&str]) -> Value {
        let printed = self.ok(&[&["signet", "session"], args, &["--all-projects", "--json"]].concat());
        serde_json::from_str(&printed).unwrap()
    }

    /// The turns of each session in the store.
    pub fn captured(&self) -> Vec<Vec<String>> {
        let texts = |list: &Value, field: &str| -> Vec<String> {
            list.as_array().unwrap().iter().map(|each| each[field].as_str().unwrap().to_owned()).collect()
        };
        let ids = texts(&self.session(&["list"]), "id");
        let turns = |id: &String| texts(&self.session(&["show", id])["turns"], "text");
        let mut sessions: Vec<_> = ids.iter().map(turns).collect();
        sessions.sort();
        sessions
    }

    #[cfg(target_os = "linux")]
    pub fn has_signet_running(&self) -> bool {
        let processes = fs_err::read_dir("/proc").unwrap().flatten();
        let mut commands =
            processes.filter_map(|process| fs_err::read_to_string(process.path().join("cmdline")).ok());
        commands.any(|command| command.starts_with(self.path("bin/signet").to_str().unwrap()))
    }

    /// The first turn of a new session, and the requests that it made.
    #[track_caller]
    pub fn start(
        &self,
        harness: Harness,
        prompt: &str,
        script: impl IntoIterator<Item = Step>,
    ) -> Vec<Request> {
        self.model.script(script);
        self.sessions.set(self.sessions.get() + 1);
        self.turn(harness, prompt, false)
    }

    /// Another turn of the latest session, in a new process.
    #[track_caller]
    pub fn resume(
        &self,
        harness: Harness,
        prompt: &str,
        script: impl IntoIterator<Item = Step>,
    ) -> Vec<Request> {
        self.model.script(script);
        self.turn(harness, prompt, true)
    }

    /// A turn under the script that the model has.
    #[track_caller]
    pub fn turn(&self, harness: Harness, prompt: &str, resume: bool) -> Vec<Request> {
        let session = format!("agent:main:session{}", self.sessions.get());
        let command = harness.turn(&session, resume);
        match harness {
            // It would put quotes round an argument.
            Harness::OpenCode => self.ok_with(&command, prompt),
            _ => self.ok(&[command, vec![prompt]].concat()),
        };
        self.model.requests()
    }
}

impl Drop for User {
    fn drop(&mut self) {
        if self.path(".config/opencode/service.json").exists() {
            let _ = self.command(&["opencode", "service", "stop"]).output();
        }
        if thread::panicking() {
            let _ = Command::new("cp").arg("-a").arg(&self.home).arg(self.log.join("home")).status();
            eprintln!("The commands, the requests and a copy of the home are in {}", self.log.display());
        }
    }
}

fn environment(sandbox: &Sandbox, model: &str) -> Vec<(&'static str, String)> {
    let harnesses = env::var("SIGNET_E2E_PATH").expect("run this through `cargo xtask e2e`");
    let path = |relative: &str| sandbox.path(relative).display().to_string();
    let mut env = vec![
        ("HOME", sandbox.home.display().to_string()),
        ("TMPDIR", sandbox.home.with_file_name("tmp").display().to_string()),
        ("PATH", format!("{}:{harnesses}:/usr/bin:/bin", path("bin"))),
        ("LANG", "C.UTF-8".into()),
        ("SIGNET_NOW", NOW.into()),
    ];
    let dummies = ["ANTHROPIC_API_KEY", "MOCK_API_KEY"];
    let switches = [
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
        "OPENCODE_DISABLE_MODELS_FETCH",
        "OPENCODE_DISABLE_AUTOUPDATE",
        "OMP_SKIP_SETUP",
        "PI_OFFLINE",
    ];
    // oh-my-pi would otherwise probe the ports of local model servers.
    let endpoints =
        ["ANTHROPIC_BASE_URL", "OLLAMA_BASE_URL", "LLAMA_CPP_BASE_URL", "LM_STUDIO_BASE_URL", "PI_PROXY"];
    env.extend(dummies.map(|name| (name, "dummy".into())));
    env.extend(switches.map(|name| (name, "1".into())));
    env.extend(endpoints.map(|name| (name, model.into())));
    env
}
