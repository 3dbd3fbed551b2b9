//! The sessions that pi has kept.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use signet_harness::{
    Archive, Entry, History, Host, PastSession, Relation, files, no_session_in, session_tree,
};

use crate::{folders, keys};

pub fn list(host: &Host, archive: &dyn Archive) -> History {
    let current = folders::sessions(host);
    let mut found = BTreeSet::new();
    for folder in [&current, &folders::default_sessions(host)] {
        // The default folder has one of its own for each project. What lies deeper is some extension's.
        found.extend(files::below(folder, 1, &[".jsonl"]));
    }
    let mut history = History::default();
    for file in found {
        history.add(&file, session_in(&file, &current, archive));
    }
    history
}

fn session_in(file: &Path, current: &Path, archive: &dyn Archive) -> io::Result<Option<PastSession>> {
    let Some(header) = session_tree::first_row(file, "session", archive)? else {
        return no_session_in(file, archive);
    };
    let Some(id) = header["id"].as_str() else { return Ok(None) };
    // A fork of pi may share the folder. Its files differ in how they name the model.
    if session_tree::first_row(file, "model_change", archive)?.is_some_and(|row| row["modelId"].is_null()) {
        return Ok(None);
    }
    let mut session = session_tree::past_session(&keys::of(id, header["timestamp"].as_str()), file, &header)?;
    session.extra.extend(keys::of_parent(&header).map(|parent| Entry::parent(parent, Relation::Fork)));
    // pi looks for an id only where it keeps sessions now.
    session.name = Some(if file.starts_with(current) { id.into() } else { file.display().to_string() });
    Ok(Some(session))
}
