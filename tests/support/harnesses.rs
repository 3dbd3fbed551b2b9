//! The one list of harnesses, which is the executable's.

use std::sync::LazyLock;

use serde_json::Value;

use super::Sandbox;

static REPORT: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(&Sandbox::new().run(&["doctor", "--json"]).stdout).unwrap());

/// The id of each harness.
pub fn harnesses() -> Vec<&'static str> {
    field_of_each("id")
}

/// The name of each harness, as prose spells it.
pub fn harness_titles() -> Vec<&'static str> {
    field_of_each("title")
}

/// Fails unless `listed` holds the id of each harness. `place` says where a missing one belongs.
#[track_caller]
pub fn assert_every_harness_is_in(place: &str, listed: &[&str]) {
    for harness in harnesses() {
        assert!(listed.contains(&harness), "add `{harness}` to {place}");
    }
}

fn field_of_each(field: &str) -> Vec<&'static str> {
    let harnesses = REPORT["harnesses"].as_array().unwrap();
    assert!(!harnesses.is_empty(), "`signet doctor --json` lists no harness");
    harnesses.iter().map(|harness| harness[field].as_str().unwrap()).collect()
}
