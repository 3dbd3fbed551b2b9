//! Carrying out a plan: back up, write down what is to be done, then do it or undo it.

use std::fs::Permissions;
use std::io;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use signet_harness::host::Host;
use signet_harness::{InstallError, files};

use super::backups::{Backups, Series};
use super::node::{Mode, Node};
use super::plan::{Plan, Step};
use crate::workspace::Workspace;

/// A step as it is written down, so that a run that was killed can be finished.
#[derive(Serialize, Deserialize)]
struct Pending {
    path: PathBuf,
    before: String,
    after: Node,
    mode: Option<Mode>,
}

impl<'a> Plan<'a> {
    /// A plan that starts with whatever an interrupted run left undone.
    pub(crate) fn resuming(host: &'a Host, workspace: &'a Workspace) -> io::Result<Self> {
        let mut plan = Self::new(host, workspace);
        let Some(json) = files::optional(fs_err::read(plan.pending_file()))? else { return Ok(plan) };
        for Pending { path, before, after, mode } in serde_json::from_slice::<Vec<Pending>>(&json)? {
            if let Some(folder) = path.parent() {
                plan.remove_drafts(folder)?;
            }
            if plan.node(&path)?.fingerprint() == before {
                plan.put_with_mode(&path, after, mode)?;
            }
        }
        Ok(plan)
    }

    /// A plan for saving a file from an editor. One that also finishes an install counts as that install.
    pub(crate) fn for_edit(host: &'a Host, workspace: &'a Workspace) -> io::Result<Self> {
        let mut plan = Self::resuming(host, workspace)?;
        plan.is_edit = plan.is_empty();
        Ok(plan)
    }

    /// Returns the folder of the backups, if any were needed.
    pub fn apply(&self) -> Result<Option<PathBuf>, InstallError> {
        if self.steps().next().is_none() {
            files::optional(fs_err::remove_file(self.pending_file()))?;
            return Ok(None);
        }
        let state = self.workspace.state_dir();
        let outermost_new_folder =
            state.ancestors().take_while(|folder| folder.symlink_metadata().is_err()).last();
        let backups = self.backup_folder();
        let mut done = Vec::new();
        if let Err(error) = self.carry_out(&backups, &mut done) {
            if let Err(second) = roll_back(done) {
                return Err(InstallError::HalfDone { error, second, backups });
            }
            let _ = fs_err::remove_file(self.pending_file());
            let _ = fs_err::remove_dir_all(outermost_new_folder.unwrap_or(&backups));
            return Err(error.into());
        }
        fs_err::remove_file(self.pending_file())?;
        if !backups.exists() {
            return Ok(None);
        }
        self.backups().prune(&backups);
        Ok(Some(backups))
    }

    /// Where this plan will put its copy of `path`.
    pub(crate) fn backup_of(&self, path: &Path) -> PathBuf {
        self.backup_folder().join(self.name_in_backup(&self.follow(path)))
    }

    fn remove_drafts(&mut self, folder: &Path) -> io::Result<()> {
        for path in self.children(folder)? {
            if files::is_draft(&path) {
                self.remove(&path)?;
            }
        }
        Ok(())
    }

    fn carry_out<'p>(&'p self, backups: &Path, done: &mut Vec<Done<'p>>) -> io::Result<()> {
        files::create_ignored_dir(&self.workspace.state_dir())?;
        self.back_up(backups)?;
        let pending = self.steps().map(|(path, Step { before, after, mode })| Pending {
            path: path.into(),
            before: before.fingerprint(),
            after: after.clone(),
            mode: *mode,
        });
        files::write_atomic(&self.pending_file(), &serde_json::to_vec(&pending.collect::<Vec<_>>())?)?;

        for (path, step) in self.steps() {
            let current = Node::read(path)?;
            if current == step.after {
                continue;
            }
            if current != step.before {
                let path = path.display();
                return Err(io::Error::other(format!("another program has just changed `{path}`")));
            }
            done.push(Done { path, before: &step.before, mode: mode_of(path) });
            step.after.put(path)?;
            step.mode.map_or(Ok(()), |mode| mode.set(path))?;
        }
        Ok(())
    }

    /// The folders are owner-only, so a copy can keep its mode without showing more than it did.
    fn back_up(&self, backups: &Path) -> io::Result<()> {
        for (path, step) in self.visible_steps() {
            if files::is_draft(path) || matches!(step.before, Node::Absent | Node::Folder) {
                continue;
            }
            let copy = backups.join(self.name_in_backup(path));
            if let Some(folder) = copy.parent() {
                files::create_private_dir(folder)?;
            }
            restore(&copy, &step.before, mode_of(path))?;
        }
        Ok(())
    }

    fn pending_file(&self) -> PathBuf {
        self.workspace.state_dir().join("install.pending")
    }

    fn backups(&self) -> Backups {
        let series = if self.migrates {
            Series::Migration
        } else if self.is_edit {
            Series::Edit
        } else {
            Series::Install
        };
        Backups { root: self.workspace.layout.backups_dir(), series }
    }

    fn backup_folder(&self) -> PathBuf {
        self.backups().next_folder(self.host.clock.now())
    }

    fn name_in_backup(&self, real: &Path) -> PathBuf {
        let inside = real.strip_prefix(files::canonical(&self.host.home)).unwrap_or(real);
        inside.components().filter(|part| matches!(part, Component::Normal(_))).collect()
    }
}

/// A step that was begun, with what it takes to undo it.
struct Done<'p> {
    path: &'p Path,
    before: &'p Node,
    mode: Option<Permissions>,
}

fn roll_back(done: Vec<Done>) -> io::Result<()> {
    for Done { path, before, mode } in done.into_iter().rev() {
        // The workspace is not empty: it holds the backups.
        let is_new_and_full =
            *before == Node::Absent && path.read_dir().is_ok_and(|mut it| it.next().is_some());
        if !is_new_and_full && Node::read(path)? != *before {
            restore(path, before, mode)?;
        }
    }
    Ok(())
}

/// A link has none of its own.
fn mode_of(path: &Path) -> Option<Permissions> {
    match path.symlink_metadata() {
        Ok(metadata) if !metadata.is_symlink() => Some(metadata.permissions()),
        _ => None,
    }
}

fn restore(path: &Path, node: &Node, mode: Option<Permissions>) -> io::Result<()> {
    node.put(path)?;
    match (node, mode) {
        (Node::File(_) | Node::Folder, Some(mode)) => fs_err::set_permissions(path, mode),
        _ => Ok(()),
    }
}
