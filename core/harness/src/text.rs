//! Text as every harness carries it unchanged.

use std::fmt::Write;

/// Bytes as text with LF line ends: UTF-8, or what a byte order mark says.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        return None;
    }
    if text.contains('\r') { Some(text.replace("\r\n", "\n").replace('\r', "\n")) } else { Some(text.into()) }
}

/// Whether a line of what [`decode`] would read ends in CRLF.
pub fn has_crlf(bytes: &[u8]) -> bool {
    encoding_rs::UTF_8.decode(bytes).0.contains("\r\n")
}

/// LF line ends, no space at the end of a line, and nothing blank at either end.
pub fn normalise(text: &str) -> String {
    let blank = |c: char| c.is_whitespace() || c == '\u{feff}';
    let mut clean = String::with_capacity(text.len());
    for line in text.trim_matches(blank).lines().flat_map(|line| line.split('\r')) {
        clean.push_str(line.trim_end_matches(blank));
        clean.push('\n');
    }
    clean.pop();
    clean
}

/// Whether two texts say something, and the same once normalised.
pub fn says_the_same(a: &str, b: &str) -> bool {
    let words = normalise(a);
    !words.is_empty() && words == normalise(b)
}

/// The length that budgets count.
pub fn chars(text: &str) -> usize {
    text.chars().count()
}

/// The length that JavaScript counts.
pub fn utf16_units(text: &str) -> usize {
    text.chars().map(char::len_utf16).sum()
}

/// The longest start of `text` within `budget` characters, ending at a line's end unless that would
/// give up more than half of it.
pub fn cut(text: &str, budget: usize) -> &str {
    if text.len() <= budget {
        return text;
    }
    let Some((end, _)) = text.char_indices().nth(budget) else { return text };
    let line_end = if text[end..].starts_with('\n') { Some(end) } else { text[..end].rfind('\n') };
    text[..line_end.filter(|at| *at >= end / 2).unwrap_or(end)].trim_end()
}

/// `text` if it has at most `units` UTF-16 units; else as much of it as leaves room for `ending`.
pub fn cut_units(text: &str, units: usize, ending: &str) -> String {
    if text.len() <= units || utf16_units(text) <= units {
        return text.into();
    }
    let room = units.saturating_sub(utf16_units(ending));
    let mut used = 0;
    let fitting = text.chars().take_while(|c| {
        used += c.len_utf16();
        used <= room
    });
    format!("{}{ending}", cut(text, fitting.count()))
}

/// `text` on one line of at most `width` characters, ending in `…` if it was longer.
pub fn one_line(text: &str, width: usize) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let (mut line, mut length) = (String::new(), 0);
    for word in words {
        line.extend([if line.is_empty() { "" } else { " " }, word]);
        length += chars(word) + usize::from(length > 0);
        if length > width {
            return line.chars().take(width.saturating_sub(1)).chain(['…']).collect();
        }
    }
    line
}

/// `text` in at most `width` characters: all of it, or its start and its end. A question tends to follow the log
/// that it is about.
pub fn both_ends(text: &str, width: usize) -> String {
    const GAP: &str = " […] ";
    let length = chars(text);
    if length <= width {
        return text.into();
    }
    let room = width.saturating_sub(chars(GAP));
    let start: String = text.chars().take(room / 2).collect();
    let end: String = text.chars().skip(length - room.div_ceil(2)).collect();
    format!("{}{GAP}{}", start.trim_end(), end.trim_start())
}

/// `text` with each of a harness's `markers`, in any letter case and spacing, made plain text. Each starts with `<`.
pub fn escape_markers(text: String, markers: &[&str]) -> String {
    let starts_marker = |at: &usize| {
        let rest = &text.as_bytes()[*at..];
        markers.iter().any(|marker| starts_loosely_with(rest, marker))
    };
    let (mut escaped, mut copied) = (String::new(), 0);
    for at in memchr::memchr_iter(b'<', text.as_bytes()).filter(starts_marker) {
        escaped.extend([&text[copied..at], "&lt;"]);
        copied = at + 1;
    }
    if copied == 0 { text } else { escaped + &text[copied..] }
}

fn starts_loosely_with(text: &[u8], start: &str) -> bool {
    let mut found = text.iter().filter(|byte| !byte.is_ascii_whitespace());
    let mut wanted = start.bytes().filter(|byte| !byte.is_ascii_whitespace());
    wanted.all(|byte| found.next().is_some_and(|next| next.eq_ignore_ascii_case(&byte)))
}

/// Stored text without the control characters that a terminal would obey.
pub fn inert(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !"\n\t".contains(c), "\u{fffd}")
}

/// A Markdown file's front matter, which may be empty, and the rest.
pub fn split_front_matter(text: &str) -> (&str, &str) {
    let mut lines = text.split_inclusive('\n');
    let Some(opening) = lines.next().filter(|line| line.trim_end() == "---") else { return ("", text) };
    let mut end = opening.len();
    for line in lines {
        if line.trim_end() == "---" {
            return (&text[opening.len()..end], &text[end + line.len()..]);
        }
        end += line.len();
    }
    ("", text)
}

/// `1 memory`, or `2 memories`.
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// Lower-case hexadecimal.
pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().fold(String::new(), |mut hex, byte| {
        let _ = write!(hex, "{byte:02x}");
        hex
    })
}

/// `bytes` random bytes from the operating system, in hex.
pub fn random_hex(bytes: usize) -> std::io::Result<String> {
    let mut random = vec![0; bytes];
    getrandom::fill(&mut random).map_err(|error| std::io::Error::other(error.to_string()))?;
    Ok(hex(&random))
}
