//! Setting one value in a document, with its comments and layout kept.

use std::str::FromStr;

use yaml_edit::{Scalar, ScalarValue, YamlFile, YamlNode};

use crate::config::error::Mistake;

/// `document` with `key`, under the top-level key `block`, set to `text`.
pub fn with_text(document: &str, block: &str, key: &str, text: &str) -> Result<String, Mistake> {
    let file = YamlFile::from_str(document).map_err(|error| Mistake::new(error.to_string()))?;
    let root = file.document().and_then(|document| document.as_mapping());
    if let Some(settings) = root.as_ref().and_then(|root| root.get_mapping(block)) {
        match settings.get(key).as_ref().and_then(YamlNode::as_scalar) {
            // Setting the key anew would drop a comment between it and its value.
            Some(old) if !old.value().is_empty() => old.set_value(&in_place_of(old, text)),
            _ => settings.set(key, ScalarValue::double_quoted(text)),
        }
        return Ok(file.to_string());
    }

    let opening = format!("{block}:");
    let new_block = format!("{opening}\n  {key}: {}", serde_json::Value::from(text));
    if root.is_some_and(|root| root.contains_key(block)) {
        // The block is there with nothing in it, but for a comment perhaps.
        let fill = |line: &str| match line.strip_prefix(&opening) {
            Some(comment) => format!("{new_block}{}\n", comment.trim_end()),
            None => line.to_owned(),
        };
        return Ok(document.split_inclusive('\n').map(fill).collect());
    }
    let line_end = if document.is_empty() || document.ends_with('\n') { "" } else { "\n" };
    Ok(format!("{document}{line_end}{new_block}\n"))
}

/// `text` in quotes, followed by the comment on the first line of a block such as `| # why`.
fn in_place_of(old: &Scalar, text: &str) -> String {
    let (quoted, source) = (serde_json::Value::from(text), old.value());
    let header = if old.is_block() { source.lines().next().unwrap_or_default() } else { "" };
    match header.split_once('#') {
        Some((_, comment)) => format!("{quoted} #{comment}"),
        None => quoted.to_string(),
    }
}
