//! Why sessions would get less of a source than the user wrote.

use signet_harness::files;

use super::outcome::Briefing;
use crate::prompt::Reason;
use crate::signet::Signet;
use crate::workspace::IdentityFile;

/// A sentence for each reason. `origin` is the file in which the user wrote the section `name`.
pub(super) fn of_section(signet: &Signet, briefing: &Briefing, name: &str, origin: &str) -> Vec<String> {
    let mut reasons = Vec::from_iter(in_this_briefing(briefing, name, origin));
    let scopes = Vec::from_iter(signet.config().scopes_replacing(name));
    if !scopes.is_empty() {
        reasons.push(format!("Other text takes its place for the {}.", scopes.join(", the ")));
    }
    reasons
}

pub(super) fn agents_with_their_own(signet: &Signet, file: IdentityFile) -> Option<String> {
    let own_files =
        files::entries(&signet.workspace.join("agents")).into_iter().map(|it| it.join(file.name()));
    let shown: Vec<_> =
        own_files.filter(|it| it.exists()).map(|it| format!("`{}`", signet.show(&it))).collect();
    if shown.is_empty() {
        return None;
    }
    Some(format!("An agent with a file of its own gets that instead: {}.", shown.join(", ")))
}

fn in_this_briefing(briefing: &Briefing, name: &str, origin: &str) -> Option<String> {
    if briefing.turned_off_in.is_some() {
        return briefing.why_blank();
    }
    let assembly = &briefing.assembly;
    if let Some(out) =
        assembly.left_out.iter().find(|out| out.about.name == name && out.about.origin == origin)
    {
        return match &out.reason {
            // A fault says why it is broken, and the scopes that shadow it are named together.
            Reason::Empty | Reason::Broken | Reason::Shadowed(_) => None,
            reason => Some(format!("It is left out of the briefing: {reason}.")),
        };
    }
    let part = assembly.sections.iter().find(|part| part.about.name == name)?;
    match (part.cut, part.about.budget) {
        _ if name == "persona" && !part.about.origin.starts_with(origin) => {
            Some(format!("The persona in {} takes its place.", part.about.origin))
        }
        (Some(cut), Some(budget)) if !cut.for_total => Some(format!(
            "It has {} characters, and is cut to its budget of {budget}. Shorten it, or raise `prompt.budgets.{name}`.",
            cut.from
        )),
        (Some(_), _) => Some(format!(
            "It is cut to fit the total budget of {}. Shorten it, or raise `prompt.budgets.total`.",
            briefing.total
        )),
        (None, _) => None,
    }
}
