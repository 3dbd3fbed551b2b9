//! Several homes with one memory. Each has its own `~/shared`, and the tests are the carrier between those.

mod carrying;
mod erasing;
mod files;
mod random;
mod sessions;

use std::path::PathBuf;

use serde_json::Value;

use crate::memory::STORE;
use crate::support::{Sandbox, tree};

const ROOT: &str = "shared/signet-sync";

/// A home that has joined its copy of the folder.
fn machine(name: &str, options: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.join(name, options);
    sandbox
}

/// Each syncs in turn, and its files reach the others, until all have heard all.
fn settle(machines: &[&Sandbox]) {
    for _ in 0..8 {
        let mut is_quiet = true;
        for from in machines {
            is_quiet &= from.ok(&["sync"]) == "Nothing was new.\n";
            for to in machines {
                is_quiet &= !from.deliver_to(to);
            }
        }
        if is_quiet {
            return;
        }
    }
    panic!("the machines never came to rest");
}

impl Sandbox {
    fn join(&self, name: &str, options: &[&str]) {
        fs_err::create_dir_all(self.path("shared")).unwrap();
        let mut command = self.command(&[&["sync", "~/shared"], options].concat());
        command.env("HOSTNAME", name);
        self.finish(command, "").success();
    }

    fn machine_id(&self) -> String {
        let status = self.ok(&[]);
        let line = status.lines().find(|line| line.contains("this machine")).unwrap();
        line.split(['(', ')']).nth(1).unwrap().into()
    }

    fn own_files(&self) -> PathBuf {
        self.path(ROOT).join(self.machine_id())
    }

    /// Makes the other's copy of this machine's files the same as they are here. Returns whether it was not.
    fn deliver_to(&self, other: &Self) -> bool {
        let (source, copy) = (self.own_files(), other.path(ROOT).join(self.machine_id()));
        fs_err::create_dir_all(&copy).unwrap();
        if tree(&source, &[]) == tree(&copy, &[]) {
            return false;
        }
        fs_err::remove_dir_all(&copy).unwrap();
        fs_err::create_dir(&copy).unwrap();
        for file in fs_err::read_dir(source).unwrap().map(Result::unwrap) {
            fs_err::copy(file.path(), copy.join(file.file_name())).unwrap();
        }
        true
    }

    /// Every memory as an export has it, by id.
    fn all_memories(&self) -> Vec<Value> {
        let export = self.ok(&["memory", "export"]);
        let mut rows: Vec<Value> = export.lines().map(|row| serde_json::from_str(row).unwrap()).collect();
        rows.sort_by_key(|row| row["id"].to_string());
        rows
    }

    /// A sound store would be left as it is, so a page that holds nothing of the user's is spoilt first.
    fn damage_and_repair(&self) {
        let place = "SELECT (rootpage - 1) * page_size, page_size FROM sqlite_schema, pragma_page_size WHERE name = 'sketches'";
        let store = self.store();
        let (start, size): (u32, u32) = store.query_row(place, [], |row| row.try_into()).unwrap();
        store.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
        drop(store);
        let mut bytes = fs_err::read(self.path(STORE)).unwrap();
        bytes[start as usize..][..size as usize].fill(0xff);
        self.write(STORE, bytes);
        assert!(!self.ok(&["store", "repair", "--yes"]).contains("is sound"));
    }

    fn shares(&self, text: &str) -> bool {
        tree(&self.path("shared"), &[]).values().any(|contents| contents.contains(text))
    }
}
