//! The sessions in OpenCode's databases. Those hold credentials too, in tables that are never read.

use std::io;
use std::path::{Path, PathBuf};

use serde_json::Value;
use signet_harness::row::{self, string};
use signet_harness::{Archive, Entry, History, Host, Namer, PastSession, Records, Relation, files};

/// A session's own time of change may stay as it is while messages come.
const SESSIONS: &str = "
    SELECT session.*, min(message.data ->> '$.time.created') AS first_sent, max(message.time_created) AS last_sent
    FROM session JOIN message ON message.session_id = session.id AND json_valid(message.data) GROUP BY session.id";

/// Each message as the server gives it to a plugin.
const MESSAGES: &str = "
    SELECT '{\"info\":' || data || ',\"parts\":[' || coalesce(
        (SELECT group_concat(data, ',' ORDER BY id) FROM part WHERE message_id = message.id AND json_valid(data)), ''
    ) || ']}' FROM message WHERE session_id = ? ORDER BY time_created, id";

pub fn list(host: &Host, archive: &dyn Archive) -> History {
    let mut history = History::default();
    for database in databases(host) {
        history.add(&database, sessions_in(&database, archive));
    }
    history
}

/// Each release channel has one of its own.
fn databases(host: &Host) -> Vec<PathBuf> {
    let folder = host.data_home().join("opencode");
    let mut found = files::below(&folder, 0, &[".db"]);
    found.retain(|file| file.file_name().is_some_and(|name| name.to_string_lossy().starts_with("opencode")));
    if let Some(chosen) = host.var("OPENCODE_DB").map(|path| host.resolve(path, &folder))
        && chosen.is_file()
        && !found.contains(&chosen)
    {
        found.push(chosen);
    }
    found
}

fn sessions_in(database: &Path, archive: &dyn Archive) -> io::Result<Vec<PastSession>> {
    Ok(archive.query(database, SESSIONS)?.iter().map(|row| session(database, row)).collect())
}

fn session(database: &Path, row: &Value) -> PastSession {
    let time = |column: &str| row::milliseconds(&row[column]).unwrap_or_default();
    let records = Records::Rows { database: database.into(), sql: MESSAGES };
    let changed = time("time_updated").max(time("last_sent"));
    let mut session = PastSession::new(
        string(&row["id"]),
        records,
        string(&row["directory"]),
        time("time_created"),
        changed,
    );
    session.began = row::milliseconds(&row["first_sent"]);
    // A project's id is its repository's root commit, unless it has none.
    let project = string(&row["project_id"]);
    if project.len() == 40 {
        session.commit = Some(project.into());
    }
    if let Some(parent) = row["parent_id"].as_str() {
        session.extra.push(Entry::parent(parent.into(), Relation::Subagent));
    }
    let title = string(&row["title"]);
    if !["New session - ", "Child session - "].iter().any(|placeholder| title.starts_with(placeholder)) {
        session.extra.extend(Entry::title(Namer::Harness, title));
    }
    session
}
