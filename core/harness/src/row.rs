//! Reading a row of a harness's history so that a flaw costs no more than the part that has it.

use std::borrow::Cow;
use std::io::{self, BufRead, Read};

use jiff::Timestamp;
use memchr::memmem;
use serde::de::IgnoredAny;
use serde_json::Value;

/// A longer line is an image or a tool's output, and is passed over.
const LONGEST_LINE: u64 = 16 << 20;

/// Reads a line into `buffer`, and gives it with the number of bytes that it took. One that is too long is empty.
/// `None` at the end, where half a line waits for its rest.
pub fn next_line<'a>(
    reader: &mut impl BufRead,
    buffer: &'a mut Vec<u8>,
) -> io::Result<Option<(Cow<'a, str>, u64)>> {
    buffer.clear();
    let length = reader.take(LONGEST_LINE).read_until(b'\n', buffer)? as u64;
    if !buffer.ends_with(b"\n") {
        if length == LONGEST_LINE {
            return Ok(Some((Cow::default(), length + reader.skip_until(b'\n')? as u64)));
        }
        if !buffer.ends_with(b"}") || serde_json::from_slice::<IgnoredAny>(buffer).is_err() {
            return Ok(None);
        }
    }
    let line = buffer.strip_prefix("\u{feff}".as_bytes()).unwrap_or(buffer).trim_ascii_end();
    // The strict check is several times as fast as the lossy one.
    Ok(Some((str::from_utf8(line).map_or_else(|_| String::from_utf8_lossy(line), Cow::from), length)))
}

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

/// The first string that follows `key`, which has its quotes and colon, without parsing the rest.
pub fn string_after(line: &str, key: &str) -> Option<String> {
    let start = memmem::find(line.as_bytes(), key.as_bytes())? + key.len();
    serde_json::Deserializer::from_str(&line[start..]).into_iter().next()?.ok()
}

/// The value with which a piece of JavaScript goes on after the start of `text`, up to a closing bracket.
pub fn leading_literal(text: &str) -> Option<Value> {
    const MOST_TRIES: usize = 50;
    let parse = |(end, _)| jsonc_parser::parse_to_serde_value(&text[..end], &Default::default()).ok()?;
    text.match_indices(')').take(MOST_TRIES).find_map(parse)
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

/// A time that is given in milliseconds since 1970.
pub fn milliseconds(value: &Value) -> Option<Timestamp> {
    Timestamp::from_millisecond(value.as_i64()?).ok()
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
