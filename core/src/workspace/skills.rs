//! The skills in a workspace: `skills/NAME/SKILL.md`, and the catalogue in `skills_ref/`.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use serde::Deserialize;
use serde::de::IgnoredAny;
use signet_harness::hint::{Hint, did_you_mean};
use signet_harness::{files, text};

use super::{Workspace, is_plain_name};

#[derive(Debug, thiserror::Error)]
pub enum SkillError {
    #[error("there is no skill `{name}`{suggestion}")]
    Unknown { name: String, suggestion: String },
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Hint for SkillError {
    fn hint(&self) -> Option<String> {
        Some("a skill is a file `skills/NAME/SKILL.md` in the workspace".into())
    }
}

pub fn file(workspace: &Workspace, name: &str) -> PathBuf {
    workspace.join("skills").join(name).join("SKILL.md")
}

pub fn is_installed(workspace: &Workspace, name: &str) -> bool {
    let is_backup = name.ends_with(".bak") || name.ends_with("_original");
    !name.starts_with('.') && !name.contains(['/', '\\']) && !is_backup && file(workspace, name).is_file()
}

/// The installed skills' names, sorted.
pub fn installed(workspace: &Workspace) -> io::Result<Vec<String>> {
    let folders = files::optional(fs_err::read_dir(workspace.join("skills")))?.into_iter().flatten();
    let names = folders.filter_map(|folder| folder.ok()?.file_name().into_string().ok());
    let mut names: Vec<_> = names.filter(|name| is_installed(workspace, name)).collect();
    names.sort();
    Ok(names)
}

/// The names in `skills_ref/registry.json`, sorted.
pub fn catalogued(workspace: &Workspace) -> io::Result<Vec<String>> {
    #[derive(Default, Deserialize)]
    struct Catalogue {
        #[serde(default)]
        skills: BTreeMap<String, IgnoredAny>,
    }
    let catalogue: Catalogue = files::read_json(&workspace.join("skills_ref").join("registry.json"))?;
    Ok(catalogue.skills.into_keys().filter(|name| is_plain_name(name)).collect())
}

/// A skill's text without its front matter, trimmed.
pub fn body(workspace: &Workspace, name: &str) -> Result<String, SkillError> {
    let text = if is_installed(workspace, name) { files::read_text(&file(workspace, name))? } else { None };
    let Some(text) = text else {
        let suggestion = did_you_mean(name, installed(workspace)?.iter().map(String::as_str));
        return Err(SkillError::Unknown { name: name.into(), suggestion });
    };
    Ok(text::split_front_matter(text.trim_start()).1.trim().into())
}
