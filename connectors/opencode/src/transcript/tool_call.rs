//! What was said and done through a tool. The two versions differ here only in some names.

use serde_json::Value;
use signet_harness::row::{self, items, string};
use signet_harness::{Entry, Speaker, Work};

pub struct ToolCall<'a> {
    pub id: &'a str,
    pub name: &'a str,
    pub state: &'a Value,
    pub output: &'a str,
    /// The reason that the user gave for refusing it.
    pub refusal: Option<&'a str>,
}

impl ToolCall<'_> {
    pub fn entries(&self) -> Vec<Entry> {
        self.said().into_iter().chain(self.work().into_iter().map(Entry::work)).collect()
    }

    /// The agent's questions with their answers, or the user's reason for refusing the call.
    fn said(&self) -> Vec<Entry> {
        if let Some(reason) = self.refusal {
            return Vec::from_iter(Entry::interjection(reason.into()));
        }
        // Questions that the model got wrong were never shown, and have no answers.
        let ("question", Some(answers)) = (self.name, self.state["metadata"]["answers"].as_array()) else {
            return Vec::new();
        };
        let answers: Vec<_> = answers.iter().flat_map(items).filter_map(Value::as_str).collect();
        let asked = Entry::message(Speaker::Assistant, row::questions(&self.state["input"]["questions"]));
        asked.into_iter().chain(Entry::interjection(answers.join("\n"))).collect()
    }

    fn work(&self) -> Vec<Work> {
        let Self { id, state, .. } = *self;
        let input = &state["input"];
        let failed =
            state["status"] == "error" || state["metadata"]["exit"].as_i64().is_some_and(|code| code != 0);
        let started = match self.name {
            "bash" | "shell" => Work::command(id, string(&input["command"])),
            "edit" | "multiedit" | "write" => {
                let file = input["filePath"].as_str().unwrap_or(string(&input["path"]));
                Work::Edit { call: id.into(), files: vec![file.into()] }
            }
            "apply_patch" | "patch" => Work::patch(id, string(&input["patchText"])),
            "todowrite" if !failed => return vec![Work::task_list(&input["todos"], "content")],
            _ => return Vec::new(),
        };
        vec![started, Work::outcome(id, failed, self.output)]
    }
}
