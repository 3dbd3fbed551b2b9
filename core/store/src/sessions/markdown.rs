//! Each session's summary and transcript under `sessions/`, for agents and people to read directly.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use rusqlite::Connection;
use signet_harness::{files, injected, text};

use super::progress::{Progress, Written};
use super::{Session, Turn, TurnKind, read};
use crate::error::StoreError;
use crate::ids::SessionId;
use crate::project::Project;
use crate::store::Store;

pub(super) const SUMMARY: &str = ".summary.md";
pub(super) const TRANSCRIPT: &str = ".transcript.md";
/// Of the summary file, which is rewritten after every turn.
const MOST_STRETCHES: u32 = 10;
const LONGEST_KEY: usize = 200;
const TURNS_AT_A_TIME: u32 = 200;
/// Of the time with which a file's name starts.
const TIME_WIDTH: usize = "2027-01-02-0930".len();

/// Two projects may have one name, so the short id follows it.
pub(crate) fn folder(store: &Store, project: Option<&Project>) -> PathBuf {
    let named = |project: &Project| {
        let name = Path::new(&*project.id).file_name().unwrap_or_default().to_string_lossy();
        let name: String = name.chars().take(40).map(|c| if c.is_alphanumeric() { c } else { '-' }).collect();
        format!("{name}-{}", project.id.short())
    };
    store.layout.sessions_dir().join(project.map_or("no-project".into(), named))
}

fn name(session: &Session, ending: &str) -> String {
    format!("{}-{}{ending}", session.started.strftime("%Y-%m-%d-%H%M"), session.id)
}

pub(super) fn path(store: &Store, session: &Session, ending: &str) -> PathBuf {
    folder(store, session.project.as_ref()).join(name(session, ending))
}

/// Said text is quoted, so that none of it reads as a heading of ours, or drives the terminal that shows it.
pub(super) fn quoted(text: &str) -> String {
    text::inert(&injected::quote(text))
        .lines()
        .map(|line| if line.is_empty() { ">\n".into() } else { format!("> {line}\n") })
        .collect()
}

pub(super) fn write(
    store: &Store,
    db: &Connection,
    session: &Session,
    progress: &Progress,
) -> Result<Written, StoreError> {
    files::create_ignored_dir(&store.layout.sessions_dir())?;
    files::create_private_dir(&folder(store, session.project.as_ref()))?;
    write_summary(store, db, session)?;
    if session.turns == 0 || progress.is_expiring {
        files::optional(fs_err::remove_file(path(store, session, TRANSCRIPT)))?;
        return Ok(Written::default());
    }
    append_transcript(store, db, session, progress)
}

pub(super) fn write_summary(store: &Store, db: &Connection, session: &Session) -> Result<(), StoreError> {
    let Session { id, harness, key, started, ended, turns, .. } = session;
    let key = injected::quote(&text::one_line(key, LONGEST_KEY));
    let (started, ended) = (store.clock.show_time(*started), store.clock.show_time(*ended));
    let mut file = format!(
        "# Session {id}\n\n{}\n- In {harness}, {started} to {ended}, as {key}\n",
        quoted(&read::summary(db, session)?)
    );
    if *turns > 0 {
        file += &format!("- [Transcript]({}), {turns} turns\n", name(session, TRANSCRIPT));
    }
    for (label, relatives) in [("Parent", read::parents(db, id)?), ("Child", read::children(db, id)?)] {
        for (relative, relation) in
            relatives.iter().filter(|(relative, _)| relative.project == session.project)
        {
            file += &format!("- {label} ({relation}): [{}]({})\n", relative.id, name(relative, SUMMARY));
        }
    }
    for task in &session.recap.tasks {
        let mark = if task.is_done { 'x' } else { ' ' };
        file += &format!("- [{mark}] {}\n", text::inert(&injected::quote(&task.text)));
    }
    let ends = read::summaries(db, session, u32::MAX, MOST_STRETCHES)?;
    for end in ends.iter().filter(|end| end.kind == TurnKind::Compaction) {
        file += &format!("\n## Compacted stretch {id}.{}\n\n{}", end.number, quoted(&end.text));
    }
    let path = path(store, session, SUMMARY);
    if files::read_text(&path).ok().flatten().as_ref() != Some(&file) {
        files::write_derived(&path, file.as_bytes())?;
    }
    Ok(())
}

fn append_transcript(
    store: &Store,
    db: &Connection,
    session: &Session,
    progress: &Progress,
) -> Result<Written, StoreError> {
    let mut file = files::open_private(&path(store, session, TRANSCRIPT))?;
    let mut written =
        if file.metadata()?.len() < progress.written.bytes { Written::default() } else { progress.written };
    file.set_len(written.bytes)?;
    file.seek(SeekFrom::Start(written.bytes))?;
    let mut file = BufWriter::new(file);
    let mut append = |part: String| file.write_all(part.as_bytes()).map(|()| part.len() as u64);
    if written.bytes == 0 {
        written.bytes = append(format!(
            "# Transcript of session {}\n\n[Summary]({})\n",
            session.id,
            name(session, SUMMARY)
        ))?;
    }
    let mut before_last = written;
    while let turns = read::turns_from(db, session, written.through_turn + 1, TURNS_AT_A_TIME)?
        && !turns.is_empty()
    {
        for turn in turns {
            let bytes = written.bytes + append(shown(store, &turn))?;
            before_last = std::mem::replace(&mut written, Written { through_turn: turn.number, bytes });
        }
    }
    file.flush()?;
    Ok(if progress.last_is_provisional { before_last } else { written })
}

/// Speech has a heading, and work is a list below it.
fn shown(store: &Store, turn: &Turn) -> String {
    let label = format!("{}. {}", turn.number, turn.kind.name());
    if turn.kind.is_work() {
        return format!("- {label}: {}\n", text::inert(&injected::quote(&turn.text)));
    }
    format!("\n## {label}, {}\n\n{}", store.clock.show_time(turn.at), quoted(&turn.text))
}

/// Deletes these sessions' files, in whichever project and among the saved copies, and any that a killed capture
/// left half written beside them. Returns whether there were any.
pub(super) fn remove_anywhere(store: &Store, ids: &BTreeSet<&SessionId>) -> io::Result<bool> {
    let mut folders = store.layout.saved_dirs();
    for folder in files::optional(fs_err::read_dir(store.layout.sessions_dir()))?.into_iter().flatten() {
        folders.push(folder?.path());
    }
    let mut had_files = false;
    for folder in folders.iter().filter(|folder| folder.is_dir()) {
        for entry in fs_err::read_dir(folder)? {
            let path = entry?.path();
            let id = id_in_name(&path, SUMMARY).or_else(|| id_in_name(&path, TRANSCRIPT));
            if id.is_some_and(|id| ids.contains(&id)) {
                fs_err::remove_file(path)?;
                had_files = true;
            }
        }
        files::remove_drafts(folder)?;
    }
    Ok(had_files)
}

/// Deletes the two files that the session writes to.
pub(crate) fn remove_own(store: &Store, session: &Session) -> io::Result<()> {
    for ending in [SUMMARY, TRANSCRIPT] {
        files::optional(fs_err::remove_file(path(store, session, ending)))?;
    }
    Ok(())
}

fn files_of(store: &Store, session: &Session, ending: &str) -> io::Result<Vec<PathBuf>> {
    files_in(&folder(store, session.project.as_ref()), &session.id, ending)
}

/// Found by the id alone: a capture that was rolled back may have named them after another time.
fn files_in(folder: &Path, id: &SessionId, ending: &str) -> io::Result<Vec<PathBuf>> {
    let entries = files::optional(fs_err::read_dir(folder))?;
    let name = format!("-{id}{ending}");
    let entries = entries.into_iter().flatten().flatten();
    let is_ours =
        |entry: &fs_err::DirEntry| entry.file_name().to_string_lossy().get(TIME_WIDTH..) == Some(&name);
    Ok(entries.filter(is_ours).map(|entry| entry.path()).collect())
}

/// The session that a file with this `ending` is named after.
pub(super) fn id_in_name(path: &Path, ending: &str) -> Option<SessionId> {
    let after_time = path.file_name()?.to_str()?.get(TIME_WIDTH..)?;
    Some(after_time.strip_prefix('-')?.strip_suffix(ending)?.into())
}

/// The harness, and its id for the session, as the summary file has them.
pub(super) fn read_origin(store: &Store, session: &Session) -> io::Result<Option<(String, String)>> {
    let Some(path) = files_of(store, session, SUMMARY)?.pop() else { return Ok(None) };
    let file = files::read_text(&path)?.unwrap_or_default();
    let line = file.lines().find_map(|line| line.strip_prefix("- In ")?.split_once(", "));
    Ok(line.map(|(harness, rest)| {
        let key = rest.split_once(", as ").map_or(&*session.id, |(_, key)| key);
        (harness.into(), key.into())
    }))
}

/// The turns in the transcript file, with their times to the minute.
pub(super) fn read_turns(store: &Store, session: &Session) -> io::Result<Vec<Turn>> {
    let Some(path) = files_of(store, session, TRANSCRIPT)?.pop() else { return Ok(Vec::new()) };
    turns_in(store, &path)
}

pub(super) fn turns_in(store: &Store, path: &Path) -> io::Result<Vec<Turn>> {
    let file = String::from_utf8_lossy(&fs_err::read(path)?).into_owned();
    let turn = |section: &str| {
        let (heading, body) = section.split_once("\n\n")?;
        let (number, rest) = heading.split_once(". ")?;
        let (kind, time) = rest.split_once(", ")?;
        let lines = body.lines().filter_map(|line| line.strip_prefix('>'));
        let lines: Vec<_> = lines.map(|line| line.strip_prefix(' ').unwrap_or(line)).collect();
        Some(Turn {
            number: number.parse().ok()?,
            kind: TurnKind::named(kind)?,
            at: store.clock.zone().to_timestamp(time.parse().ok()?).ok()?,
            text: lines.join("\n"),
        })
    };
    let mut turns = Vec::new();
    for section in file.split("\n## ").skip(1) {
        let Some(said) = turn(section) else { continue };
        let work = |line: &str| {
            let (number, rest) = line.strip_prefix("- ")?.split_once(". ")?;
            let (kind, text) = rest.split_once(": ")?;
            Some(Turn {
                number: number.parse().ok()?,
                kind: TurnKind::named(kind)?,
                at: said.at,
                text: text.into(),
            })
        };
        let work: Vec<_> = section.lines().filter_map(work).collect();
        turns.push(said);
        turns.extend(work);
    }
    Ok(turns)
}

pub(super) fn has_files(store: &Store, session: &Session) -> bool {
    path(store, session, SUMMARY).exists()
}

/// The project's summary files, newest first, for when the store cannot be read.
pub fn summary_files(store: &Store, project: &Project) -> io::Result<Vec<PathBuf>> {
    let Some(folder) = likely_folder(store, project) else { return Ok(Vec::new()) };
    let entries = files::optional(fs_err::read_dir(folder))?;
    let paths = entries.into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths: Vec<_> = paths.filter(|path| path.to_string_lossy().ends_with(SUMMARY)).collect();
    paths.sort_by_cached_key(|path| {
        Reverse((path.metadata().and_then(|it| it.modified()).ok(), path.clone()))
    });
    Ok(paths)
}

/// Without the store, a project's id is taken to be its folder. Files that are older than that folder, or than
/// the repository in it, may be those of a project that lay there before.
fn likely_folder(store: &Store, project: &Project) -> Option<PathBuf> {
    if !project.is_unknown() {
        return Some(folder(store, Some(project)));
    }
    let guess = folder(store, Some(&Project::named(project.folder.display().to_string())));
    let created = |path: &Path| path.metadata().and_then(|file| file.created()).ok();
    let checkout_created = created(&project.folder.join(".git")).or(created(&project.folder));
    if created(&guess) < checkout_created { None } else { Some(guess) }
}
