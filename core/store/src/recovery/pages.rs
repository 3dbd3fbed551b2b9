//! The pages of a database file as of its log's last commit, read without SQLite, which gives up at the first
//! bad one. The format is that of <https://www.sqlite.org/fileformat2.html>.

use std::collections::HashMap;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use fs_err::File;
use signet_harness::files;

use crate::database::log_of;

/// SQLite's default, which every store has.
pub(super) const PAGE_SIZE: usize = 4096;
const LOG_HEADER: usize = 32;
const FRAME_HEADER: usize = 24;

pub(super) struct Pages {
    file: Option<File>,
    log: Option<File>,
    /// Where the log has the latest version of a page.
    in_log: HashMap<u32, u64>,
    /// Pages are numbered from 1.
    pub count: u32,
}

impl Pages {
    /// Either file may be missing.
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = files::optional(File::open(path))?;
        let log = files::optional(File::open(log_of(path)))?;
        let in_log = log.as_ref().map(committed_frames).unwrap_or_default();
        let bytes = file.as_ref().map(File::metadata).transpose()?.map_or(0, |file| file.len());
        let count = in_log.keys().copied().fold((bytes / PAGE_SIZE as u64) as u32, u32::max);
        Ok(Self { file, log, in_log, count })
    }

    /// `None` if the page is missing, unreadable or blank.
    pub fn read(&self, number: u32) -> Option<Vec<u8>> {
        let (mut file, offset) = match self.in_log.get(&number) {
            Some(offset) => (self.log.as_ref()?, *offset),
            None => (self.file.as_ref()?, u64::from(number.checked_sub(1)?) * PAGE_SIZE as u64),
        };
        let mut page = vec![0; PAGE_SIZE];
        file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut page)).ok()?;
        if page.iter().all(|byte| *byte == 0) { None } else { Some(page) }
    }
}

pub(super) fn u32_at(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?))
}

/// The log is good up to the first frame whose checksum fails.
fn committed_frames(log: &File) -> HashMap<u32, u64> {
    let (mut log, mut committed) = (BufReader::new(log), HashMap::new());
    let mut header = [0; LOG_HEADER];
    if log.read_exact(&mut header).is_err() {
        return committed;
    }
    let word = if header[3] & 1 == 1 { u32::from_be_bytes } else { u32::from_le_bytes };
    let mut sums = checksum([0, 0], &header[..24], word);
    let (mut frame, mut offset, mut uncommitted) = ([0; FRAME_HEADER + PAGE_SIZE], LOG_HEADER, Vec::new());
    while log.read_exact(&mut frame).is_ok() {
        sums = checksum(checksum(sums, &frame[..8], word), &frame[FRAME_HEADER..], word);
        if [u32_at(&frame, 16), u32_at(&frame, 20)] != sums.map(Some) {
            break;
        }
        uncommitted.extend(u32_at(&frame, 0).map(|page| (page, (offset + FRAME_HEADER) as u64)));
        let is_commit = u32_at(&frame, 4) != Some(0);
        if is_commit {
            committed.extend(uncommitted.drain(..));
        }
        offset += frame.len();
    }
    committed
}

fn checksum([mut first, mut second]: [u32; 2], bytes: &[u8], word: fn([u8; 4]) -> u32) -> [u32; 2] {
    for [a, b] in bytes.as_chunks::<4>().0.as_chunks::<2>().0 {
        first = first.wrapping_add(word(*a)).wrapping_add(second);
        second = second.wrapping_add(word(*b)).wrapping_add(first);
    }
    [first, second]
}
