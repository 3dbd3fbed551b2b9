//! Expiry, and clocks that are wrong.

use serde_json::json;

use super::transcript::Claude;
use super::{NOTHING, column};
use crate::support::Sandbox;

const KEEP_A_MONTH: &str = "capture: {keepDays: 30}";

/// A turn in another session at noon on each of these days.
fn use_on(sandbox: &Sandbox, days: &[&str]) {
    for day in days {
        let mut command = sandbox.command(&["hook", "session-end", "-H", "opencode"]);
        command.env("SIGNET_NOW", format!("{day}T12:00:00Z"));
        let said = json!([{"by": "user", "text": day, "at": format!("{day}T12:00:00Z").parse::<jiff::Timestamp>().unwrap().as_millisecond()}]);
        sandbox.finish(command, json!({"session_id": day, "said": said}).to_string()).success();
    }
}

fn with_old_session(settings: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(".agents/agent.yaml", settings);
    sandbox.converse("old", &["Tune it", "xylograph", "And?", "Done"]);
    sandbox
}

#[test]
fn by_default_nothing_expires() {
    let sandbox = with_old_session("");
    use_on(&sandbox, &["2037-01-01", "2037-01-02", "2037-01-03", "2037-01-04", "2037-01-05"]);
    assert_eq!(sandbox.turns("old").len(), 4);
}

#[test]
fn a_jump_of_the_clock_erases_nothing() {
    let sandbox = with_old_session(KEEP_A_MONTH);
    use_on(&sandbox, &["2037-01-02"; 10]);
    use_on(&sandbox, &["2027-01-03", "2037-01-03", "2047-01-01", "2057-01-01", "2067-01-01", "2077-01-01"]);
    assert_eq!(sandbox.turns("old").len(), 4);

    use_on(&sandbox, &["2017-01-02", "2027-01-04", "2027-01-05", "2027-01-06", "2027-01-07", "2027-01-08"]);
    assert_eq!(sandbox.turns("2017-01-02").len(), 1);
}

#[test]
fn after_an_absence_an_old_transcript_goes_within_days_and_its_summary_stays() {
    let sandbox = with_old_session(KEEP_A_MONTH);
    use_on(&sandbox, &["2027-06-01", "2027-06-02", "2027-06-05"]);
    assert_eq!(sandbox.turns("old").len(), 4);
    use_on(&sandbox, &["2027-06-06"]);
    let shown = sandbox.json(&["session", "show", "old", "--json"]);
    assert_eq!(
        (&shown["node"]["content"], &shown["turns"]),
        (&json!("Asked: Tune it | Last asked: And? | Ended: Done | Branch: main"), &json!([]))
    );
    assert_eq!(sandbox.files_holding("xylograph"), NOTHING);
    assert_eq!(sandbox.turns("2027-06-01").len(), 1);
}

#[test]
fn in_daily_use_a_transcript_goes_on_time_and_a_long_one_in_steps() {
    let sandbox = Sandbox::new();
    sandbox.write(".agents/agent.yaml", "capture: {keepDays: 2}");
    let texts: Vec<_> = (0..5_000).map(|turn| format!("Turn {turn} of many")).collect();
    sandbox.converse("long", &texts.iter().map(String::as_str).collect::<Vec<_>>());
    let left = || sandbox.json(&["session", "show", "long", "--json"])["turns"].as_array().unwrap().len();
    use_on(&sandbox, &["2027-01-03"]);
    assert_eq!(left(), 5_000);
    while let before @ 1.. = left() {
        use_on(&sandbox, &["2027-01-04"]);
        assert!(left() < before);
    }
}

#[test]
fn a_future_date_does_not_lead_the_briefing() {
    let sandbox = Sandbox::new();
    let mut remember = sandbox.command(&["remember", "From the future"]);
    remember.env("SIGNET_NOW", "2037-01-02T00:00:00Z");
    sandbox.finish(remember, "").success();
    sandbox.remember(&["From today"]);
    use_on(&sandbox, &["2037-01-02", "2027-01-01"]);
    let briefing = sandbox.ok(&["prompt"]);
    let place = |text| briefing.find(text).unwrap();
    assert!(place("From today") < place("From the future"), "{briefing}");
    assert!(place("Asked: 2027-01-01") < place("Asked: 2037-01-02"), "{briefing}");

    // A session that goes on under the right clock has the right date again.
    let claude = Claude::new(&sandbox, "s");
    let today = claude.now.replace("2037-01-02T00:00:00Z".into());
    claude.turn("then");
    claude.now.replace(today.clone());
    claude.turn("now");
    let sessions = sandbox.json(&["session", "list", "--json"]);
    assert!(column(&sessions, "ended").contains(&today), "{sessions}");
}

#[test]
fn expiry_that_is_switched_on_under_a_wrong_clock_erases_nothing() {
    let sandbox = with_old_session("");
    use_on(&sandbox, &["2037-01-02"]);
    sandbox.write(".agents/agent.yaml", KEEP_A_MONTH);
    use_on(&sandbox, &["2037-01-02", "2037-01-03", "2037-01-04"]);
    assert_eq!(sandbox.turns("old").len(), 4);
    use_on(&sandbox, &["2037-01-05"]);
    assert_eq!(sandbox.turns("old"), NOTHING);
}
