//! The key by which Signet knows a session. pi makes up a UUID, but an id from `--session-id` is unique only within
//! its project. Such a session is known as `TIME_ID`, which is also the name of its file.

use serde_json::Value;

/// `started_at` is the time in the session's header.
pub fn of(id: &str, started_at: Option<&str>) -> String {
    match started_at {
        Some(time) if !is_uuid(id) => format!("{}_{id}", time.replace([':', '.'], "-")),
        _ => id.into(),
    }
}

/// That of the session from which the one with this header was forked.
pub fn of_parent(header: &Value) -> Option<String> {
    let name = header["parentSession"].as_str()?.rsplit(['/', '\\']).next()?.strip_suffix(".jsonl")?;
    let (time, id) = name.split_once('_')?;
    Some(of(id, Some(time)))
}

/// What pi itself calls the session.
pub fn id_in(key: &str) -> &str {
    match key.split_once("Z_") {
        Some((_time, id)) => id,
        None => key,
    }
}

fn is_uuid(id: &str) -> bool {
    let is_made_of_digits = id.chars().all(|c| c == '-' || c.is_ascii_hexdigit());
    is_made_of_digits && id.split('-').map(str::len).eq([8, 4, 4, 4, 12])
}
