//! The dashboard's server: one page from the executable, and its data for the holder of a token.

mod agents;
mod briefing;
mod guard;
mod memory;

use std::io::{Cursor, Read};

pub use guard::Guard;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use signet_core::{Signet, doctor};
use tiny_http::{Header, Method, Request, Response, Server};

use crate::failure::{Failure, Outcome};
use crate::surroundings::Globals;

const BODY_LIMIT: usize = 8 << 20;
/// Doctor can take seconds, and must not hold up the rest.
const WORKERS: usize = 4;

const HEADERS: [(&str, &str); 5] = [
    (
        "Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    ),
    ("Cache-Control", "no-store"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("Referrer-Policy", "no-referrer"),
    ("X-Content-Type-Options", "nosniff"),
];

macro_rules! page_files {
    ($($kind:literal: $($name:literal)+,)+) => {
        [$($(($name, $kind, include_str!(concat!("page/", $name))),)+)+]
    };
}

/// Each file's name, type and text. They hold no data, so they need no token.
const PAGE: &[(&str, &str, &str)] = &page_files![
    "text/html": "index.html",
    "text/css": "style.css",
    "image/svg+xml": "icon.svg",
    "text/javascript": "agents.js" "api.js" "app.js" "briefing.js" "dom.js" "editor.js" "harnesses.js" "memory.js" "sessions.js",
];

type Reply = Response<Cursor<Vec<u8>>>;

/// Answers until the process ends.
pub fn serve(server: &Server, guard: &Guard, globals: &Globals) {
    std::thread::scope(|scope| {
        for _ in 0..WORKERS {
            scope.spawn(|| {
                for mut request in server.incoming_requests() {
                    let reply = answer(&mut request, guard, globals);
                    let _ = request.respond(reply);
                }
            });
        }
    });
}

fn answer(request: &mut Request, guard: &Guard, globals: &Globals) -> Reply {
    let url = request.url().to_owned();
    let (path, query) = url.split_once('?').unwrap_or((&url, ""));
    if !guard.is_same_site(request) {
        return refusal(403, "this request comes from another site", None);
    }
    if guard.accepts_invitation(path) {
        return Header::from_bytes("Location", guard.address())
            .into_iter()
            .fold(reply(303, "text/plain", ""), Response::with_header);
    }
    let Some(route) = path.strip_prefix("/api/") else {
        let wanted = if path == "/" { "index.html" } else { path.trim_start_matches('/') };
        let file = PAGE.iter().find(|(name, ..)| *name == wanted);
        return file.map_or_else(
            || refusal(404, "there is no such page", None),
            |(_, kind, text)| reply(200, kind, text),
        );
    };
    if !guard.has_token(request, query) {
        return refusal(
            401,
            "the token is missing or wrong",
            Some("open the address that `signet dashboard` printed"),
        );
    }
    let mut body = Vec::new();
    let read = request.as_reader().take(BODY_LIMIT as u64 + 1).read_to_end(&mut body);
    if read.is_err() || body.len() > BODY_LIMIT {
        return refusal(413, &format!("a request may hold up to {} MB", BODY_LIMIT >> 20), None);
    }
    match globals
        .open()
        .and_then(|signet| data(signet, request.method(), route, &Input { query, body: &body }))
    {
        Ok(Some(json)) => reply(200, "application/json", &json),
        Ok(None) => refusal(404, "there is no such call", None),
        Err(Failure::Error { message, hint }) => refusal(422, &message, hint.as_deref()),
        Err(other) => refusal(500, &other.to_string(), None),
    }
}

fn data(signet: Signet, method: &Method, route: &str, input: &Input) -> Outcome<Option<String>> {
    match (method, route) {
        (Method::Get, "overview") => as_json(briefing::overview(&signet)?),
        (Method::Get, "prompt") => as_json(briefing::prompt(&signet, input.query()?)?.report()),
        (Method::Post, "preview") => as_json(briefing::preview(signet, input.body()?)?),
        (Method::Get, "source") => as_json(briefing::load(&signet, input.query()?)?),
        (Method::Post, "source") => as_json(briefing::save(&signet, input.body()?)?),
        (Method::Get, "agents") => as_json(signet_core::agents::list(&signet.store)?),
        (Method::Post, "agents/save") => as_json(agents::save(&signet, input.body()?)?),
        (Method::Post, "agents/remove") => as_json(agents::remove(&signet, input.body()?)?),
        (Method::Post, "agents/preview") => as_json(agents::preview(&signet, input.body()?)?),
        (Method::Get, "memories") => as_json(memory::memories(&signet, input.query()?)?),
        (Method::Post, "memories/change") => as_json(memory::change(&signet, input.body()?)?),
        (Method::Get, "sessions") => as_json(memory::sessions(&signet, input.query()?)?),
        (Method::Get, "session") => as_json(memory::session(&signet, input.query()?)?),
        (Method::Get, "doctor") => as_json(doctor::examine(&signet)),
        _ => Ok(None),
    }
}

struct Input<'a> {
    query: &'a str,
    body: &'a [u8],
}

impl Input<'_> {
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

fn refusal(status: u16, error: &str, hint: Option<&str>) -> Reply {
    reply(status, "application/json", &json!({"error": error, "hint": hint}).to_string())
}

fn reply(status: u16, kind: &str, text: &str) -> Reply {
    let kind = format!("{kind}; charset=utf-8");
    let headers = HEADERS.into_iter().chain([("Content-Type", kind.as_str())]);
    let headers = headers.filter_map(|(name, value)| Header::from_bytes(name, value).ok());
    headers.fold(Response::from_data(text).with_status_code(status), Response::with_header)
}
