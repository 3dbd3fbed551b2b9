//! `signet doctor` names each way in which a harness fails in silence, and its advice mends it.

use std::process::Command;

use serde_json::Value;

use super::install;
use crate::support::system::{isolate, set_mode, symlink};
use crate::support::{SIGNET, Sandbox, harnesses};

const CLAUDE: &str = ".claude/settings.json";
const CODEX: &str = ".codex/config.toml";
const OPENCODE: &str = ".config/opencode/opencode.json";
const OPENCLAW: &str = ".openclaw/openclaw.json";
const OMP: &str = ".omp/plugins/omp-plugins.lock.json";
const PI: &str = ".pi/agent/settings.json";

/// A home in which a harness was connected and healthy.
struct Patient {
    sandbox: Sandbox,
    harness: &'static str,
}

impl Patient {
    fn new(harness: &'static str) -> Self {
        let patient = Self { sandbox: Sandbox::new(), harness };
        install(&patient.sandbox, harness);
        assert_eq!(patient.problems(), []);
        patient
    }

    /// Each problem's message and fix.
    fn problems(&self) -> Vec<(String, String)> {
        let output = self.sandbox.run(&["doctor", "--json"]);
        let report: Value = serde_json::from_str(&output.stdout).unwrap();
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let problems = report["problems"].as_array().unwrap();
        assert_eq!(output.status, Some(i32::from(!problems.is_empty())));
        assert!(problems.iter().all(|problem| problem["subject"] == self.harness), "{problems:?}");
        problems.iter().map(|problem| (text(&problem["message"]), text(&problem["fix"]))).collect()
    }

    fn with_file(self, path: &str, text: &str) -> Self {
        self.sandbox.write(path, text);
        self
    }

    fn with_edit(self, path: &str, from: &str, to: &str) -> Self {
        let text = self.sandbox.read(path);
        assert!(text.contains(from), "{from} is not in {text}");
        self.with_file(path, &text.replacen(from, to, 1))
    }

    fn with(self, file: &str, key: &str, value: impl Into<Value>) -> Self {
        self.edit(file, key, |old| *old = value.into());
        self
    }

    /// Doctor names this problem, and after its advice no problem is left.
    #[track_caller]
    fn gets_told(self, what: &str) {
        self.heeds(what);
        assert_eq!(self.problems(), []);
    }

    #[track_caller]
    fn heeds(&self, what: &str) {
        let problems = self.problems();
        let named = problems.iter().find(|(message, _)| message.contains(what));
        self.follow(&named.unwrap_or_else(|| panic!("doctor says only {problems:?}")).1);
    }

    /// Does what the advice says, to the letter.
    fn follow(&self, advice: &str) {
        let path = |file: &str| self.sandbox.path(file);
        let advice =
            advice.replace("in `~/", "in `").replace("from `~/", "from `").replace("delete `~/", "delete `");
        match advice.split('`').collect::<Vec<_>>()[..] {
            ["delete ", file, ""] if path(file).is_dir() => fs_err::remove_dir_all(path(file)).unwrap(),
            ["delete ", file, ""] => fs_err::remove_file(path(file)).unwrap(),
            ["remove ", entry, " from ", file, ""] => self.remove(entry, file),
            ["remove ", member, " from ", list, " in ", file, ""] => {
                self.edit(file, list, |list| list.as_array_mut().unwrap().retain(|each| each != member));
            }
            [command] => {
                let mut shell = Command::new("sh");
                let script = format!("signet() {{ \"$0\" \"$@\" --offline; }}; {command}");
                isolate(&mut shell, &self.sandbox.home).args(["-c", &script, SIGNET]);
                self.sandbox.finish(shell, "").success();
            }
            _ => panic!("no one could follow this: {advice}"),
        }
    }

    fn remove(&self, key: &str, file: &str) {
        let (table, name) = key.rsplit_once('.').unwrap_or(("", key));
        if file.ends_with(".toml") {
            let mut config: toml_edit::DocumentMut = self.sandbox.read(file).parse().unwrap();
            config[table].as_table_like_mut().unwrap().remove(name).unwrap();
            self.sandbox.write(file, config.to_string());
        } else {
            self.edit(file, table, |table| drop(table.as_object_mut().unwrap().remove(name).unwrap()));
        }
    }

    /// Changes what is at a dotted key of a JSON file.
    fn edit(&self, file: &str, key: &str, change: impl FnOnce(&mut Value)) {
        let bytes = fs_err::read(self.sandbox.path(file));
        let mut config = bytes.map_or(Value::Null, |bytes| serde_json::from_slice(&bytes).unwrap());
        change(key.split_terminator('.').fold(&mut config, |parent, part| match part.parse::<usize>() {
            Ok(place) => &mut parent[place],
            Err(_) => &mut parent[part],
        }));
        self.sandbox.write(file, config.to_string());
    }
}

#[test]
fn claude_code() {
    let patient = || Patient::new("claude-code");
    patient().with(CLAUDE, "disableAllHooks", true).gets_told("hooks are turned off");
    patient().with(CLAUDE, "enabledPlugins.signet@skills-dir", false).gets_told("plugin is disabled");
    patient().with(CLAUDE, "enabledPlugins.signet@mine", true).gets_told("installed twice");
    patient().with(".claude.json", "mcpServers.signet.command", "signet").gets_told("a second time");
    patient().with(".claude.json", "mcpServers.signet.command", "signet-mcp").gets_told("old Signet");
    patient().with_file(".claude/skills/signet-briefing/hooks/register.js", "").gets_told("was changed");
}

#[test]
fn codex() {
    let patient = || Patient::new("codex");
    let with_table =
        |table: &str| patient().with_edit(CODEX, "[marketplaces", &format!("{table}\n[marketplaces"));
    patient().with_edit(CODEX, "trusted_hash", "# trusted_hash").gets_told("approve its hooks");
    patient().with_edit(CODEX, "sha256:", "sha256:0").gets_told("approve its hooks");
    patient()
        .with_edit(CODEX, "trusted_hash", "enabled = false\ntrusted_hash")
        .gets_told("approve its hooks");
    patient().with_edit(CODEX, "enabled = true", "enabled = false").gets_told("plugin is disabled");
    with_table("[features]\nhooks = false").gets_told("hooks are turned off");
    with_table("[features]\nplugins = false").gets_told("plugins are turned off");
    with_table("[plugins.'signet@mine']\nenabled = true").gets_told("installed twice");
    with_table("[mcp_servers.signet]\ncommand = 'signet'").gets_told("a second time");
    patient()
        .with_file(".codex/plugins/cache/signet-briefing/signet/1.0.0/.DS_Store", "")
        .gets_told("modified");
}

#[test]
fn opencode() {
    let patient = || Patient::new("opencode");
    patient().with(OPENCODE, "plugin", ["file:///opt/signet.js"]).gets_told("installed twice");
    patient().with_file(".opencode/plugin/signet.js", "").gets_told("installed twice");
    patient().with(OPENCODE, "mcp.signet.command", ["signet", "mcp"]).gets_told("a second time");
    patient().with_file(".config/opencode/plugins/signet.mjs", "").gets_told("old Signet");

    let sandbox = patient().sandbox;
    let mut doctor = sandbox.command(&["doctor"]);
    doctor.env("OPENCODE_PURE", "1");
    assert!(sandbox.finish(doctor, "").stdout.contains("unset `OPENCODE_PURE`"));
}

#[test]
fn openclaw() {
    let with = |key: &str, value: Value| Patient::new("openclaw").with(OPENCLAW, key, value);
    with("plugins.entries.signet.hooks", Value::Object(Default::default())).gets_told("consent");
    with("plugins.entries.signet.enabled", false.into()).gets_told("plugin is disabled");
    with("plugins.entries.signet.hooks.allowPromptInjection", false.into())
        .gets_told("may not add to prompts");
    with("plugins.allow", ["telegram"].into()).gets_told("`plugins.allow` leaves out Signet");
    with("plugins.deny", ["signet"].into()).gets_told("barred");
    with("plugins.enabled", false.into()).gets_told("plugins are turned off");
    with("plugins.load.paths", ["~/copy"].into())
        .with("copy/openclaw.plugin.json", "id", "signet")
        .gets_told("installed twice");
    with("hooks.internal.enabled", false.into())
        .with(OPENCLAW, "agents.defaults.workspace", "~/.agents")
        .gets_told("reaches guests");

    let patient = Patient::new("openclaw");
    let folder = patient.sandbox.path(".openclaw/extensions/signet");
    set_mode(folder, 0o777);
    patient.gets_told("anyone may write");
}

#[test]
fn oh_my_pi() {
    let patient = || Patient::new("oh-my-pi");
    patient().with(OMP, "plugins.signet.enabled", false).gets_told("plugin is disabled");
    patient().with_file(".omp/profiles/work/agent/config.yml", "").gets_told("lacks the plugin");
    patient().with_file(".omp/agent/extensions/signet/index.js", "").gets_told("installed twice");
}

#[test]
fn pi() {
    let patient = || Patient::new("pi");
    let filtered =
        |filter: &[&str]| serde_json::json!([{"source": "./signet-briefing", "extensions": filter}]);
    patient().with(PI, "packages", ["npm:other"]).gets_told("not among pi's packages");
    patient().with(PI, "packages", filtered(&["-index.js"])).gets_told("plugin is disabled");
    patient().with(PI, "packages", filtered(&[])).gets_told("plugin is disabled");
    assert_eq!(patient().with(PI, "packages", filtered(&["+index.js"])).problems(), []);
    patient().with_file(".pi/agent/extensions/signet/index.js", "").gets_told("installed twice");
    patient().with(".pi/agent/mcp.json", "mcpServers.signet.command", "signet").gets_told("a second time");

    let commented = patient().with_edit(PI, "{", "{\n// Mine.");
    assert_eq!(commented.problems()[0].1, "mend line 2 of `~/.pi/agent/settings.json`");
    assert_eq!(commented.with_edit(PI, "// Mine.", "").problems(), []);
}

#[test]
fn a_moved_executable() {
    for harness in harnesses() {
        let sandbox = Sandbox::new();
        let former = sandbox.path("signet");
        symlink(SIGNET, &former).unwrap();
        let install = sandbox.command_of(&former, &["install", harness, "--yes", "--offline"]);
        sandbox.finish(install, "").success();
        fs_err::remove_file(former).unwrap();
        let patient = Patient { sandbox, harness };
        patient.heeds("which is gone");
        if harness == "codex" {
            // An approval covers the command, and no one was there to give a new one.
            patient.heeds("approve its hooks");
        }
        assert_eq!(patient.problems(), []);
    }
}
