//! The containers in which harnesses keep their history: plain and compressed files, and SQLite.

use std::io::{self, BufRead, BufReader, Seek, SeekFrom};
use std::ops::ControlFlow;
use std::path::Path;

use flate2::read::MultiGzDecoder;
use rusqlite::types::ValueRef;
use serde_json::{Map, Value};
use signet_harness::{Archive, PastSession, Records, row};
use signet_store::database;

const BUFFER_BYTES: usize = 64 << 10;

pub(crate) struct Reader;

type Visit<'a> = &'a mut dyn FnMut(&str) -> ControlFlow<()>;

impl Archive for Reader {
    fn find_line(&self, file: &Path, wanted: &dyn Fn(&str) -> bool) -> io::Result<Option<String>> {
        let mut found = None;
        let _ = each_line(open(file, 0)?, &mut |line| {
            if !wanted(line) {
                return ControlFlow::Continue(());
            }
            found = Some(line.to_owned());
            ControlFlow::Break(())
        })?;
        Ok(found)
    }

    fn query(&self, database: &Path, sql: &str) -> io::Result<Vec<Value>> {
        let read = || {
            let db = database::connect_to_foreign(database)?;
            let mut statement = db.prepare(sql)?;
            let names: Vec<_> = statement.column_names().map(str::to_owned).collect();
            let rows = statement.query_map([], |row| {
                let fields =
                    names.iter().enumerate().map(|(at, name)| Ok((name.clone(), json_of(row.get_ref(at)?))));
                fields.collect::<rusqlite::Result<Map<_, _>>>().map(Value::Object)
            })?;
            rows.collect::<rusqlite::Result<_>>()
        };
        read().map_err(io::Error::other)
    }
}

/// The file of a session that has one, if it is not compressed.
pub(crate) fn plain_file(session: &PastSession) -> Option<&Path> {
    match &session.records {
        Records::File(file) if !file.extension().is_some_and(|kind| kind == "gz" || kind == "zst") => {
            Some(file)
        }
        Records::File(_) | Records::Rows { .. } => None,
    }
}

/// Streams a session's records. Those of a plain file start at `offset`.
pub(crate) fn each_record(session: &PastSession, offset: u64, visit: Visit) -> io::Result<()> {
    let (database, sql) = match &session.records {
        Records::File(file) => return each_line(open(file, offset)?, visit).map(drop),
        Records::Rows { database, sql } => (database, sql),
    };
    let db = database::connect_to_foreign(database).map_err(io::Error::other)?;
    let mut statement = db.prepare(sql).map_err(io::Error::other)?;
    let mut rows = statement.query([&session.key]).map_err(io::Error::other)?;
    while let Some(row) = rows.next().map_err(io::Error::other)? {
        let next = match row.get_ref(0).map_err(io::Error::other)? {
            ValueRef::Text(record) => visit(&String::from_utf8_lossy(record)),
            ValueRef::Blob(lines) => each_line(BufReader::new(zstd::Decoder::new(lines)?), visit)?,
            _ => ControlFlow::Continue(()),
        };
        if next.is_break() {
            break;
        }
    }
    Ok(())
}

fn open(path: &Path, offset: u64) -> io::Result<Box<dyn BufRead>> {
    // Opening a named pipe would wait for ever.
    if !fs_err::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let mut file = fs_err::File::open(path)?;
    Ok(match path.extension().and_then(|kind| kind.to_str()) {
        Some("gz") => Box::new(BufReader::with_capacity(BUFFER_BYTES, MultiGzDecoder::new(file))),
        Some("zst") => Box::new(BufReader::with_capacity(BUFFER_BYTES, zstd::Decoder::new(file)?)),
        _ => {
            file.seek(SeekFrom::Start(offset))?;
            Box::new(BufReader::with_capacity(BUFFER_BYTES, file))
        }
    })
}

fn each_line(mut reader: impl BufRead, visit: Visit) -> io::Result<ControlFlow<()>> {
    let mut buffer = Vec::new();
    while let Some((line, _)) = row::next_line(&mut reader, &mut buffer)? {
        if visit(&line).is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
    Ok(ControlFlow::Continue(()))
}

fn json_of(value: ValueRef) -> Value {
    match value {
        ValueRef::Integer(number) => number.into(),
        ValueRef::Real(number) => number.into(),
        ValueRef::Text(text) => String::from_utf8_lossy(text).into(),
        ValueRef::Null | ValueRef::Blob(_) => Value::Null,
    }
}
