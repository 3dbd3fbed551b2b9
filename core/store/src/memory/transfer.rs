//! Memories to and from JSON Lines.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::path::Path;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use signet_harness::{hint, text};

use super::{Memory, MemoryError, read, write};
use crate::error::StoreError;
use crate::index::{self, Corpus};
use crate::project::{Identity, Project};
use crate::store::Store;
use crate::{assertions, checkouts};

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

type ProjectOf<'a> = &'a dyn Fn(&Naming) -> Result<Option<Project>, StoreError>;

/// What a row says of its project.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Deserialize)]
pub struct Naming {
    #[serde(rename = "project")]
    pub folder: Option<String>,
    #[serde(rename = "project_identity")]
    pub identity: Option<Identity>,
}

/// One line of an export.
#[derive(Serialize, Deserialize)]
pub(crate) struct Exported {
    #[serde(flatten)]
    pub memory: Memory,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project_identity: Option<Identity>,
}

#[derive(Debug, Default, Serialize)]
pub struct Imported {
    pub added: u32,
    /// Rows whose id, or in their project whose text, was there already, and those that were erased.
    pub skipped: u32,
}

/// Takes every row or none. The input is read and its projects are found first, so that neither a slow pipe nor
/// git holds the store's lock.
pub fn import(store: &Store, input: impl Read, project_of: ProjectOf) -> Result<Imported, MemoryError> {
    let mut bytes = Vec::new();
    check_size(input.take(LARGEST_IMPORT + 1).read_to_end(&mut bytes)? as u64)?;
    let rows = text::decode(&bytes).ok_or_else(|| {
        let line =
            bytes.split(|byte| *byte == b'\n').take_while(|line| str::from_utf8(line).is_ok()).count() + 1;
        MemoryError::BadRow { line, fault: "it is not UTF-8 text".into() }
    })?;
    drop(bytes);

    let lines = || rows.lines().zip(1..).filter(|(row, _)| !row.trim().is_empty());
    let (mut namings, mut places) = (IndexSet::new(), Vec::new());
    for (row, line) in lines() {
        let naming = naming_in(row).map_err(|fault| MemoryError::BadRow { line, fault })?;
        places.push(namings.insert_full(naming).0);
    }
    store.open()?;
    let projects = namings.iter().map(project_of).collect::<Result<Vec<_>, _>>()?;

    let mut imported = Imported::default();
    write::writing(store, |writer| {
        for ((row, line), place) in lines().zip(places) {
            let mut memory = parse(row).map_err(|fault| MemoryError::BadRow { line, fault })?;
            memory.project.clone_from(&projects[place]);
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
pub fn import_file(store: &Store, path: &Path, project_of: ProjectOf) -> Result<Imported, MemoryError> {
    let file = fs_err::File::open(path)?;
    check_size(file.metadata()?.len())?;
    import(store, file, project_of)
}

fn check_size(bytes: u64) -> Result<(), MemoryError> {
    if bytes > LARGEST_IMPORT {
        return Err(MemoryError::Invalid("the file is over the limit of 1 GB; split it".into()));
    }
    Ok(())
}

fn naming_in(row: &str) -> Result<Naming, String> {
    // The full reading of a row has the better message.
    serde_json::from_str(row).map_err(|error| parse(row).err().unwrap_or(error.to_string()))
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
    store: &Store,
    project: Option<&Project>,
    agent: Option<&str>,
    mut to: impl Write,
) -> Result<(), StoreError> {
    let Some(database) = store.existing()? else { return Ok(()) };
    database.read(|db| {
        let sql = format!(
            "{} WHERE (?1 IS NULL OR project = ?1) AND (?2 IS NULL OR owner IN ('', ?2))
             ORDER BY created, project, owner, doc",
            read::SELECT
        );
        let mut identities = BTreeMap::new();
        for found in
            db.prepare(&sql)?.query_map((project.map(|project| &project.id), agent), read::with_doc)?
        {
            let (_, mut memory) = found?;
            // It is its harness's to keep.
            if memory.mirrored {
                continue;
            }
            memory.assertions = assertions::asserted_by(db, &memory.id)?;
            if let Some(project) = &memory.project
                && !identities.contains_key(project)
            {
                identities.insert(project.clone(), checkouts::identity(db, &store.layout, project)?);
            }
            let project_identity = memory.project.as_ref().map(|project| identities[project].clone());
            serde_json::to_writer(&mut to, &Exported { memory, project_identity })
                .map_err(io::Error::from)?;
            writeln!(to)?;
        }
        Ok(to.flush()?)
    })
}
