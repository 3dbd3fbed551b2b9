//! A plan in words, and as a diff.

use std::path::Path;

use signet_harness::files;
use similar::TextDiff;

use super::node::Node;
use super::plan::{Plan, Step};

impl Plan<'_> {
    /// Whether nothing that the user would see changes.
    pub fn is_empty(&self) -> bool {
        self.visible_steps().next().is_none()
    }

    /// A line for each file and link.
    pub fn summary(&self) -> Vec<String> {
        self.visible_steps().map(|(path, step)| self.line(path, step)).collect()
    }

    /// The files and links that change, for people to read.
    pub(crate) fn paths(&self) -> Vec<String> {
        self.visible_steps().map(|(path, _)| format!("`{}`", self.shown(path))).collect()
    }

    /// The summary, with the change to each of the user's files after its line. Signet's own files, and those that
    /// go, are only named.
    pub fn diff(&self) -> String {
        let text = |node: &Node| match node {
            Node::File(bytes) => String::from_utf8_lossy(bytes).into_owned(),
            _ => String::new(),
        };
        let mut diff = String::new();
        for (path, step) in self.visible_steps() {
            diff += &self.line(path, step);
            diff.push('\n');
            if matches!(step.after, Node::File(_)) && !self.own_files.contains(path) {
                let (before, after, name) = (text(&step.before), text(&step.after), self.shown(path));
                diff +=
                    &TextDiff::from_lines(&before, &after).unified_diff().header(&name, &name).to_string();
            }
        }
        diff
    }

    /// Without folders, and without Signet's own bookkeeping.
    pub(super) fn visible_steps(&self) -> impl Iterator<Item = (&Path, &Step)> {
        let state = files::canonical(&self.workspace.state_dir());
        let is_content = |node: &Node| matches!(node, Node::File(_) | Node::Link(_));
        self.steps().filter(move |(path, step)| {
            !path.starts_with(&state) && (is_content(&step.before) || is_content(&step.after))
        })
    }

    fn line(&self, path: &Path, step: &Step) -> String {
        let path = self.shown(path);
        match (&step.before, &step.after) {
            (_, Node::Link(target)) => format!("link    {path} -> {}", self.host.show(target)),
            (_, Node::Absent | Node::Folder) => format!("remove  {path}"),
            (Node::File(_), Node::File(_)) => format!("edit    {path}"),
            (_, Node::File(_)) => format!("create  {path}"),
        }
    }

    /// Steps hold real paths, and the home itself may be behind a link.
    fn shown(&self, real: &Path) -> String {
        let host = &self.host;
        match real.strip_prefix(files::canonical(&host.home)) {
            Ok(inside) => host.show(&host.home.join(inside)),
            Err(_) => host.show(real),
        }
    }
}
