//! Which session makes a tool call, for a harness that tells a hook and not the tool server. The hook leaves a
//! small file under the call's id, beside the store so that no lock is in its way, and the server takes it.

use std::io;
use std::path::PathBuf;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use signet_harness::{Role, files};

use crate::layout::Layout;

/// A call that the user refuses never reaches the server. One may also wait long for their approval.
const KEPT_FOR: SignedDuration = SignedDuration::from_hours(7 * 24);

#[derive(Debug, Serialize, Deserialize)]
pub struct ToolCall {
    /// The harness's id for the session.
    pub session: String,
    pub role: Role,
    pub at: Timestamp,
}

pub fn note(layout: &Layout, harness: &str, id: &str, call: &ToolCall) -> io::Result<()> {
    files::create_ignored_dir(&layout.state_dir())?;
    files::create_private_dir(&folder(layout))?;
    files::write_own(&path(layout, harness, id), call)
}

pub fn take(layout: &Layout, harness: &str, id: &str) -> Option<ToolCall> {
    let path = path(layout, harness, id);
    let call = files::read_own(&path).ok()??;
    // One that stays is removed when it is old.
    let _ = fs_err::remove_file(path);
    Some(call)
}

pub fn remove_old(layout: &Layout, now: Timestamp) -> io::Result<()> {
    for entry in files::optional(fs_err::read_dir(folder(layout)))?.into_iter().flatten() {
        let path = entry?.path();
        if files::read_own::<ToolCall>(&path)?
            .is_some_and(|call| now.duration_since(call.at).abs() > KEPT_FOR)
        {
            files::optional(fs_err::remove_file(path))?;
        }
    }
    Ok(())
}

/// The id comes from a model's provider, so it is not fit to name a file.
fn path(layout: &Layout, harness: &str, id: &str) -> PathBuf {
    folder(layout).join(&files::sha256(format!("{harness} {id}").as_bytes())[..32])
}

fn folder(layout: &Layout) -> PathBuf {
    layout.state_dir().join("tool-calls")
}
