//! Setting one value in a document, with its comments and layout kept.

use std::str::FromStr;

use yaml_edit::{ScalarValue, YamlFile};

use crate::config::error::Mistake;

/// `document` with `key`, under the top-level key `block`, set to `text`.
pub fn with_text(document: &str, block: &str, key: &str, text: &str) -> Result<String, Mistake> {
    let file = YamlFile::from_str(document).map_err(|error| Mistake::new(error.to_string()))?;
    let root = file.document().and_then(|document| document.as_mapping());
    if let Some(settings) = root.as_ref().and_then(|root| root.get_mapping(block)) {
        settings.set(key, ScalarValue::double_quoted(text));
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
