//! Reading what has been added to a harness's transcript file.

use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use serde::{Deserialize, Serialize};
use signet_harness::{files, row};

/// So much is stored in one transaction. A hook that runs out of time keeps the batches that it finished.
const BATCH_BYTES: u64 = 1 << 20;
const BUFFER_BYTES: usize = 64 << 10;
const CHECKED_BYTES: u64 = 256;

/// The end of the last whole line that was read.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Cursor {
    offset: u64,
    /// Of the bytes before it, by which a rewritten file is noticed.
    #[serde(rename = "witness")]
    checksum: String,
}

impl Cursor {
    pub fn is_at_start(&self) -> bool {
        self.offset == 0
    }

    /// How much of a file of this length lies after it. One that has shrunk is read from its start.
    pub fn unread_of(&self, length: u64) -> u64 {
        length.checked_sub(self.offset).unwrap_or(length)
    }

    pub fn or_later<'a>(&'a self, other: &'a Self) -> &'a Self {
        if other.offset > self.offset { other } else { self }
    }
}

pub(super) struct Tail {
    file: BufReader<fs_err::File>,
    offset: u64,
}

impl Tail {
    /// Continues at `cursor` if the file still is what it was, else starts over. `None` if there is no file.
    pub fn open(path: &Path, cursor: &Cursor) -> io::Result<Option<Self>> {
        // Opening a named pipe would wait for ever.
        if !path.is_file() {
            return Ok(None);
        }
        let mut tail = Self {
            file: BufReader::with_capacity(BUFFER_BYTES, fs_err::File::open(path)?),
            offset: cursor.offset,
        };
        if tail.cursor()? != *cursor {
            tail.offset = 0;
        }
        Ok(Some(tail))
    }

    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// Hands `each` the next whole lines, and gives the cursor after them; `None` if there are none.
    pub fn batch(&mut self, mut each: impl FnMut(&str)) -> io::Result<Option<Cursor>> {
        let (start, mut buffer) = (self.file.seek(SeekFrom::Start(self.offset))?, Vec::new());
        while self.offset - start < BATCH_BYTES
            && let Some((line, length)) = row::next_line(&mut self.file, &mut buffer)?
        {
            each(&line);
            self.offset += length;
        }
        if self.offset > start { Ok(Some(self.cursor()?)) } else { Ok(None) }
    }

    fn cursor(&mut self) -> io::Result<Cursor> {
        let start = self.file.seek(SeekFrom::Start(self.offset.saturating_sub(CHECKED_BYTES)))?;
        let mut before = Vec::new();
        self.file.by_ref().take(self.offset - start).read_to_end(&mut before)?;
        Ok(Cursor { offset: self.offset, checksum: files::sha256(&before)[..16].into() })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn each_whole_line_is_read_once_wherever_the_writes_end(text in "([aé😀]{0,90}\r?\n){0,6}a?", size in 1..400usize) {
            let file = tempfile::NamedTempFile::new()?;
            let (mut cursor, mut read) = (Cursor::default(), Vec::new());
            for written in text.as_bytes().chunks(size) {
                io::Write::write_all(&mut file.as_file(), written)?;
                let mut tail = Tail::open(file.path(), &cursor)?.unwrap();
                while let Some(next) = tail.batch(|line| read.push(line.to_owned()))? {
                    cursor = next;
                }
            }
            prop_assert_eq!(read, text.trim_end_matches('a').lines().collect::<Vec<_>>());
        }
    }
}
