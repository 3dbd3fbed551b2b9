//! What travels, what stays, and where it arrives.

use insta::assert_snapshot;
use serde_json::json;

use super::{machine, settle};
use crate::memory::{NOTHING, column};
use crate::support::{Sandbox, eventually, tree};

#[test]
fn joining_says_what_is_written_and_leaving_keeps_everything() {
    let laptop = Sandbox::new();
    laptop.remember(&["Deploys go out on Tuesdays"]);
    assert_snapshot!(laptop.run(&["sync"]), @"
    exit: 1
    --- stderr
    error: no folder has been joined
    hint: `signet sync FOLDER` joins one that something else carries between your machines
    ");
    assert_snapshot!(laptop.run(&["sync", "~/shared"]), @"
    exit: 1
    --- stderr
    error: there is no folder `[HOME]/shared`
    hint: create it, or mount its drive
    ");
    fs_err::create_dir(laptop.path("shared")).unwrap();
    assert_snapshot!(laptop.run(&["sync", "~/shared"]), @"
    exit: 0
    --- stdout
    Took in 0 changes, and wrote 1 file.
    --- stderr
    Signet writes your memories, private ones too, with their history, and your agents into `~/shared`, but no sessions without `--sessions`. They are not encrypted there. The vault and excluded projects stay here.
    ");
    let id = laptop.machine_id();

    laptop.ok(&["sync", "--stop"]);
    laptop.remember(&["Written while away"]);
    assert_eq!(laptop.run(&["sync"]).status, Some(1));
    assert!(laptop.shares("Tuesdays") && !laptop.shares("while away"));
    laptop.ok(&["sync", "~/shared"]);
    assert!(laptop.shares("while away"));
    assert_eq!(laptop.machine_id(), id);
}

#[test]
fn memories_travel_with_their_ids_history_forgets_and_agents() {
    let (laptop, desktop) = (machine("laptop", &[]), machine("desktop", &[]));
    laptop.ok(&["agent", "add", "reviewer", "--appendix", "Read every line"]);
    let edited = laptop.remember(&["Deploys go out on Tuesdays"]);
    laptop.ok(&["memory", "edit", &edited, "--content", "Deploys go out on Fridays"]);
    let forgotten = laptop.remember(&["--global", "The wiki is down"]);
    let private = json!({"content": "Its own doubts", "agent": "reviewer", "private": true});
    laptop.run_with(&["memory", "import", "-"], private.to_string()).success();
    settle(&[&laptop, &desktop]);
    desktop.ok(&["memory", "forget", &forgotten]);
    settle(&[&laptop, &desktop]);

    assert_eq!(desktop.all_memories(), laptop.all_memories());
    assert_eq!(laptop.live_memories(), ["Deploys go out on Fridays", "Its own doubts"]);
    assert_eq!(desktop.recalled(&["deploys"]), ["Deploys go out on Fridays"]);
    assert!(desktop.ok(&["memory", "get", &edited]).contains("Tuesdays"));
    assert_eq!(desktop.recalled(&["doubts"]), NOTHING);
    assert_eq!(desktop.recalled(&["doubts", "--agent", "reviewer"]), ["Its own doubts"]);
    assert_eq!(desktop.ok(&["agent", "list", "--json"]), laptop.ok(&["agent", "list", "--json"]));

    desktop.ok(&["agent", "remove", "reviewer"]);
    settle(&[&laptop, &desktop]);
    assert!(!laptop.ok(&["agent", "list"]).contains("reviewer"));
}

#[test]
fn two_edits_end_the_same_with_the_other_text_in_the_history() {
    let (laptop, desktop) = (machine("laptop", &[]), machine("desktop", &[]));
    let id = laptop.remember(&["The port is 80"]);
    settle(&[&laptop, &desktop]);
    laptop.ok(&["memory", "edit", &id, "--content", "The port is 8080"]);
    desktop.ok(&["memory", "edit", &id, "--content", "The port is 9090"]);
    laptop.ok(&["memory", "edit", &id, "--pin"]);
    settle(&[&laptop, &desktop]);

    let [memory] = &laptop.all_memories()[..] else { panic!("there is not one memory") };
    assert_eq!(desktop.all_memories(), std::slice::from_ref(memory));
    assert_eq!((&memory["content"], &memory["pinned"]), (&json!("The port is 9090"), &json!(true)));
    assert!(column(&memory["history"], "content").contains(&"The port is 8080".into()));
}

#[test]
fn the_same_text_on_two_machines_is_one_memory_and_is_forgotten_as_one() {
    let (laptop, desktop) = (machine("laptop", &[]), machine("desktop", &[]));
    laptop.remember(&["Use pnpm"]);
    desktop.remember(&["Use pnpm", "--critical"]);
    settle(&[&laptop, &desktop]);
    let [memory] = &laptop.all_memories()[..] else { panic!("there is not one memory") };
    assert_eq!(desktop.all_memories(), std::slice::from_ref(memory));
    assert_eq!(memory["pinned"], true);

    laptop.ok(&["memory", "forget", memory["id"].as_str().unwrap()]);
    settle(&[&laptop, &desktop]);
    assert_eq!([laptop.live_memories(), desktop.live_memories()], [NOTHING, NOTHING]);
}

#[test]
fn a_pin_that_arrives_is_announced_once_by_a_command_or_beside_a_prompt() {
    let (laptop, desktop) = (machine("laptop", &[]), machine("desktop", &[]));
    let id = laptop.remember(&["--critical", "Never push to main"]);
    laptop.ok(&["sync"]);
    laptop.deliver_to(&desktop);
    assert_snapshot!(desktop.run(&["sync"]).stderr.replace(&id, "[ID]"), @"A pin has arrived from another machine: [ID] (2027-01-02, pinned): Never push to main");
    assert_eq!(desktop.run(&["sync"]).stderr, "");

    laptop.remember(&["--critical", "Sign every tag"]);
    laptop.ok(&["sync"]);
    laptop.deliver_to(&desktop);
    let _server = desktop.tools();
    eventually(|| desktop.live_memories().len() == 2);
    let prompt = || {
        let payload = json!({"session_id": "s", "prompt": "What is the weather like?"});
        desktop.run_with(&["hook", "user-prompt-submit", "-H", "claude-code"], payload.to_string()).success()
    };
    assert_snapshot!(prompt(), @r#"{"systemMessage":"Another machine pinned \"Sign every tag\"."}"#);
    assert_eq!(prompt(), "");
}

#[test]
fn the_tool_server_syncs_after_a_change_and_no_hook_does() {
    let laptop = machine("laptop", &[]);
    laptop.remember(&["Stored at the terminal"]);
    let before = tree(&laptop.path("shared"), &[]);
    laptop.hook("session-start", json!({"session_id": "s"}));
    laptop.hook("user-prompt-submit", json!({"session_id": "s", "prompt": "What was stored?"}));
    laptop.converse("s", &["What was stored?", "One thing."]);
    assert_eq!(tree(&laptop.path("shared"), &[]), before);

    let mut server = laptop.tools();
    server.call("memory_store", json!({"content": "Stored by a tool"}));
    let is_shared = |text| {
        let files = fs_err::read_dir(laptop.own_files()).unwrap().flatten();
        files.filter_map(|file| fs_err::read_to_string(file.path()).ok()).any(|file| file.contains(text))
    };
    eventually(|| is_shared("at the terminal") && is_shared("by a tool"));
}

#[test]
fn a_project_is_matched_by_its_origin_and_its_rows_wait_for_the_clone() {
    let (laptop, desktop) = (machine("laptop", &[]), machine("desktop", &[]));
    laptop.sh("repo code/shop; origin code/shop $SHOP; mkdir notes");
    laptop.run_in("code/shop", &["remember", "The shop needs Postgres"]).success();
    laptop.run_in("notes", &["remember", "The notes need tidying"]).success();
    settle(&[&laptop, &desktop]);
    assert_eq!(desktop.recalled(&["need"]), NOTHING);
    assert!(!laptop.shares(laptop.home.parent().unwrap().to_str().unwrap()));

    let copy = fs_err::canonicalize(laptop.path("..")).unwrap().join("shop.git");
    laptop.sh("git clone -q --bare code/shop ../shop.git");
    desktop.sh(&format!("git clone -q {} work/store; origin work/store $SHOP; mkdir notes", copy.display()));
    assert!(desktop.run_in("work/store", &["recall", "need"]).success().contains("Postgres"));
    assert!(desktop.run_in("notes", &["recall", "need"]).success().contains("tidying"));

    desktop.run_in("work/store", &["remember", "The shop needs Redis"]).success();
    settle(&[&laptop, &desktop]);
    assert!(laptop.run_in("code/shop", &["recall", "need"]).success().contains("Redis"));
}

#[test]
fn the_vault_and_an_excluded_project_stay_out_of_the_folder() {
    let laptop = machine("laptop", &["--sessions"]);
    laptop.repository("code/client");
    laptop.run_in("code/client", &["remember", "The client is late"]).success();
    laptop.remember(&["The door code is Zq7v93kXw1LpT4nB"]);
    laptop.converse("s", &["Try Zq7v93kXw1LpT4nB", "It opens."]);
    laptop.ok(&["sync"]);
    assert!(laptop.shares("is late") && laptop.shares("Zq7v93kXw1LpT4nB"));

    laptop.run_with(&["secret", "put", "DOOR"], "Zq7v93kXw1LpT4nB").success();
    laptop.write(".agents/agent.yaml", "capture:\n  exclude: [~/code/client]\n");
    laptop.ok(&["sync"]);
    assert!(laptop.shares("The door code") && laptop.shares("It opens."));
    assert!(!laptop.shares("client") && !laptop.shares("Zq7v93kXw1LpT4nB"));

    laptop.write(".agents/agent.yaml", "capture: [");
    assert_eq!(laptop.run(&["sync"]).status, Some(1));
    assert!(!laptop.shares("client"));
}

#[test]
fn what_arrives_is_redacted_with_this_machines_secrets() {
    let (laptop, desktop) = (machine("laptop", &[]), machine("desktop", &[]));
    desktop.run_with(&["secret", "put", "DOOR"], "Zq7v93kXw1LpT4nB").success();
    laptop.remember(&["The door code is Zq7v93kXw1LpT4nB"]);
    settle(&[&laptop, &desktop]);
    assert_snapshot!(desktop.live_memories().join("\n"), @"The door code is [REDACTED]");
    assert!(desktop.files_holding("Zq7v93kXw1LpT4nB").iter().all(|file| file.starts_with("shared/")));
}

#[test]
fn assertions_travel_and_mirrored_notes_stay() {
    let (laptop, desktop) = (machine("laptop", &[]), machine("desktop", &[]));
    laptop.own_note("code/app", "deploys.md", "Deploys need the canary flag.");
    laptop.ok(&["session", "import", "--yes"]);
    let assertion = json!({"entity": "Billing", "kind": "constraint", "content": "Never charge twice"});
    let row = json!({"content": "Billing retries three times", "assertions": [assertion]});
    laptop.run_with(&["memory", "import", "-"], row.to_string()).success();
    settle(&[&laptop, &desktop]);

    assert_eq!(laptop.recalled(&["canary"]).len(), 1);
    assert!(!laptop.shares("canary"));
    assert!(
        desktop
            .tools()
            .call("entity_expand", json!({"entity_name": "Billing"}))
            .contains("Never charge twice")
    );
}
