//! Each hook of each harness, with a new session each time.

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::corpus::Corpus;
use super::measure::Cases;
use super::user::User;

pub fn time(cases: &Cases, user: &User, harnesses: &[String]) -> Result<()> {
    let mut corpus = Corpus::new(2);
    let mut sessions = 0;
    // Capture comes last, so that it does not grow the store under the other cases.
    for (event, words) in [
        ("session-start", 0),
        ("user-prompt-submit", 12),
        ("user-prompt-submit", 200),
        ("compaction-complete", 0),
        ("session-end", 0),
    ] {
        for harness in harnesses {
            let size = if words == 0 { String::new() } else { format!(", {words} words") };
            cases.time(&format!("hook {event}{size}: {harness}"), |_| {
                sessions += 1;
                let id = format!("session-{sessions}");
                let mut payload =
                    json!({"session_id": id, "cwd": user.project(0), "prompt": corpus.words(words)});
                if event == "session-end" {
                    add_turn(user, harness, &mut payload, [corpus.words(20), corpus.words(150)])?;
                }
                user.run(&["hook", event, "-H", harness], &payload.to_string())
            })?;
        }
    }
    Ok(())
}

/// One question and its answer, as that harness hands them over.
fn add_turn(user: &User, harness: &str, payload: &mut Value, [asked, answered]: [String; 2]) -> Result<()> {
    let id = payload["session_id"].as_str().unwrap_or_default().to_owned();
    let at = std::time::UNIX_EPOCH.elapsed()?.as_millis() as u64;
    let row = |(role, item, text): (&str, &str, &String)| {
        let (key, content) = (format!("{id}-{role}"), json!([{"type": "text", "text": text}]));
        Ok(match harness {
            "claude-code" => {
                json!({"type": role, "uuid": key, "message": {"role": role, "content": content}})
            }
            "codex" => {
                json!({"type": "event_msg", "payload": {"type": "item_completed", "item": {"type": item, "id": key, "content": content}}})
            }
            "oh-my-pi" | "pi" => {
                json!({"type": "message", "id": key, "message": {"role": role, "content": content}})
            }
            "opencode" | "openclaw" => json!({"by": role, "text": text, "at": at}),
            // A turn in the wrong form would be dropped, and timed as a very fast capture.
            _ => bail!("say how `{harness}` hands over a turn in `{}`", file!()),
        })
    };
    let rows = [row(("user", "UserMessage", &asked))?, row(("assistant", "AgentMessage", &answered))?];
    if rows[0].get("by").is_some() {
        payload["said"] = json!(rows);
    } else {
        let path = user.path(&format!("{id}.jsonl"));
        fs_err::write(&path, format!("{}\n{}\n", rows[0], rows[1]))?;
        payload["transcript_path"] = json!(path);
    }
    Ok(())
}
