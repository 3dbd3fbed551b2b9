//! The conversation and the work in OpenCode's messages.

mod tool_call;
mod v1;
pub mod v2;

use signet_harness::{Entry, row};

pub fn entries(record: &str) -> Vec<Entry> {
    let message = row::parse(record);
    if message["type"].is_string() { v2::entries(&message) } else { v1::entries(&message) }
}
