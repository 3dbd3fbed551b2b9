//! Prompts that run on a schedule. There is no daemon: cron or a timer calls `signet heartbeat run`.

mod claim;
mod jobs;
mod schedule;

pub use claim::{Claim, When, claim, last_result};
pub use jobs::{BadJob, Job, jobs};
pub use schedule::Schedule;
