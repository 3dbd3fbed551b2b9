//! What is backed up can be put back, and stays until newer backups of its own kind replace it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::system::{assert_mode, set_mode};
use crate::support::{Sandbox, tree};

const BACKUPS: &str = ".agents/.signet/backups";
const INSTALL: [&str; 3] = ["install", "codex", "--offline"];
const WRAPPER: &str = ".config/signet/bin/codex";

fn with_old_wrapper() -> Sandbox {
    let sandbox = Sandbox::new();
    let wrapper = sandbox.write(WRAPPER, "#!/bin/sh\nREAL_CODEX_BIN=/usr/bin/codex\n");
    set_mode(wrapper, 0o750);
    sandbox
}

fn backups(sandbox: &Sandbox) -> Vec<String> {
    let entries = fs_err::read_dir(sandbox.path(BACKUPS)).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

/// Saves `SOUL.md` in the dashboard with each of `texts` in turn.
fn save_in_dashboard(sandbox: &Sandbox, texts: impl Iterator<Item = String>) {
    let mut command = sandbox.command(&["dashboard", "--no-open"]);
    let mut server = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let address = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let (host, token) = address.strip_prefix("http://").unwrap().split_once("/?token=").unwrap();
    let call = |line: &str, body: String| -> Value {
        let mut stream = TcpStream::connect(host).unwrap();
        let headers =
            format!("Host: {host}\r\nAuthorization: Bearer {token}\r\nContent-Length: {}", body.len());
        write!(stream, "{line} HTTP/1.0\r\n{headers}\r\n\r\n{body}").unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap()
    };
    for text in texts {
        let version = call("GET /api/source?source=SOUL.md", String::new())["version"].take();
        call("POST /api/source", json!({"source": "SOUL.md", "text": text, "version": version}).to_string());
    }
    server.kill().unwrap();
    server.wait().unwrap();
}

#[test]
fn a_backup_keeps_the_files_mode() {
    let sandbox = with_old_wrapper();
    sandbox.ok(&INSTALL);
    let folder = sandbox.path(BACKUPS).join("20270102T093000Z-01-migration");
    assert_mode(folder.join(WRAPPER), 0o750);
    assert_mode(folder, 0o700);
}

#[test]
fn a_rollback_puts_a_removed_file_back_with_its_mode() {
    let sandbox = with_old_wrapper();
    sandbox.write(".omp", "a file where a folder belongs");
    let before = tree(&sandbox.home, &[]);
    assert_eq!(sandbox.run(&["install", "all", "--yes", "--offline"]).status, Some(1));
    assert_eq!(tree(&sandbox.home, &[]), before);
}

#[test]
fn saves_in_the_dashboard_push_out_only_earlier_saves() {
    let sandbox = Sandbox::new();
    sandbox.write(".codex/config.toml", "# mine\n");
    sandbox.ok(&INSTALL);
    save_in_dashboard(&sandbox, (1..=25).map(|number| format!("Text {number}")));
    assert_eq!(sandbox.read(&format!("{BACKUPS}/20270102T093000Z-01/.codex/config.toml")), "# mine\n");
    assert_eq!(sandbox.read(&format!("{BACKUPS}/20270102T093000Z-25-edit/.agents/SOUL.md")), "Text 24");
    assert_eq!(backups(&sandbox).len(), 21);
}

#[test]
fn pruning_spares_the_newest_backup_and_all_that_is_not_a_backup() {
    let sandbox = Sandbox::new();
    sandbox.write(".codex/config.toml", "# mine\n");
    // These were made under a clock that was ahead.
    for day in 1..=21 {
        sandbox.write(&format!("{BACKUPS}/203701{day:02}T000000Z-01/file"), "");
    }
    let others = ["0-notes.txt", "20200101T000000Z-01", "0-mine/file", "20200101T000000Z-01-migration/file"];
    let others = others.map(|name| sandbox.write(&format!("{BACKUPS}/{name}"), ""));
    sandbox.ok(&INSTALL);
    assert_eq!(sandbox.read(&format!("{BACKUPS}/20270102T093000Z-01/.codex/config.toml")), "# mine\n");
    assert_eq!(others.iter().find(|path| !path.exists()), None);
    assert_eq!(backups(&sandbox).len(), 20 + others.len());
}
