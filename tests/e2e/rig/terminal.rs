//! A terminal, in which a test reads the screen and presses keys as a person would.

use std::thread;

use serde_json::json;
use tempfile::TempDir;

use super::{Harness, User, eventually};

/// A tmux server of its own, with one pane. Dropping it hangs up on all that runs there.
pub struct Terminal<'a> {
    user: &'a User,
    /// Holds the server's socket.
    folder: TempDir,
}

impl<'a> Terminal<'a> {
    /// A harness's own interface in the project, ready for a prompt.
    #[track_caller]
    pub fn open(user: &'a User, harness: Harness) -> Self {
        let terminal = Self::run(user, harness.interface());
        terminal.wait_for(harness.sign_of_readiness());
        terminal
    }

    /// Starts any command in the project. The screen outlasts it.
    #[track_caller]
    pub fn run(user: &'a User, argv: &[&str]) -> Self {
        answer_first_questions(user);
        let terminal = Self { user, folder: tempfile::tempdir().unwrap() };
        let settings = ["set-option", "-g", "remain-on-exit", "on", ";"];
        // tmux would give a command of one word to a shell.
        let session = ["new-session", "-d", "-x", "200", "-y", "50", "env"];
        terminal.tmux(&[&settings[..], &session, argv].concat(), "");
        terminal
    }

    /// What is shown, after what has scrolled away.
    pub fn screen(&self) -> String {
        self.tmux(&["capture-pane", "-p", "-J", "-S", "-"], "")
    }

    #[track_caller]
    pub fn wait_for(&self, text: &str) {
        eventually(&format!("the screen shows {text:?}"), || {
            let was_running = self.is_running();
            let is_shown = self.screen().contains(text);
            assert!(is_shown || was_running, "the command ended without showing {text:?}");
            is_shown
        });
    }

    /// Sends a prompt of one line. Enter waits until the text is shown, or it would count as part of the paste.
    #[track_caller]
    pub fn submit(&self, line: &str) {
        let times_shown = || self.screen().matches(line).count();
        let before = times_shown();
        self.tmux(&["load-buffer", "-", ";", "paste-buffer", "-p", "-d"], line);
        eventually(&format!("{line:?} has been typed"), || times_shown() > before);
        self.press("Enter");
    }

    /// A key by tmux's name for it, such as `Enter`, `Escape`, `C-c` or `y`.
    pub fn press(&self, key: &str) {
        self.tmux(&["send-keys", key], "");
    }

    pub fn is_running(&self) -> bool {
        self.tmux(&["display-message", "-p", "#{pane_dead}"], "").trim() == "0"
    }

    #[track_caller]
    fn tmux(&self, args: &[&str], stdin: &str) -> String {
        let output = self.command(args).write_stdin(stdin).output().expect("tmux is installed");
        assert!(output.status.success(), "tmux {args:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    fn command(&self, args: &[&str]) -> assert_cmd::Command {
        let mut command = self.user.command(&["tmux", "-u", "-f", "/dev/null", "-S"]);
        command.arg(self.folder.path().join("socket")).args(args);
        assert_cmd::Command::from_std(command)
    }
}

impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        if thread::panicking()
            && let Ok(screen) = self.command(&["capture-pane", "-p"]).output()
        {
            eprintln!("The screen showed:\n{}", String::from_utf8_lossy(&screen.stdout).trim_end());
        }
        let _ = self.command(&["kill-server"]).output();
    }
}

/// What the interfaces ask when they are first opened, such as whether to trust the folder.
fn answer_first_questions(user: &User) {
    let project = user.path("code/app").display().to_string();
    let claude = fs_err::read_to_string(user.path(".claude.json")).unwrap_or("{}".into());
    let mut claude: serde_json::Value = serde_json::from_str(&claude).unwrap();
    if claude["hasCompletedOnboarding"] == true {
        return;
    }
    claude["hasCompletedOnboarding"] = true.into();
    claude["customApiKeyResponses"] = json!({"approved": ["dummy"]});
    claude["projects"][&project]["hasTrustDialogAccepted"] = true.into();
    user.write(".claude.json", claude.to_string());

    let (codex, table) = (user.read(".codex/config.toml"), format!("[projects.{}]", json!(project)));
    if !codex.contains(&table) {
        user.write(".codex/config.toml", format!("{codex}\n{table}\ntrust_level = \"trusted\"\n"));
    }
}
