//! The hand-off's words. No model writes them.

use signet_harness::injected::HandOff;
use signet_harness::text;
use signet_store::StoreError;
use signet_store::sessions::{self, CUT_OFF, Session, Status, WorkState};

use crate::signet::Signet;

/// In UTF-16 units, with its tags.
const BUDGET: usize = 8_000;
const MOST_CORRECTIONS: usize = 8;
const MOST_TASKS: usize = 15;
const MOST_FILES: usize = 30;
const MOST_COMMITS: usize = 5;
const MOST_COMMANDS: usize = 8;

pub fn compose(signet: &Signet, session: &Session) -> Result<String, StoreError> {
    let state = sessions::work_state(&signet.store, session)?;
    let introduction = include_str!("introduction.md")
        .replace("{id}", &session.id)
        .replace("{ended}", &signet.host.clock.show_time(session.ended))
        .replace("{harness}", &text::one_line(&session.harness, 40));
    // All parts give way together, so that none is lost to another's length.
    let mut percent = 100;
    loop {
        let mut draft = Draft { text: introduction.clone(), percent };
        draft.fill(session, &state);
        let hand_off = signet.harnesses.portable(&HandOff::wrap(text::inert(&draft.text).trim_end()));
        if text::utf16_units(&hand_off) <= BUDGET {
            return Ok(hand_off);
        }
        percent = percent * 9 / 10;
    }
}

struct Draft {
    text: String,
    /// Of its full width, for each item.
    percent: usize,
}

impl Draft {
    fn fill(&mut self, session: &Session, state: &WorkState) {
        self.passage("Title", session.title.as_deref().unwrap_or_default(), 200);
        if state.goal != state.last_request {
            self.passage("The goal, as the user first put it", &state.goal, 1_500);
        }
        self.list("The user's corrections and answers", &state.corrections, MOST_CORRECTIONS, 500);
        self.passage("The last request", &state.last_request, 2_500);
        self.passage("The last plan", &state.plan, 1_500);
        let open: Vec<_> =
            state.tasks.iter().filter(|task| !task.is_done).map(|task| task.text.clone()).collect();
        self.list("Open tasks", &open[..open.len().min(MOST_TASKS)], MOST_TASKS, 200);
        self.passage("Branch", state.branch.as_deref().unwrap_or_default(), 200);
        self.list("Files edited", &state.files, MOST_FILES, 300);
        self.list("Commits", &state.commits, MOST_COMMITS, 150);
        self.list("The last commands", &last_commands(state), MOST_COMMANDS, 300);
        self.passage("The agent's last words", &state.last_reply, 1_000);
        let ending = if session.recap.is_cut_off { CUT_OFF } else { "with that reply" };
        self.text += &format!("\nEnded: {ending}.");
    }

    /// Further lines are indented, so that none can pose as a heading.
    fn passage(&mut self, heading: &str, passage: &str, width: usize) {
        if !passage.is_empty() {
            self.text += &format!("\n{heading}: {}\n", self.fitted(passage, width));
        }
    }

    /// Of more than `most` items, the last are shown.
    fn list(&mut self, heading: &str, items: &[String], most: usize, width: usize) {
        if items.is_empty() {
            return;
        }
        let left_out = items.len().saturating_sub(most);
        let remark = if left_out > 0 { format!(" (after {left_out} more)") } else { String::new() };
        self.text += &format!("\n{heading}{remark}:\n");
        for item in &items[left_out..] {
            self.text += &format!("- {}\n", self.fitted(item, width));
        }
    }

    fn fitted(&self, item: &str, width: usize) -> String {
        text::both_ends(item, width * self.percent / 100).replace('\n', "\n    ")
    }
}

/// The last failure is among them, however many commands have looked round since.
fn last_commands(state: &WorkState) -> Vec<String> {
    let mut first = state.commands.len().saturating_sub(MOST_COMMANDS);
    let last_failure = state.commands.iter().rposition(|(_, status)| *status == Status::Failed);
    let earlier_failure = last_failure.filter(|place| *place < first);
    first += usize::from(earlier_failure.is_some());
    let shown = |place: usize| {
        let (command, status) = &state.commands[place];
        let status = match status {
            Status::Succeeded => "succeeded",
            Status::Failed => "failed",
            Status::Unfinished => "unfinished",
        };
        format!("{status}: {command}")
    };
    earlier_failure.into_iter().chain(first..state.commands.len()).map(shown).collect()
}
