//! Whether the briefing, `AGENTS.md` and the tools reached the model, once each.

use signet_harness::{Connector, Role, text};
use signet_store::Caller;

use super::turn::{LIMITS, Recorded};
use crate::doctor::report::listed;
use crate::process::Ending;
use crate::recording_model::Request;
use crate::signet::Signet;
use crate::tools::Offer;
use crate::workspace::IdentityFile;

/// How the built-in system prompt starts.
const MARK: &str = "[signet active]";
/// In characters. A shorter line may be in the request by chance.
const SHORTEST_SAMPLE: usize = 12;

pub(super) struct Fault {
    /// Completes "in a live turn, ...".
    pub what: String,
    pub fix: String,
}

pub(super) fn faults(signet: &Signet, connector: &dyn Connector, recorded: &Recorded) -> Vec<Fault> {
    let (title, command) = (connector.title(), connector.harness().command);
    let Some(request) = recorded.agents_request() else {
        let fix =
            format!("see whether `{command}` starts at all; `signet doctor` lists the versions that work");
        return vec![Fault {
            what: format!("{title} never called the model: {}", how_it_ended(recorded)),
            fix,
        }];
    };
    let found = [
        briefing(request, &recorded.sent, title),
        instructions(signet, request),
        tools(signet, connector, request, recorded),
    ];
    let fix =
        format!("look for a setting, a wrapper or another plugin of {title} that stops or repeats Signet's");
    found.into_iter().flatten().map(|what| Fault { what, fix: fix.clone() }).collect()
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

fn briefing(request: &Request, sent: &[String], title: &str) -> Option<String> {
    if sent.is_empty() {
        return Some(format!("{title} never asked Signet for the briefing"));
    }
    // The briefing is turned off.
    let sent: Vec<_> = sent.iter().filter(|text| !text.is_empty()).collect();
    let whole_copies = sent.iter().map(|text| request.count(text)).max()?;
    let has_stray_copy = request.count(MARK) > sent[0].matches(MARK).count().max(1);
    match whole_copies {
        0 if request.has(MARK) => Some("the briefing arrived cut or changed".into()),
        0 => Some(format!("Signet gave {title} the briefing, but it did not reach the model")),
        1 if !has_stray_copy => None,
        _ => Some("the briefing arrived more than once".into()),
    }
}

/// Harnesses trim the file, drop its comments and reflow its tables, so its lines are looked for one by one.
/// Some of them may stand in other instructions too.
fn instructions(signet: &Signet, request: &Request) -> Option<String> {
    let file = IdentityFile::Agents;
    let written = signet.drafts.read_text(&signet.workspace.identity_file(file)).ok()??;
    if file.is_untouched(&written) {
        return None;
    }
    let (mut copies, mut is_in_comment) = (Vec::new(), false);
    for line in text::split_front_matter(&written).1.lines().map(str::trim) {
        is_in_comment |= line.contains("<!--");
        if !is_in_comment && text::chars(line) >= SHORTEST_SAMPLE && !line.contains(['<', '|', '@']) {
            copies.push(request.count(line) / written.matches(line).count());
        }
        is_in_comment &= !line.contains("-->");
    }
    match copies.iter().min()? {
        0 if copies.iter().all(|count| *count == 0) => Some("`AGENTS.md` did not arrive".into()),
        0 => Some("only part of `AGENTS.md` arrived".into()),
        1 => None,
        _ => Some("`AGENTS.md` arrived more than once".into()),
    }
}

fn tools(
    signet: &Signet,
    connector: &dyn Connector,
    request: &Request,
    recorded: &Recorded,
) -> Option<String> {
    let folder = signet.projects().without_saving().project_in(&recorded.folder);
    let here = signet.caller_here();
    let caller =
        Caller { harness: Some(connector.id()), project: folder, agent: None, role: Role::Lead, ..here };
    let names = request.tool_names();
    let (mut missing, mut doubled) = (Vec::new(), Vec::new());
    for tool in Offer::for_caller(signet, &caller).tools {
        match names.iter().filter(|name| name.contains("signet") && name.ends_with(tool.name)).count() {
            // A harness rightly withholds these from a session that has no shell.
            0 if tool.runs_commands() => {}
            0 => missing.push(format!("`{}`", tool.name)),
            1 => {}
            _ => doubled.push(format!("`{}`", tool.name)),
        }
    }
    if !missing.is_empty() {
        return Some(format!("the model was not offered {}", listed(missing)));
    }
    if !doubled.is_empty() {
        return Some(format!("the model was offered {} more than once", listed(doubled)));
    }
    None
}
