//! What every harness is told of Signet's plugin.

use serde_json::{Value, json};

pub const NAME: &str = "signet";
/// Not Signet's version, which an upgrade would outdate. In some harnesses any change needs a new approval.
pub const VERSION: &str = "1.0.0";
pub const DESCRIPTION: &str = "One briefing and one memory for all your coding agents";

/// The plugin's name, version and description, followed by the harness's `own` fields.
pub fn manifest<const N: usize>(own: [(&str, Value); N]) -> Value {
    let common = [("name", json!(NAME)), ("version", json!(VERSION)), ("description", json!(DESCRIPTION))];
    common.into_iter().chain(own).collect()
}
