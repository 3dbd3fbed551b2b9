//! A turn against the recording model.

use std::path::Path;

use signet_harness::live::{KEY, MODEL, PROVIDER};
use signet_harness::{LiveCheck, LiveTurn, Skipped, Spawn};

const KEY_VARIABLE: &str = "SIGNET_CHECK_KEY";
/// An administrator's settings, which win over the command line.
const POLICIES: [&str; 2] = ["/etc/codex/managed_config.toml", "/etc/codex/requirements.toml"];

pub fn turn(home: &Path, check: &LiveCheck) -> Result<LiveTurn, Skipped> {
    check.refuse_managed_preferences("com.openai.codex")?;
    let own_policy = home.join("managed_config.toml");
    for file in POLICIES.map(Path::new).into_iter().chain([own_policy.as_path()]) {
        let policy = check.setup.config(file)?;
        if !policy["model_provider"].is_null() || !policy["profile"].is_null() {
            return Err(Skipped(format!(
                "the policy in `{}` chooses its provider",
                check.setup.host.show(file)
            )));
        }
    }
    let url = check.model_url;
    let provider = format!(
        r#"{{name = "{PROVIDER}", base_url = "{url}/v1", env_key = "{KEY_VARIABLE}", wire_api = "responses"}}"#
    );
    let spawn = Spawn::new(&["exec", "--skip-git-repo-check", "--ephemeral", "--model", MODEL])
        .option("--config", Some(&format!("model_providers.{PROVIDER}={provider}")))
        .option("--config", Some(&format!("model_provider={PROVIDER}")));
    Ok(LiveTurn::new(spawn).var(KEY_VARIABLE, KEY).without_network(check))
}
