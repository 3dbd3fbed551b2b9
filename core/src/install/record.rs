//! What each install did, which is what uninstall undoes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::made::Made;
use super::{Change, InstallError, Node, Plan, Setup};
use crate::connector::Connector;
use crate::workspace::IdentityFile;
use crate::{Signet, files};

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Record {
    pub installs: Vec<Installed>,
}

/// One harness at one place. Its profiles and relocations are installs of their own.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Installed {
    pub harness: String,
    config_dir: PathBuf,
    pub executable: PathBuf,
    made: Vec<Made>,
    folders: BTreeSet<PathBuf>,
    originals: BTreeMap<PathBuf, Original>,
}

/// A configuration file before our first entry, to be put back if nobody has edited it since our last.
#[derive(Debug, Serialize, Deserialize)]
struct Original {
    text: Option<String>,
    digest_as_left: String,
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
        if self.installs.is_empty() {
            return Ok(plan.remove(&path)?);
        }
        self.installs.sort_by(|a, b| (&a.harness, &a.config_dir).cmp(&(&b.harness, &b.config_dir)));
        Ok(plan.write(&path, serde_json::to_vec_pretty(&self).map_err(std::io::Error::from)?)?)
    }

    /// Takes out the install that this environment points to.
    pub fn take(&mut self, signet: &Signet, connector: &dyn Connector) -> Option<Installed> {
        let config_dir = connector.config_dir(&signet.host);
        self.installs.extract_if(.., |it| it.harness == connector.id() && it.config_dir == config_dir).next()
    }

    fn path(plan: &Plan) -> PathBuf {
        plan.signet.workspace.state_dir().join("install.json")
    }
}

impl Installed {
    pub fn new(signet: &Signet, connector: &dyn Connector) -> Self {
        Self {
            harness: connector.id().into(),
            config_dir: connector.config_dir(&signet.host),
            executable: signet.host.exe.clone(),
            made: Vec::new(),
            folders: BTreeSet::new(),
            originals: BTreeMap::new(),
        }
    }

    /// What an install would have made, if its files are there although no record says so.
    pub fn presumed(plan: &Plan, connector: &dyn Connector) -> Option<Self> {
        let installation = connector.installation(&Setup::new(plan)).ok()?;
        let mut changes = installation.changes;
        let is_our_file =
            |change: &Change| matches!(change, Change::File { .. }) && plan.holds(change).unwrap_or(false);
        changes.iter().any(is_our_file).then_some(())?;
        changes.extend(installation.grant.into_iter().flat_map(|grant| grant.changes));
        let target = plan.signet.workspace.identity_file(IdentityFile::Agents);
        changes
            .extend(connector.instructions(&plan.signet.host).link.map(|path| Change::Link { path, target }));

        let mut installed = Self::new(plan.signet, connector);
        let parents = changes.iter().flat_map(|change| change.path().ancestors().skip(1));
        let is_ours = |folder: &&std::path::Path| {
            folder.starts_with(&installed.config_dir) && *folder != installed.config_dir
        };
        installed.folders = parents.filter(is_ours).map(PathBuf::from).collect();
        installed.made = changes.into_iter().map(Made::presumed).collect();
        Some(installed)
    }

    pub fn made(&self, change: &Change) -> bool {
        self.made.iter().any(|made| made.change == *change)
    }

    /// Makes `wanted` hold, and undoes what an earlier version wanted and this one does not. What
    /// concerns the places of `untouched` stays as it is.
    pub fn bring_about(
        &mut self,
        plan: &mut Plan,
        wanted: Vec<Change>,
        untouched: &[Change],
    ) -> Result<(), InstallError> {
        plan.new_folders.clear();
        self.forget_outdated_originals(plan)?;
        let settled = wanted.iter().filter(|change| plan.holds(change).unwrap_or(false)).chain(untouched);
        let settled: Vec<_> = settled.collect();
        let is_kept = |made: &Made| {
            wanted.iter().chain(untouched).any(|change| change.same_place(&made.change))
                || settled.iter().any(|change| change.overlaps(&made.change))
        };
        let outdated: Vec<_> = self.made.extract_if(.., |made| !is_kept(made)).collect();
        outdated.iter().rev().try_for_each(|made| made.undo(plan))?;

        for change in wanted {
            let earlier = self.made.iter().position(|made| made.change.same_place(&change));
            if let Change::Entry { path, .. } = &change {
                if plan.holds(&change)? && earlier.is_none() {
                    continue;
                }
                if !self.made.iter().any(|made| made.change.path() == path) {
                    let text = plan.read(path)?.map(|bytes| String::from_utf8_lossy(&bytes).into());
                    self.originals.insert(path.clone(), Original { text, digest_as_left: String::new() });
                }
            }
            let made = Made::make(plan, change)?;
            match earlier {
                Some(at) => self.made[at].change = made.change,
                None => self.made.push(made),
            }
        }
        for (path, original) in &mut self.originals {
            original.digest_as_left = files::digest(&plan.read(path)?.unwrap_or_default());
        }
        self.folders.extend(plan.new_folders.drain(..));
        Ok(())
    }

    pub fn undo(mut self, plan: &mut Plan) -> Result<(), InstallError> {
        self.forget_outdated_originals(plan)?;
        let is_restored = |made: &&Made| self.originals.contains_key(made.change.path());
        self.made.iter().rev().filter(|made| !is_restored(made)).try_for_each(|made| made.undo(plan))?;
        for (path, original) in self.originals {
            plan.put(
                &plan.follow(&path),
                original.text.map_or(Node::Absent, |text| Node::File(text.into())),
            )?;
        }
        Ok(self.folders.iter().rev().try_for_each(|folder| plan.remove_if_empty(folder))?)
    }

    fn forget_outdated_originals(&mut self, plan: &Plan) -> Result<(), InstallError> {
        for (path, original) in std::mem::take(&mut self.originals) {
            if plan.read(&path)?.is_some_and(|bytes| files::digest(&bytes) == original.digest_as_left) {
                self.originals.insert(path, original);
            }
        }
        Ok(())
    }
}
