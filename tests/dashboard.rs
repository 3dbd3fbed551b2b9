//! The dashboard's server. `cargo xtask browser` tests its page.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::support::Sandbox;

struct Dashboard {
    server: Child,
    host: String,
    token: String,
}

impl Dashboard {
    fn start(sandbox: &Sandbox) -> Self {
        let mut command = sandbox.command(&["dashboard", "--no-open"]);
        let mut server = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (host, token) = address.strip_prefix("http://").unwrap().split_once("/?token=").unwrap();
        Self { server, host: host.into(), token: token.into() }
    }

    /// The status, the headers and the body.
    fn send(&self, line: &str, headers: &str, body: &str) -> (u16, String, String) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        write!(stream, "{line} HTTP/1.0\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}", body.len())
            .unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        (head[9..12].parse().unwrap(), head.into(), body.into())
    }

    fn call(&self, line: &str, body: Value) -> (u16, Value) {
        let headers = format!("Host: {}\r\nAuthorization: Bearer {}", self.host, self.token);
        let (status, _, body) = self.send(line, &headers, &body.to_string());
        (status, serde_json::from_str(&body).unwrap())
    }
}

impl Drop for Dashboard {
    fn drop(&mut self) {
        self.server.kill().unwrap();
        self.server.wait().unwrap();
    }
}

#[test]
fn data_needs_the_token_and_our_own_host_and_origin() {
    let sandbox = Sandbox::new();
    let dashboard = Dashboard::start(&sandbox);
    let Dashboard { host, token, .. } = &dashboard;
    assert!(host.starts_with("127.0.0.1:") && token.len() >= 32);
    let with_token = format!("GET /api/prompt?token={token}");
    let ours = format!("Host: {host}");
    for (line, headers, status) in [
        (with_token.as_str(), ours.clone(), 200),
        (&with_token, format!("{ours}\r\nOrigin: http://{host}"), 200),
        ("GET /api/prompt", ours.clone(), 401),
        ("GET /api/prompt?token=", ours.clone(), 401),
        ("POST /api/source", format!("{ours}\r\nAuthorization: Bearer 00"), 401),
        (&with_token, host.replace("127.0.0.1", "Host: rebound.example"), 403),
        ("GET /", "Host: rebound.example".into(), 403),
        (&with_token, format!("{ours}\r\nOrigin: http://other.example"), 403),
        (&with_token, format!("{ours}\r\nOrigin: null"), 403),
        ("GET /../Cargo.toml", ours.clone(), 404),
        ("GET /invitation/", ours.clone(), 404),
    ] {
        let (actual, head, _) = dashboard.send(line, &headers, "");
        assert_eq!(actual, status, "{line} {headers}");
        assert!(head.contains("Content-Security-Policy: default-src 'none'; script-src 'self';"));
    }
}

#[test]
fn the_prompt_is_the_commands() {
    let sandbox = Sandbox::new();
    sandbox.write(".agents/agent.yaml", "prompt: {persona: 'In {{harness}}.'}");
    let (_, served) = Dashboard::start(&sandbox).call("GET /api/prompt?harness=codex&role=worker", json!({}));
    let printed = sandbox.json(&["prompt", "--json", "--harness", "codex", "--role", "worker"]);
    assert_eq!(sandbox.portable(&served.to_string()), printed.to_string());
}

#[test]
fn saving_a_persona_keeps_the_rest_of_the_file_however_it_is_laid_out() {
    let sandbox = Sandbox::new();
    let dashboard = Dashboard::start(&sandbox);
    let persona = "Say \"it\": {{model}} # all\nof it";
    let saved = |yaml: &str| {
        sandbox.write(".agents/agent.yaml", yaml);
        let (_, loaded) = dashboard.call("GET /api/source?source=persona", json!({}));
        let edit = json!({"source": "persona", "text": persona, "version": loaded["version"]});
        let (status, reply) = dashboard.call("POST /api/source", edit.clone());
        assert_eq!((status, &reply["text"]), (200, &json!(persona)), "{yaml:?}: {reply}");
        assert_eq!(dashboard.call("POST /api/source", edit).0, 422);
        format!("{yaml:?}\n{:?}\n", sandbox.read(".agents/agent.yaml"))
    };
    let layouts = [
        "",
        "# only a comment",
        "other: 1 # theirs\n",
        "prompt: # later\nother: 1\n",
        "prompt: {enabled: true} # flow\n",
        "\u{feff}# top\r\nprompt:\r\n    enabled: true # on\r\n\r\n# end\r\n",
        "---\nprompt:\n  # who\n  persona: |\n    Two\n    lines\n  # next\n  enabled: true\n",
        "prompt:\n  persona: # why\n    # and how\n    Be exact.\n  enabled: true\n",
        "prompt:\n  persona: >- # why\n    Be exact.\n  enabled: true\n",
        "prompt:\n  persona: # none yet\n  enabled: true\n",
    ];
    insta::assert_snapshot!(layouts.map(saved).join("\n"));
}

#[test]
fn saving_linked_instructions_keeps_the_link_and_the_files_line_ends() {
    let sandbox = Sandbox::new();
    let own_file = sandbox.write(".claude/CLAUDE.md", "\u{feff}Use tabs.\r\n");
    sandbox.ok(&["install", "codex", "--yes", "--offline"]);
    let dashboard = Dashboard::start(&sandbox);
    let (_, loaded) = dashboard.call("GET /api/source?source=AGENTS.md", json!({}));
    assert_eq!(loaded["text"], "Use tabs.\n");
    let edit = json!({"source": "AGENTS.md", "text": "Use spaces.\n", "version": loaded["version"]});
    assert_eq!(dashboard.call("POST /api/source", edit).0, 200);
    assert_eq!(fs_err::read_link(sandbox.path(".agents/AGENTS.md")).unwrap(), own_file);
    assert_eq!(sandbox.read(".claude/CLAUDE.md"), "\u{feff}Use spaces.\r\n");
}

#[test]
fn a_guest_cannot_start_the_dashboard() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&["dashboard", "--no-open"]);
    command.env("SIGNET_ROLE", "guest");
    let output = sandbox.finish(command, "");
    assert_eq!((output.status, output.stdout.as_str()), (Some(1), ""));
}
