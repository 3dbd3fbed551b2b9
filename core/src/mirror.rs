//! Keeping a harness's own memory as its projects' memories, for the other harnesses. Its files are only read.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use signet_harness::{Connector, Note, OwnMemory, files, text};
use signet_store::imported::Ledger;
use signet_store::memory::mirror::{self, Folder};
use signet_store::memory::{LONGEST_CONTENT, Memory, MemoryError};
use signet_store::sessions::{self, Notes};
use signet_store::{Caller, ForgottenProjects, Project, SessionId, StoreError};

use crate::archive::Reader;
use crate::projects::Finder;
use crate::signet::Signet;

/// How far below a folder of memory a change is noticed.
const LEVELS: usize = 2;
/// Below that of a memory that someone chose to store.
const IMPORTANCE: f64 = 0.6;

/// Whether the user has let Signet read this harness's own memory.
pub fn has_consent(signet: &Signet, connector: &dyn Connector) -> bool {
    consent_file(signet, connector).exists()
}

pub(crate) fn note_consent(signet: &Signet, connector: &dyn Connector) -> io::Result<()> {
    files::create_ignored_dir(&signet.workspace.state_dir())?;
    files::open_private(&consent_file(signet, connector)).map(drop)
}

pub fn withdraw_consent(signet: &Signet, connector: &dyn Connector) -> io::Result<()> {
    files::optional(fs_err::remove_file(consent_file(signet, connector))).map(drop)
}

/// Follows the changes in the caller's project, which costs a listing of one folder if there are none.
pub(crate) fn follow_project(signet: &Signet, caller: &Caller, wait: Duration) -> Result<(), MemoryError> {
    for connector in mirrored(signet).filter(|connector| Some(connector.id()) != caller.harness) {
        for folder in connector.memory_folders(&signet.host, Some(&caller.project.folder)) {
            if let Some(stamp) = new_stamp(signet, &folder)? {
                signet.store.without_waiting_over(wait, || follow(signet, connector, &folder, stamp))?;
            }
        }
    }
    Ok(())
}

/// Follows the changes in every project.
pub fn follow_all(signet: &Signet) -> Result<(), MemoryError> {
    for connector in mirrored(signet) {
        let folders = connector.memory_folders(&signet.host, None);
        for folder in &folders {
            if let Some(stamp) = new_stamp(signet, folder)? {
                follow(signet, connector, folder, stamp)?;
            }
        }
        for stored in mirror::folders(&signet.store, connector.id())? {
            if folders.iter().all(|folder| in_store(folder) != stored) {
                mirror::replace(&signet.store, &stored, Vec::new())?;
                Ledger::new(&signet.store).note(&[(stored.name().into(), String::new())])?;
            }
        }
    }
    Ok(())
}

/// The projects whose mirror is out of date, each with the number of its notes that are new. Nothing is written.
pub(crate) fn due(signet: &Signet, connector: &dyn Connector) -> Result<Vec<(Project, usize)>, StoreError> {
    let (finder, mut due) = (signet.projects().without_saving(), Vec::new());
    for folder in connector.memory_folders(&signet.host, None) {
        if new_stamp(signet, &folder)?.is_some()
            && let Some((project, notes)) = notes_in(signet, &finder, connector, &folder)?
        {
            let (ledger, stored, mut new) = (Ledger::read_only(&signet.store), in_store(&folder), 0);
            for note in notes {
                new += usize::from(!ledger.knows(&stored.id_of(&note.name))?);
            }
            due.push((project, new));
        }
    }
    Ok(due)
}

/// While capture is off or in doubt, a mirror stays as it is.
pub fn mirrored(signet: &Signet) -> impl Iterator<Item = &'static dyn Connector> {
    let is_mirrored = |connector: &&dyn Connector| {
        connector.harness().has_own_memory
            && has_consent(signet, *connector)
            && signet.config().capture.enabled
    };
    signet.harnesses.iter().filter(is_mirrored)
}

fn consent_file(signet: &Signet, connector: &dyn Connector) -> PathBuf {
    signet.workspace.state_dir().join(format!("{}.mirror", connector.id()))
}

fn in_store(folder: &Path) -> Folder {
    Folder::named(&folder.to_string_lossy())
}

/// What stands for the folder's files and the settings, unless the mirror was made from just those.
fn new_stamp(signet: &Signet, folder: &Path) -> Result<Option<String>, StoreError> {
    let (capture, mut seen) = (&signet.config().capture, String::new());
    for file in files::below(folder, LEVELS, &[""]) {
        let metadata = file.metadata().map(|metadata| (metadata.len(), metadata.modified().ok())).ok();
        seen += &format!("{file:?} {metadata:?}");
    }
    let settings =
        format!("{} {:?} {}", capture.mirror, capture.exclude, sessions::privacy_stamp(&signet.store.layout));
    let stamp = if seen.is_empty() { seen } else { files::sha256((seen + &settings).as_bytes()) };
    let noted = Ledger::read_only(&signet.store).get(in_store(folder).name())?.unwrap_or_default();
    Ok(if noted == stamp { None } else { Some(stamp) })
}

fn follow(
    signet: &Signet,
    connector: &dyn Connector,
    folder: &Path,
    stamp: String,
) -> Result<(), MemoryError> {
    let (stored, mut memories) = (in_store(folder), Vec::new());
    let found = notes_in(signet, &signet.projects(), connector, folder)?;
    // Its project may become known later, with no change to the files.
    let stamp = if found.is_some() || stamp.is_empty() { stamp } else { "unplaced".into() };
    if let Some((project, notes)) = found {
        memories.extend(notes.into_iter().map(|note| memory_of(note, connector, &stored, &project)));
    }
    let ledger = Ledger::new(&signet.store);
    if ledger.get(stored.name())?.as_ref() != Some(&stamp) {
        mirror::replace(&signet.store, &stored, memories)?;
        ledger.note(&[(stored.name().into(), stamp)])?;
    }
    Ok(())
}

/// `None` if the folder's project is uncertain, and no notes if nothing of it may be kept.
fn notes_in(
    signet: &Signet,
    finder: &Finder,
    connector: &dyn Connector,
    folder: &Path,
) -> Result<Option<(Project, Vec<Note>)>, StoreError> {
    let OwnMemory { projects: folders, notes } = connector.read_memory(&signet.host, &Reader, folder)?;
    let projects: Vec<_> = folders.iter().map(|folder| finder.project_in(folder)).collect();
    let Some(project) = projects.first().filter(|first| projects.iter().all(|other| other == *first)) else {
        return Ok(None);
    };
    if project.is_unknown() {
        return Err(StoreError::UnknownProject);
    }
    let mut kept = Vec::new();
    if signet.config().capture.mirror
        && !finder.excludes(&signet.config().capture.exclude, &folders[0], project)?
    {
        let forgotten = ForgottenProjects::read(&signet.store.layout)?;
        for note in notes {
            if !forgotten.covers(project, note.changed) && !is_off_record(signet, connector, &note)? {
                kept.push(note);
            }
        }
    }
    Ok(Some((project.clone(), kept)))
}

/// A note may repeat what its session was not to keep.
fn is_off_record(signet: &Signet, connector: &dyn Connector, note: &Note) -> Result<bool, StoreError> {
    if sessions::was_edited_off_record(&signet.store.layout, &note.file)? {
        return Ok(true);
    }
    let Some(key) = &note.session else { return Ok(false) };
    let session = SessionId::of(connector.id(), key);
    Ok(Notes::read(&signet.store.layout, &session)?.has_gap() || signet.store.was_erased(&session)?)
}

fn memory_of(note: Note, connector: &dyn Connector, folder: &Folder, project: &Project) -> Memory {
    Memory {
        id: folder.id_of(&note.name),
        content: text::cut(&note.text, LONGEST_CONTENT).into(),
        kind: note.kind.unwrap_or_default(),
        importance: IMPORTANCE,
        project: Some(project.clone()),
        mirrored: true,
        who: connector.id().into(),
        session: note.session.map(|key| SessionId::of(connector.id(), &key)),
        created_at: note.changed,
        updated_at: note.changed,
        ..Memory::default()
    }
}
