//! Reading and writing files without surprises: bounded, atomic, and private where they are ours.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

/// The most that Signet reads of a file that a person writes.
pub const TEXT_LIMIT: u64 = 4 << 20;

/// How the name of a file starts while it is being written.
pub const DRAFT: &str = ".signet-draft";

/// Turns "not found" into `None`.
pub fn optional<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            Ok(None)
        }
        other => other.map(Some),
    }
}

/// A file that a person wrote, decoded and with LF line ends; `None` if there is none.
pub fn read_text(path: &Path) -> io::Result<Option<String>> {
    let Some(metadata) = optional(fs_err::metadata(path))? else { return Ok(None) };
    let refuse = |why: &str| Err(io::Error::other(format!("`{}` {why}", path.display())));
    // Opening a named pipe would wait for ever.
    if !metadata.is_file() {
        return refuse("is not a file");
    }
    if metadata.len() > TEXT_LIMIT {
        return refuse(&format!("is over the limit of {} MB", TEXT_LIMIT >> 20));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    fs_err::File::open(path)?.take(TEXT_LIMIT).read_to_end(&mut bytes)?;
    match crate::text::decode(&bytes) {
        Some(text) => Ok(Some(text)),
        None => refuse("is not UTF-8 text; save it as UTF-8"),
    }
}

/// A JSON file that a person wrote, comments and all. A missing or empty one is the default value.
pub fn read_json<T: DeserializeOwned + Default>(path: &Path) -> io::Result<T> {
    let text = read_text(path)?.unwrap_or_default();
    jsonc_parser::parse_to_serde_value::<Option<T>>(&text, &Default::default())
        .map(Option::unwrap_or_default)
        .map_err(|error| io::Error::other(format!("`{}` does not parse: {error}", path.display())))
}

/// Replaces a file all at once. A link is followed and the mode is kept; a new file is owner-only.
pub fn write_atomic(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(path, bytes, std::fs::File::sync_all)
}

/// The same without waiting for the disk, for a file that can be written again if a power cut spoils it.
pub fn write_derived(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(path, bytes, |_| Ok(()))
}

fn replace(path: &Path, bytes: &[u8], flush: fn(&std::fs::File) -> io::Result<()>) -> io::Result<()> {
    let path = link_target(path);
    let folder = path.parent().unwrap_or(Path::new("."));
    let named = |error: io::Error| {
        io::Error::new(error.kind(), format!("cannot write `{}`: {error}", path.display()))
    };
    // Writers take turns at one draft a folder, so what a killed one leaves goes with the next write.
    // Where a folder cannot be locked, each has a draft of its own.
    let turn = lock_folder(folder);
    if turn.is_some() {
        optional(fs_err::remove_file(folder.join(DRAFT)))?;
    }
    let mut builder = tempfile::Builder::new();
    let mut draft = builder
        .prefix(DRAFT)
        .rand_bytes(if turn.is_some() { 0 } else { 6 })
        .tempfile_in(folder)
        .map_err(named)?;
    draft.as_file_mut().write_all(bytes).map_err(named)?;
    if let Some(metadata) = optional(fs_err::metadata(&path))? {
        draft.as_file().set_permissions(metadata.permissions()).map_err(named)?;
    }
    flush(draft.as_file()).map_err(named)?;
    draft.persist(&path).map(drop).map_err(|failure| named(failure.error))
}

/// Keeps others who ask for this lock waiting until it is dropped. `None` where a folder cannot be locked.
fn lock_folder(folder: &Path) -> Option<std::fs::File> {
    std::fs::File::open(folder).ok().filter(|folder| folder.lock().is_ok())
}

/// The same for a folder of ours. Windows locks no folder, and its lock on a file keeps readers out too, so there
/// an empty file beside the folder stands in.
pub fn lock_own_folder(folder: &Path) -> Option<std::fs::File> {
    if cfg!(unix) || !folder.is_dir() {
        return lock_folder(folder);
    }
    let stand_in = open_private(&folder.with_added_extension("lock")).ok()?.into_file();
    stand_in.lock().ok().map(|()| stand_in)
}

/// Whether `path` is what a killed [`write_atomic`] leaves behind.
pub fn is_draft(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(DRAFT))
}

/// Deletes what killed writers left in `folder`, once no writer is at work there.
pub fn remove_drafts(folder: &Path) -> io::Result<()> {
    let Some(entries) = optional(fs_err::read_dir(folder))? else { return Ok(()) };
    let _turn = lock_folder(folder);
    for entry in entries {
        let path = entry?.path();
        if is_draft(&path) {
            optional(fs_err::remove_file(path))?;
        }
    }
    Ok(())
}

/// Adds a line to a log of ours in one write, so that no other writer's line lands inside it. It starts with
/// a line end of its own, in case a full disk cut the last line short.
pub fn append_line(path: &Path, line: &str) -> io::Result<fs_err::File> {
    let mut file = private_options().append(true).open(path)?;
    file.write_all(format!("\n{line}").as_bytes())?;
    Ok(file)
}

/// Writes a small JSON file of ours in place, without waiting for the disk.
pub fn write_own(path: &Path, value: &impl Serialize) -> io::Result<()> {
    let (mut file, json) = (open_private(path)?, serde_json::to_vec(value)?);
    file.write_all(&json)?;
    file.set_len(json.len() as u64)
}

/// A JSON file of ours. `None` if it is gone, is being written, or is a later release's.
pub fn read_own<T: DeserializeOwned>(path: &Path) -> io::Result<Option<T>> {
    let bytes = optional(fs_err::read(path))?.unwrap_or_default();
    Ok(serde_json::from_slice(&bytes).ok())
}

/// The lines of a log of ours that are whole, each a JSON value.
pub fn read_lines<T: DeserializeOwned>(path: &Path) -> io::Result<Vec<T>> {
    let bytes = optional(fs_err::read(path))?.unwrap_or_default();
    Ok(bytes.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect())
}

/// Opens a file of ours to write to or lock, creating it for the owner alone and truncating nothing.
pub fn open_private(path: &Path) -> io::Result<fs_err::File> {
    private_options().truncate(false).open(path)
}

fn private_options() -> fs_err::OpenOptions {
    let mut options = fs_err::OpenOptions::new();
    #[cfg(unix)]
    fs_err::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true);
    options
}

/// Creates a folder and its parents, for the owner alone.
pub fn create_private_dir(path: &Path) -> io::Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder
        .recursive(true)
        .create(path)
        .map_err(|error| io::Error::new(error.kind(), format!("cannot create `{}`: {error}", path.display())))
}

/// Creates a folder of ours: owner-only, and ignored by git with no edit to the user's `.gitignore`.
pub fn create_ignored_dir(path: &Path) -> io::Result<()> {
    let ignore = path.join(".gitignore");
    if ignore.exists() {
        return Ok(());
    }
    create_private_dir(path)?;
    write_atomic(&ignore, b"*\n")
}

/// What lies in a folder, in order of name. One that cannot be read has nothing.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs_err::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()).collect();
    paths.sort();
    paths
}

/// The files in and below a folder, down to so many levels, whose names have one of these endings.
pub fn below(folder: &Path, levels: usize, endings: &[&str]) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in entries(folder) {
        if endings.iter().any(|ending| path.to_string_lossy().ends_with(ending)) && path.is_file() {
            found.push(path);
        } else if levels > 0 && path.is_dir() {
            found.extend(below(&path, levels - 1, endings));
        }
    }
    found
}

/// Where a chain of links ends, whether or not anything is there.
pub fn link_target(path: &Path) -> PathBuf {
    const LONGEST_CHAIN: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(LONGEST_CHAIN).last().unwrap_or_default()
}

/// The one spelling of a path: links resolved as far as it exists.
pub fn canonical(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => canonical(parent).join(name),
        _ => path.to_owned(),
    })
}

/// Whether two paths lead to the same file.
pub fn same(a: &Path, b: &Path) -> bool {
    a == b || canonical(a) == canonical(b)
}

/// SHA-256 in hex.
pub fn sha256(bytes: &[u8]) -> String {
    crate::text::hex(&Sha256::digest(bytes))
}

#[cfg(unix)]
pub fn is_writable(path: &Path) -> bool {
    rustix::fs::access(path, rustix::fs::Access::WRITE_OK).is_ok()
}

#[cfg(not(unix))]
pub fn is_writable(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.is_dir() || !metadata.permissions().readonly())
}
