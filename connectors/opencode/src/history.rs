//! The sessions in OpenCode's databases. Those hold credentials too, in tables that are never read.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use serde_json::Value;
use signet_harness::row::{self, string};
use signet_harness::{Archive, Entry, History, Host, Namer, PastSession, Records, Relation, files};

/// Where one version keeps its sessions.
struct Tables {
    name: &'static str,
    /// A session's own time of change may stay as it is while messages come.
    sessions: &'static str,
    /// Each message of one session, as the server gives it to a plugin.
    messages: &'static str,
}

const FIRST: Tables = Tables {
    name: "session",
    sessions: "
        SELECT session.*, min(message.data ->> '$.time.created') AS first_sent, max(message.time_created) AS last_sent
        FROM session JOIN message ON message.session_id = session.id AND json_valid(message.data) GROUP BY session.id",
    messages: "
        SELECT '{\"info\":' || data || ',\"parts\":[' || coalesce(
            (SELECT group_concat(data, ',' ORDER BY id) FROM part WHERE message_id = message.id AND json_valid(data)), ''
        ) || ']}' FROM message WHERE session_id = ? ORDER BY time_created, id",
};

const SECOND: Tables = Tables {
    name: "session_v2",
    sessions: "
        SELECT session.*, min(message.time_created) AS first_sent, max(message.time_created) AS last_sent
        FROM session_v2 AS session JOIN session_message AS message ON message.session_id = session.id
        GROUP BY session.id",
    messages: "
        SELECT json_set(data, '$.type', type) FROM session_message
        WHERE session_id = ? AND json_valid(data) ORDER BY seq",
};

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

/// OpenCode 2 copies the sessions of OpenCode 1 once. Of a session in both, the one that went on longer is read.
fn sessions_in(database: &Path, archive: &dyn Archive) -> io::Result<Vec<PastSession>> {
    let present = archive.query(database, "SELECT name FROM sqlite_schema WHERE type = 'table'")?;
    let is_present = |tables: &&Tables| present.iter().any(|table| table["name"] == tables.name);
    let known: Vec<_> = [&FIRST, &SECOND].into_iter().filter(is_present).collect();
    if known.is_empty() && !present.is_empty() {
        return Err(io::Error::other("it has no table of sessions that Signet knows"));
    }
    let mut sessions = BTreeMap::<String, (i64, PastSession)>::new();
    for tables in known {
        for row in archive.query(database, tables.sessions)? {
            let (id, last_sent) = (string(&row["id"]), row["last_sent"].as_i64().unwrap_or_default());
            if sessions.get(id).is_none_or(|(other, _)| last_sent > *other) {
                sessions.insert(id.into(), (last_sent, session(database, tables, &row)));
            }
        }
    }
    Ok(sessions.into_values().map(|(_, session)| session).collect())
}

fn session(database: &Path, tables: &Tables, row: &Value) -> PastSession {
    let time = |column: &str| row::milliseconds(&row[column]).unwrap_or_default();
    let records = Records::Rows { database: database.into(), sql: tables.messages };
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
    } else if let Some(original) = row["fork_session_id"].as_str() {
        session.extra.push(Entry::parent(original.into(), Relation::Fork));
    }
    let title = string(&row["title"]);
    if !["New session - ", "Child session - "].iter().any(|placeholder| title.starts_with(placeholder)) {
        session.extra.extend(Entry::title(Namer::Harness, title));
    }
    session
}
