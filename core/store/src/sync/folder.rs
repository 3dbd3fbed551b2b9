//! The shared folder. Each machine has a folder of its own in it, and writes nowhere else.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use signet_harness::{files, text};

use super::file;

const NAME_FILE: &str = "name.txt";
const LONGEST_NAME: usize = 60;

#[derive(Debug, Clone)]
pub struct Folder {
    /// The folder that the user named.
    pub shared: PathBuf,
    /// This machine's id, and what people know it by.
    pub machine: String,
    pub machine_name: String,
}

/// The names of each machine's files.
pub(super) type Listing = BTreeMap<String, BTreeSet<String>>;

impl Folder {
    /// Only joining makes it. Without it the folder is missing, be there an empty mount point in its place.
    pub fn root(&self) -> PathBuf {
        self.shared.join("signet-sync")
    }

    pub fn path_of(&self, machine: &str) -> PathBuf {
        self.root().join(machine)
    }

    pub(super) fn list(&self) -> io::Result<Listing> {
        let mut listing = Listing::new();
        for machine in fs_err::read_dir(self.root())? {
            let machine = machine?;
            let id = machine.file_name().to_string_lossy().into_owned();
            if id.starts_with('.') || !machine.file_type()?.is_dir() {
                continue;
            }
            let mut names = BTreeSet::new();
            for entry in files::optional(fs_err::read_dir(machine.path()))?.into_iter().flatten() {
                let entry = entry?;
                let name = entry.file_name().to_string_lossy().into_owned();
                if file::part_in(&name).is_some() && entry.file_type()?.is_file() {
                    names.insert(name);
                }
            }
            listing.insert(id, names);
        }
        Ok(listing)
    }

    pub(super) fn name_of(&self, machine: &str) -> String {
        let name = files::read_text(&self.path_of(machine).join(NAME_FILE)).ok().flatten();
        text::one_line(name.as_deref().unwrap_or(machine), LONGEST_NAME)
    }

    /// Makes this machine's folder, but none above it.
    pub(super) fn enter(&self) -> io::Result<()> {
        let own = self.path_of(&self.machine);
        if !own.is_dir() {
            fs_err::create_dir(&own)?;
        }
        if !own.join(NAME_FILE).exists() {
            files::write_atomic(&own.join(NAME_FILE), format!("{}\n", self.machine_name).as_bytes())?;
        }
        Ok(())
    }

    pub(super) fn own_file(&self, name: impl AsRef<Path>) -> PathBuf {
        self.path_of(&self.machine).join(name)
    }
}
