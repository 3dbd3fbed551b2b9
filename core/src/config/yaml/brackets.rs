//! How deeply `[` and `{` nest, found before the parser is let near the text.

#[derive(Clone, Copy)]
enum State {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    /// After a backslash between double quotes.
    Escaped,
    Comment,
}

/// Between brackets, a bracket in quotes or in a comment is text. Outside them a quote is ignored, since
/// it may as well be an apostrophe in prose.
pub(super) fn depth(text: &str) -> usize {
    let mut state = State::Plain;
    let mut depth = 0_usize;
    let mut deepest = 0;
    let mut previous = b' ';
    for byte in text.bytes() {
        let may_open_quote = depth > 0 && !previous.is_ascii_alphanumeric();
        let may_open_comment = depth > 0 && previous.is_ascii_whitespace();
        match (state, byte) {
            (State::Plain, b'[' | b'{') => depth += 1,
            (State::Plain, b']' | b'}') => depth = depth.saturating_sub(1),
            (State::Plain, b'\'') if may_open_quote => state = State::SingleQuoted,
            (State::Plain, b'"') if may_open_quote => state = State::DoubleQuoted,
            (State::Plain, b'#') if may_open_comment => state = State::Comment,
            (State::DoubleQuoted, b'\\') => state = State::Escaped,
            (State::Escaped, _) => state = State::DoubleQuoted,
            (State::SingleQuoted, b'\'') | (State::DoubleQuoted, b'"') | (State::Comment, b'\n') => {
                state = State::Plain;
            }
            _ => {}
        }
        deepest = deepest.max(depth);
        previous = byte;
    }
    deepest
}
