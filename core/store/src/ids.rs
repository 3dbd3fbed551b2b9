//! The ids of memories, sessions and projects, and the numbers of rows.

use std::fmt;
use std::ops::{Deref, RangeInclusive};

use rusqlite::types::{Assign, FromSql, FromSqlResult, ToSql, ValueRef};
use serde::{Deserialize, Serialize};
use signet_harness::files;

/// A wrapper that is stored as what it wraps.
macro_rules! stored_as_inner {
    ($name:ident) => {
        impl ToSql for $name {
            fn to_sql(&self, assign: Assign) -> rusqlite::Result<()> {
                self.0.to_sql(assign)
            }
        }

        impl FromSql for $name {
            fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
                FromSql::column_result(value).map(Self)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

macro_rules! text_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(String);

        impl From<String> for $name {
            fn from(text: String) -> Self {
                Self(text)
            }
        }

        impl From<&str> for $name {
            fn from(text: &str) -> Self {
                Self(text.into())
            }
        }

        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        stored_as_inner!($name);
    };
}

text_id! {
    /// Ten hexadecimal digits, or whatever an import brought.
    MemoryId
}

text_id! {
    /// Signet's id for a session. The harness's own is the session's key.
    SessionId
}

text_id! {
    /// What a project's rows are filed under. It starts as the project's first folder, and never changes.
    ProjectId
}

impl SessionId {
    /// It is known before the session is captured, so that a memory or a child can name it.
    pub fn of(harness: &str, key: &str) -> Self {
        Self(format!("s{:.11}", files::sha256(format!("{harness}\0{key}").as_bytes())))
    }

    /// An id from elsewhere stays, since old notes may cite it, unless it could not name a file.
    pub fn kept(old: String) -> Self {
        let is_plain = (1..=64).contains(&old.len())
            && old.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        if is_plain { Self(old) } else { Self::of("", &old) }
    }
}

impl ProjectId {
    /// Stands in while the store cannot say which project a folder is. Nothing is filed under it.
    pub(crate) const UNKNOWN: &str = "?";

    /// Eight hexadecimal digits, by which people tell apart projects that have had the same folder.
    pub fn short(&self) -> String {
        format!("{:.8}", files::sha256(self.as_bytes()))
    }
}

/// See `shelf.rs`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ShelfId(i64);

/// The number of a memory's, a session's or a turn's row, by which the index knows it. Its high bits are its
/// shelf. A session's turns take the numbers after its own, so they lie together and in order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct DocId(i64);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct CheckoutNumber(i64);

stored_as_inner!(CheckoutNumber);
stored_as_inner!(ShelfId);
stored_as_inner!(DocId);

impl ShelfId {
    pub const SHIFT: u32 = 44;

    pub fn new(number: i64) -> Self {
        Self(number)
    }

    pub fn number(self) -> i64 {
        self.0
    }

    pub fn docs(self) -> RangeInclusive<DocId> {
        DocId(self.0 << Self::SHIFT)..=DocId(((self.0 + 1) << Self::SHIFT) - 1)
    }
}

impl DocId {
    pub const ALL: RangeInclusive<Self> = Self(0)..=Self(i64::MAX);
    /// From one session's number to the next's.
    pub const SESSION_SPAN: i64 = 1 << 20;

    pub fn new(number: i64) -> Self {
        Self(number)
    }

    pub fn number(self) -> i64 {
        self.0
    }

    pub fn plus(self, step: impl Into<i64>) -> Self {
        Self(self.0 + step.into())
    }

    pub fn shelf(self) -> ShelfId {
        ShelfId(self.0 >> ShelfId::SHIFT)
    }

    /// For a turn, its session's.
    pub fn session(self) -> Self {
        Self(self.0 - self.0 % Self::SESSION_SPAN)
    }

    /// For a turn, its place in its session, from 1.
    pub fn turn_number(self) -> u32 {
        (self.0 % Self::SESSION_SPAN) as u32
    }

    /// For a session, all that its turns can have.
    pub fn turns(self) -> RangeInclusive<Self> {
        self..=self.plus(Self::SESSION_SPAN - 1)
    }
}
