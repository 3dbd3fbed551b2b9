//! Making the workspace's `AGENTS.md` a link to a file of the user's, and taking that back.

use std::path::{Path, PathBuf};

use signet_harness::InstallError;

use super::node::{Mode, Node};
use super::plan::Plan;
use super::record::{Adopted, Record};
use crate::workspace::IdentityFile;

pub(crate) fn adopt(plan: &mut Plan, file: &Path) -> Result<(), InstallError> {
    let (mut record, path) = (Record::read(plan)?, agents_file(plan));
    record.adopted = Some(Adopted { file: file.into(), replaced: plan.node(&path)?, mode: Mode::of(&path) });
    plan.put(&path, Node::Link(file.into()))?;
    record.write(plan)
}

/// Whether `AGENTS.md` is the link that an install made.
pub(crate) fn is_adopted(plan: &Plan) -> bool {
    let adopted = Record::read(plan).unwrap_or_default().adopted;
    adopted.is_some_and(|adopted| is_in_place(plan, &adopted))
}

/// Takes our link back if it no longer leads to a file, and forgets it if a file has taken its place.
pub(crate) fn release_if_broken(plan: &mut Plan) -> Result<(), InstallError> {
    let (mut record, path) = (Record::read(plan)?, agents_file(plan));
    let is_dangling = matches!(plan.node(&plan.follow(&path)), Ok(Node::Absent | Node::Link(_)));
    let is_replaced = record.adopted.is_some() && matches!(plan.node(&path), Ok(Node::File(_)));
    if is_dangling && is_adopted(plan) {
        plan.warn(format!(
            "`{}` was a link that led to no file, so it is blank again",
            plan.host.show(&path)
        ));
    } else if !is_replaced {
        return Ok(());
    }
    release(plan, &mut record)?;
    record.write(plan)
}

/// Puts back what our link replaced, unless the user has put something else there since.
pub(super) fn release(plan: &mut Plan, record: &mut Record) -> Result<(), InstallError> {
    if let Some(adopted) = record.adopted.take()
        && is_in_place(plan, &adopted)
    {
        plan.put_with_mode(&agents_file(plan), adopted.replaced, adopted.mode)?;
    }
    Ok(())
}

fn is_in_place(plan: &Plan, adopted: &Adopted) -> bool {
    matches!(plan.node(&agents_file(plan)), Ok(Node::Link(target)) if target == adopted.file)
}

fn agents_file(plan: &Plan) -> PathBuf {
    plan.workspace.identity_file(IdentityFile::Agents)
}
