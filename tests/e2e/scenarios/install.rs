//! Installing beside the user's own files, and leaving again.

use crate::rig::{Harness, INSTRUCTIONS, Step, User};

pub fn the_plugin_comes_and_goes_without_harm(harness: Harness) {
    const OWN: &str = "My own rule: tabs, never spaces.";
    let user = User::new();
    user.write_long_identity();
    user.write(harness.instruction_file(), OWN);
    user.install();
    let (listing, signet) = harness.plugin_listing();
    assert!(user.ok(listing).contains(signet));

    let briefing = user.briefing(harness, &[]);
    let request = &user.start(harness, "hello", [])[0];
    request.assert_briefed(&briefing);
    request.assert_count(INSTRUCTIONS, 1);
    request.assert_count(OWN, 1);

    let (executable, aside) = (user.path("bin/signet"), user.path("signet"));
    fs_err::rename(&executable, &aside).unwrap();
    user.model.script([Step::say("Still here.")]);
    let reply = user.ok(&[harness.turn("agent:main:alone", false), vec!["hello"]].concat());
    assert!(reply.contains("Still here."));
    user.model.requests()[0].assert_count("[signet active]", 0);
    fs_err::rename(&aside, &executable).unwrap();

    user.ok(&["signet", "uninstall", "all"]);
    assert!(!user.ok(listing).contains(signet));
    assert_eq!(user.read(harness.instruction_file()), OWN);
    for (path, text) in harness.settings(&user.model.url) {
        assert_eq!(user.read(path), text);
    }
}
