//! What stands in a credential's place and is none: code, references, placeholders and labels.

use super::names;
use crate::secrets::randomness::{has_random_run, is_mixed, is_random, is_scrambled, runs, words};

/// Values that describe a field or switch it off.
#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "true", "false", "null", "none", "nil", "undefined", "yes", "off", "empty", "unset", "default", "string",
    "text", "required", "optional", "hidden", "prompt", "include", "todo", "example", "dummy", "placeholder",
    "value", "boolean", "number",
];

/// Words of messages and instructions, which a passphrase seldom has.
#[rustfmt::skip]
const MESSAGE_WORDS: &[&str] = &[
    "is", "be", "must", "should", "cannot", "your", "enter", "please", "not", "invalid", "required", "too",
    "here", "characters",
];

/// Abbreviations can make a name look generated, but a secret's variable says what it holds: `xmlSecKeyPtr`.
pub fn is_identifier(value: &str) -> bool {
    let is_plain = value.chars().all(|c| c.is_ascii_alphanumeric() || "_&*:".contains(c));
    let is_telling = |word: &&str| names::is_secret_word(word);
    is_plain
        && words(value).iter().any(is_telling)
        && !runs(value).any(|run| run.len() >= 20 && is_random(run))
}

/// A list, a call, an index, a member or a generic type.
pub fn is_expression(value: &str) -> bool {
    if value.starts_with(['[', '(', '{']) && value[1..].starts_with(['"', '\'']) {
        return true;
    }
    let value = value.trim_start_matches(['&', '*', '!', '(', '[', ']', '{', '$', '@', ':']);
    let length = value.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(value.len());
    let rest = &value[length..];
    let goes_on =
        ["(", "[", "<", ".", "::", "->", "?.", "!(", "!["].iter().any(|sign| rest.starts_with(sign));
    // A password can have these signs too, so a generated part outweighs them unless more says code.
    let is_call = value.split_once('(').is_some_and(|(function, arguments)| {
        let is_written_as_call = value.ends_with(['(', ')']) || function.contains(['.', '_']);
        arguments.starts_with(['"', '\''])
            || (is_written_as_call && !has_random_run(arguments) && !is_scrambled(value))
    });
    let is_path = rest.starts_with("::") && !rest.rsplit("::").next().is_some_and(has_random_run);
    goes_on && (is_call || is_path || !(has_random_run(value) || is_scrambled(value)))
}

/// A variable, a template's slot, a path or an address in a secret manager.
pub fn is_reference(value: &str, quote: Option<char>) -> bool {
    const SLOTS: [&str; 6] = ["${", "$(", "{{", "#{", "<%", "%("];
    #[rustfmt::skip]
    const STARTS: [&str; 11] = [
        "./", "../", "~/", "%s", "env:", "env(", "file:", "arn:", "vault:", "process.env", "os.environ",
    ];
    if SLOTS.iter().any(|slot| value.contains(slot))
        || STARTS.iter().any(|start| value.starts_with(start))
        || value.contains("://")
    {
        return true;
    }
    if value.starts_with('/') {
        // Base64 can start with a slash too.
        return value.contains(['.', '_', '-']) || runs(value).all(|run| run.len() < 12);
    }
    let is_name = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || "_.:->[]".contains(c));
    if let Some(name) = value.strip_prefix('$') {
        // The shell expands nothing in single quotes, but people write variables there all the same.
        let is_plain_name = name.contains('_') || name.len() < 10 || names::kind(name).is_some();
        return is_name(name) && (quote != Some('\'') || is_plain_name);
    }
    if quote.is_none() && value.strip_prefix([':', '@', '*', '&', '!', '<', '{', '-']).is_some_and(is_name) {
        return !is_mixed(value);
    }
    let pairs = [('<', '>'), ('{', '}'), ('[', ']'), ('%', '%'), ('(', ')'), ('@', '@'), ('_', '_')];
    pairs.iter().any(|(opening, closing)| value.starts_with(*opening) && value.ends_with(*closing))
}

/// A mask, a keyword, a version, ports, or the code that lies between two strings.
pub fn is_placeholder(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    let is_mask = !lower.contains(|c: char| c.is_alphanumeric() && c != 'x') || lower.ends_with("...");
    let is_between_strings = value.starts_with([' ', ')', ',', ';', '+', ']', '}', '.', '\\']);
    let parts: Vec<_> = value.trim_start_matches(['^', '~', '>', '=', 'v']).splitn(3, '.').collect();
    let is_version = parts.len() == 3 && parts[..2].iter().all(|part| part.parse::<u16>().is_ok());
    // As in `docker run --name mongo -p 27017:27017`.
    let is_ports = value.contains(':') && value.chars().all(|c| c.is_ascii_digit() || ":.".contains(c));
    is_mask
        || is_ports
        || is_version
        || is_between_strings
        || lower.starts_with("[redac")
        || KEYWORDS.contains(&lower.as_str())
}

/// A field's name, a prompt or a message: `db_password`, `OPENAI_KEY`, `Must be longer`.
pub fn is_label(value: &str) -> bool {
    let is_message_word = |word: &str| MESSAGE_WORDS.contains(&word.to_ascii_lowercase().as_str());
    if value.contains(' ') && value.split(' ').any(is_message_word) {
        return true;
    }
    if value.contains('_') && value.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
    {
        return true;
    }
    let is_name = value.chars().all(|c| c.is_alphabetic() || " _-.:?/".contains(c));
    is_name && words(value).iter().any(|word| names::is_secret_word(word))
}
