//! A project, and the checkouts that it is made of.

use std::cmp::Ordering;
use std::path::PathBuf;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::ids::{CheckoutNumber, ProjectId};

/// A repository with its clones and worktrees, or else a plain folder. In JSON it is its folder.
#[derive(Debug, Clone)]
pub struct Project {
    pub id: ProjectId,
    /// For a caller, the checkout that it works in. For a stored row, the project's first checkout.
    pub folder: PathBuf,
    /// What the store has yet to learn of the folder. It is saved with the project's next row.
    pub unsaved: Option<Box<Sighting>>,
}

impl Project {
    pub fn new(id: ProjectId, folder: PathBuf) -> Self {
        Self { id, folder, unsaved: None }
    }

    /// For a folder that the store cannot be asked about. It sees nothing, and nothing can be stored in it.
    pub fn unknown(folder: PathBuf) -> Self {
        Self::new(ProjectId::UNKNOWN.into(), folder)
    }

    /// For a folder that a file names, before anyone has looked at it.
    pub fn named(folder: String) -> Self {
        Self::new(folder.as_str().into(), folder.into())
    }

    pub fn is_unknown(&self) -> bool {
        &*self.id == ProjectId::UNKNOWN
    }
}

impl PartialEq for Project {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Project {}

impl PartialOrd for Project {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Project {
    fn cmp(&self, other: &Self) -> Ordering {
        self.id.cmp(&other.id)
    }
}

impl Serialize for Project {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.folder.to_string_lossy().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Project {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(Self::named)
    }
}

/// One place where a project lies or lay: a clone with its worktrees, or a plain folder.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Checkout {
    /// Earlier checkouts have lower numbers. One that has not been saved has none.
    pub number: Option<CheckoutNumber>,
    pub project: ProjectId,
    pub folder: PathBuf,
    /// The folder that all its worktrees share. A plain folder has none, nor has one that was never examined.
    pub git_dir: Option<PathBuf>,
    /// The project has moved on, or something else has taken the folder.
    pub is_former: bool,
    pub repository: Repository,
    /// The file system's own id for `git_dir`, or else for the folder. A rename keeps it, and a copy does not.
    pub disk_id: Option<String>,
    /// While this stays the same, git need not be asked again.
    pub stamp: String,
    pub examined: Examined,
    pub arrival: Arrival,
}

impl Checkout {
    pub fn project(&self) -> Project {
        Project::new(self.project.clone(), self.folder.clone())
    }
}

/// What a repository is known by on any machine.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Repository {
    /// A shallow clone has none, nor has a repository before its first commit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub root_commit: Option<String>,
    /// Without scheme, credentials or `.git`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
}

impl Repository {
    pub fn is_known(&self) -> bool {
        self.root_commit.is_some() || self.origin.is_some()
    }
}

/// How far git has been asked about a checkout.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Examined {
    #[default]
    Never,
    /// Time ran out. A command, which has more than a hook, tries again.
    Partly,
    BeforeFirstCommit,
    Fully,
}

/// How a checkout came to be its project's.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Arrival {
    /// It was the first, or the user merged it.
    #[default]
    Founded,
    /// As a later clone. The user has yet to be told.
    JustJoined,
    Joined,
    /// It could not be compared with the earlier checkouts, which were missing. It is, if one turns up.
    Unconfirmed,
}

/// A checkout as it has just been found.
#[derive(Debug, Clone, PartialEq)]
pub struct Sighting {
    pub checkout: Checkout,
    /// The checkouts whose folder or whose place in the project this one has taken.
    pub replaces: Vec<CheckoutNumber>,
}

/// How an export names a project, so that it is found under another home.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Identity {
    /// With the home folder as `~`.
    pub folder: String,
    #[serde(flatten)]
    pub repository: Repository,
    /// Only where it is not the project's folder. Another store has no use for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<ProjectId>,
}

impl Identity {
    /// False where someone has given an exported row another folder, which then decides.
    pub fn describes(&self, folder: &str) -> bool {
        let below_home = self.folder.strip_prefix('~').unwrap_or(&self.folder);
        !self.folder.is_empty() && folder.ends_with(below_home)
    }
}
