//! Which folder this machine has joined, and under what id. It lies outside the workspace, so that neither a backup
//! nor a workspace that the user carries takes it to another machine.

use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use signet_harness::{files, text};
use signet_store::sync::{self, Folder, Machine};

use super::error::SyncError;
use crate::signet::Signet;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Membership {
    pub folder: PathBuf,
    /// Whether captured sessions travel too.
    pub sessions: bool,
}

impl Membership {
    pub fn of(signet: &Signet) -> io::Result<Option<Self>> {
        files::read_own(&file(signet, "json"))
    }
}

/// The shared folder must be there. Joining the same one again has all of this machine's files written anew.
pub fn join(signet: &Signet, membership: &Membership) -> Result<(), SyncError> {
    if !membership.folder.is_dir() {
        return Err(SyncError::NoFolder(membership.folder.clone()));
    }
    files::create_private_dir(&own_folder(signet))?;
    if !file(signet, "id").exists() {
        files::write_atomic(&file(signet, "id"), text::random_hex(16)?.as_bytes())?;
    }
    let root = folder(signet, membership)?.root();
    if !root.is_dir() {
        fs_err::create_dir(root)?;
    }
    sync::rewrite_all(&signet.store)?;
    Ok(files::write_atomic(&file(signet, "json"), &serde_json::to_vec(membership).map_err(io::Error::from)?)?)
}

/// The files in the shared folder stay, and so does the id, for joining again.
pub fn leave(signet: &Signet) -> io::Result<()> {
    files::optional(fs_err::remove_file(file(signet, "json"))).map(drop)
}

/// A copy of the home has the same random bytes in a file that was made later, and so gets an id of its own.
pub fn folder(signet: &Signet, membership: &Membership) -> io::Result<Folder> {
    let path = file(signet, "id");
    let made = fs_err::metadata(&path)?.created().ok();
    let seed = format!("{} {made:?}", fs_err::read_to_string(&path)?);
    Ok(Folder {
        shared: membership.folder.clone(),
        machine: files::sha256(seed.as_bytes())[..12].into(),
        machine_name: host_name(signet),
    })
}

/// The same, unless it has gone missing.
pub fn present_folder(signet: &Signet, membership: &Membership) -> Result<Folder, SyncError> {
    let folder = folder(signet, membership)?;
    if !folder.root().is_dir() {
        return Err(SyncError::Missing(folder.shared));
    }
    Ok(folder)
}

pub(super) fn lock_file(signet: &Signet) -> PathBuf {
    file(signet, "lock")
}

/// Beside the vault's key, and for the same reason not under `$XDG_DATA_HOME`.
fn own_folder(signet: &Signet) -> PathBuf {
    signet.store.layout.key_file().with_file_name("sync")
}

/// Each workspace has files of its own, which are named after its path below the home.
fn file(signet: &Signet, extension: &str) -> PathBuf {
    let workspace = signet.host.show(signet.workspace.root());
    own_folder(signet).join(Path::new(&files::sha256(workspace.as_bytes())[..8]).with_extension(extension))
}

fn host_name(signet: &Signet) -> String {
    match signet.host.var("HOSTNAME").or(signet.host.var("COMPUTERNAME")) {
        Some(name) => name.into(),
        #[cfg(unix)]
        None => rustix::system::uname().nodename().to_string_lossy().into(),
        #[cfg(not(unix))]
        None => "unnamed".into(),
    }
}

/// Each machine in the folder, and when it was last heard from.
pub fn machine_lines(signet: &Signet, membership: &Membership) -> Result<Vec<String>, SyncError> {
    let own = folder(signet, membership)?.machine;
    let line = |Machine { id, name, heard }| {
        let what = if id == own { "this machine, last changed" } else { "last heard from" };
        format!("{name} ({id}), {what} {}", signet.host.clock.show_time(heard))
    };
    Ok(sync::machines(&signet.store)?.into_iter().map(line).collect())
}
