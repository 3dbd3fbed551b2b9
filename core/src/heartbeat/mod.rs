//! Prompts that run on a schedule. There is no daemon: cron or a timer calls `signet heartbeat run`.

mod due;
mod jobs;
mod schedule;

pub use due::{Claim, claim};
pub use jobs::{BadJob, Job, jobs};
pub use schedule::Schedule;
