//! The hooks of a turn that `signet doctor --live` runs. They brief as usual, and note for doctor what they sent.
//! Nothing is captured, and nothing that waits for the user's next prompt is used up.

use std::io;
use std::path::Path;

use signet_harness::files;

const LOG: &str = "sent.jsonl";

pub(super) fn note_sent(scratch: &Path, text: &str) -> io::Result<()> {
    files::append_line(&scratch.join(LOG), &serde_json::to_string(text)?).map(drop)
}

/// Each text with which a hook answered the start of a session.
pub(crate) fn sent(scratch: &Path) -> io::Result<Vec<String>> {
    files::read_lines(&scratch.join(LOG))
}
