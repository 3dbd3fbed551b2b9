//! Finding the global instructions that the user wrote for one harness, so that all can have them.

use std::io;
use std::path::{Path, PathBuf};

use signet_harness::{files, text};

use crate::harnesses::Harnesses;
use crate::install::{Node, Plan};
use crate::migrate;
use crate::workspace::IdentityFile;

/// What could take the place of an `AGENTS.md` that says nothing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum OwnInstructions {
    /// There is no such file, or `AGENTS.md` is in use.
    Nothing,
    /// One file, or the first of several that say the same.
    One(PathBuf),
    Differing(Vec<PathBuf>),
}

/// Every harness counts, also one that is not being connected.
pub(super) fn find(plan: &Plan, harnesses: Harnesses) -> io::Result<OwnInstructions> {
    let agents_file = plan.workspace.identity_file(IdentityFile::Agents);
    // On Windows a link takes a privilege that most accounts lack.
    if !cfg!(unix) || !is_unused(plan, &agents_file)? {
        return Ok(OwnInstructions::Nothing);
    }

    let real_agents_file = plan.follow(&agents_file);
    let mut read = Vec::new();
    // A link to a file that leads back to `AGENTS.md` would be a loop, or have a harness read the text twice.
    let mut leading_back = vec![real_agents_file.clone()];
    for connector in harnesses.iter() {
        let slots = connector.instructions(plan.host);
        let imports_it = slots.also_read.iter().any(|path| plan.follow(path) == real_agents_file);
        // A file that another hides counts too, since an override may be there only for a while.
        for file in slots.candidates.into_iter().filter(|path| plan.occupied(&plan.follow(path))) {
            if imports_it {
                leading_back.push(plan.follow(&file));
            }
            read.push(file);
        }
    }

    let (mut paths, mut texts) = (Vec::new(), Vec::new());
    for file in read {
        if !leading_back.contains(&plan.follow(&file))
            && let Some(text) = hand_written(plan, &file)
            && !texts.contains(&text)
        {
            paths.push(file);
            texts.push(text);
        }
    }
    Ok(match paths.as_slice() {
        [] => OwnInstructions::Nothing,
        [only] => OwnInstructions::One(only.clone()),
        _ => OwnInstructions::Differing(paths),
    })
}

/// A link is the user's own arrangement, whatever it leads to.
fn is_unused(plan: &Plan, agents_file: &Path) -> io::Result<bool> {
    let Node::File(bytes) = plan.node(agents_file)? else { return Ok(false) };
    Ok(text::decode(&bytes).is_some_and(|text| IdentityFile::Agents.is_untouched(&text)))
}

/// The user's words in `file`, normalised, if it has any that every harness could read.
fn hand_written(plan: &Plan, file: &Path) -> Option<String> {
    let bytes = plan.read(file).ok()??;
    if bytes.len() as u64 > files::TEXT_LIMIT || str::from_utf8(&bytes).is_err() {
        return None;
    }
    let words = text::normalise(&migrate::users_text(&bytes)?);
    // Most harnesses follow no `@` import, and would get a path in place of instructions.
    let only_imports = words.split_whitespace().all(|word| word.starts_with('@'));
    if only_imports || IdentityFile::Agents.is_untouched(&words) {
        return None;
    }
    Some(words)
}
