//! Where OpenCode's settings come from.

use signet_harness::host::Host;

pub const CONFIG_FILES: [&str; 3] = ["config.json", "opencode.json", "opencode.jsonc"];

pub fn is_on(host: &Host, switch: &str) -> bool {
    host.var(switch).is_some_and(|value| value == "1" || value.eq_ignore_ascii_case("true"))
}
