//! The rows on one page of a table or an index. Nothing on a page is trusted.

use rusqlite::types::Value;

use super::pages::{PAGE_SIZE, Pages, u32_at};

const FILE_HEADER: usize = 100;

pub(super) struct Page {
    pub children: Vec<u32>,
    pub rows: Vec<Row>,
    /// Every cell could be read.
    pub is_whole: bool,
}

pub(super) struct Row {
    /// An index has none, and nor has a table `WITHOUT ROWID`.
    pub rowid: Option<i64>,
    pub values: Vec<Value>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    TableInterior,
    TableLeaf,
    IndexInterior,
    IndexLeaf,
}

impl Page {
    /// `None` if it is no page of a tree.
    pub fn read(pages: &Pages, number: u32) -> Option<Self> {
        let bytes = pages.read(number)?;
        let header = &bytes[if number == 1 { FILE_HEADER } else { 0 }..];
        let kind = match header[0] {
            2 => Kind::IndexInterior,
            5 => Kind::TableInterior,
            10 => Kind::IndexLeaf,
            13 => Kind::TableLeaf,
            _ => return None,
        };
        let mut page = Self { children: Vec::new(), rows: Vec::new(), is_whole: true };
        let is_interior = matches!(kind, Kind::TableInterior | Kind::IndexInterior);
        let cell_count = usize::from(u16::from_be_bytes([header[3], header[4]]));
        let pointers = header[if is_interior { 12 } else { 8 }..].as_chunks::<2>().0.get(..cell_count)?;
        for pointer in pointers {
            let cell = bytes.get(usize::from(u16::from_be_bytes(*pointer))..);
            if cell.and_then(|cell| page.add_cell(pages, kind, cell)).is_none() {
                page.is_whole = false;
            }
        }
        if is_interior {
            page.children.push(u32_at(header, 8)?);
        }
        Some(page)
    }

    fn add_cell(&mut self, pages: &Pages, kind: Kind, mut cell: &[u8]) -> Option<()> {
        if matches!(kind, Kind::TableInterior | Kind::IndexInterior) {
            self.children.push(u32_at(cell, 0)?);
            cell = &cell[4..];
        }
        if kind != Kind::TableInterior {
            let length = usize::try_from(take_varint(&mut cell)?).ok()?;
            let rowid = if kind == Kind::TableLeaf { Some(take_varint(&mut cell)?) } else { None };
            self.rows.push(Row { rowid, values: values(&payload(pages, kind, cell, length)?)? });
        }
        Some(())
    }
}

/// The start of a long payload is in its cell, and the rest in a chain of pages.
fn payload(pages: &Pages, kind: Kind, cell: &[u8], length: usize) -> Option<Vec<u8>> {
    let most_local = if kind == Kind::TableLeaf { PAGE_SIZE - 35 } else { (PAGE_SIZE - 12) * 64 / 255 - 23 };
    if length <= most_local {
        return Some(cell.get(..length)?.into());
    }
    if length / PAGE_SIZE > pages.count as usize {
        return None;
    }
    let least_local = (PAGE_SIZE - 12) * 32 / 255 - 23;
    let remainder = least_local + (length - least_local) % (PAGE_SIZE - 4);
    let local = if remainder <= most_local { remainder } else { least_local };
    let (mut payload, mut next) = (cell.get(..local)?.to_vec(), u32_at(cell, local)?);
    while payload.len() < length {
        let page = pages.read(next)?;
        payload.extend(page[4..].iter().take(length - payload.len()));
        next = u32_at(&page, 0)?;
    }
    Some(payload)
}

fn values(record: &[u8]) -> Option<Vec<Value>> {
    let mut after_length = record;
    let header_length = usize::try_from(take_varint(&mut after_length)?).ok()?;
    let mut types = record.get(record.len() - after_length.len()..header_length)?;
    let (mut body, mut values) = (&record[header_length..], Vec::new());
    while !types.is_empty() {
        values.push(take_value(&mut body, take_varint(&mut types)?)?);
    }
    if body.is_empty() { Some(values) } else { None }
}

fn take_value(body: &mut &[u8], serial_type: i64) -> Option<Value> {
    let mut take = |length: i64| body.split_off(..usize::try_from(length).ok()?);
    let integer = |bytes: &[u8]| {
        let sign = i64::from(bytes[0] as i8);
        bytes[1..].iter().fold(sign, |number, byte| number << 8 | i64::from(*byte))
    };
    Some(match serial_type {
        0 => Value::Null,
        1..=4 => integer(take(serial_type)?).into(),
        5 => integer(take(6)?).into(),
        6 => integer(take(8)?).into(),
        7 => f64::from_bits(integer(take(8)?) as u64).into(),
        8 | 9 => (serial_type - 8).into(),
        12.. if serial_type % 2 == 0 => take((serial_type - 12) / 2)?.to_vec().into(),
        13.. => str::from_utf8(take((serial_type - 13) / 2)?).ok()?.to_owned().into(),
        _ => return None,
    })
}

/// Seven bits a byte while the high bit is set, and all eight of a ninth.
fn take_varint(bytes: &mut &[u8]) -> Option<i64> {
    let mut number = 0;
    for _ in 0..8 {
        let byte = *bytes.split_off_first()?;
        number = number << 7 | i64::from(byte & 0x7f);
        if byte < 0x80 {
            return Some(number);
        }
    }
    Some(number << 8 | i64::from(*bytes.split_off_first()?))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn value() -> impl Strategy<Value = Value> {
        prop_oneof![
            Just(Value::Null),
            (any::<i64>(), 0..64).prop_map(|(number, shift)| Value::from(number >> shift)),
            (-1e9..1e9).prop_map(Value::Real),
            ("\\PC{0,9}", 0..900usize).prop_map(|(text, times)| text.repeat(times).into()),
            prop::collection::vec(1..=255u8, 0..50).prop_map(Value::Blob),
        ]
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn what_sqlite_wrote_is_read_back_and_no_damage_panics(
            rowid: i64,
            values in prop::collection::vec(value(), 3),
            damage in prop::collection::vec((0..PAGE_SIZE, any::<u8>()), 1..400),
        ) {
            let folder = tempfile::tempdir()?;
            let path = folder.path().join("db");
            let db = rusqlite::Connection::open(&path)?;
            db.execute_batch("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL; CREATE TABLE t (a, b, c)")?;
            db.execute("INSERT INTO t (rowid, a, b, c) VALUES (?, ?, ?, ?)", (rowid, &values[0], &values[1], &values[2]))?;

            // The connection is open, so the row is still in the log.
            let row = Page::read(&Pages::open(&path)?, 2).unwrap().rows.remove(0);
            prop_assert_eq!((row.rowid, row.values), (Some(rowid), values));

            drop(db);
            let mut bytes = fs_err::read(&path)?;
            damage.into_iter().for_each(|(at, byte)| bytes[PAGE_SIZE + at] = byte);
            fs_err::write(&path, bytes)?;
            Page::read(&Pages::open(&path)?, 2);
        }
    }
}
