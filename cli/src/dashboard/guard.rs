//! Who may use the dashboard. Every web page and every local user can reach a loopback port.

use std::sync::{Mutex, PoisonError};

use serde::Deserialize;
use signet_harness::{files, text};
use tiny_http::Request;

pub struct Guard {
    port: u16,
    token: String,
    /// A browser's command line shows in the process list, so it gets this instead, which works once.
    invitation: Mutex<Option<String>>,
}

#[derive(Deserialize)]
struct Query {
    token: String,
}

impl Guard {
    pub fn new(port: u16) -> std::io::Result<Self> {
        Ok(Self { port, token: text::random_hex(24)?, invitation: Mutex::default() })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.port, self.token)
    }

    pub fn invite(&self) -> std::io::Result<String> {
        let path = format!("/invitation/{}", text::random_hex(24)?);
        let address = format!("http://127.0.0.1:{}{path}", self.port);
        *self.invitation.lock().unwrap_or_else(PoisonError::into_inner) = Some(path);
        Ok(address)
    }

    pub(super) fn accepts_invitation(&self, path: &str) -> bool {
        self.invitation
            .lock()
            .is_ok_and(|mut invitation| invitation.take_if(|open| is_same(open, path)).is_some())
    }

    /// A foreign `Host` is a name that was rebound to loopback, and a foreign `Origin` another page.
    pub(super) fn is_same_site(&self, request: &Request) -> bool {
        let is_ours = |host: &str| {
            ["127.0.0.1", "localhost"].iter().any(|name| host == format!("{name}:{}", self.port))
        };
        header(request, "Host").is_some_and(is_ours)
            && header(request, "Origin")
                .is_none_or(|origin| origin.strip_prefix("http://").is_some_and(is_ours))
    }

    pub(super) fn has_token(&self, request: &Request, query: &str) -> bool {
        let in_header = header(request, "Authorization").and_then(|value| value.strip_prefix("Bearer "));
        let in_query = serde_urlencoded::from_str(query).ok().map(|Query { token }| token);
        in_header.or(in_query.as_deref()).is_some_and(|given| is_same(given, &self.token))
    }
}

/// Hashes are compared, so that the time taken says nothing of a secret.
fn is_same(a: &str, b: &str) -> bool {
    files::sha256(a.as_bytes()) == files::sha256(b.as_bytes())
}

fn header<'r>(request: &'r Request, name: &'static str) -> Option<&'r str> {
    request.headers().iter().find(|header| header.field.equiv(name)).map(|header| header.value.as_str())
}
