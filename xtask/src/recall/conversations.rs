//! Questions about long conversations, such as LoCoMo's, whose turns are stored as memories and as sessions.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use serde::Deserialize;
use serde_json::{Value, json};

use super::user::User;

#[derive(Deserialize)]
struct Conversation {
    turns: Vec<Turn>,
    questions: Vec<Question>,
}

#[derive(Deserialize)]
struct Turn {
    session: u32,
    date: String,
    text: String,
}

#[derive(Deserialize)]
struct Question {
    question: String,
    evidence: Vec<usize>,
}

/// A conversation as a project of its own.
struct Stored {
    project: PathBuf,
    /// The place in the conversation of each hit's id and turn.
    places: HashMap<(String, Option<usize>), usize>,
}

pub struct Conversations {
    conversations: Vec<Conversation>,
    forms: [(&'static str, Vec<Stored>); 2],
}

impl Conversations {
    pub fn store(user: &User, file: &Path) -> Result<Self> {
        let conversations: Vec<Conversation> = serde_json::from_str(&fs_err::read_to_string(file)?)?;
        let (mut memories, mut sessions) = (Vec::new(), Vec::new());
        for (number, conversation) in conversations.iter().enumerate() {
            memories.push(as_memories(user, number, &conversation.turns)?);
            sessions.push(as_sessions(user, number, &conversation.turns)?);
        }
        Ok(Self { conversations, forms: [("memories", memories), ("sessions", sessions)] })
    }

    pub fn measure(&self, user: &User) -> Result<()> {
        for (form, stored) in &self.forms {
            let (mut asked, mut recalled, mut first) = (0.0, 0.0, 0.0);
            for (Conversation { turns, questions }, stored) in self.conversations.iter().zip(stored) {
                let questions = || questions.iter().filter(|it| !it.evidence.is_empty());
                let answers = user.search(&stored.project, questions().map(|it| it.question.as_str()))?;
                for (Question { evidence, .. }, hits) in questions().zip(answers) {
                    let found: Vec<_> =
                        hits.into_iter().filter_map(|hit| stored.places.get(&(hit.id, hit.turn))).collect();
                    let has_evidence =
                        |hit: &&usize| evidence.iter().any(|at| turns[*at].session == turns[**hit].session);
                    asked += 1.0;
                    recalled += evidence.iter().filter(|turn| found.contains(turn)).count() as f64
                        / evidence.len() as f64;
                    first += f64::from(found.first().is_some_and(has_evidence));
                }
            }
            let (recalled, first) = (100.0 * recalled / asked, 100.0 * first / asked);
            println!(
                "As {form}: {recalled:.1}% of the evidence at 10, and the right session first for {first:.1}% of {asked} questions"
            );
        }
        Ok(())
    }
}

fn as_memories(user: &User, number: usize, turns: &[Turn]) -> Result<Stored> {
    let project = user.project(&format!("memories-{number}"))?;
    let id = |at: usize| format!("{number}-{at}");
    user.remember(&project, turns.iter().enumerate().map(|(at, turn)| (id(at), turn.text.as_str())))?;
    Ok(Stored { project, places: (0..turns.len()).map(|at| ((id(at), None), at)).collect() })
}

fn as_sessions(user: &User, number: usize, turns: &[Turn]) -> Result<Stored> {
    let (project, mut places) = (user.project(&format!("sessions-{number}"))?, HashMap::new());
    for session in turns.chunk_by(|a, b| a.session == b.session) {
        let key = format!("{number}-{}", session[0].session);
        let start =
            TimeZone::UTC.to_timestamp(DateTime::strptime("%I:%M %p on %d %B, %Y", &session[0].date)?)?;
        let said = session.iter().zip(0..).map(|(turn, at)| {
                json!({"by": if at % 2 == 0 { "user" } else { "assistant" }, "text": turn.text, "at": start.as_millisecond() + at})
            });
        let id = user.capture(&project, "opencode", &key, json!({"said": said.collect::<Value>()}))?;
        let first = places.len();
        places.extend((0..session.len()).map(|at| ((id.clone(), Some(at + 1)), first + at)));
    }
    Ok(Stored { project, places })
}
