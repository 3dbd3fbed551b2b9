//! What a search finds by keywords, and in which order.

use insta::assert_snapshot;
use serde_json::{Value, json};

use super::transcript::Claude;
use super::{NOTHING, column};
use crate::support::Sandbox;

impl Sandbox {
    /// Each is a day and a text.
    fn import_dated(&self, memories: &[(&str, &str)]) {
        let row = |(day, text): &(&str, &str)| {
            format!("{}\n", json!({"content": text, "created_at": format!("{day}T08:00:00Z")}))
        };
        self.run_with(&["memory", "import", "-"], memories.iter().map(row).collect::<String>()).success();
    }

    /// Each query, with its first hit.
    fn first_hits(&self, queries: &[&str]) -> String {
        let line =
            |query: &&str| format!("{query}: {}", self.recalled(&[query]).first().map_or("-", |hit| hit));
        queries.iter().map(line).collect::<Vec<_>>().join("\n")
    }
}

#[test]
fn a_word_is_found_in_part_inflected_or_misspelt() {
    let sandbox = Sandbox::new();
    sandbox.import([
        "Authentication goes through the proxy",
        "Reverted in 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "Bisected to 4e1243b",
        "Deployments need a migration first",
        "Die Datenbank liegt in Frankfurt",
        "The cache has port 1000",
    ]);
    let queries = [
        "auth",
        "9fceb02",
        "9fceb03",
        "4e1243bd22c66e76c2ba9eddc1f91394e57f9f83",
        "deploying",
        "deploymnet",
        "imgration",
        "Datenbanken",
        "cahce",
        "100",
        "xqzv wplk",
    ];
    assert_snapshot!(sandbox.first_hits(&queries), @r"
    auth: Authentication goes through the proxy
    9fceb02: Reverted in 9fceb02d0ae598e95dc970b74767f19372d61af8
    9fceb03: -
    4e1243bd22c66e76c2ba9eddc1f91394e57f9f83: Bisected to 4e1243b
    deploying: Deployments need a migration first
    deploymnet: Deployments need a migration first
    imgration: Deployments need a migration first
    Datenbanken: Die Datenbank liegt in Frankfurt
    cahce: The cache has port 1000
    100: -
    xqzv wplk: -
    ");
}

#[test]
fn a_word_itself_leads_its_longer_forms() {
    let sandbox = Sandbox::new();
    sandbox.import(["The auth folder is generated", "Authorisation is by role"]);
    assert_eq!(sandbox.recalled(&["auth"]), ["The auth folder is generated", "Authorisation is by role"]);
}

#[test]
fn punctuation_tells_versions_and_languages_apart() {
    let sandbox = Sandbox::new();
    sandbox.import(["Pinned to 1.2.3.", "Pinned to 2.1.3", "Pinned to v3.2.1", "Pinned to 1.2.3.1"]);
    sandbox.import(["The engine is C++17", "The engine is C#", "The engine is C"]);
    assert_snapshot!(sandbox.first_hits(&["1.2.3", "v2.1.3", "pinned 3.2.1", "c++", "engine in C#"]), @r"
    1.2.3: Pinned to 1.2.3.
    v2.1.3: Pinned to 2.1.3
    pinned 3.2.1: Pinned to v3.2.1
    c++: The engine is C++17
    engine in C#: The engine is C#
    ");
}

#[test]
fn another_projects_words_lead_to_none_of_its_rows() {
    let sandbox = Sandbox::new();
    let other = sandbox.repository("code/other");
    let row = json!({"content": "Authentication 1.2.3", "project": other});
    sandbox.run_with(&["memory", "import", "-"], row.to_string()).success();
    sandbox.remember(&["Something else"]);
    assert_eq!(sandbox.recalled(&["auth authentciation 1.2.3"]), NOTHING);
}

/// Today is Saturday, 2 January 2027.
#[test]
fn a_time_in_words_lifts_its_period_and_bounds_a_search() {
    let sandbox = Sandbox::new();
    sandbox.import_dated(&[
        ("2026-10-03", "Outage of billing in October"),
        ("2026-12-18", "Outage from expired certificates"),
        ("2026-12-29", "Outage when disks filled"),
        ("2027-01-01", "Outage after fireworks night"),
    ]);
    let queries =
        ["outage two weeks ago", "outage 3 months ago", "last Tuesday's outage", "what did we do yesterday?"];
    assert_snapshot!(sandbox.first_hits(&queries), @r"
    outage two weeks ago: Outage from expired certificates
    outage 3 months ago: Outage of billing in October
    last Tuesday's outage: Outage when disks filled
    what did we do yesterday?: Outage after fireworks night
    ");
    let count = |bound: &str, time: &str| sandbox.recalled(&["outage", bound, time]).len();
    assert_eq!(["yesterday", "two weeks ago", "last month"].map(|time| count("--since", time)), [1, 2, 3]);
    assert_eq!(count("--until", "a couple of weeks ago"), 2);
    assert_eq!(sandbox.run(&["recall", "outage", "--since", "not yesterday"]).status, Some(1));
}

#[test]
fn one_session_does_not_fill_the_top_ten() {
    let sandbox = Sandbox::new();
    let long: Vec<_> = (0..80).map(|n| format!("Kafka consumer lag, attempt {n}")).collect();
    sandbox.converse("long", &long.iter().map(String::as_str).collect::<Vec<_>>());
    sandbox.converse("close", &["The lag of Kafka"]);
    sandbox.converse("far", &["A Kafka consumer"]);
    let mut sessions = column(&sandbox.json(&["recall", "kafka consumer lag", "--json"]), "session");
    sessions.sort();
    sessions.dedup();
    assert_eq!(sessions.len(), 3);
}

#[test]
fn a_score_says_how_much_matches_and_filler_has_none() {
    let sandbox = Sandbox::new();
    sandbox.converse("s", &["Rotate the signing keys", "Understood."]);
    let scored = |query: &str| -> Vec<String> {
        let hits = sandbox.json(&["recall", query, "--json"]);
        let line = |hit: &Value| {
            format!("{:.1} {}", hit["score"].as_f64().unwrap(), hit["content"].as_str().unwrap())
        };
        hits.as_array().unwrap().iter().map(line).collect()
    };
    assert_eq!(scored("rotate signing keys"), ["1.0 Rotate the signing keys"]);
    assert_eq!(scored("rotate tyres and brakes"), ["0.2 Rotate the signing keys"]);
    assert_eq!(sandbox.recalled(&["understood"])[0], "Understood.");
}

#[test]
fn a_longer_list_begins_with_the_shorter() {
    let sandbox = Sandbox::new();
    let text = |n: usize| {
        format!("Kafka {} note{n} {}", ["lag", "offsets"][n % 2], "and so on ".repeat(n * 37 % 300))
    };
    let texts: Vec<_> = (0..90).map(text).collect();
    let texts: Vec<_> = texts.iter().map(String::as_str).collect();
    sandbox.import(texts[..60].iter().copied());
    sandbox.converse("s", &texts[60..]);
    let all = sandbox.recalled(&["kafka lag", "--limit", "200"]);
    assert_eq!(all.len(), 90);
    for limit in [1, 3, 10, 11, 45] {
        assert_eq!(sandbox.recalled(&["kafka lag", "--limit", &limit.to_string()]), all[..limit]);
    }
}

#[test]
fn an_answer_has_its_questions_words_across_the_work_between() {
    let sandbox = Sandbox::new();
    let claude = Claude::new(&sandbox, "s");
    claude.failing_turn("Why is checkout slow?");
    (0..70).for_each(|n| claude.run(&format!("grep -c pattern{n} src"), Ok("")));
    claude.reply("Postgres lacked an index on carts");
    assert_eq!(
        sandbox.recalled(&["slow checkout"]),
        ["Why is checkout slow?", "Postgres lacked an index on carts"]
    );
    assert_eq!(sandbox.recalled(&["pattern69"]), ["grep -c pattern69 src"]);
}

#[test]
fn a_memory_brings_along_a_close_newer_one() {
    const OLD: &str = "Install packages with npm 9";
    const NEW: &str = "We moved from npm to pnpm for packages";
    let sandbox = Sandbox::new();
    sandbox.import_dated(&[("2026-06-01", NEW), ("2026-01-01", OLD), ("2026-09-01", "Lunch is at noon")]);
    assert_eq!(sandbox.recalled(&["how to install packages"]), [NEW, OLD]);
    assert_eq!(sandbox.recalled(&["npm 9"]), [OLD, NEW]);

    let block = sandbox.hook("user-prompt-submit", json!({"session_id": "s", "prompt": "install packages"}));
    assert!(block.find(NEW).unwrap() < block.find(OLD).unwrap(), "{block}");

    let old = &column(&sandbox.json(&["recall", "npm 9", "--json"]), "id")[0];
    sandbox.ok(&["memory", "edit", old, "--pin"]);
    assert_eq!(sandbox.recalled(&["how to install packages"]), [OLD, NEW]);
}

#[test]
fn of_two_like_facts_the_one_that_is_asked_for_leads() {
    let (older, newer) = ("Billing listens on gateway port 5433", "Shipping listens on gateway port 5434");
    let sandbox = Sandbox::new();
    sandbox.import([older, newer]);
    assert_eq!(sandbox.recalled(&["billing port"]), [older, newer]);
    assert_eq!(sandbox.recalled(&["gateway port"]), [newer, older]);
}

#[test]
fn a_memory_of_another_project_is_no_correction() {
    let (own, other) = ("Install packages with npm", "We now install packages with yarn");
    let sandbox = Sandbox::new();
    sandbox.repository("code/other");
    for (text, project) in [(own, "~/code/app"), (other, "~/code/other")] {
        let row = json!({"content": text, "project": project});
        sandbox.run_with(&["memory", "import", "-"], row.to_string()).success();
    }
    assert_eq!(sandbox.recalled(&["install npm packages", "--all-projects"]), [own, other]);
}

#[test]
fn a_pin_leads_a_newer_memory_that_matches_as_well() {
    let (pinned, newer) = ("Install packages with npm", "We now install packages with pnpm workspaces");
    let sandbox = Sandbox::new();
    sandbox.remember(&["--critical", pinned]);
    sandbox.remember(&[newer]);
    assert_eq!(sandbox.recalled(&["install packages"]), [pinned, newer]);
}

#[test]
fn of_a_pair_that_was_kept_neither_corrects_the_other() {
    let (older, newer) = ("Install packages with npm", "The website now installs packages with yarn");
    let sandbox = Sandbox::new();
    sandbox.import([older, newer]);
    assert_eq!(sandbox.recalled(&["install npm packages"]), [newer, older]);
    let ids = column(&sandbox.json(&["recall", "packages", "--json"]), "id");
    sandbox.ok(&["memory", "review", "--keep", &ids[0], &ids[1]]);
    assert_eq!(sandbox.recalled(&["install npm packages"]), [older, newer]);
}

#[test]
fn a_slip_is_forgiven_in_a_word_with_an_ending() {
    let sandbox = Sandbox::new();
    sandbox.import(["Radiology has its own queue", "Deployment is on Fridays", "Vendor each dependency"]);
    assert_snapshot!(sandbox.first_hits(&["radiolgy", "deplyment", "depndency", "depletion"]), @r"
    radiolgy: Radiology has its own queue
    deplyment: Deployment is on Fridays
    depndency: Vendor each dependency
    depletion: -
    ");
}
