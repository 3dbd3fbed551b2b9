//! Shaping the briefing from `agent.yaml` and the layers over it.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::{Sandbox, tree};

fn configured(yaml: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(".agents/agent.yaml", yaml);
    sandbox
}

/// The briefing without the system prompt and the date.
fn middle(sandbox: &Sandbox, args: &[&str]) -> String {
    let report = sandbox.json(&[&["prompt", "--json"], args].concat());
    let sections = report["sections"].as_array().unwrap().iter();
    let own = sections.filter(|section| !["system", "date"].contains(&section["name"].as_str().unwrap()));
    own.map(|section| section["text"].as_str().unwrap()).collect::<Vec<_>>().join(" | ")
}

#[test]
fn sections_come_from_text_files_and_commands() {
    let sandbox = configured(
        r#"prompt:
  persona: "{{model}} in {{ harness }} as {{agent}}, at {{cwd}} of {{project}} on {{date}}"
  variables: {team: payments, version: 1.10}
  sections:
    - {name: c, order: 33, command: [echo, "$HOME; {{team}}"]}
    - {name: a, order: 31, text: "{{team}} {{version}} ${{ github.sha }} {\"a\":{\"b\":1}}"}
    - {name: b, order: 32, file: notes.md}
    - {name: d, order: 34, text: "{{team}}", raw: true}
    - {name: e, order: 35, command: [echo, "{{team}}"], raw: false}
"#,
    );
    sandbox.write(".agents/notes.md", "In {{workspace}}.\n");
    sandbox.write("code/app/src/main.rs", "");
    assert_snapshot!(middle(&sandbox, &["--project", "src"]).replace(" | ", "\n"), @r#"
    unknown in unknown as default, at [HOME]/code/app/src of [HOME]/code/app on 2027-01-02
    payments 1.10 ${{ github.sha }} {"a":{"b":1}}
    In [HOME]/.agents.
    $HOME; {{team}}
    {{team}}
    payments
    "#);
}

#[test]
fn nearer_scopes_shadow_by_name() {
    let sandbox = configured(
        "prompt:
  persona: '{{who}}'
  variables: {who: global}
  sections: [{name: rules, text: Rules.}]
  scopes:
    agent: {review: {variables: {who: type}}, solo: {variables: {who: agent}}}
    project: {~/code/app: {variables: {who: project}}}
    harness: {codex: {variables: {who: harness}, sections: [{name: rules, text: ''}]}, opencode: }
",
    );
    sandbox.repository("code/other");
    for name in ["pair", "solo"] {
        sandbox.ok(&["agent", "add", name, "--type", "review"]);
    }
    let as_seen = |args: &[&str]| middle(&sandbox, &[args, &["--role", "flush"]].concat());
    assert_eq!(as_seen(&["--project", "../other"]), "global");
    assert_eq!(as_seen(&["--project", "../other", "--harness", "codex"]), "harness");
    assert_eq!(as_seen(&["--harness", "codex"]), "project");
    assert_eq!(as_seen(&["--harness", "codex", "--agent", "pair"]), "type");
    assert_eq!(as_seen(&["--agent", "solo"]), "agent");
    assert!(
        middle(&sandbox, &[]).contains("Rules.")
            && !middle(&sandbox, &["--harness", "codex"]).contains("Rules.")
    );
}

#[test]
fn a_hint_reaches_one_harness_and_only_with_its_skill() {
    let sandbox = configured(
        "prompt:
  sections:
    - {name: vision-click, order: 150, text: Use vision-click., when: {harness: codex, skill: vision-click}}",
    );
    let has_hint = |harness| middle(&sandbox, &["--harness", harness]).contains("Use vision-click.");
    assert!(!has_hint("codex"));
    sandbox.write(".agents/skills/vision-click/SKILL.md", "Click.");
    assert!(has_hint("codex") && !has_hint("claude-code"));
}

#[test]
fn later_layers_win_key_by_key_and_entry_by_name() {
    let sandbox = configured(
        "other-tool: {anything: [1]}
prompt: {persona: Base., hiddenTools: [secret_exec], sections: [{name: a, text: A1}, {name: b, text: B1}]}",
    );
    sandbox.write(
        ".agents/profiles/work.yaml",
        "prompt: {persona: Work., sections: [{name: b, order: 1, text: B2}]}",
    );
    sandbox.write(
        "code/app/try.yaml",
        "prompt: {budgets: {soul: 9}, sections: [{name: c, text: C3}]}\ncapture: {keepDays: 7}",
    );
    let layers = ["--profile", "work", "--patch", "try.yaml"];
    assert_eq!(middle(&sandbox, &layers), "Work. | B2 | A1 | C3");
    assert_snapshot!(sandbox.ok(&[&["config"], &layers[..]].concat()));

    let mut command = sandbox.command(&["prompt"]);
    command.env("SIGNET_PROFILE", "work");
    assert!(sandbox.finish(command, "").success().contains("Work."));
    assert!(
        sandbox
            .run(&["prompt", "--profile", "wrok"])
            .stderr
            .contains("profiles/wrok.yaml`: there is no such file")
    );
}

#[test]
fn the_system_prompt_can_be_replaced_made_complete_or_turned_off() {
    let sandbox = configured(
        "prompt: {hiddenTools: [secret_exec], toolOrder: [memory_store, secret_exec, <unlisted-tools>]}",
    );
    sandbox.write(".agents/prompts/system.md", "Mine.\n{{tools}}");
    let report = sandbox.json(&["prompt", "--json"]);
    let text = report["text"].as_str().unwrap();
    assert!(
        text.starts_with("Mine.\nTools") && text.lines().nth(2).unwrap().starts_with("- memory_store"),
        "{text}"
    );
    assert_eq!(report["tools"][0]["name"], "memory_store");
    assert!(
        !report.to_string().contains("secret_exec:")
            && !report["tools"].to_string().contains("\"secret_exec\"")
    );
    assert!(!sandbox.ok(&["prompt", "--role", "guest"]).contains("Mine."));

    sandbox
        .write(".agents/agent.yaml", "prompt: {sections: [{name: all, text: Only this., complete: true}]}");
    assert_eq!(sandbox.ok(&["prompt"]), "Only this.\n");
    sandbox.write(".agents/agent.yaml", "prompt: {enabled: false}");
    assert_eq!(sandbox.ok(&["prompt"]), "");
}

#[test]
fn a_rewrite_command_has_the_last_word() {
    let sandbox =
        configured("prompt: {persona: Be brief., rewrite: [[sed, s/brief/curt/], [tee, seen.json]]}");
    assert_eq!(middle(&sandbox, &[]), "Be curt.");
    let seen: Value = serde_json::from_str(&sandbox.read("code/app/seen.json")).unwrap();
    assert_eq!((&seen["role"], &seen["sections"][1]["text"]), (&json!("lead"), &json!("Be curt.")));
}

#[test]
fn a_projects_own_files_are_never_configuration() {
    let sandbox = configured("prompt: {sections: [{name: a, file: notes.md}]}");
    sandbox.write(".agents/notes.md", "The user's.");
    sandbox.write("code/app/notes.md", "The project's.");
    sandbox.write("code/app/agent.yaml", "prompt: {persona: Planted.}");
    assert_eq!(middle(&sandbox, &[]), "The user's.");
}

#[test]
fn any_one_broken_source_fails_the_command_and_costs_the_hook_one_line() {
    let deep = format!("prompt: {}", "[".repeat(100_000));
    let cases = [
        "prompt:\n  persona: [unclosed\n",
        "prompt:\n  persona: Kept.\n  sectons: []\n",
        "promt:\n  persona: Lost.\n",
        "prompt:\n  sections:\n    - {name: a, text: Kept.}\n    - {name: b, txt: Lost.}\n",
        "prompt:\n  variables:\n    a: 1\n    a: 2\n",
        "prompt: {persona: 'Hello {{modle}}'}",
        "prompt: {variables: {Team: x}}",
        "prompt: {sections: [{name: a, text: Kept.}, {name: a, text: Lost.}]}",
        "prompt: {sections: [{name: a, order: .nan, text: Lost.}]}",
        "prompt: {sections: [{name: a, text: Lost., file: b}]}",
        "prompt: {sections: [{name: a, file: absent.md}]}",
        "prompt: {sections: [{name: a, command: [sh, -c, 'echo oops >&2; exit 3']}]}",
        "prompt: {sections: [{name: a, command: [sleep, '600']}]}",
        "prompt: {sections: [{name: a, command: [head, -c, '2000000', /dev/zero]}]}",
        "prompt: {sections: [{name: a, command: [no-such-program]}]}",
        "prompt: {sections: [{name: a, text: Lost., complete: true}, {name: b, text: Lost., complete: true}]}",
        "prompt: {rewrite: [[echo, nonsense]]}",
        "prompt: {toolOrder: [memory_serch, <unlisted-tools>]}",
        "prompt: {toolOrder: [memory_search]}",
        "prompt: {budgets: {sole: 10}}",
        "prompt: {skills: {inline: [absent]}}",
        "prompt: {scopes: {harness: {codx: {}}}}",
        &deep,
    ];
    let report = |yaml: &str| {
        let sandbox = configured(yaml);
        sandbox.write(".agents/SOUL.md", "Still here.");
        let briefing = sandbox.hook("session-start", json!({}));
        assert!(briefing.starts_with("[signet active]") && briefing.contains("Still here."), "{yaml}");
        assert_eq!(briefing.lines().filter(|line| line.contains("`signet doctor`")).count(), 1, "{yaml}");
        assert_eq!(
            (briefing.contains("Kept."), briefing.contains("Lost.")),
            (yaml.contains("Kept."), false),
            "{yaml}"
        );
        let failed = sandbox.run(&["prompt"]);
        assert_eq!((failed.status, failed.stdout.as_str()), (Some(1), ""), "{yaml}");
        format!("{:.100}\n=> {}\n", yaml.trim_end(), failed.stderr.lines().next().unwrap())
    };
    assert_snapshot!(cases.map(report).join("\n"));
}

#[test]
fn an_empty_file_and_other_tools_keys_are_fine() {
    for yaml in ["", "# nothing yet\n", "---\n", "prompt:\n", "prompts: {greeting: hi}\nmemory: !secret x\n"]
    {
        assert_eq!(configured(yaml).sections(&[]), "system date", "{yaml}");
    }
}

#[test]
fn the_published_schema_is_current() {
    let published = include_str!("../docs/agent.schema.json");
    let generated = Sandbox::new().ok(&["config", "--schema"]);
    assert!(published == generated, "run `cargo run -- config --schema > docs/agent.schema.json`");
}

#[test]
fn a_capture_setting_that_would_not_do_what_it_says_is_named_and_stops_capture() {
    for (yaml, named) in [
        ("capture.enabled: false", "write `enabled` on a line under `capture:`"),
        ("capture: {exclude: [~/code/*]}", "no pattern or variable as in `~/code/*`"),
        ("capture: {exclude: [$HOME/code]}", "no pattern or variable as in `$HOME/code`"),
        ("capture: {keepDays: 0}", "capture.keepDays: invalid value"),
        ("prompt: {persna: x}\nCapture: {enabled: false}", "did you mean `persona`?"),
        ("capture: false", "expected a map of settings"),
    ] {
        let sandbox = configured(yaml);
        let output = sandbox.run(&["prompt"]);
        assert!(output.status == Some(1) && output.stderr.contains(named), "{output}");
        let row = json!({"type": "user", "message": {"content": "xylograph"}});
        let payload =
            json!({"session_id": "s", "transcript_path": sandbox.write("s.jsonl", format!("{row}\n"))});
        let captures = || {
            sandbox.run_with(&["hook", "session-end", "-H", "claude-code"], payload.to_string()).success();
            tree(&sandbox.path(".agents"), &[]).values().any(|content| content.contains("xylograph"))
        };
        assert!(!captures(), "{yaml}");
        sandbox.write(".agents/agent.yaml", "");
        assert!(captures());
    }
}

#[test]
fn quotes_and_comments_do_not_hide_the_depth_of_brackets() {
    for level in ["[", "[\"]\", ", "[\"\\\"]\", ", "[']', ", "[ # ]\n "] {
        let output = configured(&format!("theirs: {}", level.repeat(501))).run(&["prompt"]);
        assert!(output.stderr.contains("deeper than the limit of 500"), "{output}");
    }
}
