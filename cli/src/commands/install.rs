//! `signet install` and `signet uninstall`.

use signet_core::history::Unnoted;
use signet_core::install::{self, Grants, Plan, Proposal};
use signet_core::onboarding::{Answers, OwnInstructions};
use signet_core::recall::Recall;
use signet_core::workspace::{IdentityFile, Workspace};
use signet_core::{Signet, migrate, mirror, onboarding, versions};
use signet_harness::{Connector, Grant, Hint};
use signet_store::sessions::open_turns;

use crate::failure::{Failure, Outcome};
use crate::{connectors, embedding, history, output};

/// Connect harnesses to Signet, moving over from the TypeScript Signet if it was here
#[derive(clap::Args)]
#[command(after_help = "Examples:
  signet install                     the harnesses found here
  signet install codex --dry-run     show the changes and make none
  signet install all --yes")]
pub struct Install {
    #[command(flatten)]
    selection: Selection,
    /// Answer yes to each question
    #[arg(long, short)]
    yes: bool,
    /// Do not download the embedding model
    #[arg(long)]
    offline: bool,
}

/// Disconnect harnesses; the workspace and its memories stay
#[derive(clap::Args)]
#[command(after_help = "Examples:
  signet uninstall                   every connected harness
  signet uninstall codex --dry-run")]
pub struct Uninstall {
    #[command(flatten)]
    selection: Selection,
}

#[derive(clap::Args)]
struct Selection {
    #[arg(value_name = "HARNESS", help = format!("{}, or all", connectors::listed()))]
    harnesses: Vec<String>,
    /// List the changes, with a diff of each of your own files, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Selection {
    fn connectors(
        &self,
        signet: &Signet,
        unnamed: Vec<&'static dyn Connector>,
    ) -> Outcome<Vec<&'static dyn Connector>> {
        Ok(if self.harnesses.is_empty() { unnamed } else { signet.harnesses.chosen(&self.harnesses)? })
    }

    fn carry_out(&self, signet: &Signet, plan: &Plan) -> Outcome {
        let mut backups = None;
        if !self.dry_run {
            let applied = plan.apply();
            // What an interrupted plan leaves undone may still come to call it.
            if applied.as_ref().err().is_none_or(Hint::changed_nothing)
                && let Err(error) = install::remove_unused_executable(&signet.host, &signet.workspace)
            {
                output::warn(error);
            }
            backups = applied?;
        }
        // The changes are made, so what follows must be said even if nobody reads the list.
        let _ = match plan.summary() {
            lines if lines.is_empty() => Ok(()),
            _ if self.dry_run => output::exactly(&plan.diff()),
            lines => output::line(lines.join("\n")),
        };
        if plan.is_empty() && plan.by_hand.is_empty() {
            output::say("No file needs to change.");
        }
        if let Some(backups) = backups {
            output::say(format_args!("What was there before is in `{}`.", plan.host.show(&backups)));
        }
        plan.warnings.iter().chain(&plan.by_hand).for_each(output::warn);
        Ok(())
    }
}

impl Install {
    pub fn run(self, signet: &Signet) -> Outcome {
        let connectors = self.selection.connectors(signet, found_or_connected(signet))?;

        let (Signet { host, workspace, .. }, dry_run) = (signet, self.selection.dry_run);
        let plan = |answers| {
            onboarding::plan_install(host, workspace, signet.harnesses, &connectors, signet.config(), answers)
        };
        let mut answers = Answers::NONE;
        let (mut proposal, own_instructions) = plan(answers)?;
        if !proposal.withheld.is_empty() && self.consents(&proposal.withheld)? {
            answers.grants = Grants::Given;
        }
        if !connectors.is_empty() {
            answers.share_instructions = self.shares(signet, &own_instructions)?;
        }
        let mut asked_for = proposal.withheld.clone();
        if answers != Answers::NONE {
            (proposal, _) = plan(answers)?;
        }
        // A permission that the user has yet to write into a read-only file is not granted.
        let waiting: Vec<_> = connectors.iter().filter(|it| proposal.waiting.contains(&it.id())).collect();
        asked_for.retain(|(title, _)| waiting.iter().all(|it| it.title() != *title));
        if !dry_run {
            install::executable::provide(host, workspace)?;
        }
        self.selection.carry_out(signet, &proposal.plan)?;
        if self.yes {
            self.say_what_was_agreed(signet, &asked_for, &own_instructions, answers);
        }
        import(signet, dry_run)?;
        if let Err(failure) = self.offer_history(signet, &connectors) {
            output::warn(format_args!("the harnesses' history was not imported: {failure}"));
        }
        signet.config().faults.iter().for_each(output::warn);
        if let Some(old) = migrate::old_executable_on_path(host) {
            output::warn(format_args!(
                "the old `{}` comes first on `PATH`; remove it, or put `{}` ahead of it",
                old.display(),
                signet.host.exe.display(),
            ));
        }
        let working = warn_of_obstacles(signet, &connectors, &proposal);
        if dry_run {
            output::say("That was a dry run: nothing was written.");
            return Ok(());
        }
        if !self.offline
            && let Err(failure) = embedding::download(signet)
        {
            output::warn(format_args!("search is by {} for now: {failure}", Recall::of(signet).method()));
        }
        proposal.notes.iter().for_each(output::say);
        if connectors.is_empty() {
            output::warn("no harness was found here, so none is connected");
            output::hint("name one, as in `signet install claude-code`");
        }
        say_what_is_next(signet, &working, &proposal.withheld);
        if proposal.left_out.is_empty() { Ok(()) } else { Err(Failure::Exit(1)) }
    }

    fn consents(&self, wanted: &[(&str, Grant)]) -> Outcome<bool> {
        if self.yes {
            return Ok(true);
        }
        for (harness, grant) in wanted {
            output::say(format_args!(
                "{harness}: Signet needs your consent to {}.",
                grant.allows.trim_end_matches('.')
            ));
        }
        self.agrees("Grant this?")
    }

    /// Whether `AGENTS.md` is to become a link to the user's own instructions.
    fn shares(&self, signet: &Signet, own: &OwnInstructions) -> Outcome<bool> {
        let agents_file = signet.host.show(&signet.workspace.identity_file(IdentityFile::Agents));
        match own {
            OwnInstructions::Nothing => Ok(false),
            OwnInstructions::One(_) if self.yes => Ok(true),
            OwnInstructions::One(file) => {
                output::say(format_args!(
                    "Every harness gets your instructions in `{}` if `{agents_file}` is a link to that file.",
                    signet.host.show(file),
                ));
                let agrees = self.agrees("Make the link?")?;
                if !agrees {
                    output::hint("`signet install --yes` makes the link");
                }
                Ok(agrees)
            }
            OwnInstructions::Differing(files) => {
                let files: Vec<_> =
                    files.iter().map(|file| format!("`{}`", signet.host.show(file))).collect();
                output::say(format_args!(
                    "Your instructions in {} differ, so they stay where they are. To give one file to every harness, \
                     run `ln -sf FILE {agents_file}`. Or move what all should follow into `{agents_file}`.",
                    files.join(" and "),
                ));
                Ok(false)
            }
        }
    }

    /// With `--yes` no question is shown, so the user is told what they have answered.
    fn say_what_was_agreed(
        &self,
        signet: &Signet,
        grants: &[(&str, Grant)],
        own: &OwnInstructions,
        answers: Answers,
    ) {
        let (has, is) = if self.selection.dry_run { ("would have", "would be") } else { ("has", "is now") };
        for (harness, grant) in grants {
            output::say(format_args!(
                "{harness}: because of `--yes`, Signet {has} your permission to {}.",
                grant.allows.trim_end_matches('.')
            ));
        }
        if let OwnInstructions::One(file) = own
            && answers.share_instructions
        {
            output::say(format_args!(
                "`{}` {is} a link to `{}`, so that every harness gets your instructions.",
                signet.host.show(&signet.workspace.identity_file(IdentityFile::Agents)),
                signet.host.show(file),
            ));
        }
    }

    fn offer_history(&self, signet: &Signet, connectors: &[&'static dyn Connector]) -> Outcome {
        if !signet.config().capture.enabled {
            return Ok(());
        }
        let survey = history::survey(signet, connectors, None)?;
        if !survey.tallies.is_empty() {
            output::say("The harnesses hold this history, which Signet does not have yet:");
        }
        history::show(signet, &survey, self.yes && !self.selection.dry_run)?;
        if !survey.has_news() || self.selection.dry_run {
            return Ok(());
        }
        if self.agrees(history::QUESTION)? {
            return history::import(signet, &survey, Unnoted::Leave);
        }
        output::hint("`signet session import` does it later");
        Ok(())
    }

    fn agrees(&self, question: &str) -> Outcome<bool> {
        if self.yes || self.selection.dry_run {
            return Ok(self.yes);
        }
        Ok(output::confirm(question)?)
    }
}

/// A harness that was connected before its command was installed stays connected.
fn found_or_connected(signet: &Signet) -> Vec<&'static dyn Connector> {
    let (found, connected) =
        (install::found(&signet.host, &signet.workspace, signet.harnesses), signet.connected());
    signet
        .harnesses
        .iter()
        .filter(|it| found.iter().chain(&connected).any(|other| other.id() == it.id()))
        .collect()
}

/// Gives those of `connectors` that have none in their way.
fn warn_of_obstacles<'c>(
    signet: &Signet,
    connectors: &[&'c dyn Connector],
    proposal: &Proposal,
) -> Vec<&'c dyn Connector> {
    let mut working = Vec::new();
    for (connector, version) in connectors.iter().zip(versions::of(&signet.host, connectors)) {
        let (id, title) = (connector.id(), connector.title());
        if let Some((_, folder)) = proposal.left_out.iter().find(|(left_out, _)| *left_out == id) {
            output::error(format_args!(
                "{title} cannot be connected, since `{}` is read-only",
                signet.host.show(folder)
            ));
            output::hint(format_args!("make that folder writable, and run `signet install {id}`"));
        } else if let Some(too_old) = version.and_then(|version| versions::too_old(*connector, &version)) {
            output::warn(too_old.problem);
            output::hint(format_args!("{}; there is no need to install Signet again", too_old.fix));
        } else if proposal.waiting.contains(&id) {
            output::say(format_args!("{title} gets the briefing once you have made the change above."));
        } else {
            working.push(*connector);
        }
    }
    working
}

fn import(signet: &Signet, dry_run: bool) -> Outcome {
    let imported = output::with_progress("Importing", |progress| migrate::import(signet, dry_run, progress))?;
    for tally in imported.tallies {
        let _ = output::line(format_args!("import  {tally}"));
    }
    imported.warnings.iter().for_each(output::warn);
    Ok(())
}

fn say_what_is_next(signet: &Signet, connectors: &[&dyn Connector], withheld: &[(&str, Grant)]) {
    let Signet { host, workspace, .. } = signet;
    if signet.config().capture.enabled {
        output::say(format_args!(
            "Capture is on: conversations are kept, with secrets redacted, in the store and in `{}`. \
             `capture: {{enabled: false}}` in `agent.yaml` turns it off.",
            host.show(&workspace.layout.sessions_dir()),
        ));
    }
    for (harness, grant) in withheld {
        output::say(format_args!("One step is left for {harness}: {}", grant.by_hand));
    }
    let titles = connectors.iter().map(|connector| connector.title());
    let ready: Vec<_> = titles.filter(|title| withheld.iter().all(|(waiting, _)| waiting != title)).collect();
    if !ready.is_empty() {
        output::say(format_args!("The next session in {} gets the briefing.", ready.join(", ")));
    }
    if *workspace != Workspace::locate(host, None) {
        output::say(format_args!(
            "Set `SIGNET_PATH` to `{}`, or pass `--path`, for other commands to use this workspace.",
            host.show(workspace.root()),
        ));
    }
    output::say(format_args!(
        "Next: describe yourself and your agent in `USER.md` and `SOUL.md`, in `{}`. `signet prompt` shows the result.",
        host.show(workspace.root()),
    ));
}

impl Uninstall {
    pub fn run(self, signet: &Signet) -> Outcome {
        let connectors = self.selection.connectors(signet, signet.harnesses.iter().collect())?;
        let plan = onboarding::plan_uninstall(&signet.host, &signet.workspace, &connectors)?;
        self.selection.carry_out(signet, &plan)?;
        if self.selection.dry_run {
            output::say("That was a dry run: nothing was written.");
            return Ok(());
        }
        for connector in connectors {
            open_turns::close_all_of(&signet.store.layout, connector.id())?;
            mirror::withdraw_consent(signet, connector)?;
        }
        output::say(format_args!("Your workspace, `{}`, stays.", signet.host.show(signet.workspace.root())));
        Ok(())
    }
}
