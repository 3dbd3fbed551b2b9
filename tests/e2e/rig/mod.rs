//! What the scenarios stand on: a user with every harness, and a model that records.

pub mod gateway;
mod harness;
mod model;
mod request;
mod sabotage;
mod terminal;
mod user;
mod wire;
mod work;

use std::thread;
use std::time::{Duration, Instant};

pub use harness::Harness;
pub use model::Step;
pub use request::Request;
pub use terminal::Terminal;
pub use user::{INSTRUCTIONS, User};

/// How long anything may take on a slow, busy machine.
const TIMEOUT: Duration = Duration::from_secs(180);

#[track_caller]
pub fn eventually(what: &str, holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < TIMEOUT, "waited in vain until {what}");
        thread::sleep(Duration::from_millis(100));
    }
}
