//! Where a value starts and ends. Quotes may be escaped to any depth, which a regex cannot pair.

use std::ops::Range;

use super::names::{self, Kind};
use crate::secrets::randomness::{has_random_run, is_random};

/// In bytes. A quote that is not closed within this many was no opening quote.
const LONGEST_STRING: usize = 8 << 10;

#[derive(Clone, Copy)]
pub enum Extent {
    /// The pattern's group `value`.
    Group,
    /// Each value in the group, which holds `name=value; ...` or lines of `name: value`.
    Pairs,
    /// Each item in the group, which holds a list.
    Items,
    /// The group lists the columns of an `INSERT`, whose values follow the match: those of secrets' columns.
    Column,
    /// The password in the group, which runs from a URL's `user:` to the next space.
    UrlPassword,
    /// After the match: a string, or else all up to white space.
    Word,
    /// The same, but it also ends where the next `;name=`, `&name=` or `,name=` starts.
    Field,
    /// After the match: what follows the user in a word such as `user:password`.
    AfterUser(char),
    /// After the match: the lines of a YAML block scalar.
    Block,
}

pub struct Value {
    pub range: Range<usize>,
    pub quote: Option<char>,
}

impl Extent {
    /// `place` is the group `value`, or else the match's `end`.
    pub fn read(self, text: &str, place: Range<usize>, end: usize) -> Vec<Value> {
        let start = place.start;
        let value = match self {
            Self::Pairs => return pairs(text, place),
            Self::Items => return items(text, place),
            Self::Column => return columns(text, &text[place], end),
            Self::Group => Some(unquoted(start, text[place].trim_ascii_end())),
            Self::UrlPassword => url_password(&text[place]).map(|password| unquoted(start, password)),
            Self::Word => Some(string(text, start).unwrap_or_else(|| bare(text, start, &[]))),
            Self::Field => Some(string(text, start).unwrap_or_else(|| bare(text, start, b";&,"))),
            Self::AfterUser(separator) => after_user(text, start, separator),
            Self::Block => block(text, start),
        };
        value.into_iter().collect()
    }
}

fn unquoted(start: usize, value: &str) -> Value {
    Value { range: start..start + value.len(), quote: None }
}

/// The inside of the string that opens at `start`.
fn string(text: &str, start: usize) -> Option<Value> {
    // As in Python's `b"`, Rust's `r#"`, C#'s `@"`, T-SQL's `N'` and the shell's `$'`.
    const PREFIXES: [&str; 12] = ["r#", "br", "rb", "b", "r", "u", "f", "@", "N", "E", "L", "$"];

    let rest = &text[start..];
    let escaped = PREFIXES.iter().find_map(|prefix| rest.strip_prefix(prefix)).unwrap_or(rest);
    let opened = escaped.trim_start_matches('\\');
    let quote = ["\"\"\"", "'''", "\"", "'", "`"].into_iter().find(|quote| opened.starts_with(quote))?;
    let inside = &opened[quote.len()..];
    let escapes = escaped.len() - opened.len();
    let closing = closing_quote(inside, quote, escapes)?;
    let value = &inside[..closing - escapes];

    // Two quotes that a word follows directly are part of a bare value.
    if value.is_empty() && inside[closing + quote.len()..].starts_with(char::is_alphanumeric) {
        return None;
    }
    // A quote that is paired only on a later line is more often the end of some other string.
    if quote.len() == 1 && value.contains('\n') {
        let ends_line = matches!(inside.as_bytes().get(closing + 1), None | Some(b'\n' | b'\r'));
        if !ends_line || !value.starts_with(char::is_alphanumeric) || value.contains(['=', ';']) {
            return None;
        }
    }
    let start = text.len() - inside.len();
    Some(Value { range: start..start + value.len(), quote: quote.chars().next() })
}

/// Each level of escaping doubles the backslashes, so the opening quote's `escapes` tell its closing one.
fn closing_quote(inside: &str, quote: &str, escapes: usize) -> Option<usize> {
    let bytes = inside.as_bytes();
    let (mut at, mut backslashes) = (0, 0);
    while at < bytes.len().min(LONGEST_STRING) {
        if bytes[at..].starts_with(quote.as_bytes()) && backslashes % (2 * escapes + 2) == escapes {
            // SQL and YAML escape a quote by doubling it.
            let is_doubled = quote == "'" && at > 0 && bytes.get(at + 1) == Some(&b'\'');
            if !is_doubled {
                return Some(at);
            }
            at += 1;
        }
        backslashes = if bytes[at] == b'\\' { backslashes + 1 } else { 0 };
        at += 1;
    }
    None
}

/// A value with no quotes of its own, less the punctuation of the text around it.
fn bare(text: &str, start: usize, separators: &[u8]) -> Value {
    let rest = &text[start..];
    let is_end = |(at, c): &(usize, char)| match c {
        '"' | '\'' => closes_outer_string(&rest[at + 1..]),
        '\\' => rest[at + 1..].strip_prefix(['n', 'r']).is_some_and(starts_line),
        '<' => rest[at + 1..].strip_prefix('/').is_some_and(|tag| starts_pair(tag, &['>', ':'])),
        '，' | '。' | '、' | '…' => true,
        _ if c.is_ascii() && separators.contains(&(*c as u8)) => starts_pair(&rest[at + 1..], &['=']),
        _ => c.is_whitespace(),
    };
    let length = rest.char_indices().find(is_end).map_or(rest.len(), |(at, _)| at);
    let mut value = &rest[..length];
    let opened: Vec<_> = [('(', ')'), ('[', ']'), ('{', '}')]
        .into_iter()
        .filter(|(opening, _)| value.contains(*opening))
        .map(|(_, closing)| closing)
        .collect();
    value = value.trim_end_matches(|c| ".,;\\\"'`)]}".contains(c) && !opened.contains(&c));
    unquoted(start, value)
}

/// Whether the quote before `rest` ends a string of JSON or code in which the value stood.
fn closes_outer_string(rest: &str) -> bool {
    let is_closed = |closing: &&str| match rest.strip_prefix(closing) {
        Some(after) => !after.starts_with(char::is_alphanumeric),
        None => false,
    };
    let is_next_item = [",\"", ",'", ",\\\""].iter().any(|next| rest.starts_with(next));
    is_next_item || ["]", "}", ")", "/>"].iter().any(is_closed)
}

/// Whether an escaped line end, and not a backslash in a value, came before `rest`.
fn starts_line(rest: &str) -> bool {
    rest.is_empty()
        || rest.starts_with([' ', '\n', '"', '\\', '#', '-'])
        || starts_pair(rest, &['=', ':', ' '])
}

fn starts_pair(rest: &str, signs: &[char]) -> bool {
    let is_of_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_- ".contains(byte);
    let length = rest
        .bytes()
        .take(40)
        .take_while(|byte| is_of_name(byte) && !signs.contains(&char::from(*byte)))
        .count();
    length > 0 && rest[length..].starts_with(signs) && !is_random(&rest[..length])
}

fn after_user(text: &str, start: usize, separator: char) -> Option<Value> {
    let Value { range, quote } = string(text, start).unwrap_or_else(|| bare(text, start, &[]));
    let password = range.start + text[range.clone()].find(separator)? + 1;
    if password == range.end {
        // With no password, the user is an API key.
        let user = Value { range: range.start..password - 1, quote };
        return if has_random_run(&text[range]) { Some(user) } else { None };
    }
    match quote {
        None => Some(string(text, password).unwrap_or(Value { range: password..range.end, quote })),
        Some(_) => Some(Value { range: password..range.end, quote }),
    }
}

/// The lines that are indented as far as the first.
fn block(text: &str, start: usize) -> Option<Value> {
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let rest = &text[start..];
    let depth = indent(rest);
    if depth == 0 {
        return None;
    }
    let lines = rest.split_inclusive('\n').take_while(|line| indent(line) >= depth);
    let length: usize = lines.map(str::len).sum();
    Some(unquoted(start + depth, rest[depth..length].trim_ascii_end()))
}

fn pairs(text: &str, place: Range<usize>) -> Vec<Value> {
    let (mut values, mut start) = (Vec::new(), place.start);
    for pair in text[place].split_inclusive([';', '\n']) {
        if let Some(sign) = pair.find(['=', ':']) {
            let value = pair[sign + 1..].trim_start_matches([' ', '"', '\'', '\\']);
            let length = value.find(|c: char| c.is_whitespace() || ";\"'`\\".contains(c));
            values.push(unquoted(start + pair.len() - value.len(), &value[..length.unwrap_or(value.len())]));
        }
        start += pair.len();
    }
    values
}

fn items(text: &str, place: Range<usize>) -> Vec<Value> {
    const AROUND: [char; 8] = [' ', '\r', '\n', '"', '\'', '[', ']', ','];
    let (mut values, mut start) = (Vec::new(), place.start);
    for part in text[place].split_inclusive([',', '\n']) {
        let item = part.trim_start_matches(AROUND).trim_start_matches("- ").trim_start_matches(AROUND);
        values.push(unquoted(start + part.len() - item.len(), item.trim_end_matches(AROUND)));
        start += part.len();
    }
    values
}

fn columns(text: &str, columns: &str, mut at: usize) -> Vec<Value> {
    let mut values = Vec::new();
    for column in columns.split(',') {
        at = text.len() - text[at..].trim_start().len();
        if let Some(value) = string(text, at) {
            at = value.range.end;
            if names::kind(column).is_some_and(|kind| kind != Kind::Unsure) {
                values.push(value);
            }
        }
        // A value that is no string is a number or a short call.
        let Some(comma) = text[at..].bytes().take(40).position(|byte| byte == b',') else { break };
        at += comma + 1;
    }
    values
}

/// People leave `@`, `/`, `?` and `#` unescaped in passwords, so the host is not simply after the first `@`.
fn url_password(rest: &str) -> Option<&str> {
    let mut password = None;
    for (at, _) in rest.match_indices('@').take(8) {
        let before = &rest[..at];
        let is_past_host = before.ends_with('/') || before.contains("://") || has_query(before);
        if password.is_some() && is_past_host {
            break;
        }
        password = Some(before);
        let after = &rest[at + 1..];
        let host_length = after.find(['/', '?', '"', '\'', ',', '@']).unwrap_or(after.len());
        if after[..host_length].contains(['.', ':']) && !after[host_length..].starts_with('@') {
            break;
        }
    }
    let password = password?;
    let after_digits = password.trim_start_matches(|c: char| c.is_ascii_digit());
    let could_be_port = after_digits.len() < password.len()
        && after_digits.starts_with(['/', '?', '#', '"', '\'', ',', ';', ')']);
    let is_port = could_be_port && (password.contains(['=', ':']) || !has_random_run(password));
    if is_port { None } else { Some(password) }
}

fn has_query(text: &str) -> bool {
    text.split_once('?').is_some_and(|(_, query)| starts_pair(query, &['=']))
}
