//! Kills at random points, a full disk and a read-only home. `SIGNET_FAULT_RUNS` sets how many kills each
//! test makes.

use std::collections::BTreeMap;
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rusqlite::{Connection, OpenFlags};
use serde_json::{Value, json};

use crate::support::{SIGNET, Sandbox, harnesses, tree};

const INSTALL: [&str; 4] = ["install", "all", "--yes", "--offline"];

/// Seeded moments within the time that an undisturbed run takes.
struct Killer {
    random: fastrand::Rng,
    span: Duration,
    landed: usize,
}

impl Killer {
    fn after(undisturbed: impl FnOnce()) -> Self {
        let started = Instant::now();
        undisturbed();
        Self { random: fastrand::Rng::with_seed(9), span: started.elapsed(), landed: 0 }
    }

    /// Whether to go on: until enough kills have met a process that was still running.
    fn wants_more(&self) -> bool {
        self.landed < std::env::var("SIGNET_FAULT_RUNS").map_or(8, |runs| runs.parse().unwrap())
    }

    /// Whether the command had finished, and so acknowledged its work.
    fn kill(&mut self, mut command: Command, stdin: &str) -> bool {
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(stdin.as_bytes()).unwrap();
        std::thread::sleep(self.span.mul_f64(self.random.f64() * 1.2));
        child.kill().unwrap();
        let code = child.wait().unwrap().code();
        assert!(matches!(code, None | Some(0)), "{command:?} exited {code:?}");
        self.landed += usize::from(code.is_none());
        code.is_some()
    }
}

fn contents(sandbox: &Sandbox) -> Vec<String> {
    let rows = sandbox.ok(&["memory", "export"]);
    rows.lines()
        .map(|row| serde_json::from_str::<Value>(row).unwrap()["content"].as_str().unwrap().into())
        .collect()
}

fn is_sound(sandbox: &Sandbox) -> bool {
    let path = sandbox.path(".agents/.signet/signet.db");
    // By default SQLite would create a missing store, and find it sound.
    let store = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE).unwrap();
    store.query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0)).unwrap() == "ok"
}

fn old_home() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.old_workspace();
    sandbox.write(".codex/config.toml", "# mine\n[mcp_servers.signet]\ncommand = \"signet-mcp\"\n");
    sandbox
        .write(".openclaw/openclaw.json", "{plugins: {slots: {memory: 'signet-memory-openclaw'}}} // mine\n");
    sandbox
}

/// The user's files, without what differs from one home to the next.
fn visible(sandbox: &Sandbox) -> BTreeMap<String, String> {
    let name = sandbox.home.parent().unwrap().file_name().unwrap().to_str().unwrap();
    let files =
        tree(&sandbox.home, &[".agents/.signet", ".agents/sessions", ".agents/memory", ".local"]).into_iter();
    let plain = |text: &str| {
        text.replace(name, "")
            .split("sha256:")
            .map(|it| it.trim_start_matches(char::is_alphanumeric))
            .collect()
    };
    files.map(|(path, content)| (path, plain(&content))).collect()
}

fn stored(sandbox: &Sandbox) -> (Vec<String>, usize, String) {
    let sessions = sandbox.json(&["session", "list", "--all-projects", "--json"]).as_array().unwrap().len();
    let files =
        tree(&sandbox.path(".agents/sessions"), &[]).into_keys().filter(|path| path.ends_with(".md")).count();
    (contents(sandbox), sessions + files, sandbox.ok(&["secret", "list"]))
}

#[test]
fn a_killed_install_leaves_whole_files_and_the_next_run_finishes_it() {
    let clean = old_home();
    let before = visible(&clean);
    let mut killer = Killer::after(|| drop(clean.ok(&INSTALL)));
    let (after, kept) = (visible(&clean), stored(&clean));
    assert!(!kept.0.is_empty() && kept.1 > 0, "the install imported too little to compare: {kept:?}");
    clean.ok(&["uninstall"]);
    let uninstalled = visible(&clean);

    while killer.wants_more() {
        let sandbox = old_home();
        killer.kill(sandbox.command(&INSTALL), "");
        for (path, content) in visible(&sandbox).iter().filter(|(path, _)| !path.contains(".signet-draft")) {
            let is_whole = [&before, &after].iter().any(|files| files.get(path) == Some(content));
            assert!(is_whole || path == ".agents/MEMORY.md", "{path}: {content}");
        }
        sandbox.ok(&INSTALL);
        assert_eq!((&visible(&sandbox), &stored(&sandbox)), (&after, &kept));
        sandbox.ok(&["uninstall"]);
        assert_eq!(visible(&sandbox), uninstalled);
    }
}

#[test]
fn a_killed_import_takes_every_row_or_none() {
    const ROWS: usize = 300;
    let sandbox = Sandbox::new();
    let import = |batch: usize| {
        let rows: String = (0..ROWS)
            .map(|row| format!("{}\n", json!({"content": format!("Batch {batch}, row {row}")})))
            .collect();
        sandbox.write("code/app/rows.jsonl", rows);
        sandbox.command(&["memory", "import", "rows.jsonl"])
    };
    let mut killer = Killer::after(|| drop(sandbox.finish(import(0), "").success()));
    let (mut batch, mut count) = (0, ROWS);
    while killer.wants_more() {
        batch += 1;
        let acknowledged = killer.kill(import(batch), "");
        let now = contents(&sandbox).len();
        assert!(now == count + ROWS || now == count && !acknowledged, "{count} became {now}");
        count = now;
    }
    assert!(is_sound(&sandbox));
}

#[test]
fn no_acknowledged_memory_is_lost_to_a_kill() {
    let sandbox = Sandbox::new();
    let mut killer = Killer::after(|| drop(sandbox.ok(&["remember", "--global", "The first"])));
    let (mut number, mut acknowledged) = (0, Vec::new());
    while killer.wants_more() {
        number += 1;
        // It may be that every kill lands, so each follows a memory that was acknowledged.
        let undisturbed = format!("Rule{number} holds");
        sandbox.ok(&["remember", "--global", &undisturbed]);
        acknowledged.push(undisturbed);
        let text = format!("Fact{number} holds");
        if killer.kill(sandbox.command(&["remember", "--global", &text]), "") {
            acknowledged.push(text);
        }
        assert!(sandbox.read(".agents/MEMORY.md").ends_with(" -->\n"));
    }
    sandbox.ok(&["remember", "--global", "The last"]);
    let kept = contents(&sandbox);
    assert!(!acknowledged.is_empty());
    for text in &acknowledged {
        assert!(kept.contains(text), "{text} was lost");
    }
    assert!(is_sound(&sandbox));
    assert_eq!(
        sandbox.json(&["recall", "holds", "--json", "--limit", "100"]).as_array().unwrap().len(),
        (kept.len() - 2).min(100)
    );
    assert_eq!(
        tree(&sandbox.path(".agents"), &[".signet"]).into_keys().collect::<Vec<_>>(),
        [".gitignore", "MEMORY.md"]
    );
}

#[test]
fn a_killed_capture_is_made_up_by_the_next() {
    let sandbox = Sandbox::new();
    let path = sandbox.write("transcript.jsonl", "");
    let payload = json!({"session_id": "s", "transcript_path": path}).to_string();
    let hook = ["hook", "session-end", "-H", "claude-code"];
    let mut said = 0;
    let mut say = || {
        said += 1;
        let row = json!({"type": "user", "uuid": said.to_string(), "message": {"role": "user", "content": format!("Turn <{said}>")}});
        writeln!(fs_err::OpenOptions::new().append(true).open(&path).unwrap(), "{row}").unwrap();
        said
    };
    say();
    let mut killer = Killer::after(|| drop(sandbox.run_with(&hook, payload.clone()).success()));
    while killer.wants_more() {
        say();
        killer.kill(sandbox.command(&hook), &payload);
    }
    let turns = say();
    sandbox.run_with(&hook, payload).success();
    let files = tree(&sandbox.path(".agents/sessions"), &[]);
    let (_, transcript) = files.iter().find(|(path, _)| path.contains("transcript")).unwrap();
    assert!(
        (1..=turns).all(|turn| transcript.matches(&format!("Turn <{turn}>")).count() == 1),
        "{transcript}"
    );
    assert_eq!(sandbox.json(&["session", "list", "--json"])[0]["turns"], turns);
    assert!(is_sound(&sandbox) && !files.keys().any(|path| path.contains("draft")));
}

/// A limit on the size of files makes writes fail as a full disk does, and needs no privilege.
fn with_no_room(sandbox: &Sandbox, blocks: u32, args: &[&str]) -> Command {
    let plain = sandbox.command(&[]);
    let mut command = Command::new("/bin/sh");
    command.args(["-c", &format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" \"$@\""), SIGNET]).args(args);
    command.env_clear().envs(plain.get_envs().filter_map(|(name, value)| Some((name, value?))));
    command.current_dir(sandbox.path("code/app"));
    command
}

#[test]
fn with_a_full_disk_commands_fail_cleanly_and_hooks_deliver() {
    let sandbox = old_home();
    let before = tree(&sandbox.home, &[]);
    let install = sandbox.finish(with_no_room(&sandbox, 4, &INSTALL), "");
    assert_eq!((install.status, tree(&sandbox.home, &[])), (Some(1), before), "{install}");

    sandbox.ok(&INSTALL);
    sandbox.write(".agents/SOUL.md", "Still here.");
    let kept = contents(&sandbox);
    assert_eq!(
        sandbox.finish(with_no_room(&sandbox, 0, &["remember", "No room for this"]), "").status,
        Some(1)
    );
    let hook = with_no_room(&sandbox, 0, &["hook", "session-start", "-H", "opencode"]);
    let briefing = sandbox.finish(hook, r#"{"session_id": "s"}"#).success();
    assert!(briefing.contains("Still here.") && briefing.contains("Never force-push"), "{briefing}");
    assert!(contents(&sandbox) == kept && is_sound(&sandbox));
}

#[cfg(unix)]
#[test]
fn in_a_read_only_home_commands_fail_cleanly_and_hooks_deliver() {
    let sandbox = Sandbox::new();
    sandbox.write(".agents/SOUL.md", "Still here.");
    sandbox.ok(&["remember", "--global", "Tabs are four wide"]);
    sandbox.ok(&["remember", "This is in the store alone"]);
    // The last connection to close takes the log with it, and a reader cannot make another.
    assert!(is_sound(&sandbox));
    let copy = sandbox.path("signet");
    let tool = |args: &[&str], path: &std::path::Path| {
        assert!(Command::new(args[0]).args(&args[1..]).arg(path).status().unwrap().success())
    };
    tool(&["cp", SIGNET], &copy);
    let root = sandbox.home.parent().unwrap();
    tool(&["chmod", "-R", "a+rX,a-w"], root);
    let run = |args: &[&str]| {
        let mut command = Command::new(&copy);
        command.args(args).env_clear().env("HOME", &sandbox.home).current_dir(&sandbox.home);
        // No mode binds root.
        if rustix::process::geteuid().is_root() {
            std::os::unix::process::CommandExt::uid(&mut command, 65534);
        }
        sandbox.finish(command, r#"{"session_id": "s"}"#)
    };
    let briefing = run(&["hook", "session-start", "-H", "opencode"]).success();
    let (remember, install, doctor) = (run(&["remember", "x y z"]), run(&INSTALL), run(&["doctor"]));
    let export = run(&["memory", "export"]);
    tool(&["chmod", "-R", "u+w"], root);
    assert!(export.success().contains("This is in the store alone"));
    assert!(briefing.contains("Still here.") && briefing.contains("Tabs are four wide"), "{briefing}");
    assert_eq!([remember.status, install.status, doctor.status], [Some(1); 3]);
    assert!(doctor.stdout.contains("cannot be written to"), "{doctor}");
}

#[test]
fn all_harnesses_at_once_lose_nothing() {
    const TURNS: usize = 6;
    let sandbox = Sandbox::new();
    std::thread::scope(|scope| {
        for harness in harnesses() {
            let sandbox = &sandbox;
            scope.spawn(move || {
                for turn in 0..TURNS {
                    let payload =
                        json!({"session_id": "same", "summary": format!("Stretch {turn} in {harness}")})
                            .to_string();
                    assert!(
                        sandbox
                            .run_with(&["hook", "session-start", "-H", harness], payload.clone())
                            .success()
                            .contains("[signet active]")
                    );
                    sandbox.run_with(&["hook", "compaction-complete", "-H", harness], payload).success();
                    sandbox.ok(&["remember", &format!("Fact {turn} from {harness}")]);
                }
            });
        }
    });
    assert_eq!(contents(&sandbox).len(), harnesses().len() * TURNS);
    assert_eq!(sandbox.json(&["session", "list", "--json"]).as_array().unwrap().len(), harnesses().len());
}

#[test]
fn reading_needs_no_room_for_the_log_or_its_index() {
    for keeps_log in [true, false] {
        let sandbox = Sandbox::new();
        // Making the store fills the log so far that it is emptied.
        sandbox.ok(&["remember", "Lines are a hundred long"]);
        sandbox.ok(&["remember", "Tabs are four wide"]);
        if keeps_log {
            fs_err::remove_file(sandbox.path(".agents/.signet/signet.db-shm")).unwrap();
        } else {
            // The last connection to close takes the log with it.
            assert!(is_sound(&sandbox));
        }
        assert_eq!(sandbox.path(".agents/.signet/signet.db-wal").exists(), keeps_log);
        let recalled = sandbox.finish(with_no_room(&sandbox, 0, &["recall", "tabs"]), "").success();
        assert!(recalled.contains("Tabs are four wide"), "{recalled}");
    }
}
