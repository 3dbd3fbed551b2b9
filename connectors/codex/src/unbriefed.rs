//! Whether a session has run without a briefing, which only its rollout file tells.

use std::io::{self, BufRead, BufReader};
use std::path::Path;

use serde::Deserialize;
use signet_harness::injected::Briefing;

#[derive(Deserialize)]
struct Row {
    payload: Payload,
}

#[derive(Deserialize)]
struct Payload {
    forked_from_id: Option<String>,
    role: Option<String>,
    content: Option<Vec<Part>>,
}

#[derive(Deserialize)]
struct Part {
    #[serde(default)]
    text: String,
}

/// Only a reply with no briefing in the file is proof: in a first turn, Codex may have yet to write the briefing.
pub fn has_replied_unbriefed(rollout: &Path) -> io::Result<bool> {
    // Opening a named pipe would wait for ever.
    if !rollout.is_file() {
        return Ok(false);
    }
    let mut has_replied = false;
    for line in BufReader::new(fs_err::File::open(rollout)?).split(b'\n') {
        let Ok(Row { payload }) = serde_json::from_slice(&line?) else { continue };
        // A fork's briefing may lie in the file of the session that it came from.
        if payload.forked_from_id.is_some() {
            return Ok(false);
        }
        let parts = payload.content.unwrap_or_default();
        match payload.role.as_deref() {
            Some("assistant") => has_replied = true,
            Some("developer") if parts.iter().any(|part| Briefing::is_in(&part.text)) => return Ok(false),
            _ => {}
        }
    }
    Ok(has_replied)
}
