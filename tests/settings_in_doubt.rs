//! A mistake in the settings never switches on what the user had switched off.

use serde_json::json;

use crate::support::system::symlink;
use crate::support::{Mcp, Sandbox, tree};

const FILE: &str = ".agents/agent.yaml";

fn configured(yaml: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(FILE, yaml);
    sandbox
}

fn captures(sandbox: &Sandbox) -> bool {
    let said = json!([{"by": "user", "text": "xylograph", "at": 1}]);
    sandbox.hook("session-end", json!({"session_id": "s", "said": said}));
    // `session show` would not tell: it refuses to run under broken settings.
    tree(&sandbox.home, &[]).values().any(|content| content.contains("xylograph"))
}

/// The tools that the server does not list, each of which it must also refuse to run.
fn withheld(sandbox: &Sandbox, args: &[&str]) -> String {
    let mut mcp = Mcp::start(sandbox.command(&[&["mcp"], args].concat()));
    let listed = mcp.request("tools/list", json!({}));
    let mut names = vec!["memory_search", "memory_forget", "secret_list", "secret_exec"];
    names.retain(|name| listed["tools"].as_array().unwrap().iter().all(|tool| tool["name"] != *name));
    for name in &names {
        assert!(mcp.call(name, json!({})).starts_with("error: this session has no tool"), "{name}");
    }
    names.join(" ")
}

#[track_caller]
fn assert_doctor_says(sandbox: &Sandbox, words: &str) {
    let doctor = sandbox.run(&["doctor", "--json"]);
    assert!(doctor.status == Some(1) && doctor.stdout.contains(words), "{words}\n{doctor}");
}

#[test]
fn a_capture_setting_that_is_not_in_force_stops_capture_and_doctor_says_why() {
    for (yaml, cause) in [
        ("capture:\nenabled: false", "line 2: `enabled` is not read at the top level"),
        ("capture:\n  keepDays: 9\nenabled: no", "line 3: `enabled` is not read"),
        ("capture:\nenabled: true\nexclude:\n  - client", "line 3: `exclude` is not read"),
        ("capture:\n  enabled: true\nkeepDays: 9", "line 3: `keepDays` is not read"),
        ("capture:\nother: 1\nenabled: false", "line 3: `enabled` is not read"),
        ("exclude: [~/code]", "line 1: `exclude` is not read"),
        ("recall:\n  enabled: false", "`enabled` in `recall`; it belongs directly under `capture`"),
        ("prompt:\n  exclude: [~/code]", "`exclude` in `prompt`; it belongs directly under `capture`"),
        ("prompt:\n  capture:\n    enabled: false", "it belongs at the top level"),
        (
            "prompt: {scopes: {project: {~/code/app: {capture: {enabled: false}}}}}",
            "belongs at the top level",
        ),
        (
            "memory:\n  size: 1\n  capture:\n    enabled: false",
            "line 4: `enabled` is not read under `memory`",
        ),
        ("sessions: {exclude: [~/code]}", "`exclude` is not read under `sessions`"),
        ("captur: {enabled: no}", "did you mean `capture`?"),
        ("capture.enabled: off", "write `enabled` on a line under `capture:`"),
        ("capture:\n\u{a0}\u{a0}enabled: false", "line 2: `enabled` is indented with no-break spaces"),
        ("capture:\n\tenabled: false", "indent with spaces, not tabs"),
        ("capture:\n  enabled:", "line 2: `enabled` under `capture` has no value"),
        ("capture: [false]", "expected a map of settings"),
        ("capture: {}\ncapture: {exclude: [~/x]}", "line 2: `capture` is defined twice"),
        ("prompt: {persna: x}\ncapture: {enabld: false}", "did you mean `enabled`?"),
        ("capture: {exclude: [code/app]}", "not a relative path such as `code/app`"),
        ("capture: {exclude: [~/x ~/code]}", "one to an entry"),
        ("capture: {exclude: [/home/$USER/code]}", "no pattern or variable"),
        ("base: &base {a: 1}\n<<: base", "line 2: `<<` takes an alias"),
    ] {
        let sandbox = configured(yaml);
        assert!(!captures(&sandbox), "{yaml}");
        assert_doctor_says(&sandbox, cause);
        sandbox.write(FILE, "");
        assert!(captures(&sandbox), "{yaml}");
    }
}

#[test]
fn other_tools_keys_of_the_same_names_are_theirs() {
    for yaml in [
        "enabled: false\nexclude: ['*.log']",
        "capture: {keepDays: 9}\nbackup: {enabled: false, exclude: [~/big], keepDays: 3}",
        "capture: {keepDays: 9}\nname: theirs\nenabled: false",
        "recall: {onPrompt: true}\nmodel: theirs",
        "memory: {pipeline: {enabled: false}}\ncamera: {capture: {enabled: false, fps: 30}}",
        "capture: {enabled: true}\ntelemetry: {capture: {enabled: false}}",
        "name: {{ templated }}\nname: twice\nid: 123456789012345678901234567890\nkey: !vault {a: b}",
    ] {
        let sandbox = configured(yaml);
        sandbox.ok(&["config"]);
        assert!(captures(&sandbox), "{yaml}");
        assert_eq!(withheld(&sandbox, &[]), "", "{yaml}");
    }
}

#[test]
fn a_layer_that_is_out_of_reach_is_not_taken_for_an_empty_one() {
    let sandbox = Sandbox::new();
    fs_err::create_dir(sandbox.path(".agents")).unwrap();
    symlink("../dotfiles/agent.yaml", sandbox.path(FILE)).unwrap();
    assert!(!captures(&sandbox));
    assert_eq!(withheld(&sandbox, &[]), "secret_exec");
    assert_doctor_says(&sandbox, "dotfiles/agent.yaml`, which is not there");
    sandbox.write("dotfiles/agent.yaml", "");
    assert!(captures(&sandbox));
    assert_eq!(withheld(&sandbox, &[]), "");

    symlink(sandbox.path("unmounted"), sandbox.path("disk")).unwrap();
    for args in [["--path", "~/disk/agents"], ["--patch", "../../disk/more.yaml"]] {
        assert_eq!(withheld(&sandbox, &args), "secret_exec");
        let output = sandbox.run(&[&["config"], &args[..]].concat());
        assert!(output.stderr.contains("disk` is a link to `~/unmounted`, which is not there"), "{output}");
    }
}

#[test]
fn merge_keys_count_at_every_level() {
    for yaml in [
        "base: &base {capture: {enabled: false}}\n<<: *base",
        "quiet: &quiet {enabled: false}\ncapture: {<<: *quiet}",
        "a: &a {exclude: [~/code]}\nb: &b {<<: *a}\ncapture: {<<: [*b, {exclude: []}]}",
    ] {
        let sandbox = configured(yaml);
        sandbox.ok(&["config"]);
        assert!(!captures(&sandbox), "{yaml}");
    }
    assert!(captures(&configured(
        "base: &base {capture: {enabled: false}}\n<<: *base\ncapture: {enabled: true}"
    )));

    let sandbox = configured(
        "safe: &safe {hiddenTools: [memory_forget]}
versions: &versions {ours: 1.10, theirs: old}
section: &section {order: 5, text: '{{ours}} {{theirs}}'}
prompt:
  variables: {<<: *versions, theirs: new}
  sections: [{name: versions, <<: *section}]
  scopes: {harness: {codex: {<<: *safe}}}",
    );
    assert!(sandbox.ok(&["prompt"]).contains("\n1.10 new\n"));
    assert_eq!(withheld(&sandbox, &["-H", "codex"]), "memory_forget");

    let output = configured("base: &base\n  persna: x\nprompt:\n  <<: *base").run(&["config"]);
    assert!(output.stderr.contains("line 2: unknown key `persna` in `prompt`"), "{output}");
}

#[test]
fn a_mistake_that_may_have_cost_hidden_tools_keeps_them_hidden_and_stops_commands() {
    for yaml in [
        "prompt: {hiddenTools: [memory_forget]}\ntheirs: [unclosed",
        "prompt:\n  hiddenTools:\n    - memory_forget # not secret_list\n  toolOrder: [memory_search\n",
        "prompt: {hidenTools: [memory_forget]}",
        "prompt: {hiddenTools: memory_forget}",
        "prompt: {hiddenTools: [memory_forgt]}",
        "prompt: {hiddenTools: [mcp__signet__memory_forget]}",
        "prompt: {hiddenTools: [memory_forget], hiddenTools: []}",
        "promt: {hiddenTools: [memory_forget]}",
        "prompt.hiddenTools: [memory_forget]",
        "prompt:\n  persona: x\nhiddenTools: [memory_forget]",
        "recall: {hiddenTools: [memory_forget]}",
        "tools: {hiddenTools: [memory_forget]}",
        "prompt: {hiddenTools: []}\nscopes: {harness: {codex: {hiddenTools: [memory_forget]}}}",
        "prompt: {scopes: {harness: {codx: {hiddenTools: [memory_forget]}}}}",
        "prompt: {scopes: {harness: {codex: {hiddenTools: [memory_forget]}, opencode: {persna: x}}}}",
        "prompt: {scopes: {project: {code/app: {hiddenTools: [memory_forget]}}}}",
    ] {
        let sandbox = configured(yaml);
        assert_eq!(withheld(&sandbox, &["-H", "codex"]), "memory_forget secret_exec", "{yaml}");
        assert_eq!(sandbox.run(&["prompt"]).status, Some(1), "{yaml}");
    }
}

#[test]
fn a_mistake_costs_only_what_it_could_have_touched() {
    let sandbox = configured("prompt: {sections: [{name: a, txt: x, enabled: false}]}");
    assert!(captures(&sandbox));
    assert_eq!(withheld(&sandbox, &[]), "");

    let sandbox = configured("theirs: [unclosed\nprompt:\n  persona: Kept.\n");
    assert!(sandbox.hook("session-start", json!({})).contains("Kept."));
}

#[test]
fn an_agent_whose_type_cannot_be_looked_up_gets_no_tool_that_a_type_hides() {
    let sandbox = configured("prompt: {scopes: {agent: {review: {hiddenTools: [secret_exec]}}}}");
    sandbox.ok(&["agent", "add", "pair", "--type", "review", "--harness", "codex"]);
    for suffix in ["", "-wal"] {
        sandbox.write(&format!(".agents/.signet/signet.db{suffix}"), "damaged ".repeat(1000));
    }
    let mut command = sandbox.command(&["mcp"]);
    command.env("SIGNET_AGENT_ID", "pair");
    assert!(
        Mcp::start(command).call("secret_exec", json!({})).starts_with("error: this session has no tool")
    );
    assert_eq!(withheld(&sandbox, &[]), "");
}

#[test]
fn nothing_is_recalled_beside_a_prompt_while_that_may_have_been_turned_off() {
    let recalls = |yaml: &str| {
        let sandbox = Sandbox::new();
        sandbox.ok(&["remember", "The xylograph press needs oiling weekly"]);
        sandbox.write(FILE, yaml);
        let prompt = json!({"session_id": "s", "prompt": "How often does the xylograph press need oiling?"});
        sandbox.hook("user-prompt-submit", prompt).contains("weekly")
    };
    assert!(recalls(""));
    for yaml in ["recall: {onPrompt: flase}", "recall:\nonPrompt: false", "recall: {onPrompt: false"] {
        assert!(!recalls(yaml), "{yaml}");
    }
}
