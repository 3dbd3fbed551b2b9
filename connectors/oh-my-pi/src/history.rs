//! The sessions that oh-my-pi has kept.

use std::io;
use std::path::Path;

use signet_harness::row::string;
use signet_harness::{
    Archive, Entry, History, Host, PastSession, Relation, files, no_session_in, session_tree,
};

use crate::folders;

/// Subagents nest, each in a folder named after its parent's file.
const LEVELS: usize = 6;

pub fn list(host: &Host, archive: &dyn Archive) -> History {
    let mut history = History::default();
    for folder in folders::sessions(host) {
        for file in files::below(&folder, LEVELS, &[".jsonl", ".jsonl.gz"]) {
            if is_pis(&file, host, archive) {
                continue;
            }
            // A session of the user's lies in `SLUG/`.
            let is_nested = file.strip_prefix(&folder).is_ok_and(|rest| rest.components().count() > 2);
            let relation = if is_nested { Relation::Subagent } else { Relation::Fork };
            history.add(&file, session_in(&file, relation, archive));
        }
    }
    history
}

/// pi, of which oh-my-pi is a fork, reads the same variable. Its files differ in how they name the model.
fn is_pis(file: &Path, host: &Host, archive: &dyn Archive) -> bool {
    let may_share_folder = host.var("PI_CODING_AGENT_DIR").or(host.var("PI_CONFIG_DIR")).is_some();
    let model_row = || session_tree::first_row(file, "model_change", archive).ok().flatten();
    may_share_folder && model_row().is_some_and(|row| row["modelId"].is_string())
}

fn session_in(file: &Path, relation: Relation, archive: &dyn Archive) -> io::Result<Option<PastSession>> {
    let Some(header) = session_tree::first_row(file, "session", archive)? else {
        return no_session_in(file, archive);
    };
    let Some(id) = header["id"].as_str() else { return Ok(None) };
    let mut session = session_tree::past_session(id, file, &header)?;
    if let Some(origin) = header["parentSession"].as_str() {
        session.extra.push(Entry::parent(parent_id(origin, archive), relation));
    }
    Ok(Some(session))
}

/// `origin` is an id, or the path of a file. Only a subagent's file is not named `TIME_ID.jsonl`.
fn parent_id(origin: &str, archive: &dyn Archive) -> String {
    let path = Path::new(origin);
    if path.is_absolute()
        && let Ok(Some(header)) = session_tree::first_row(path, "session", archive)
    {
        return string(&header["id"]).into();
    }
    origin.trim_end_matches(".jsonl").rsplit('_').next().unwrap_or(origin).into()
}
