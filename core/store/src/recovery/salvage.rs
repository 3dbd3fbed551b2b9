//! Copying every readable row of a damaged database into a new one.
//!
//! Each table's tree is followed from its root. The pages below a lost one are then reached by no tree, and go
//! to the damaged table whose columns their rows fit.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use rusqlite::types::Value;
use rusqlite::{Connection, params_from_iter};

use super::btree::{Page, Row};
use super::pages::{Pages, u32_at};
use crate::database::schema;
use crate::error::StoreError;
use crate::ids::{DocId, SessionId, ShelfId};
use crate::sql;

const FORMAT_OFFSET: usize = 60;

#[derive(Default)]
pub(super) struct Salvaged {
    /// The tables that may have lost rows.
    pub damaged: Vec<String>,
    /// From indexes, which outlive the rows: each shelf's project and owner, and each session's id.
    pub shelves: BTreeMap<ShelfId, (String, String)>,
    pub session_ids: BTreeMap<DocId, SessionId>,
}

impl Salvaged {
    pub fn is_damaged(&self, table: &str) -> bool {
        self.damaged.iter().any(|damaged| damaged == table)
    }
}

struct Table {
    name: String,
    has_rowid: bool,
    columns: Vec<Column>,
}

struct Column {
    name: String,
    declared_type: String,
    is_required: bool,
    /// It stands for the rowid, and so is null in the record.
    is_rowid: bool,
}

/// Gives the empty `db` the tables of the damaged file's format, and their rows. The search index is left empty.
pub(super) fn copy_rows(path: &Path, db: &Connection) -> Result<Salvaged, StoreError> {
    let pages = Pages::open(path)?;
    let format = pages.read(1).and_then(|header| u32_at(&header, FORMAT_OFFSET));
    schema::migrate(
        db,
        format.filter(|format| (1..=schema::LATEST).contains(format)).unwrap_or(schema::LATEST),
    )?;
    let tables = tables(db)?;
    let (mut salvaged, mut reached, mut whole) = (Salvaged::default(), HashSet::new(), HashSet::new());
    for (name, root) in roots(&pages)? {
        let table = tables.iter().find(|table| table.name == name);
        let is_whole =
            walk(&pages, root, &mut reached, |row| match (table, name.as_str(), row.values.as_slice()) {
                (Some(table), ..) => table.insert(db, &row),
                (
                    None,
                    "sqlite_autoindex_shelves_1",
                    [Value::Text(project), Value::Text(owner), Value::Integer(id)],
                ) => {
                    salvaged.shelves.insert(ShelfId::new(*id), (project.clone(), owner.clone()));
                    Ok(true)
                }
                (None, "sqlite_autoindex_sessions_1", [Value::Text(id), Value::Integer(doc)]) => {
                    salvaged.session_ids.insert(DocId::new(*doc), id.as_str().into());
                    Ok(true)
                }
                _ => Ok(true),
            })?;
        if is_whole {
            whole.insert(name);
        }
    }

    let damaged: Vec<_> = tables.iter().filter(|table| !whole.contains(&table.name)).collect();
    let unreached = (2..=pages.count).filter(|number| !reached.contains(number));
    for page in unreached.filter_map(|number| Page::read(&pages, number)) {
        let mut fitting = damaged.iter().filter(|table| page.rows.iter().all(|row| table.fits(row)));
        if let (Some(table), None) = (fitting.next(), fitting.next()) {
            for row in &page.rows {
                table.insert(db, row)?;
            }
        }
    }
    salvaged.damaged = damaged.iter().map(|table| table.name.clone()).collect();
    Ok(salvaged)
}

/// The root page of each table and index whose row in the schema can be found.
fn roots(pages: &Pages) -> Result<BTreeMap<String, u32>, StoreError> {
    let mut roots = BTreeMap::new();
    let mut note = |row: Row| {
        if let [Value::Text(kind), Value::Text(name), Value::Text(_), Value::Integer(root @ 2..), _] =
            row.values.as_slice()
            && matches!(kind.as_str(), "table" | "index")
        {
            roots.entry(name.clone()).or_insert(*root as u32);
        }
    };
    let is_whole = walk(pages, 1, &mut HashSet::new(), |row| {
        note(row);
        Ok(true)
    })?;
    if !is_whole {
        (2..=pages.count)
            .filter_map(|number| Page::read(pages, number))
            .flat_map(|page| page.rows)
            .for_each(note);
    }
    Ok(roots)
}

/// Hands `take` each row of a tree, and tells whether all were read and taken.
fn walk(
    pages: &Pages,
    root: u32,
    reached: &mut HashSet<u32>,
    mut take: impl FnMut(Row) -> Result<bool, StoreError>,
) -> Result<bool, StoreError> {
    let (mut waiting, mut is_whole) = (vec![root], true);
    while let Some(number) = waiting.pop() {
        // A damaged pointer may lead in a circle.
        let page = if reached.insert(number) { Page::read(pages, number) } else { None };
        let Some(page) = page else {
            is_whole = false;
            continue;
        };
        is_whole &= page.is_whole;
        waiting.extend(page.children.iter().rev());
        for row in page.rows {
            is_whole &= take(row)?;
        }
    }
    Ok(is_whole)
}

/// Without those that derive from the others.
fn tables(db: &Connection) -> Result<Vec<Table>, StoreError> {
    let sql = "SELECT name, NOT wr FROM pragma_table_list
               WHERE type = 'table' AND name NOT LIKE 'sqlite%' AND name NOT IN ('unembedded', 'sketches', 'work_turns') ORDER BY name";
    let mut tables = Vec::new();
    for (name, has_rowid) in sql::rows(db, sql, [], |row| <(String, bool)>::try_from(row))? {
        let sql = r#"SELECT name, type, "notnull", pk AND type = 'INTEGER' FROM pragma_table_info(?)"#;
        let columns = sql::rows(db, sql, [&name], |row| {
            let (name, declared_type, is_required, is_integer_key): (_, _, _, bool) = row.try_into()?;
            Ok(Column { name, declared_type, is_required, is_rowid: has_rowid && is_integer_key })
        })?;
        tables.push(Table { name, has_rowid, columns });
    }
    Ok(tables)
}

impl Table {
    fn fits(&self, row: &Row) -> bool {
        row.rowid.is_some() == self.has_rowid
            && row.values.len() == self.columns.len()
            && self.columns.iter().zip(&row.values).all(|(column, value)| column.fits(value))
    }

    /// Whether the row fits. One that repeats an earlier row's key is passed over.
    fn insert(&self, db: &Connection, row: &Row) -> Result<bool, StoreError> {
        if !self.fits(row) {
            return Ok(false);
        }
        let rowid = row.rowid.map(Value::from);
        let stored = self.columns.iter().zip(&row.values).filter(|(column, _)| !column.is_rowid);
        let named = stored.map(|(column, value)| (column.name.as_str(), value));
        let (names, values): (Vec<_>, Vec<_>) =
            named.chain(rowid.iter().map(|rowid| ("rowid", rowid))).unzip();
        let places = vec!["?"; names.len()].join(", ");
        let sql = format!("INSERT OR IGNORE INTO {} ({}) VALUES ({places})", self.name, names.join(", "));
        sql::run(db, &sql, params_from_iter(values))?;
        Ok(true)
    }
}

impl Column {
    fn fits(&self, value: &Value) -> bool {
        match value {
            Value::Null => self.is_rowid || !self.is_required,
            _ if self.is_rowid => false,
            // SQLite writes a whole number as an integer, whatever the column.
            Value::Integer(_) => matches!(self.declared_type.as_str(), "INTEGER" | "REAL"),
            Value::Real(_) => self.declared_type == "REAL",
            Value::Text(_) => self.declared_type == "TEXT",
            Value::Blob(_) => self.declared_type == "BLOB",
        }
    }
}
