//! The sessions that OpenClaw has kept. Its databases hold credentials too, in tables that are never read.

use std::io;
use std::path::{Path, PathBuf};

use serde_json::Value;
use signet_harness::row::{self, string};
use signet_harness::{Archive, Entry, History, Host, Namer, PastSession, Records, files};

use crate::profile::Profile;

const TABLES: &str = "
    SELECT name FROM sqlite_schema WHERE type = 'table' UNION SELECT name FROM pragma_table_info('transcript_events')";

/// The branch that the user is on, with the events that newer releases compress.
const LIVE_EVENTS: &str = "
    SELECT coalesce(event_json, event_zstd) FROM transcript_events WHERE session_id = ?1 AND (
        seq IN (SELECT event_seq FROM session_transcript_active_events WHERE session_id = ?1)
        OR NOT EXISTS (SELECT 1 FROM session_transcript_active_events WHERE session_id = ?1)
    ) ORDER BY seq";
const ALL_EVENTS: &str =
    "SELECT coalesce(event_json, event_zstd) FROM transcript_events WHERE session_id = ? ORDER BY seq";
const PLAIN_EVENTS: &str = "SELECT event_json FROM transcript_events WHERE session_id = ? ORDER BY seq";
const COLD_EVENTS: &str = "SELECT archive_blob FROM session_transcript_cold_archives WHERE session_id = ?";

const WINDOWS: &str = "
    SELECT session_windows.*,
        (SELECT min(created_at) FROM transcript_events WHERE session_id = session_windows.session_id) AS first_event,
        (SELECT max(created_at) FROM transcript_events WHERE session_id = session_windows.session_id) AS last_event,
        (SELECT event_json FROM transcript_events WHERE session_id = session_windows.session_id ORDER BY seq) AS header
    FROM session_windows";
const NODES: &str = "SELECT session_key, label, display_name, spawned_by FROM session_nodes";
const COLD: &str = "SELECT session_id, storage, archive_name FROM session_transcript_cold_archives";

pub fn list(host: &Host, archive: &dyn Archive) -> History {
    let mut history = History::default();
    for profile in Profile::all(host) {
        for folder in files::entries(&profile.state.join("agents")) {
            let agent = Agent { folder, workspace: profile.state.join("workspace"), archive };
            let (database, index) = (agent.database(), agent.folder.join("sessions/sessions.json"));
            if database.is_file() {
                history.add(&database, agent.sessions_in_database());
            }
            if index.is_file() {
                history.add(&index, agent.sessions_in_files(&index));
            }
        }
    }
    history
}

/// What OpenClaw knows of a session besides its events.
struct Chat<'a> {
    key: &'a str,
    kind: &'a str,
    channel: &'a str,
    is_subagent: bool,
    title: &'a str,
}

impl Chat<'_> {
    /// Nothing says whose errand a subagent ran, so it may have been a guest's.
    fn may_be_owners(&self) -> bool {
        const NOT_OWNERS: [&str; 6] =
            [":group:", ":channel:", ":subagent:", ":cron:", ":hook:", ":incognito-"];
        !self.is_subagent
            && !["group", "channel"].contains(&self.kind)
            && !NOT_OWNERS.iter().any(|part| self.key.contains(part))
    }

    fn describe(&self, session: PastSession) -> PastSession {
        PastSession {
            name: Some(self.key.into()),
            is_shared: !["", "webchat"].contains(&self.channel),
            extra: Vec::from_iter(Entry::title(Namer::Harness, self.title)),
            ..session
        }
    }
}

struct Agent<'a> {
    folder: PathBuf,
    /// For a session that does not say where it ran.
    workspace: PathBuf,
    archive: &'a dyn Archive,
}

impl Agent<'_> {
    fn database(&self) -> PathBuf {
        self.folder.join("agent/openclaw-agent.sqlite")
    }

    fn sessions_in_database(&self) -> io::Result<Vec<PastSession>> {
        let database = self.database();
        let names = self.archive.query(&database, TABLES)?;
        let has = |name: &str| names.iter().any(|row| row["name"] == name);
        let rows_of =
            |table, sql| if has(table) { self.archive.query(&database, sql) } else { Ok(Vec::new()) };
        let events = match (has("event_zstd"), has("session_transcript_active_events")) {
            (true, true) => LIVE_EVENTS,
            (true, false) => ALL_EVENTS,
            (false, _) => PLAIN_EVENTS,
        };
        let nodes = rows_of("session_nodes", NODES)?;
        let cold = rows_of("session_transcript_cold_archives", COLD)?;

        let mut sessions = Vec::new();
        for window in rows_of("session_windows", WINDOWS)? {
            let node = nodes
                .iter()
                .find(|node| node["session_key"] == window["session_key"])
                .unwrap_or(&Value::Null);
            let chat = Chat {
                key: string(&window["session_key"]),
                kind: string(&window["chat_type"]),
                channel: string(&window["channel"]),
                is_subagent: node["spawned_by"].is_string() || window["spawned_by"].is_string(),
                title: node["label"].as_str().unwrap_or(string(&node["display_name"])),
            };
            let records = match cold.iter().find(|cold| cold["session_id"] == window["session_id"]) {
                Some(cold) if cold["storage"] == "file" => {
                    Records::File(self.folder.join("sessions/cold").join(string(&cold["archive_name"])))
                }
                Some(_) => Records::Rows { database: database.clone(), sql: COLD_EVENTS },
                None => Records::Rows { database: database.clone(), sql: events },
            };
            if chat.may_be_owners() {
                sessions.push(chat.describe(self.session(&window, records)));
            }
        }
        Ok(sessions)
    }

    fn session(&self, window: &Value, records: Records) -> PastSession {
        let time = |column: &str| row::milliseconds(&window[column]);
        let (created, changed) =
            (time("created_at").or(time("first_event")), time("last_event").or(time("updated_at")));
        let cwd = self.folder_in(string(&window["header"]));
        let id = string(&window["session_id"]);
        let session =
            PastSession::new(id, records, &cwd, created.unwrap_or_default(), changed.unwrap_or_default());
        PastSession { began: time("first_event"), ..session }
    }

    /// Before 2026.7.2. A file that the index no longer lists may have been a group's.
    fn sessions_in_files(&self, index: &Path) -> io::Result<Vec<PastSession>> {
        let entries: Value = serde_json::from_slice(&fs_err::read(index)?)?;
        let mut sessions = Vec::new();
        for (key, entry) in entries.as_object().into_iter().flatten() {
            let chat = Chat {
                key,
                kind: string(&entry["chatType"]),
                channel: entry["lastChannel"].as_str().unwrap_or(string(&entry["channel"])),
                is_subagent: entry["spawnedBy"].is_string(),
                title: entry["label"].as_str().unwrap_or(string(&entry["displayName"])),
            };
            let id = string(&entry["sessionId"]);
            let file = index.with_file_name(format!("{id}.jsonl"));
            if chat.may_be_owners() && file.is_file() {
                let header = self.archive.find_line(&file, &|_| true)?.unwrap_or_default();
                sessions.push(chat.describe(PastSession::in_file(id, &file, &self.folder_in(&header))?));
            }
        }
        Ok(sessions)
    }

    fn folder_in(&self, header: &str) -> String {
        row::parse(header)["cwd"].as_str().map_or_else(|| self.workspace.display().to_string(), str::to_owned)
    }
}
