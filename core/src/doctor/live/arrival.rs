//! Whether the briefing, `AGENTS.md` and the tools reached the model, once each.

use signet_harness::injected::Briefing;
use signet_harness::{Connector, Role, text};
use signet_store::Caller;

use super::turn::{LIMITS, Recorded};
use crate::doctor::report::listed;
use crate::process::Ending;
use crate::recording_model::Request;
use crate::signet::Signet;
use crate::tools::Offer;
use crate::workspace::IdentityFile;

/// In characters. A shorter line may be in the request by chance.
const SHORTEST_SAMPLE: usize = 12;

pub(super) struct Fault {
    /// Completes "in a live turn, ...".
    pub what: String,
    pub fix: String,
}

enum Verdict {
    Arrived,
    NothingToLookFor,
    /// Completes "in a live turn, ...".
    Fault(String),
}

/// Gives the names of the parts that were looked for, if each of them arrived once.
pub(super) fn check(
    signet: &Signet,
    connector: &dyn Connector,
    recorded: &Recorded,
) -> Result<Vec<&'static str>, Vec<Fault>> {
    let title = connector.title();
    let request = recorded.agents_request().ok_or_else(|| vec![never_called(connector, recorded)])?;
    let verdicts = [
        ("the briefing", briefing(request, &recorded.sent, title)),
        ("`AGENTS.md`", instructions(signet, request)),
        ("the tools", tools(signet, connector, request, recorded)),
    ];
    let fix =
        format!("look for a setting, a wrapper or another plugin of {title} that stops or repeats Signet's");
    let (mut arrived, mut faults) = (Vec::new(), Vec::new());
    for (part, verdict) in verdicts {
        match verdict {
            Verdict::Arrived => arrived.push(part),
            Verdict::NothingToLookFor => {}
            Verdict::Fault(what) => faults.push(Fault { what, fix: fix.clone() }),
        }
    }
    if faults.is_empty() { Ok(arrived) } else { Err(faults) }
}

fn never_called(connector: &dyn Connector, recorded: &Recorded) -> Fault {
    let (title, command) = (connector.title(), connector.harness().command);
    let fix = if recorded.finished.succeeded() {
        format!("another model may have answered, so see whether `{command}` is a wrapper that chooses one")
    } else {
        format!("see whether `{command}` starts at all; `signet doctor` lists the versions that work")
    };
    Fault { what: format!("{title} never called the recording model: {}", how_it_ended(recorded)), fix }
}

fn how_it_ended(Recorded { finished, .. }: &Recorded) -> String {
    let ending = match finished.ending {
        Ending::TimedOut => format!("it was stopped after {} s", LIMITS.time.as_secs()),
        Ending::Exited(status) => format!("it ended ({status})"),
    };
    let streams = [&finished.stderr, &finished.stdout].map(|stream| String::from_utf8_lossy(&stream.bytes));
    match streams.iter().find(|printed| !printed.trim().is_empty()) {
        Some(printed) => {
            format!("{ending}, saying \"{}\"", text::one_line(&text::both_ends(printed, 300), 320))
        }
        None => ending,
    }
}

fn briefing(request: &Request, sent: &[String], title: &str) -> Verdict {
    if sent.is_empty() {
        return Verdict::Fault(format!("{title} never asked Signet for the briefing"));
    }
    // They are empty where the briefing is turned off.
    let sent: Vec<_> = sent.iter().filter(|text| !text.is_empty()).collect();
    let Some(whole_copies) = sent.iter().map(|text| request.count(text)).max() else {
        return Verdict::NothingToLookFor;
    };
    // With its line end, since instructions may mention the mark.
    let opening = format!("{}\n", Briefing::FIRST_LINE);
    let has_stray_copy = request.count(&opening) > sent[0].matches(&opening).count().max(1);
    match whole_copies {
        0 if request.has(&opening) => Verdict::Fault("the briefing arrived cut or changed".into()),
        0 => Verdict::Fault(format!("Signet gave {title} the briefing, but it did not reach the model")),
        1 if !has_stray_copy => Verdict::Arrived,
        _ => Verdict::Fault("the briefing arrived more than once".into()),
    }
}

/// Harnesses trim the file, drop its comments and reflow its tables, so its lines are looked for one by one.
/// Some of them may stand in other instructions too.
fn instructions(signet: &Signet, request: &Request) -> Verdict {
    let file = IdentityFile::Agents;
    let written = match signet.drafts.read_text(&signet.workspace.identity_file(file)) {
        Ok(Some(written)) if !file.is_untouched(&written) => written,
        _ => return Verdict::NothingToLookFor,
    };
    let (mut copies, mut is_in_comment) = (Vec::new(), false);
    for line in text::split_front_matter(&written).1.lines().map(str::trim) {
        is_in_comment |= line.contains("<!--");
        if !is_in_comment && text::chars(line) >= SHORTEST_SAMPLE && !line.contains(['<', '|', '@']) {
            copies.push(request.count(line) / written.matches(line).count());
        }
        is_in_comment &= !line.contains("-->");
    }
    match copies.iter().min() {
        None => Verdict::NothingToLookFor,
        Some(0) if copies.iter().all(|count| *count == 0) => {
            Verdict::Fault("`AGENTS.md` did not arrive".into())
        }
        Some(0) => Verdict::Fault("only part of `AGENTS.md` arrived".into()),
        Some(1) => Verdict::Arrived,
        Some(_) => Verdict::Fault("`AGENTS.md` arrived more than once".into()),
    }
}

fn tools(signet: &Signet, connector: &dyn Connector, request: &Request, recorded: &Recorded) -> Verdict {
    let folder = signet.projects().without_saving().project_in(&recorded.folder);
    let here = signet.caller_here();
    let caller =
        Caller { harness: Some(connector.id()), project: folder, agent: None, role: Role::Lead, ..here };
    let names = request.tool_names();
    let offered = Offer::for_caller(signet, &caller).tools;
    if offered.is_empty() {
        return Verdict::NothingToLookFor;
    }
    let (mut missing, mut doubled) = (Vec::new(), Vec::new());
    for tool in offered {
        match names.iter().filter(|name| name.contains("signet") && name.ends_with(tool.name)).count() {
            // A harness rightly withholds these from a session that has no shell.
            0 if tool.runs_commands() => {}
            0 => missing.push(format!("`{}`", tool.name)),
            1 => {}
            _ => doubled.push(format!("`{}`", tool.name)),
        }
    }
    if !missing.is_empty() {
        return Verdict::Fault(format!("the model was not offered {}", listed(missing)));
    }
    if !doubled.is_empty() {
        return Verdict::Fault(format!("the model was offered {} more than once", listed(doubled)));
    }
    Verdict::Arrived
}
