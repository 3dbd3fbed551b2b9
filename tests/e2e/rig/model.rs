//! A model on loopback that records each request and answers from a script.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex};

use serde_json::Value;
use signet_core::recording_model::{RecordingModel, Response};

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

#[derive(Default)]
struct Shared(Mutex<State>, Condvar);

#[derive(Clone)]
pub struct Model {
    pub url: String,
    shared: Arc<Shared>,
    _server: Arc<RecordingModel>,
}

impl Model {
    /// Each request is also saved in `log`, for whoever looks into a failure.
    pub fn start(log: PathBuf) -> Self {
        let shared = Arc::<Shared>::default();
        let serving = Arc::clone(&shared);
        let server = RecordingModel::start(move |request| serving.answer(Request(request), &log)).unwrap();
        Self { url: server.url.clone(), shared, _server: Arc::new(server) }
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
        self.shared.wait_for(wanted)
    }

    /// Of any kind, since the start.
    pub fn requests_served(&self) -> usize {
        self.shared.0.lock().unwrap().served
    }
}

impl Shared {
    #[track_caller]
    fn wait_for(&self, wanted: impl Fn(&Request) -> bool) -> Request {
        let Self(state, arrived) = self;
        let missing = |state: &mut State| !state.requests.iter().any(&wanted);
        let found = {
            let (state, _) = arrived.wait_timeout_while(state.lock().unwrap(), TIMEOUT, missing).unwrap();
            state.requests.iter().find(|request| wanted(request)).cloned()
        };
        found.expect("the request never came")
    }

    fn answer(&self, request: Request, log: &Path) -> Response {
        let (number, step, awaited) = {
            let mut state = self.0.lock().unwrap();
            state.served += 1;
            let is_agent = request.is_from_agent();
            state.requests.extend(is_agent.then(|| request.clone()));
            let step = if is_agent { state.next_step(&request) } else { None };
            (state.served, step, state.awaited.clone().filter(|_| is_agent))
        };
        self.1.notify_all();
        let _ = fs_err::write(log.join(format!("request-{number:02}.json")), format!("{:#}", request.body));
        let step = step.unwrap_or_else(|| {
            if let Some(awaited) = awaited {
                self.wait_for(&*awaited);
            }
            // OpenCode 2 takes no other summary.
            if request.has("<template>\n## Objective") {
                return Step::say("## Objective\n- Carry on.");
            }
            Step::say(&format!("Acknowledged, number {number}."))
        });
        match step.answer {
            Some(answer) => wire::reply(request.api, &format!("mock{number}"), &answer, step.input_tokens),
            None => wire::usage_limit(),
        }
    }
}
