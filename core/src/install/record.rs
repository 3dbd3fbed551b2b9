//! What each install did, which is what uninstall undoes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use signet_harness::host::Host;
use signet_harness::{Change, Connector, InstallError, ToolSummary, files};

use super::made::Made;
use super::node::{Mode, Node};
use super::plan::Plan;
use crate::workspace::IdentityFile;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Record {
    pub installs: Vec<Installed>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adopted: Option<Adopted>,
}

/// The user's file to which the workspace's `AGENTS.md` was linked. It serves all harnesses, so it is no one install's.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Adopted {
    pub file: PathBuf,
    pub replaced: Node,
    /// That of the file which was replaced.
    pub mode: Option<Mode>,
}

/// One harness at one place. Its profiles and relocations are installs of their own.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Installed {
    pub harness: String,
    config_dir: PathBuf,
    pub executable: PathBuf,
    /// In the order in which they were made.
    made: Vec<Made>,
    /// Those that the install created.
    folders: BTreeSet<PathBuf>,
    originals: BTreeMap<PathBuf, Original>,
}

/// A configuration file before our first entry, to be put back if nobody has edited it since our last.
#[derive(Debug, Serialize, Deserialize)]
struct Original {
    /// `None` if there was no such file.
    text: Option<String>,
    #[serde(rename = "digest_as_left")]
    hash_as_left: String,
}

impl Record {
    pub fn read(plan: &Plan) -> Result<Self, InstallError> {
        let path = Self::path(plan);
        let Some(json) = plan.read(&path)? else { return Ok(Self::default()) };
        serde_json::from_slice(&json).map_err(|error| InstallError::Refused {
            problem: format!("the install record `{}` is damaged: {error}", path.display()),
            remedy: "delete it and run `signet install`".into(),
        })
    }

    pub fn write(mut self, plan: &mut Plan) -> Result<(), InstallError> {
        let path = Self::path(plan);
        if self.installs.is_empty() && self.adopted.is_none() {
            return Ok(plan.remove(&path)?);
        }
        self.installs.sort_by(|a, b| (&a.harness, &a.config_dir).cmp(&(&b.harness, &b.config_dir)));
        Ok(plan.write(&path, serde_json::to_vec_pretty(&self).map_err(std::io::Error::from)?)?)
    }

    /// Takes out the install that this environment points to.
    pub fn take(&mut self, host: &Host, connector: &dyn Connector) -> Option<Installed> {
        let config_dir = connector.config_dir(host);
        self.installs.extract_if(.., |it| it.harness == connector.id() && it.config_dir == config_dir).next()
    }

    /// Whether `path`, with all that is in it, is there only because of an install.
    pub fn accounts_for(&self, path: &Path) -> bool {
        let real = files::canonical(path);
        if self.installs.iter().any(|install| install.folders.contains(&real)) {
            return files::entries(path).iter().all(|entry| self.accounts_for(entry));
        }
        let mut made = self.installs.iter().flat_map(|install| &install.made);
        made.any(|made| made.change.path() == path)
    }

    fn path(plan: &Plan) -> PathBuf {
        plan.workspace.state_dir().join("install.json")
    }
}

impl Installed {
    pub fn new(host: &Host, connector: &dyn Connector) -> Self {
        Self {
            harness: connector.id().into(),
            config_dir: connector.config_dir(host),
            executable: host.exe.clone(),
            made: Vec::new(),
            folders: BTreeSet::new(),
            originals: BTreeMap::new(),
        }
    }

    /// What an install would have made, if its files are there although no record says so.
    pub fn presumed(plan: &Plan, connector: &dyn Connector, tools: &[ToolSummary]) -> Option<Self> {
        let installation = connector.installation(&plan.setup(tools)).ok()?;
        let mut changes = installation.changes;
        let is_our_file =
            |change: &Change| matches!(change, Change::File { .. }) && plan.holds(change).unwrap_or(false);
        if !changes.iter().any(is_our_file) {
            return None;
        }
        changes.extend(installation.grant.into_iter().flat_map(|grant| grant.changes));
        let target = plan.workspace.identity_file(IdentityFile::Agents);
        if let Some(path) = connector.instructions(plan.host).link {
            changes.push(Change::Link { path, target });
        }

        let mut installed = Self::new(plan.host, connector);
        let parents = changes.iter().flat_map(|change| change.path().ancestors().skip(1));
        let is_ours =
            |folder: &&Path| folder.starts_with(&installed.config_dir) && *folder != installed.config_dir;
        installed.folders = parents.filter(is_ours).map(PathBuf::from).collect();
        installed.made = changes.into_iter().map(Made::presumed).collect();
        Some(installed)
    }

    pub fn has_made(&self, change: &Change) -> bool {
        self.made.iter().any(|made| made.change == *change)
    }

    /// Each link that it made, and its target.
    pub fn links(&self) -> impl Iterator<Item = (PathBuf, PathBuf)> {
        self.made.iter().filter_map(|made| match &made.change {
            Change::Link { path, target } => Some((path.clone(), target.clone())),
            Change::File { .. } | Change::Setting { .. } => None,
        })
    }

    /// Makes `wanted` hold, and undoes what an earlier version wanted and this one does not. The places
    /// of `unconsented`, which the user has not allowed us to change, stay as they are.
    pub fn reconcile(
        &mut self,
        plan: &mut Plan,
        wanted: Vec<Change>,
        unconsented: &[Change],
    ) -> Result<(), InstallError> {
        plan.new_folders.clear();
        self.forget_outdated_originals(plan)?;
        self.undo_obsolete(plan, &wanted, unconsented)?;
        for change in wanted {
            self.make(plan, change)?;
        }
        for (path, original) in &mut self.originals {
            original.hash_as_left = files::sha256(&plan.read(path)?.unwrap_or_default());
        }
        self.folders.extend(plan.new_folders.drain(..));
        Ok(remove_empty(&self.folders, plan)?)
    }

    pub fn undo(mut self, plan: &mut Plan) -> Result<(), InstallError> {
        self.forget_outdated_originals(plan)?;
        for made in self.made.iter().rev() {
            let is_restored_whole = self.originals.contains_key(made.change.path());
            if !is_restored_whole {
                made.undo(plan)?;
            }
        }
        for (path, original) in self.originals {
            let node = match original.text {
                Some(text) => Node::File(text.into()),
                None => Node::Absent,
            };
            plan.put(&plan.follow(&path), node)?;
        }
        Ok(remove_empty(&self.folders, plan)?)
    }

    fn undo_obsolete(
        &mut self,
        plan: &mut Plan,
        wanted: &[Change],
        unconsented: &[Change],
    ) -> Result<(), InstallError> {
        let in_place = wanted.iter().filter(|change| plan.holds(change).unwrap_or(false));
        let to_leave_alone: Vec<_> = in_place.chain(unconsented).collect();
        let is_obsolete = |made: &mut Made| {
            let is_still_wanted = wanted.iter().chain(unconsented).any(|it| it.same_place(&made.change));
            // Undoing a table would take the entries inside it along, and the other way round.
            let is_entangled = to_leave_alone.iter().any(|it| it.overlaps(&made.change));
            !is_still_wanted && !is_entangled
        };
        let obsolete: Vec<_> = self.made.extract_if(.., is_obsolete).collect();
        for made in obsolete.iter().rev() {
            made.undo(plan)?;
        }
        Ok(())
    }

    /// Makes one change, and records how to undo it.
    fn make(&mut self, plan: &mut Plan, change: Change) -> Result<(), InstallError> {
        let earlier = self.made.iter().position(|made| made.change.same_place(&change));
        if let Change::Setting { path, .. } = &change {
            let is_users_own = plan.holds(&change)? && earlier.is_none();
            if is_users_own {
                return Ok(());
            }
            let is_first_edit = !self.made.iter().any(|made| made.change.path() == path);
            if is_first_edit {
                let text = plan.read(path)?.map(|bytes| String::from_utf8_lossy(&bytes).into());
                self.originals.insert(path.clone(), Original { text, hash_as_left: String::new() });
            }
        }
        let made = Made::make(plan, change)?;
        match earlier {
            // Uninstall goes back to what was there before our first change, not before this one.
            Some(index) => self.made[index].change = made.change,
            None => self.made.push(made),
        }
        Ok(())
    }

    /// Putting back the original of a file that someone has edited since would lose their edit.
    fn forget_outdated_originals(&mut self, plan: &Plan) -> Result<(), InstallError> {
        for (path, original) in std::mem::take(&mut self.originals) {
            if plan.read(&path)?.is_some_and(|bytes| files::sha256(&bytes) == original.hash_as_left) {
                self.originals.insert(path, original);
            }
        }
        Ok(())
    }
}

fn remove_empty(folders: &BTreeSet<PathBuf>, plan: &mut Plan) -> std::io::Result<()> {
    // In reverse, a folder comes before its parent.
    folders.iter().rev().try_for_each(|folder| plan.remove_if_empty(folder))
}
