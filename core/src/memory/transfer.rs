//! Memories to and from JSON Lines.

use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::path::Path;

use serde::Serialize;
use serde_json::{Map, Value};

use super::{Memory, MemoryError, read, write};
use crate::recall::index::{self, Corpus};
use crate::store::StoreError;
use crate::workspace::Project;
use crate::{Signet, graph, hint, text};

const LARGEST_IMPORT: u64 = 1 << 30;
/// What people write in a row. Other keys are ignored, so that other tools' exports can be read.
const KEYS: [&str; 10] = [
    "content",
    "project",
    "type",
    "tags",
    "importance",
    "pinned",
    "agent",
    "private",
    "created_at",
    "updated_at",
];
/// After so many new rows, merging the index is worth its time.
const BULK: u32 = 1_000;

#[derive(Debug, Default, Serialize)]
pub struct Imported {
    pub added: u32,
    /// Rows whose id, or in their project whose text, was there already, and those that were erased.
    pub skipped: u32,
}

/// Takes every row or none; one that names no project goes to `project`, or else is global. The input is read first, so that a slow pipe does not hold the store's lock.
pub fn import(signet: &Signet, input: impl Read, project: Option<&Project>) -> Result<Imported, MemoryError> {
    let mut bytes = Vec::new();
    check_size(input.take(LARGEST_IMPORT + 1).read_to_end(&mut bytes)? as u64)?;
    let rows = text::decode(&bytes).ok_or_else(|| {
        let line =
            bytes.split(|byte| *byte == b'\n').take_while(|line| str::from_utf8(line).is_ok()).count() + 1;
        MemoryError::BadRow { line, fault: "it is not UTF-8 text".into() }
    })?;
    drop(bytes);

    let (mut imported, mut projects) = (Imported::default(), HashMap::new());
    write::writing(signet, |writer| {
        for (row, line) in rows.lines().zip(1..).filter(|(row, _)| !row.trim().is_empty()) {
            let mut memory = parse(row).map_err(|fault| MemoryError::BadRow { line, fault })?;
            memory.project = memory.project.filter(|folder| !folder.is_empty()).map(|folder| {
                let key = |folder: &String| Project::of(&signet.host.resolve(folder, &signet.host.cwd)).key();
                projects.entry(folder).or_insert_with_key(key).clone()
            });
            memory.project = memory.project.or_else(|| project.map(Project::key));
            match writer.insert(memory) {
                Ok(stored) if stored.is_new => imported.added += 1,
                Ok(_) => imported.skipped += 1,
                Err(MemoryError::Invalid(fault)) => return Err(MemoryError::BadRow { line, fault }),
                Err(error) => return Err(error),
            }
        }
        if imported.added >= BULK {
            writer.index()?;
            index::compact(writer.db, Corpus::Memories)?;
        }
        Ok(imported)
    })
}

/// [`import`], refusing a file that is too large before it is read.
pub fn import_file(signet: &Signet, path: &Path, project: Option<&Project>) -> Result<Imported, MemoryError> {
    let file = fs_err::File::open(path)?;
    check_size(file.metadata()?.len())?;
    import(signet, file, project)
}

fn check_size(bytes: u64) -> Result<(), MemoryError> {
    let too_large = || MemoryError::Invalid("the file is over the limit of 1 GB; split it".into());
    (bytes <= LARGEST_IMPORT).then_some(()).ok_or_else(too_large)
}

fn parse(row: &str) -> Result<Memory, String> {
    if !row.trim_start().starts_with('{') {
        return Err("it is not a JSON object".into());
    }
    let mut fields: Map<String, Value> = serde_json::from_str(row)
        .map_err(|error| error.to_string().replace(" at line 1 column ", " at column "))?;
    fields.retain(|_, value| !value.is_null());
    hint::check_spelling(&fields, &KEYS)?;
    serde_path_to_error::deserialize(fields)
        .map_err(|error| format!("`{}`: {}", error.path(), text::one_line(&error.inner().to_string(), 200)))
}

/// Writes the memories of `project`, or else all, the forgotten ones too, oldest first. With `agent`, other
/// agents' private ones are left out.
pub fn export(
    signet: &Signet,
    project: Option<&Project>,
    agent: Option<&str>,
    mut to: impl Write,
) -> Result<(), StoreError> {
    let Some(store) = signet.existing_store()? else { return Ok(()) };
    store.read(|db| {
        let sql = format!(
            "{} WHERE (?1 IS NULL OR project = ?1) AND (?2 IS NULL OR owner IN ('', ?2))
             ORDER BY created, project, owner, doc",
            read::SELECT
        );
        for found in db.prepare(&sql)?.query_map((project.map(Project::key), agent), read::with_doc)? {
            let (_, mut memory) = found?;
            memory.assertions = graph::asserted_by(db, &memory.id)?;
            serde_json::to_writer(&mut to, &memory).map_err(io::Error::from)?;
            writeln!(to)?;
        }
        Ok(to.flush()?)
    })
}
