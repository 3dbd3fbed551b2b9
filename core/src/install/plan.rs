//! The disk as it will be: changes laid over what is there, with nothing written yet.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::{Component, Path, PathBuf};

use indexmap::IndexMap;
use serde_json::Value;
use signet_harness::host::Host;
use signet_harness::{ConfigFiles, InstallError, Setup, ToolSummary, files};

use super::document::Document;
use super::executable;
use super::node::{Mode, Node};
use crate::workspace::Workspace;

const LONGEST_LINK_CHAIN: usize = 40;

pub struct Plan<'a> {
    pub host: &'a Host,
    pub(crate) workspace: &'a Workspace,
    /// By real path, in an order in which they can be carried out.
    steps: IndexMap<PathBuf, Step>,
    /// What the user should look into, a sentence each.
    pub warnings: Vec<String>,
    /// It removes something of an old Signet, so its backup is kept for good.
    pub(crate) migrates: bool,
    /// It only saves what the user typed into an editor, so its backup must not displace an install's.
    pub(crate) is_edit: bool,
    /// For [`Setup::tool_env`].
    pub(crate) tool_env: BTreeSet<String>,
    /// What the user has to change in read-only files, as text for them.
    pub by_hand: Vec<String>,
    /// The real paths of the files whose whole text is Signet's.
    pub(super) own_files: BTreeSet<PathBuf>,
    /// The folders planned since this was last emptied.
    pub(super) new_folders: Vec<PathBuf>,
    /// Each configuration file as it was last parsed, since an install consults one dozens of times.
    documents: RefCell<HashMap<PathBuf, Document>>,
}

#[derive(Debug, Clone)]
pub(super) struct Step {
    pub before: Node,
    pub after: Node,
    /// For a file that is put back. Any other keeps the mode that it has, or is owner-only.
    pub mode: Option<Mode>,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(host: &'a Host, workspace: &'a Workspace) -> Self {
        Self {
            host,
            workspace,
            steps: IndexMap::new(),
            warnings: Vec::new(),
            migrates: false,
            is_edit: false,
            tool_env: BTreeSet::new(),
            by_hand: Vec::new(),
            own_files: BTreeSet::new(),
            new_folders: Vec::new(),
            documents: RefCell::default(),
        }
    }

    pub(super) fn steps(&self) -> impl DoubleEndedIterator<Item = (&Path, &Step)> {
        self.steps
            .iter()
            .filter(|(_, step)| step.before != step.after)
            .map(|(path, step)| (path.as_path(), step))
    }

    pub(super) fn drop_step(&mut self, real: &Path) {
        self.steps.shift_remove(real);
    }

    pub(crate) fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// What is at `path` itself: a link there is not followed.
    pub(crate) fn node(&self, path: &Path) -> io::Result<Node> {
        let path = self.locate(path);
        match self.steps.get(&path) {
            Some(step) => Ok(step.after.clone()),
            None => self.on_disk(&path),
        }
    }

    /// Whether anything is at `path`, be it only a broken link.
    pub(crate) fn occupied(&self, path: &Path) -> bool {
        !matches!(self.node(path), Ok(Node::Absent))
    }

    /// The file that `path` leads to.
    pub(crate) fn read(&self, path: &Path) -> io::Result<Option<Vec<u8>>> {
        match self.node(&self.follow(path))? {
            Node::File(bytes) => Ok(Some(bytes)),
            Node::Absent => Ok(None),
            Node::Link(_) | Node::Folder => {
                Err(io::Error::other(format!("`{}` is not a file", path.display())))
            }
        }
    }

    /// Writes the file that `path` leads to, so that a link stays a link.
    pub(crate) fn write(&mut self, path: &Path, bytes: Vec<u8>) -> io::Result<()> {
        self.put(&self.follow(path), Node::File(bytes))
    }

    /// What a connector may know of the disk as it will be.
    pub(crate) fn setup<'s>(&'s self, tools: &'s [ToolSummary]) -> Setup<'s> {
        let Self { host, workspace, .. } = self;
        Setup {
            host,
            executable: executable::for_plugins(host, workspace),
            workspace: workspace.root(),
            is_default_workspace: workspace.is_default(host),
            tools,
            tool_env: &self.tool_env,
            files: self,
        }
    }

    /// What `read` finds in the configuration file at `path`.
    pub(super) fn inspect<T>(
        &self,
        path: &Path,
        read: impl FnOnce(&Document) -> T,
    ) -> Result<T, InstallError> {
        let document = self.take_document(path)?;
        let found = read(&document);
        self.documents.borrow_mut().insert(path.into(), document);
        Ok(found)
    }

    pub(crate) fn edit(
        &mut self,
        path: &Path,
        edit: impl FnOnce(&mut Document) -> Result<(), InstallError>,
    ) -> Result<(), InstallError> {
        let mut document = self.take_document(path)?;
        edit(&mut document)?;
        if document.is_edited() {
            document = document.saved()?;
            self.write(path, document.source().into())?;
        }
        self.documents.get_mut().insert(path.into(), document);
        Ok(())
    }

    fn take_document(&self, path: &Path) -> Result<Document, InstallError> {
        let bytes = self.read(path)?.unwrap_or_default();
        match self.documents.borrow_mut().remove(path) {
            Some(document) if document.source() == bytes => Ok(document),
            _ => Document::parse(path, bytes),
        }
    }

    /// Puts `node` at `path` itself, with the folders that it needs.
    pub(crate) fn put(&mut self, path: &Path, node: Node) -> io::Result<()> {
        let path = self.locate(path);
        if node != Node::Absent
            && let Some(parent) = path.parent()
            && !self.occupied(parent)
        {
            self.put(parent, Node::Folder)?;
            self.new_folders.push(parent.to_owned());
        }
        match self.steps.get_mut(&path) {
            Some(step) => (step.after, step.mode) = (node, None),
            None => {
                let before = self.on_disk(&path)?;
                self.steps.insert(path, Step { before, after: node, mode: None });
            }
        }
        Ok(())
    }

    /// Puts a file at `path` whose whole text is Signet's, and so of no interest in a diff.
    pub(crate) fn put_own(&mut self, path: &Path, text: String) -> io::Result<()> {
        self.own_files.insert(self.locate(path));
        self.put(path, Node::File(text.into()))
    }

    pub(super) fn put_with_mode(&mut self, path: &Path, node: Node, mode: Option<Mode>) -> io::Result<()> {
        self.put(path, node)?;
        let path = self.locate(path);
        self.steps[&path].mode = mode;
        Ok(())
    }

    /// The entries of the folder that `path` leads to, under `path`.
    pub(crate) fn children(&self, path: &Path) -> io::Result<Vec<PathBuf>> {
        let folder = self.follow(path);
        let on_disk = files::optional(fs_err::read_dir(&folder))?.into_iter().flatten().flatten();
        let planned = self.steps.keys().filter(|planned| planned.parent() == Some(&folder));
        let planned = planned.filter_map(|planned| Some(planned.file_name()?.to_owned()));
        let names: BTreeSet<_> = on_disk.map(|entry| entry.file_name()).chain(planned).collect();
        Ok(names.into_iter().map(|name| path.join(name)).filter(|child| self.occupied(child)).collect())
    }

    /// Removes a file, a link, or a folder with all in it. No link is followed.
    pub(crate) fn remove(&mut self, path: &Path) -> io::Result<()> {
        if self.node(path)? == Node::Folder {
            self.children(path)?.iter().try_for_each(|child| self.remove(child))?;
        }
        self.put(path, Node::Absent)
    }

    pub(crate) fn remove_if_empty(&mut self, folder: &Path) -> io::Result<()> {
        if self.node(folder)? == Node::Folder && self.children(folder)?.is_empty() {
            self.put(folder, Node::Absent)?;
        }
        Ok(())
    }

    /// The real path of `path`, through the links that there will be.
    pub(crate) fn follow(&self, path: &Path) -> PathBuf {
        self.follow_at_most(path, LONGEST_LINK_CHAIN)
    }

    fn follow_at_most(&self, path: &Path, links: usize) -> PathBuf {
        let mut real = PathBuf::new();
        for component in path.components() {
            if component == Component::ParentDir {
                real.pop();
                continue;
            }
            real.push(component);
            let target = match self.steps.get(&real).map(|step| &step.after) {
                Some(Node::Link(target)) => Some(target.clone()),
                Some(_) => None,
                None if self.is_behind_old_link(&real) => None,
                None => real.read_link().ok(),
            };
            if links > 0
                && let Some(target) = target
            {
                real.pop();
                real = self.follow_at_most(&real.join(target), links - 1);
            }
        }
        real
    }

    /// The real path of `path` itself: links are followed on the way, but not at the end.
    fn locate(&self, path: &Path) -> PathBuf {
        match (path.parent(), path.file_name()) {
            (Some(parent), Some(name)) => self.follow(parent).join(name),
            _ => path.into(),
        }
    }

    fn on_disk(&self, real: &Path) -> io::Result<Node> {
        if self.is_behind_old_link(real) { Ok(Node::Absent) } else { Node::read(real) }
    }

    /// What the disk shows through a link that the plan removes will not be there.
    fn is_behind_old_link(&self, real: &Path) -> bool {
        let was_link =
            |folder: &Path| self.steps.get(folder).is_some_and(|step| matches!(step.before, Node::Link(_)));
        real.ancestors().skip(1).any(was_link)
    }
}

impl ConfigFiles for Plan<'_> {
    fn data(&self, path: &Path) -> Result<Value, InstallError> {
        self.inspect(path, |document| document.data())
    }
}
