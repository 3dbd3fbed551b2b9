//! The dashboard's server: one page from the executable, and its data for the holder of a token.

mod calls;
mod files;
mod guard;

use std::io::{Cursor, Read};

use calls::Call;
pub use guard::Guard;
use serde_json::json;
use tiny_http::{Header, Request, Response, Server};

use crate::failure::Failure;
use crate::surroundings::Globals;

const BODY_LIMIT: usize = 8 << 20;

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

type Reply = Response<Cursor<Vec<u8>>>;

/// Answers until the process ends. Each request has a thread, since an import must not hold up the rest.
pub fn serve(server: &Server, guard: &Guard, globals: &Globals) {
    std::thread::scope(|scope| {
        for mut request in server.incoming_requests() {
            scope.spawn(move || {
                let reply = answer(&mut request, guard, globals);
                let _ = request.respond(reply);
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
        return match files::at(path) {
            Some(file) => reply(200, file.kind, file.text),
            None => refusal(404, "there is no such page", None),
        };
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
    let call = Call { method: request.method(), route, query, body: &body };
    match globals.open().and_then(|signet| call.answer(signet)) {
        Ok(Some(json)) => reply(200, "application/json", &json),
        Ok(None) => refusal(404, "there is no such call", None),
        Err(Failure::Error { message, hint }) => refusal(422, &message, hint.as_deref()),
        Err(other) => refusal(500, &other.to_string(), None),
    }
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
