//! What a list is asked for, and one page of it.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use signet_core::Signet;
use signet_core::projects::NamingError;
use signet_core::recall::Recall;
use signet_store::memory::{Filter, Sought};
use signet_store::search::{Hit, Query};
use signet_store::{Page, Project, View, projects};

use crate::failure::Outcome;
use crate::narrowing::Narrowing;

const PAGE: usize = 50;
/// A search's hits are counted up to so many.
const COUNTED: usize = 500;
/// In place of a project's id.
const GLOBAL: &str = "global";

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Wanted {
    query: String,
    /// Without one, the owner sees every project and every agent's rows.
    project: Option<String>,
    forgotten: bool,
    #[serde(flatten)]
    narrowing: Narrowing,
    /// The ids of the rows that the page has. An offset would skip or repeat rows whenever the list had changed.
    shown: HashSet<String>,
}

pub struct Criteria {
    pub query: String,
    pub view: View,
    pub filter: Filter,
    shown: HashSet<String>,
}

#[derive(Serialize)]
pub struct Listed<T> {
    pub items: Vec<T>,
    pub more: bool,
    pub total: usize,
    /// False where there are more than were counted.
    pub is_total_exact: bool,
}

impl Wanted {
    pub fn criteria(self, signet: &Signet) -> Outcome<Criteria> {
        let view = match &self.project {
            None => View::everything(),
            Some(id) => match project_named(signet, id)? {
                Some(project) => View::of_project(project.id).without_global(),
                None => View::everything().global_part(),
            },
        };
        let filter = Filter { forgotten: self.forgotten, ..self.narrowing.filter(signet)? };
        Ok(Criteria { query: self.query.trim().into(), view, filter, shown: self.shown })
    }
}

impl Criteria {
    /// Enough rows to hold the next page, and to tell whether another follows it.
    pub fn rows_needed(&self) -> Page {
        Page::first((self.shown.len() + PAGE + 1) as u32)
    }

    /// The filter for a list in which each word of the query must occur.
    pub fn filter_by_words(&self) -> Filter {
        const MOST_WORDS: usize = 50;
        let words = self.query.split_whitespace().take(MOST_WORDS).map(str::to_owned).collect();
        Filter { words, ..self.filter.clone() }
    }

    /// The best hits, and whether those are all.
    pub fn search(&self, signet: &Signet, sought: Sought) -> Outcome<(Vec<Hit>, bool)> {
        let limit = COUNTED.max(self.rows_needed().limit as usize);
        let (view, filter) = (self.view.clone(), Filter { sought, ..self.filter.clone() });
        let hits = Recall::of(signet)
            .search(&Query { text: &self.query, view, filter, limit, min_score: 0.0 })?
            .hits;
        let are_all = hits.len() < limit;
        Ok((hits, are_all))
    }

    /// The first of `found` that are not shown yet, and whether there are more.
    pub fn next_page<T>(&self, found: Vec<T>, id_of: impl Fn(&T) -> &str) -> (Vec<T>, bool) {
        let mut unshown = found.into_iter().filter(|row| !self.shown.contains(id_of(row)));
        (unshown.by_ref().take(PAGE).collect(), unshown.next().is_some())
    }
}

/// The project with this short id, which may be that of the current folder and hold nothing yet. `None` is global.
pub fn project_named(signet: &Signet, id: &str) -> Outcome<Option<Project>> {
    if id == GLOBAL {
        return Ok(None);
    }
    let stored = projects::all(&signet.store)?.into_iter().find(|project| project.id.short() == id);
    match stored.unwrap_or_else(|| signet.caller_here().project) {
        project if project.id.short() == id => Ok(Some(project)),
        _ => Err(NamingError::Unknown(id.into()).into()),
    }
}

pub fn id_of_project(project: Option<&Project>) -> String {
    project.map_or(GLOBAL.into(), |project| project.id.short())
}
