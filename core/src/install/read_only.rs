//! Files and folders that another tool manages, as Nix does, and that Signet must not or cannot write.

use std::path::{Path, PathBuf};

use signet_harness::{Change, files};
use similar::TextDiff;

use super::node::Node;
use super::plan::Plan;

impl Plan<'_> {
    /// Turns each edit of a read-only file into words for the user. Says whether there was any.
    pub(super) fn leave_read_only_files(&mut self) -> bool {
        let mut left = Vec::new();
        for (path, step) in self.visible_steps() {
            match &step.before {
                Node::File(before) if is_read_only(path) || is_in_read_only_folder(path) => {
                    left.push((path.to_owned(), self.in_words(path, before, &step.after)));
                }
                Node::Link(_) if is_in_read_only_folder(path) => {
                    left.push((path.to_owned(), self.in_words(path, &[], &Node::Absent)));
                }
                _ => {}
            }
        }
        for (path, words) in &left {
            self.drop_step(path);
            self.by_hand.push(words.clone());
        }
        self.keep_folders(&left.iter().map(|(path, _)| path.as_path()).collect::<Vec<_>>());
        !left.is_empty()
    }

    /// Gives up removing each folder that holds one of the files that are `left`, or whose parent is read-only.
    fn keep_folders(&mut self, left: &[&Path]) {
        let mut kept = Vec::new();
        for (folder, _) in self.steps().filter(|(_, step)| step.before == Node::Folder) {
            if is_in_read_only_folder(folder) || left.iter().any(|file| file.starts_with(folder)) {
                kept.push(folder.to_owned());
            }
        }
        for folder in kept {
            self.drop_step(&folder);
        }
    }

    /// A read-only folder in which one of `changes` would have to create something.
    pub(super) fn read_only_folder(&self, changes: &[Change]) -> Option<PathBuf> {
        let mut missing = changes.iter().map(Change::path).filter(|path| !self.occupied(path));
        missing.find_map(|path| {
            let real = self.follow(path);
            let folder = real.ancestors().find(|folder| folder.exists())?;
            if is_read_only(folder) { Some(folder.to_owned()) } else { None }
        })
    }

    fn in_words(&self, path: &Path, before: &[u8], after: &Node) -> String {
        let name = self.host.show(path);
        let Node::File(after) = after else {
            return format!("`{name}` is read-only. Remove it where it is made.");
        };
        let [before, after] = [before, after].map(String::from_utf8_lossy);
        match after.strip_prefix(&*before) {
            Some(added) => {
                format!("`{name}` is read-only. Add this to it where it is made:\n\n{}\n", added.trim())
            }
            None => {
                let diff =
                    TextDiff::from_lines(&*before, &*after).unified_diff().context_radius(1).to_string();
                format!("`{name}` is read-only. Make this change where it is made:\n\n{diff}")
            }
        }
    }
}

fn is_in_read_only_folder(path: &Path) -> bool {
    path.parent().is_some_and(is_read_only)
}

/// The superuser could write despite a mode, which is no reason to.
fn is_read_only(path: &Path) -> bool {
    // On Windows that flag means something else for a folder.
    let is_by_mode =
        path.metadata().is_ok_and(|it| it.permissions().readonly() && (cfg!(unix) || it.is_file()));
    is_by_mode || !files::is_writable(path)
}
