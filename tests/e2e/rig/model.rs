//! A model on loopback that records each request and answers from a script.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex};
use std::thread;

use serde_json::Value;
use tiny_http::{Header, Response, Server};

use super::wire::{self, Answer};
use super::{Request, TIMEOUT};

/// The answer to the next request that offers tools. Past the script, the model just acknowledges.
pub struct Step {
    /// `None` for the usage limit.
    answer: Option<Answer>,
    input_tokens: u32,
}

impl Step {
    pub fn say(text: &str) -> Self {
        Self { answer: Some(Answer::Text(text.into())), input_tokens: 10 }
    }

    pub fn call(tool: &str, args: Value) -> Self {
        Self { answer: Some(Answer::Call(tool.into(), args)), input_tokens: 10 }
    }

    /// HTTP 429, for this request and all later ones until there is a new script.
    pub fn usage_limit() -> Self {
        Self { answer: None, input_tokens: 0 }
    }

    /// Reports a context so full that the harness compacts it.
    pub fn overflowing(self) -> Self {
        Self { input_tokens: 990_000, ..self }
    }
}

type Test = Arc<dyn Fn(&Request) -> bool + Send + Sync>;

#[derive(Default)]
struct State {
    requests: Vec<Request>,
    script: VecDeque<Step>,
    awaited: Option<Test>,
    limited: Option<Test>,
    served: usize,
}

impl State {
    fn next_step(&mut self, request: &Request) -> Option<Step> {
        let is_limited = self.limited.as_ref().is_some_and(|limited| limited(request));
        if is_limited || self.script.front().is_some_and(|step| step.answer.is_none()) {
            return Some(Step::usage_limit());
        }
        self.script.pop_front()
    }
}

#[derive(Clone)]
pub struct Model {
    pub url: String,
    shared: Arc<(Mutex<State>, Condvar)>,
}

impl Model {
    /// Each request is also saved in `log`, for whoever looks into a failure.
    pub fn start(log: PathBuf) -> Self {
        let server = Server::http("127.0.0.1:0").unwrap();
        let model = Self { url: format!("http://{}", server.server_addr()), shared: Arc::default() };
        let serving = model.clone();
        thread::spawn(move || {
            for http in server.incoming_requests() {
                let (model, log) = (serving.clone(), log.clone());
                thread::spawn(move || model.serve(http, log));
            }
        });
        model
    }

    /// Forgets what was recorded, and takes a new script.
    pub fn script(&self, steps: impl IntoIterator<Item = Step>) {
        let mut state = self.shared.0.lock().unwrap();
        (state.script, state.requests, state.awaited) = (steps.into_iter().collect(), Vec::new(), None);
    }

    /// Past the script, answers nothing until such a request has come. This keeps a harness from
    /// exiting before its background work has reached the model.
    pub fn hold_until(&self, wanted: impl Fn(&Request) -> bool + Send + Sync + 'static) {
        self.shared.0.lock().unwrap().awaited = Some(Arc::new(wanted));
    }

    /// From now on such requests meet the usage limit, and take no step of any script.
    pub fn limit(&self, limited: impl Fn(&Request) -> bool + Send + Sync + 'static) {
        self.shared.0.lock().unwrap().limited = Some(Arc::new(limited));
    }

    /// The agent's requests, without those for titles and the like.
    pub fn requests(&self) -> Vec<Request> {
        self.shared.0.lock().unwrap().requests.clone()
    }

    #[track_caller]
    pub fn wait_for(&self, wanted: impl Fn(&Request) -> bool) -> Request {
        let (state, arrived) = &*self.shared;
        let missing = |state: &mut State| !state.requests.iter().any(&wanted);
        let found = {
            let (state, _) = arrived.wait_timeout_while(state.lock().unwrap(), TIMEOUT, missing).unwrap();
            state.requests.iter().find(|request| wanted(request)).cloned()
        };
        found.expect("the request never came")
    }

    fn serve(&self, mut http: tiny_http::Request, log: PathBuf) {
        let stream = match http.url().split('?').next().and_then(|path| path.rsplit('/').next()) {
            Some("messages") => wire::messages_api,
            Some("responses") => wire::responses_api,
            _ => return drop(http.respond(Response::empty(404))),
        };
        let Ok(body) = serde_json::from_reader(http.as_reader()) else { return };
        let request = Request { body };
        let (number, step, awaited) = {
            let mut state = self.shared.0.lock().unwrap();
            state.served += 1;
            let is_agent = request.is_from_agent();
            state.requests.extend(is_agent.then(|| request.clone()));
            let step = if is_agent { state.next_step(&request) } else { None };
            (state.served, step, state.awaited.clone().filter(|_| is_agent))
        };
        self.shared.1.notify_all();
        let _ = fs_err::write(log.join(format!("request-{number:02}.json")), format!("{:#}", request.body));
        let step = step.unwrap_or_else(|| {
            if let Some(awaited) = awaited {
                self.wait_for(&*awaited);
            }
            Step::say(&format!("Acknowledged, number {number}."))
        });
        let Some(answer) = step.answer else { return drop(http.respond(wire::usage_limit())) };
        let events = stream(&format!("mock{number}"), &answer, step.input_tokens);
        let kind: Header = "Content-Type: text/event-stream".parse().unwrap();
        let _ = http.respond(Response::from_string(events).with_header(kind));
    }
}
