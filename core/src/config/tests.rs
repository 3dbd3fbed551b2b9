//! What the rest of Signet is told of capture. The commands' behaviour is tested through the executable.

use super::reading::Reading;

#[test]
fn capture_that_is_plainly_off_is_known_to_be_despite_a_mistake_elsewhere() {
    for (yaml, enabled) in [
        ("capture: {enabled: false, exclud: [~/x]}", Some(false)),
        ("theirs: [unclosed\ncapture:\n  enabled: false\nprompt: {", Some(false)),
        ("capture: {exclude: [~/x]}\ncapture: {enabled: false}", Some(false)),
        ("capture: {enabled: false, enabled: true}", None),
        ("capture:\nenabled: false", None),
        ("capture: {enabled: flase}", None),
    ] {
        let reading = Reading::of(yaml);
        assert_eq!(reading.layer.capture.and_then(|capture| capture.enabled), enabled, "{yaml}");
        assert!(reading.doubt.capture, "{yaml}");
    }
}
