//! What each connector takes from its harness's transcript, and what it leaves.

use insta::assert_snapshot;
use proptest::prelude::*;
use signet_harness::{Connector, EntryKind};

use crate::support::assert_every_harness_is_in;

/// Their plugins hand over the turns themselves.
const WITHOUT_A_FILE: [&str; 2] = ["opencode", "openclaw"];

/// Each connector, a transcript, and a piece of Signet's own text in it.
const TRANSCRIPTS: [(&dyn Connector, &str, &str); 4] = [
    (
        &signet_claude_code::ClaudeCode,
        include_str!("../fixtures/transcripts/claude-code.jsonl"),
        "[signet active]",
    ),
    (&signet_codex::Codex, include_str!("../fixtures/transcripts/codex.jsonl"), "[signet active]"),
    // Their files hold what was put beside a prompt, but never the briefing.
    (&signet_oh_my_pi::OhMyPi, include_str!("../fixtures/transcripts/oh-my-pi.jsonl"), "Noise."),
    (&signet_pi::Pi, include_str!("../fixtures/transcripts/pi.jsonl"), "Noise."),
];

#[test]
fn every_harness_has_a_transcript_or_needs_none() {
    let listed = [&TRANSCRIPTS.map(|(connector, ..)| connector.harness().id)[..], &WITHOUT_A_FILE].concat();
    assert_every_harness_is_in(
        "`TRANSCRIPTS` or `WITHOUT_A_FILE` in `tests/connectors/transcripts.rs`",
        &listed,
    );
}

#[test]
fn only_the_conversation_is_taken() {
    for (connector, transcript, _) in TRANSCRIPTS {
        let entries = transcript.lines().flat_map(|line| connector.read_record(line));
        let listed: Vec<_> = entries
            .filter(|entry| {
                !matches!(entry.kind, EntryKind::Unread | EntryKind::Work(_) | EntryKind::Provenance(_))
            })
            .map(|entry| format!("{} {:?}", entry.key.as_deref().unwrap_or("-"), entry.kind))
            .collect();
        assert_snapshot!(connector.harness().id, listed.join("\n"));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_row_gives_nothing_that_the_harness_injected(start in 0..200_usize, lost in 0..40_usize, noise in ".{0,4}") {
        for (connector, transcript, injected) in TRANSCRIPTS {
            prop_assert!(transcript.contains(injected));
            for line in transcript.lines() {
                let (head, tail) = (line.get(..start).unwrap_or(line), line.get(start + lost..).unwrap_or(""));
                let entries = format!("{:?}", connector.read_record(&format!("{head}{noise}{tail}")));
                prop_assert!(!entries.contains(injected), "{}", entries);
            }
        }
    }
}
