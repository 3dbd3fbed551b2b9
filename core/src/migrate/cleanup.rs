//! Clearing away what the old Signet left, as steps of an install's plan.

use std::path::{Path, PathBuf};

use signet_harness::{Connector, InstallError, Leftover, ToolSummary, files, text};

use super::{copies, markers};
use crate::install::{Node, Plan};
use crate::workspace::{IdentityFile, skills};

/// They call commands that we lack. A user may have a skill of the same name, so all but the last are
/// ours only if they are marked as built in.
const OLD_SKILLS: [&str; 6] = ["remember", "recall", "signet", "memory-debug", "onboarding", "signet-design"];

pub(crate) fn clean_workspace(plan: &mut Plan) -> Result<(), InstallError> {
    let workspace = plan.workspace;
    migrating(plan, |plan| {
        strip_blocks(plan, &workspace.identity_file(IdentityFile::Agents))?;
        let memory_file = workspace.layout.memory_file();
        if plan
            .read(&memory_file)?
            .and_then(|bytes| text::decode(&bytes))
            .is_some_and(|it| copies::is_old_memory_file(&it))
        {
            discard(plan, &memory_file)?;
        }
        for name in OLD_SKILLS {
            let skill = plan.read(&skills::file(workspace, name))?.and_then(|bytes| text::decode(&bytes));
            let is_marked = |text: String| text.lines().any(|line| line.trim() == "builtin: true");
            if skill.is_some_and(|text| name == "signet-design" || is_marked(text)) {
                remove(plan, &workspace.join("skills").join(name))?;
            }
        }
        Ok(())
    })
}

pub(crate) fn clean_harness(
    plan: &mut Plan,
    connector: &dyn Connector,
    tools: &[ToolSummary],
) -> Result<(), InstallError> {
    migrating(plan, |plan| {
        for path in connector.instructions(plan.host).candidates {
            clean_instructions(plan, &path)?;
        }
        connector.leftovers(&plan.setup(tools))?.into_iter().try_for_each(|leftover| clear(plan, leftover))
    })
}

/// The files in which the old Signet still has something: the workspace's, or a harness's.
pub(crate) fn leftovers(
    mut plan: Plan,
    harness: Option<&dyn Connector>,
    tools: &[ToolSummary],
) -> Result<Vec<String>, InstallError> {
    clean_workspace(&mut plan)?;
    let of_workspace = plan.paths();
    let Some(connector) = harness else { return Ok(of_workspace) };
    clean_harness(&mut plan, connector, tools)?;
    Ok(plan.paths().into_iter().filter(|path| !of_workspace.contains(path)).collect())
}

fn migrating(
    plan: &mut Plan,
    work: impl FnOnce(&mut Plan) -> Result<(), InstallError>,
) -> Result<(), InstallError> {
    let before = plan.summary();
    work(plan)?;
    plan.migrates |= plan.summary() != before;
    Ok(())
}

fn clean_instructions(plan: &mut Plan, path: &Path) -> Result<(), InstallError> {
    let text = plan.read(path)?.and_then(|bytes| text::decode(&bytes));
    let is_source = files::same(path, &plan.workspace.identity_file(IdentityFile::Agents));
    let Some(copy) = text.filter(|text| copies::is_copy(text) && !is_source) else {
        return strip_blocks(plan, path);
    };
    plan.migrates = true;
    let own_lines = copies::lines_of_its_own(plan.workspace, &copy);
    if own_lines > 0 {
        let host = plan.host;
        plan.warn(format!(
            "`{}` was a generated copy, but {own_lines} of its lines are in none of its sources; they are kept in `{}`",
            host.show(path),
            host.show(&plan.backup_of(path)),
        ));
    }
    discard(plan, path)
}

fn discard(plan: &mut Plan, path: &Path) -> Result<(), InstallError> {
    match plan.node(path)? {
        // The link is the user's own, so it stays, and leads to an empty file.
        Node::Link(_) => Ok(plan.write(path, Vec::new())?),
        _ => Ok(plan.remove(path)?),
    }
}

fn strip_blocks(plan: &mut Plan, path: &Path) -> Result<(), InstallError> {
    let Some(bytes) = plan.read(path)? else { return Ok(()) };
    let stripped = markers::strip(&bytes);
    let file = plan.host.show(&files::canonical(path));
    let unpaired = stripped.unpaired.iter().map(|line| (line, "a Signet marker with no partner"));
    let unmarked = stripped
        .unmarked
        .iter()
        .map(|line| (line, "what looks like an old Signet's section, with no markers"));
    for (line, what) in unpaired.chain(unmarked) {
        plan.warn(format!("`{file}`, line {line}, has {what}; it was left for you to remove"));
    }
    if stripped.bytes != bytes {
        plan.write(path, stripped.bytes)?;
    }
    Ok(())
}

fn clear(plan: &mut Plan, leftover: Leftover) -> Result<(), InstallError> {
    let workspace = plan.workspace;
    match leftover {
        Leftover::Path(path) => remove(plan, &path)?,
        Leftover::FileWith { path, marks } => {
            let holds = |bytes: Vec<u8>| {
                marks.iter().any(|mark| memchr::memmem::find(&bytes, mark.as_bytes()).is_some())
            };
            if plan.read(&path)?.is_some_and(holds) {
                remove(plan, &path)?;
            }
        }
        Leftover::EmptyFolder(folder) => plan.remove_if_empty(&folder)?,
        Leftover::SkillLinks(folder) => {
            for name in OLD_SKILLS {
                let (link, skill) = (folder.join(name), workspace.join("skills").join(name));
                if !plan.occupied(&skill) && is_link_to(plan, &link, &skill) {
                    remove(plan, &link)?;
                }
            }
        }
        Leftover::WorkspaceLinks(folder) => {
            let is_ours = |link: &PathBuf| {
                let same_name = workspace.join(link.file_name().unwrap_or_default());
                same_name.is_dir() && is_link_to(plan, link, &same_name)
            };
            let links: Vec<_> = plan.children(&folder)?.into_iter().filter(is_ours).collect();
            // One such link is as likely the user's own. The old Signet linked every folder, `memory` among them.
            if links.iter().any(|link| link.ends_with("memory") || link.ends_with("data")) {
                links.iter().try_for_each(|link| plan.remove(link))?;
            }
        }
        Leftover::Lines { path, start, end } => remove_lines(plan, &path, start, end)?,
        Leftover::Setting { path, key } => plan.edit(&path, |document| {
            document.remove(&key);
            Ok(())
        })?,
        Leftover::EmptySetting { path, key } => plan.edit(&path, |document| {
            document.remove_if_empty(&key);
            Ok(())
        })?,
        Leftover::Value { path, key, value } => plan.edit(&path, |document| document.set(&key, &value))?,
    }
    Ok(())
}

fn is_link_to(plan: &Plan, link: &Path, target: &Path) -> bool {
    matches!(plan.node(link), Ok(Node::Link(_))) && plan.follow(link) == plan.follow(target)
}

/// A folder that is a link leads into something else of the user's, so nothing is deleted through it.
fn remove(plan: &mut Plan, path: &Path) -> Result<(), InstallError> {
    let in_linked_folder = path.parent().is_some_and(|folder| matches!(plan.node(folder), Ok(Node::Link(_))));
    if !in_linked_folder {
        plan.remove(path)?;
    } else if plan.occupied(path) {
        let path = plan.host.show(path);
        plan.warn(format!(
            "`{path}` is the old Signet's, but its folder is a link; it was left for you to remove"
        ));
    }
    Ok(())
}

fn remove_lines(plan: &mut Plan, path: &Path, start: &str, end: &str) -> Result<(), InstallError> {
    let Some(bytes) = plan.read(path)? else { return Ok(()) };
    let mut kept: Vec<&[u8]> = Vec::new();
    let mut open = None;
    for line in bytes.split_inclusive(|byte| *byte == b'\n') {
        kept.push(line);
        if line.trim_ascii() == start.as_bytes() {
            open = Some(kept.len() - 1);
        } else if let Some(from) = open.take_if(|_| line.trim_ascii() == end.as_bytes()) {
            kept.truncate(from);
        }
    }
    match kept.concat() {
        kept if kept == bytes => {}
        // Even an empty `.bash_profile` stops bash from reading `.profile`.
        kept if kept.trim_ascii().is_empty() && matches!(plan.node(path)?, Node::File(_)) => {
            plan.remove(path)?
        }
        kept => plan.write(path, kept)?,
    }
    Ok(())
}
