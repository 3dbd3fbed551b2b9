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
    /// The same without what was undone, which stays in the table until the next prompt.
    messages_before_undo: &'static str,
}

/// The two queries for messages differ only in the condition that this puts between `start` and `end`.
macro_rules! tables {
    ($name:literal, $sessions:literal, $start:literal, $not_undone:literal, $end:literal) => {
        Tables {
            name: $name,
            sessions: $sessions,
            messages: concat!($start, $end),
            messages_before_undo: concat!($start, $not_undone, $end),
        }
    };
}

const FIRST: Tables = tables!(
    "session",
    "SELECT session.*, min(message.data ->> '$.time.created') AS first_sent, max(message.time_created) AS last_sent
     FROM session JOIN message ON message.session_id = session.id AND json_valid(message.data) GROUP BY session.id",
    "SELECT '{\"info\":' || data || ',\"parts\":[' || coalesce(
         (SELECT group_concat(data, ',' ORDER BY id) FROM part WHERE message_id = message.id AND json_valid(data)), ''
     ) || ']}' FROM message WHERE session_id = ?1",
    " AND id < (SELECT revert ->> '$.messageID' FROM session WHERE id = ?1)",
    " ORDER BY time_created, id"
);

const SECOND: Tables = tables!(
    "session_v2",
    "SELECT session.*, min(data ->> '$.time.created') AS first_sent, max(data ->> '$.time.created') AS last_sent
     FROM session_v2 AS session JOIN session_message ON session_id = session.id AND json_valid(data)
     GROUP BY session.id",
    "SELECT json_set(data, '$.type', type) FROM session_message WHERE session_id = ?1 AND json_valid(data)",
    " AND seq < (SELECT seq FROM session_message
                 WHERE id = (SELECT revert ->> '$.messageID' FROM session_v2 WHERE id = ?1))",
    " ORDER BY seq"
);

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
    let has_undo = row::parse(string(&row["revert"]))["messageID"].is_string();
    let sql = if has_undo { tables.messages_before_undo } else { tables.messages };
    let records = Records::Rows { database: database.into(), sql };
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
