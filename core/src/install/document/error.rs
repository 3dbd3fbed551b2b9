//! How the editor of one format fails. `Document` adds the file's name.

pub(super) struct SyntaxError {
    pub line: usize,
    pub message: String,
}

impl SyntaxError {
    pub fn at_offset(text: &[u8], offset: usize, message: &str) -> Self {
        let before = &text[..offset.min(text.len())];
        Self { line: memchr::memchr_iter(b'\n', before).count() + 1, message: message.into() }
    }
}

/// Something on the way to a key is not a table, or what should be an array is not.
pub(super) struct WrongShape;
