//! The HTTP side.

use std::io::{self, Read};
use std::sync::Arc;
use std::thread;

use tiny_http::{Header, Server};

use super::request::{Api, Request};

/// In bytes.
const LONGEST_REQUEST: u64 = 64 << 20;

pub struct Response {
    pub status: u16,
    pub headers: Vec<(&'static str, &'static str)>,
    pub body: String,
}

/// It serves until it is dropped.
pub struct RecordingModel {
    pub url: String,
    server: Arc<Server>,
}

impl RecordingModel {
    /// `answer` runs in a thread of its own for each request, and so may wait for another.
    pub fn start(answer: impl Fn(Request) -> Response + Send + Sync + 'static) -> io::Result<Self> {
        let server = Arc::new(Server::http("127.0.0.1:0").map_err(io::Error::other)?);
        let (serving, answer) = (Arc::clone(&server), Arc::new(answer));
        thread::spawn(move || {
            for mut http in serving.incoming_requests() {
                let answer = Arc::clone(&answer);
                thread::spawn(move || match read(&mut http) {
                    Some(request) => respond(http, answer(request)),
                    None => http.respond(tiny_http::Response::empty(404)),
                });
            }
        });
        Ok(Self { url: format!("http://{}", server.server_addr()), server })
    }
}

impl Drop for RecordingModel {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn read(http: &mut tiny_http::Request) -> Option<Request> {
    // A request that takes us for a proxy names a host first.
    let path = http.url().strip_prefix('/')?.split('?').next()?;
    let api = match path.rsplit('/').next()? {
        "messages" => Api::Messages,
        "responses" => Api::Responses,
        _ => return None,
    };
    let is_credential =
        |header: &&Header| header.field.equiv("authorization") || header.field.equiv("x-api-key");
    let values = http.headers().iter().filter(is_credential).map(|header| header.value.as_str());
    let credentials = values.map(|value| value.trim_start_matches("Bearer ").to_owned()).collect();
    let body = serde_json::from_reader(io::BufReader::new(http.as_reader().take(LONGEST_REQUEST))).ok()?;
    Some(Request { api, credentials, body })
}

fn respond(http: tiny_http::Request, Response { status, headers, body }: Response) -> io::Result<()> {
    let mut response = tiny_http::Response::from_data(body).with_status_code(status);
    for header in headers.into_iter().flat_map(|(name, value)| Header::from_bytes(name, value)) {
        response.add_header(header);
    }
    http.respond(response)
}
