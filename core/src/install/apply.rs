//! Carrying out a plan: back up, write down what is to be done, then do it or undo it.

use std::fs::Permissions;
use std::io;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::plan::Step;
use super::{InstallError, Node, Plan};
use crate::{Signet, files};

const BACKUPS_KEPT: usize = 20;
const MIGRATION_SUFFIX: &str = "-migration";

/// A step as it is written down, so that a run that was killed can be finished.
#[derive(Serialize, Deserialize)]
struct Pending {
    path: PathBuf,
    before: String,
    after: Node,
}

impl<'a> Plan<'a> {
    /// A plan that starts with whatever an interrupted run left undone.
    pub(crate) fn resuming(signet: &'a Signet) -> io::Result<Self> {
        let mut plan = Self::new(signet);
        let Some(json) = files::optional(fs_err::read(plan.pending_file()))? else { return Ok(plan) };
        for Pending { path, before, after } in serde_json::from_slice::<Vec<Pending>>(&json)? {
            let drafts = path.parent().map_or(Ok(Vec::new()), |folder| plan.children(folder))?;
            drafts.iter().filter(|draft| files::is_draft(draft)).try_for_each(|draft| plan.remove(draft))?;
            if plan.node(&path)?.fingerprint() == before {
                plan.put(&path, after)?;
            }
        }
        Ok(plan)
    }

    /// Returns the folder of the backups, if any were needed.
    pub fn apply(&self) -> Result<Option<PathBuf>, InstallError> {
        if self.steps().next().is_none() {
            files::optional(fs_err::remove_file(self.pending_file()))?;
            return Ok(None);
        }
        let state = self.signet.workspace.state_dir();
        let first_new = state.ancestors().take_while(|folder| folder.symlink_metadata().is_err()).last();
        let backups = self.backup_folder();
        let mut done = Vec::new();
        if let Err(error) = self.carry_out(&backups, &mut done) {
            if let Err(second) = roll_back(done) {
                return Err(InstallError::HalfDone { error, second, backups });
            }
            let _ = fs_err::remove_file(self.pending_file());
            let _ = fs_err::remove_dir_all(first_new.unwrap_or(&backups));
            return Err(error.into());
        }
        fs_err::remove_file(self.pending_file())?;
        prune(&state.join("backups"))?;
        Ok(Some(backups).filter(|backups| backups.exists()))
    }

    /// Where this plan will put its copy of `path`.
    pub(crate) fn backup_of(&self, path: &Path) -> PathBuf {
        self.backup_folder().join(self.name_in_backup(&self.follow(path)))
    }

    fn carry_out<'p>(&'p self, backups: &Path, done: &mut Vec<Done<'p>>) -> io::Result<()> {
        files::create_ignored_dir(&self.signet.workspace.state_dir())?;
        for (path, step) in self.visible_steps().filter(|(path, _)| !files::is_draft(path)) {
            if let Node::File(_) | Node::Link(_) = step.before {
                let copy = backups.join(self.name_in_backup(path));
                copy.parent().map_or(Ok(()), files::create_private_dir)?;
                step.before.put(&copy)?;
            }
        }
        let pending = self.steps().map(|(path, Step { before, after })| Pending {
            path: path.into(),
            before: before.fingerprint(),
            after: after.clone(),
        });
        files::write_atomic(&self.pending_file(), &serde_json::to_vec(&pending.collect::<Vec<_>>())?)?;

        for (path, step) in self.steps() {
            match Node::read(path)? {
                now if now == step.after => continue,
                now if now == step.before => {}
                _ => {
                    return Err(io::Error::other(format!(
                        "another program has just changed `{}`",
                        path.display()
                    )));
                }
            }
            let mode =
                path.symlink_metadata().ok().filter(|old| !old.is_symlink()).map(|old| old.permissions());
            done.push(Done { path, before: &step.before, mode });
            step.after.put(path)?;
        }
        Ok(())
    }

    fn pending_file(&self) -> PathBuf {
        self.signet.workspace.state_dir().join("install.pending")
    }

    fn backup_folder(&self) -> PathBuf {
        let backups = self.signet.workspace.state_dir().join("backups");
        let time = self.signet.host.now.timestamp().strftime("%Y%m%dT%H%M%SZ").to_string();
        let suffix = if self.migrates { MIGRATION_SUFFIX } else { "" };
        let named = |number: usize| backups.join(format!("{time}-{number:02}{suffix}"));
        (1..).map(named).find(|folder| !folder.exists()).unwrap_or_default()
    }

    fn name_in_backup(&self, real: &Path) -> PathBuf {
        let inside = real.strip_prefix(files::canonical(&self.signet.host.home)).unwrap_or(real);
        inside.components().filter(|part| matches!(part, Component::Normal(_))).collect()
    }
}

struct Done<'p> {
    path: &'p Path,
    before: &'p Node,
    mode: Option<Permissions>,
}

fn roll_back(done: Vec<Done>) -> io::Result<()> {
    done.into_iter().rev().try_for_each(|Done { path, before, mode }| {
        // The workspace is not empty: it holds the backups.
        let is_new_and_full =
            *before == Node::Absent && path.read_dir().is_ok_and(|mut it| it.next().is_some());
        if is_new_and_full || Node::read(path)? == *before {
            return Ok(());
        }
        before.put(path)?;
        mode.map_or(Ok(()), |mode| fs_err::set_permissions(path, mode))
    })
}

fn prune(backups: &Path) -> io::Result<()> {
    let folders =
        files::optional(fs_err::read_dir(backups))?.into_iter().flatten().flatten().map(|it| it.path());
    let mut ordinary: Vec<_> =
        folders.filter(|it| it.is_dir() && !it.to_string_lossy().ends_with(MIGRATION_SUFFIX)).collect();
    ordinary.sort();
    ordinary.iter().rev().skip(BACKUPS_KEPT).try_for_each(fs_err::remove_dir_all)
}
