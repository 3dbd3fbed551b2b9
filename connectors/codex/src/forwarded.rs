//! Codex strips a tool server's environment of all that is not named here. Any change costs every user a new
//! approval, so the list is fixed, and does not follow the harnesses that are installed.

use std::collections::BTreeSet;

/// The usual ones, and then the user's.
pub fn variables(of_user: &BTreeSet<String>) -> Vec<&str> {
    let mut names = [OWN, FOLDERS, NETWORK, SELECTORS, HARNESSES].concat();
    let added: Vec<_> = of_user.iter().map(String::as_str).filter(|name| !names.contains(name)).collect();
    names.extend(added);
    names
}

const OWN: &[&str] = &[
    "SIGNET_PATH",
    "SIGNET_PROFILE",
    "SIGNET_AGENT_ID",
    "SIGNET_ROLE",
    "SIGNET_RUN",
    "SIGNET_BYPASS",
    "SIGNET_LIVE_CHECK",
    "SIGNET_NOW",
];

const FOLDERS: &[&str] =
    &["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR", "XDG_STATE_HOME"];

const NETWORK: &[&str] = &[
    "ALL_PROXY",
    "HTTPS_PROXY",
    "HTTP_PROXY",
    "NO_PROXY",
    "all_proxy",
    "https_proxy",
    "http_proxy",
    "no_proxy",
    "AWS_CA_BUNDLE",
    "CURL_CA_BUNDLE",
    "NODE_EXTRA_CA_CERTS",
    "REQUESTS_CA_BUNDLE",
    "SSL_CERT_DIR",
    "SSL_CERT_FILE",
];

/// Without these, a command of `secret_exec` could reach another account or cluster than Codex's shell does.
const SELECTORS: &[&str] = &[
    "AWS_CONFIG_FILE",
    "AWS_DEFAULT_PROFILE",
    "AWS_DEFAULT_REGION",
    "AWS_ENDPOINT_URL",
    "AWS_PROFILE",
    "AWS_REGION",
    "AWS_SHARED_CREDENTIALS_FILE",
    "AZURE_CONFIG_DIR",
    "AZURE_SUBSCRIPTION_ID",
    "AZURE_TENANT_ID",
    "CLOUDSDK_ACTIVE_CONFIG_NAME",
    "CLOUDSDK_CONFIG",
    "CLOUDSDK_CORE_PROJECT",
    "DBUS_SESSION_BUS_ADDRESS",
    "DOCKER_CERT_PATH",
    "DOCKER_CONFIG",
    "DOCKER_CONTEXT",
    "DOCKER_HOST",
    "DOCKER_TLS_VERIFY",
    "GH_CONFIG_DIR",
    "GH_HOST",
    "GIT_SSH_COMMAND",
    "GNUPGHOME",
    "GOOGLE_APPLICATION_CREDENTIALS",
    "GOOGLE_CLOUD_PROJECT",
    "KUBECONFIG",
    "SSH_AUTH_SOCK",
    "TF_WORKSPACE",
    "VAULT_ADDR",
    "VAULT_NAMESPACE",
    "VIRTUAL_ENV",
];

/// By these a dispatched agent's harness finds its settings and its model.
const HARNESSES: &[&str] = &[
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "ANTHROPIC_BASE_URL",
    "ANTHROPIC_MODEL",
    "ANTHROPIC_VERTEX_PROJECT_ID",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
    "CLAUDE_CODE_OAUTH_TOKEN",
    "CLAUDE_CODE_USE_BEDROCK",
    "CLAUDE_CODE_USE_VERTEX",
    "CLAUDE_CONFIG_DIR",
    "CLOUD_ML_REGION",
    "CODEX_API_KEY",
    "CODEX_HOME",
    "GEMINI_API_KEY",
    "OMP_PROFILE",
    "OPENAI_API_KEY",
    "OPENAI_BASE_URL",
    "OPENCLAW_CONFIG_PATH",
    "OPENCLAW_HOME",
    "OPENCLAW_STATE_DIR",
    "OPENCODE_CONFIG",
    "OPENCODE_CONFIG_DIR",
    "OPENROUTER_API_KEY",
    "PI_CODING_AGENT_DIR",
    "PI_CODING_AGENT_SESSION_DIR",
    "PI_CONFIG_DIR",
    "PI_PROFILE",
];
