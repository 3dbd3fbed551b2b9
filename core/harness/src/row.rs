//! Reading a row of a harness's history so that a flaw costs no more than the part that has it.

use std::borrow::Cow;

use jiff::Timestamp;
use memchr::memmem;
use serde_json::Value;

/// `Null` if the line is not JSON, so that every field of it reads as absent.
pub fn parse(line: &str) -> Value {
    match serde_json::from_str(line) {
        Ok(row) => row,
        Err(_) => serde_json::from_str(&without_lone_surrogates(line)).unwrap_or_default(),
    }
}

/// JavaScript writes half of an emoji as an escape that no Rust string can hold. Each becomes U+FFFD.
pub fn without_lone_surrogates(json: &str) -> Cow<'_, str> {
    const ESCAPE_WIDTH: usize = r"\ud83d".len();
    let unit_at = |at: usize| {
        let digits = json.get(at..at + ESCAPE_WIDTH)?.strip_prefix(r"\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    let mut mended = Cow::Borrowed(json);
    let mut escape_end = 0;
    for at in memchr::memchr_iter(b'\\', json.as_bytes()) {
        if at < escape_end {
            continue;
        }
        escape_end = at + 2;
        match (unit_at(at), unit_at(at + ESCAPE_WIDTH)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => escape_end = at + 2 * ESCAPE_WIDTH,
            (Some(0xD800..=0xDFFF), _) => mended.to_mut().replace_range(at..at + ESCAPE_WIDTH, r"\ufffd"),
            _ => {}
        }
    }
    mended
}

/// Much quicker than parsing. A key with its quotes and colon is never found inside a string, where quotes
/// are escaped.
pub fn has_any(line: &str, pieces: &[&str]) -> bool {
    pieces.iter().any(|piece| memmem::find(line.as_bytes(), piece.as_bytes()).is_some())
}

/// Whether a row of an unknown shape names a speaker.
pub fn names_a_speaker(line: &str) -> bool {
    has_any(line, &[r#""user""#, r#""assistant""#, r#""human""#, r#"Message""#, r#"_message""#])
}

/// Empty unless the value is a string.
pub fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Empty unless the value is an array.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map(Vec::as_slice).unwrap_or_default()
}

pub fn time(value: &Value) -> Option<Timestamp> {
    value.as_str()?.parse().ok()
}

/// The texts in a message's content as model APIs shape it, without tool calls, results, thinking or images.
pub fn texts(content: &Value) -> Vec<&str> {
    if let Some(text) = content.as_str() {
        return vec![text];
    }
    let is_text = |block: &&Value| string(&block["type"]).eq_ignore_ascii_case("text");
    items(content).iter().filter(is_text).filter_map(|block| block["text"].as_str()).collect()
}

/// Whether content has any part of a kind that is known, be it speech or not.
pub fn is_known_content(content: &Value) -> bool {
    const NOT_SPEECH: [&str; 5] = ["tool", "thinking", "image", "document", "audio"];
    let is_known = |block: &Value| NOT_SPEECH.iter().any(|kind| string(&block["type"]).contains(kind));
    !texts(content).is_empty() || items(content).iter().any(is_known)
}

/// An agent's questions, each with the choices that it offered. All harnesses shape them alike.
pub fn questions(questions: &Value) -> String {
    let mut lines = Vec::new();
    for question in items(questions) {
        lines.extend(question["question"].as_str().map(str::to_owned));
        for option in items(&question["options"]) {
            lines.extend(option["label"].as_str().map(|label| format!("- {label}")));
        }
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lone_surrogate_costs_one_character() {
        for (json, text) in [
            (r#""a\ud83d b""#, "a\u{fffd} b"),
            (r#""\ude00\ud83d\ud83d\ude00""#, "\u{fffd}\u{fffd}😀"),
            (r#""\\ud83d \ud83d""#, "\\ud83d \u{fffd}"),
        ] {
            assert_eq!(parse(json), text);
        }
    }
}
