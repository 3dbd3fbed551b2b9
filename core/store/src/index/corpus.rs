//! The two kinds of row that are searched.

use crate::shelf::Shelf;

/// What is searched. Its name is that of its table.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Corpus {
    Memories,
    Turns,
}

impl Corpus {
    pub const ALL: [Self; 2] = [Self::Memories, Self::Turns];

    pub fn name(self) -> &'static str {
        match self {
            Self::Memories => "memories",
            Self::Turns => "turns",
        }
    }

    pub fn text_column(self) -> &'static str {
        match self {
            Self::Memories => "content",
            Self::Turns => "text",
        }
    }

    pub fn count_on(self, shelf: &Shelf) -> u32 {
        match self {
            Self::Memories => shelf.memories,
            Self::Turns => shelf.turns,
        }
    }
}
