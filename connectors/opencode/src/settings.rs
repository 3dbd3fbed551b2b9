//! Where OpenCode's settings come from, and how its two versions differ in them.

use signet_harness::{Host, version};

pub const CONFIG_FILES: [&str; 3] = ["config.json", "opencode.json", "opencode.jsonc"];

pub fn is_on(host: &Host, switch: &str) -> bool {
    host.var(switch).is_some_and(|value| value == "1" || value.eq_ignore_ascii_case("true"))
}

pub fn is_second(version: Option<&str>) -> bool {
    version.is_some_and(|version| version::major(version) >= 2)
}

/// OpenCode 2 runs sessions in a background service, which would not get Signet's variables or, if this
/// started it, would keep them for every later session. This flag avoids the service.
pub fn own_server(version: Option<&str>) -> Option<&'static str> {
    if is_second(version) { Some("--standalone") } else { None }
}
