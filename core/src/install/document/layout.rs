//! Carrying an edit over to the user's own text.
//!
//! The editors normalise line ends and drop the comments above what they remove. So unchanged lines and
//! the user's comments are taken from the original, and only new lines from the editor.

use similar::{Algorithm, DiffTag};

const BOM: char = '\u{feff}';

/// The text that an editor is given: no byte order mark, and LF line ends.
pub(super) fn normalised(original: &str) -> String {
    original.trim_start_matches(BOM).replace("\r\n", "\n")
}

/// `edited`, with the byte order mark, the line ends and the comments of `original`.
pub(super) fn restored(original: &str, edited: &str, comment_mark: &str) -> String {
    let body = original.trim_start_matches(BOM);
    let bom = &original[..original.len() - body.len()];
    let old_lines_with_ends: Vec<_> = body.split_inclusive('\n').collect();
    let old_lines: Vec<_> = body.lines().collect();
    let new_lines: Vec<_> = edited.lines().collect();
    let is_lost_comment = |line: &str| {
        let is_users_comment = line.trim_start().starts_with(comment_mark) && !line.contains("Signet");
        is_users_comment && !new_lines.iter().any(|kept| kept.contains(line.trim()))
    };

    let mut text = bom.to_owned();
    for hunk in similar::capture_diff_slices(Algorithm::Myers, &old_lines, &new_lines) {
        let (tag, old_range, new_range) = hunk.as_tag_tuple();
        let old = &old_lines_with_ends[old_range];
        let line_end = match old.first() {
            Some(line) if line.ends_with('\n') => line_end_in(line),
            _ => line_end_in(body),
        };
        for line in old {
            if tag == DiffTag::Equal || is_lost_comment(line) {
                push_line(&mut text, line, line_end);
            }
        }
        if tag != DiffTag::Equal {
            for line in &new_lines[new_range] {
                push_line(&mut text, line, line_end);
            }
        }
    }

    let lacked_final_line_end = !body.is_empty() && !body.ends_with('\n');
    if lacked_final_line_end {
        text.truncate(text.trim_end_matches(['\r', '\n']).len());
    }
    text
}

fn line_end_in(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

fn push_line(text: &mut String, line: &str, line_end: &str) {
    text.push_str(line);
    if !line.ends_with('\n') {
        text.push_str(line_end);
    }
}
