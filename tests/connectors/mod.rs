//! What each connector knows of its harness. `tests/e2e` tries the same against the real ones.

mod documented;
mod dotfiles;
mod health;
mod late_briefing;
mod leftovers;
mod own_instructions;
mod payloads;
mod places;
mod transcripts;
mod versions;

use crate::support::Sandbox;
use crate::support::system::symlink;

#[track_caller]
fn install(sandbox: &Sandbox, harness: &str) {
    sandbox.ok(&["install", harness, "--yes", "--offline"]);
}

/// A home that holds these files, with `HOME_DIR` in them standing for it.
fn home_with(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (path, text) in files {
        sandbox.write(path, text.replace("HOME_DIR", sandbox.home.to_str().unwrap()));
    }
    sandbox
}

fn link(sandbox: &Sandbox, link: &str, target: &str) {
    fs_err::create_dir_all(sandbox.path(link).parent().unwrap()).unwrap();
    symlink(sandbox.path(target), sandbox.path(link)).unwrap();
}
