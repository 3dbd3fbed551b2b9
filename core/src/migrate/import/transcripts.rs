//! The places in which old releases kept transcripts and summaries besides the table of summaries. They
//! are first only located, and read one at a time.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use signet_harness::files;
use signet_store::sessions::{Past, TurnKind};
use signet_store::{Project, SessionId};

use super::ImportError;
use super::old_store::{self, OldStore, Row};

/// Each table of transcripts, with its column for the text.
const TABLES: [(&str, &str); 2] = [("summary_jobs", "transcript"), ("session_transcripts", "content")];

#[derive(Default)]
pub(super) struct Found {
    /// By the harness's key for the session.
    pub transcripts: BTreeMap<String, Transcript>,
    pub summary_files: Vec<PathBuf>,
}

pub(super) struct Transcript {
    pub session: Past,
    source: Source,
    bytes: usize,
}

enum Source {
    Row {
        table: &'static str,
        column: &'static str,
        rowid: i64,
    },
    Markdown(PathBuf),
    /// Where its lines start in a file that holds many sessions.
    Lines(PathBuf, Vec<u64>),
}

/// A line of `transcript.jsonl`, or with no `role` and `content` the front matter of a Markdown file.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Record {
    session_key: Option<String>,
    session_id: Option<String>,
    harness: Option<String>,
    project: Option<String>,
    agent_id: Option<String>,
    captured_at: Option<String>,
    role: String,
    content: String,
}

pub(super) fn find(old: &OldStore, folder: &Path) -> Result<Found, ImportError> {
    let mut found = Found::default();
    for (table, column) in TABLES {
        old.each(&[table], &format!("SELECT rowid AS place, * FROM {table}"), [], |row| {
            let source = Source::Row { table, column, rowid: row.number("place").unwrap_or_default() as i64 };
            found.offer(Transcript {
                session: described_by(&row),
                source,
                bytes: row.text(column).map_or(0, |it| it.len()),
            });
            Ok::<_, ImportError>(())
        })?;
    }
    let entries = files::optional(fs_err::read_dir(folder))?.into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    for path in paths {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name.ends_with("--transcript.md") {
            let (front, body) = read_markdown(&path)?;
            found.offer(Transcript {
                session: front.session(&path),
                bytes: body.len(),
                source: Source::Markdown(path),
            });
        } else if name.ends_with(".md") && name.starts_with(|c: char| c.is_ascii_digit()) {
            found.summary_files.push(path);
        } else {
            let logs = ["transcript.jsonl", "transcripts/transcript.jsonl"].map(|log| path.join(log));
            logs.iter().filter(|log| log.is_file()).try_for_each(|log| found.index_log(log))?;
        }
    }
    Ok(found)
}

/// The session that a dated Markdown file sums up. Users keep notes of their own in the same folder.
pub(super) fn summary_in(path: &Path) -> io::Result<Option<Past>> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let (front, body) = read_markdown(path)?;
    let is_summary = name.ends_with("--summary.md")
        || body.lines().next().is_some_and(|title| title.ends_with("Session Notes"));
    if !is_summary {
        return Ok(None);
    }
    Ok(Some(Past { id: SessionId::of("", &name), summary: Some(body), ..front.session(path) }))
}

impl Found {
    /// A session's transcript may have been kept several times as it grew.
    fn offer(&mut self, transcript: Transcript) {
        let key = transcript.session.key.clone();
        if transcript.bytes > self.transcripts.get(&key).map_or(0, |earlier| earlier.bytes) {
            self.transcripts.insert(key, transcript);
        }
    }

    fn index_log(&mut self, path: &Path) -> io::Result<()> {
        let mut sessions: BTreeMap<String, (Past, Vec<u64>, usize)> = BTreeMap::new();
        let mut start = 0;
        for line in BufReader::new(fs_err::File::open(path)?).split(b'\n') {
            let line = line?;
            if let Ok(record) = serde_json::from_slice::<Record>(&line) {
                let now = record.session(path);
                let (session, starts, bytes) =
                    sessions.entry(now.key.clone()).or_insert((now.clone(), Vec::new(), 0));
                session.ended = now.ended;
                starts.push(start);
                *bytes += record.role.len() + record.content.len() + 3;
            }
            start += line.len() as u64 + 1;
        }
        for (session, starts, bytes) in sessions.into_values() {
            self.offer(Transcript { session, source: Source::Lines(path.into(), starts), bytes });
        }
        Ok(())
    }
}

impl Transcript {
    pub fn turns(&self, old: &OldStore) -> Result<Vec<(TurnKind, String)>, ImportError> {
        let mut turns = Vec::new();
        match &self.source {
            Source::Row { table, column, rowid } => {
                old.each(&[], &format!("SELECT {column} FROM {table} WHERE rowid = ?"), [rowid], |row| {
                    turns = labelled_turns(&row.text(column).unwrap_or_default());
                    Ok::<_, ImportError>(())
                })?;
            }
            Source::Markdown(path) => turns = labelled_turns(&read_markdown(path)?.1),
            Source::Lines(path, starts) => {
                let mut file = BufReader::new(fs_err::File::open(path)?);
                for start in starts {
                    file.seek(SeekFrom::Start(*start))?;
                    let record = Record::deserialize(&mut serde_json::Deserializer::from_reader(&mut file));
                    let Record { role, content, .. } = record.map_err(io::Error::from)?;
                    turns.push((if role == "user" { TurnKind::User } else { TurnKind::Assistant }, content));
                }
            }
        }
        Ok(turns)
    }
}

impl Record {
    /// Without a time of its own it has the day that starts the file's name.
    fn session(&self, file: &Path) -> Past {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let at = self.captured_at.as_deref().or(name.get(..10)).and_then(old_store::time).unwrap_or_default();
        Past {
            harness: self.harness.clone().unwrap_or_default(),
            key: self.session_key.clone().or(self.session_id.clone()).unwrap_or(name.into()),
            project: self.project.clone().map(Project::named),
            agent: self.agent_id.clone(),
            started: at,
            ended: at,
            ..Past::default()
        }
    }
}

fn read_markdown(path: &Path) -> io::Result<(Record, String)> {
    let text = String::from_utf8_lossy(&fs_err::read(path)?).replace("\r\n", "\n");
    let (front, body) = signet_harness::text::split_front_matter(&text);
    Ok((crate::config::front_matter(front), body.trim().into()))
}

/// Turns that open with `User: ` or `Assistant: `.
fn labelled_turns(text: &str) -> Vec<(TurnKind, String)> {
    let mut turns: Vec<(TurnKind, String)> = Vec::new();
    for line in text.lines() {
        let labelled = line.split_once(": ").and_then(|(label, said)| match label.to_lowercase().as_str() {
            "user" | "human" => Some((TurnKind::User, said.into())),
            "assistant" => Some((TurnKind::Assistant, said.into())),
            _ => None,
        });
        match (labelled, turns.last_mut()) {
            (None, Some((_, said))) => said.extend(["\n", line]),
            (turn, _) => turns.push(turn.unwrap_or((TurnKind::User, line.into()))),
        }
    }
    turns
}

/// What a row of any of the old tables says of its session. The project is still a raw folder.
pub(super) fn described_by(row: &Row) -> Past {
    let time = |column| row.time(column).or(row.time("created_at")).unwrap_or_default();
    Past {
        harness: row.text("harness").unwrap_or_default(),
        key: row.text("session_key").or(row.text("id")).unwrap_or_default(),
        project: row.text("project").map(Project::named),
        agent: row.text("agent_id"),
        started: time("earliest_at"),
        ended: row.time("updated_at").unwrap_or(time("latest_at")),
        ..Past::default()
    }
}
