//! The calls that the page makes. `page/types.d.ts` has the shapes of their answers.

mod agents;
mod briefing;
mod listing;
mod memories;
mod overview;
mod projects;
mod review;
mod rows;
mod sessions;
mod sync;

use serde::Serialize;
use serde::de::DeserializeOwned;
use signet_core::{Signet, doctor};
use signet_store::memory;
use tiny_http::Method::{self, Get, Post};

use crate::failure::{Failure, Outcome};

pub struct Call<'a> {
    pub method: &'a Method,
    pub route: &'a str,
    pub query: &'a str,
    pub body: &'a [u8],
}

impl Call<'_> {
    /// JSON, or `None` if there is no such call.
    pub fn answer(&self, signet: Signet) -> Outcome<Option<String>> {
        match (self.method, self.route) {
            (Get, "overview") => as_json(overview::of(&signet)?),
            (Get, "prompt") => as_json(briefing::prompt(&signet, self.query()?)?.report()),
            (Post, "preview") => as_json(briefing::preview(signet, self.body()?)?),
            (Get, "source") => as_json(briefing::load(&signet, self.query()?)?),
            (Post, "source") => as_json(briefing::save(&signet, self.body()?)?),
            (Get, "agents") => as_json(signet_core::agents::list(&signet.store)?),
            (Post, "agents/save") => as_json(agents::save(&signet, self.body()?)?),
            (Post, "agents/remove") => as_json(agents::remove(&signet, self.body()?)?),
            (Post, "agents/preview") => as_json(agents::preview(&signet, self.body()?)?),
            (Get, "memory") => as_json(memories::with_history(&signet, self.query()?)?),
            (Get, "memories/labels") => as_json(memory::labels(&signet.store)?),
            (Post, "memories/list") => as_json(memories::list(&signet, self.body()?)?),
            (Post, "memories/add") => as_json(memories::add(&signet, self.body()?)?),
            (Post, "memories/edit") => as_json(memories::edit(&signet, self.body()?)?),
            (Post, "memories/mark") => as_json(memories::mark(&signet, self.body()?)?),
            (Post, "memories/purge") => as_json(memories::purge(&signet, self.body()?)?),
            (Post, "pairs/list") => as_json(review::pairs(&signet, self.body()?)?),
            (Post, "pairs/keep") => as_json(review::keep_both(&signet, self.body()?)?),
            (Get, "session") => as_json(sessions::detail(&signet, self.query()?)?),
            (Get, "session/turns") => as_json(sessions::turns(&signet, self.query()?)?),
            (Post, "sessions/list") => as_json(sessions::list(&signet, self.body()?)?),
            (Post, "sessions/erase") => as_json(sessions::erase(&signet, self.body()?)?),
            (Get, "projects") => as_json(projects::list(&signet)?),
            (Get, "projects/merge") => as_json(projects::merge_warning(&signet, self.query()?)?),
            (Post, "projects/merge") => as_json(projects::merge(&signet, self.body()?)?),
            (Get, "import") => as_json(sync::survey(&signet)?),
            (Post, "import") => as_json(sync::import(&signet)?),
            (Get, "sync") => as_json(sync::state(&signet)?),
            (Post, "sync") => as_json(sync::run(&signet)?),
            (Get, "doctor") => as_json(doctor::examine(&signet)),
            _ => Ok(None),
        }
    }

    fn query<T: DeserializeOwned>(&self) -> Outcome<T> {
        serde_urlencoded::from_str(self.query)
            .map_err(|error| Failure::new(error.to_string(), "mend the query"))
    }

    fn body<T: DeserializeOwned>(&self) -> Outcome<T> {
        serde_json::from_slice(self.body)
            .map_err(|error| Failure::new(error.to_string(), "mend the JSON body"))
    }
}

fn as_json(data: impl Serialize) -> Outcome<Option<String>> {
    Ok(Some(serde_json::to_string(&data).map_err(std::io::Error::from)?))
}
