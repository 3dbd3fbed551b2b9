//! `AGENTS.md`, which the hook sends only where the harness does not read it.

use std::io;
use std::path::{Path, PathBuf};

use signet_harness::host::Host;
use signet_harness::injected::Block;
use signet_harness::{Connector, Reading, Role, files, text};
use signet_store::Caller;

use crate::signet::Signet;
use crate::workspace::IdentityFile;

/// How `AGENTS.md` reaches a harness's model.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Arrival {
    /// The harness reads it at this path.
    Read(PathBuf),
    Hook,
}

/// Decided from what is on disk now, since the user may add or remove a file at any time.
pub fn arrival(host: &Host, connector: &dyn Connector, version: Option<&str>, file: &Path) -> Arrival {
    let mut slots = connector.instructions(host);
    if !connector.reads_fallback_instructions(version) {
        slots.candidates.truncate(1);
    }
    let first = slots.candidates.into_iter().find(|path| path.exists());
    let text_of = |path: &Path| files::read_text(path).ok().flatten().unwrap_or_default();
    for path in first.into_iter().chain(slots.also_read) {
        // Some users keep a copy of their instructions for each harness.
        if files::same(&path, file) || text::says_the_same(&text_of(&path), &text_of(file)) {
            return Arrival::Read(path);
        }
    }
    Arrival::Hook
}

/// `AGENTS.md` as a block of at most `room` UTF-16 units, if the hook has to send it.
pub(super) fn to_send(
    signet: &Signet,
    connector: &dyn Connector,
    caller: &Caller,
    reading: &Reading,
    room: Option<usize>,
) -> io::Result<Option<String>> {
    let path = signet.workspace.identity_file_of(caller.agent.as_deref(), IdentityFile::Agents);
    if caller.role == Role::Guest
        || reading.files.iter().any(|read| files::same(read, &path))
        || arrival(&signet.host, connector, reading.version.as_deref(), &path) != Arrival::Hook
    {
        return Ok(None);
    }
    let written = signet.drafts.read_text(&path)?.and_then(|text| IdentityFile::Agents.written(&text));
    Ok(written.map(|written| {
        let block = signet.harnesses.portable(&Block::wrap("instructions", written.trim()));
        let ending = format!(
            "\n[Cut here for length. The rest: {}]\n{}",
            signet.host.show(&path),
            Block::closing_tag("instructions")
        );
        text::cut_units(&block, room.unwrap_or(usize::MAX), &ending)
    }))
}
