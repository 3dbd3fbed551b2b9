//! The TypeScript Signet's names that `docs/upgrading.md` and `docs/tools.md` promise. They are translated
//! here, and nothing further in knows them.

use std::ffi::OsString;

use serde_json::{Map, Value};

enum Old {
    Tool { name: &'static str, now: &'static str },
    Argument { tool: &'static str, name: &'static str, now: Meaning },
    HookFlag { name: &'static str, now: &'static str },
    Variable { name: &'static str, now: &'static str },
}

enum Meaning {
    Renamed(&'static str),
    /// Its text is added to this argument's.
    PartOf(&'static str),
    Nothing,
}

const TABLE: [Old; 10] = [
    Old::Tool { name: "lcm_expand", now: "session_expand" },
    Old::Tool { name: "knowledge_expand", now: "entity_expand" },
    Old::Tool { name: "knowledge_expand_session", now: "entity_sessions" },
    Old::Argument { tool: "memory_search", name: "min_score", now: Meaning::Renamed("importance_min") },
    Old::Argument { tool: "memory_search", name: "keyword_query", now: Meaning::PartOf("query") },
    Old::Argument { tool: "memory_store", name: "createdAt", now: Meaning::Renamed("created_at") },
    Old::Argument { tool: "memory_store", name: "hints", now: Meaning::Nothing },
    Old::Argument { tool: "entity_expand", name: "question", now: Meaning::Nothing },
    Old::HookFlag { name: "-p", now: "--path" },
    Old::Variable { name: "SIGNET_NO_HOOKS", now: "SIGNET_BYPASS" },
];

/// A tool call in today's words. Returns the tool's name.
pub fn translate_call<'a>(called: &'a str, arguments: &mut Map<String, Value>) -> &'a str {
    let mut current = called;
    for old in &TABLE {
        match old {
            Old::Tool { name, now } if *name == called => current = now,
            Old::Argument { tool, name, now } if *tool == current => {
                if let Some(value) = arguments.shift_remove(*name) {
                    now.apply(value, arguments);
                }
            }
            _ => {}
        }
    }
    current
}

pub fn translate_hook_flag(word: OsString) -> OsString {
    for old in &TABLE {
        if let Old::HookFlag { name, now } = old
            && word == *name
        {
            return now.into();
        }
    }
    word
}

/// A variable's name, and its old names.
pub fn variable_names(current: &'static str) -> impl Iterator<Item = &'static str> {
    let old_names = TABLE.iter().filter_map(move |old| match old {
        Old::Variable { name, now } if *now == current => Some(*name),
        _ => None,
    });
    std::iter::once(current).chain(old_names)
}

impl Meaning {
    fn apply(&self, value: Value, arguments: &mut Map<String, Value>) {
        match self {
            Self::Renamed(name) if arguments.get(*name).is_none_or(Value::is_null) => {
                arguments.insert((*name).into(), value);
            }
            Self::PartOf(name) => {
                if let (Some(Value::String(whole)), Value::String(part)) = (arguments.get_mut(*name), value) {
                    *whole = format!("{whole} {part}");
                }
            }
            Self::Renamed(_) | Self::Nothing => {}
        }
    }
}
