//! Where the old Signet kept things in a workspace.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use serde::Deserialize;
use signet_harness::files;

use crate::workspace::Workspace;

pub(in crate::migrate) struct OldLayout {
    pub database: PathBuf,
    pub transcripts: PathBuf,
    pub secrets: PathBuf,
    pub runtime: PathBuf,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Written {
    version: u32,
    overrides: BTreeMap<String, PathBuf>,
}

impl OldLayout {
    pub fn of(workspace: &Workspace) -> io::Result<Self> {
        let Written { version, overrides } = files::read_json(&workspace.join("workspace-layout.json"))?;
        let place = |name: &str, first: &str, second: PathBuf| {
            workspace.join(overrides.get(name).cloned().unwrap_or(if version < 2 {
                first.into()
            } else {
                second
            }))
        };
        let data = overrides.get("data").cloned().unwrap_or("data".into());
        Ok(Self {
            database: place("database", "memory/memories.db", data.join("signet.db")),
            transcripts: place("transcripts", "memory", "transcripts".into()),
            secrets: place("secrets", ".secrets", ".secrets".into()),
            runtime: place("runtime", ".daemon", "runtime".into()),
        })
    }
}
