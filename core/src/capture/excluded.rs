//! Reading a transcript whose agent may have gone into an excluded folder and back, between two hooks.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use signet_harness::{Connector, Entry, EntryKind, GitNews, Speaker, Work};

use crate::signet::Signet;

pub(super) struct Reader<'a> {
    signet: &'a Signet,
    connector: &'a dyn Connector,
    /// Whether each folder that was met is excluded.
    folders: RefCell<HashMap<PathBuf, bool>>,
}

impl<'a> Reader<'a> {
    /// `allowed` is a folder that is known not to be excluded.
    pub fn new(signet: &'a Signet, connector: &'a dyn Connector, allowed: &Path) -> Self {
        Self { signet, connector, folders: RefCell::new([(allowed.into(), false)].into()) }
    }

    pub fn entries(&self, record: &str) -> Vec<Entry> {
        let mut entries = self.connector.read_record(record);
        if !entries.is_empty() && self.is_excluded(record) {
            entries.retain_mut(|entry| match &mut entry.kind {
                // Its own hook has said whether a prompt is on the record, and the turns are sorted by that.
                EntryKind::Message { speaker: Speaker::User, .. } | EntryKind::Command { .. } => true,
                // The call may have been made from outside.
                EntryKind::Work(Work::Outcome { git, .. }) => {
                    *git = GitNews::default();
                    true
                }
                EntryKind::Compaction { summary } => {
                    *summary = None;
                    true
                }
                EntryKind::Work(_) => false,
                kind => !kind.is_speech(),
            });
        }
        entries
    }

    pub fn has_met_excluded_folder(&self) -> bool {
        self.folders.borrow().values().any(|is_excluded| *is_excluded)
    }

    fn is_excluded(&self, record: &str) -> bool {
        let signet = self.signet;
        if signet.config().capture.exclude.is_empty() {
            return false;
        }
        let Some(folder) = self.connector.folder_of_record(record) else { return false };
        let look_up =
            |folder: &PathBuf| signet.excludes(folder, &signet.projects().project_in(folder)).unwrap_or(true);
        *self.folders.borrow_mut().entry(folder).or_insert_with_key(look_up)
    }
}
