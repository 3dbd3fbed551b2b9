//! Running the commands that tasks are made of.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// The top of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap_or(Path::new("."))
}

/// Where Cargo puts what it builds.
pub fn target_folder() -> Result<PathBuf> {
    let output = cargo(&["metadata", "--no-deps", "--format-version=1"]).stderr(Stdio::inherit()).output()?;
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    Ok(metadata["target_directory"].as_str().context("Cargo named no target folder")?.into())
}

/// Our own `PATH`, with `folder` first.
pub fn path_with(folder: &Path) -> Result<OsString> {
    let inherited = env::var_os("PATH").unwrap_or_default();
    Ok(env::join_paths([folder.to_owned()].into_iter().chain(env::split_paths(&inherited)))?)
}

/// The `cargo` that started this task, in the checkout.
pub fn cargo(args: &[&str]) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.args(args).current_dir(root());
    // `cargo run` set these to describe xtask. Some build scripts run again whenever they change.
    for (name, _) in env::vars_os() {
        if ["CARGO_PKG_", "CARGO_MANIFEST_"].iter().any(|start| name.to_string_lossy().starts_with(start)) {
            command.env_remove(name);
        }
    }
    command
}

/// A command that sees nothing of the user's: no variable of theirs, and another home.
pub fn isolated(program: &Path, home: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_clear().env("HOME", home);
    if cfg!(windows) {
        command.env("USERPROFILE", home).envs(env::var_os("SystemRoot").map(|root| ("SystemRoot", root)));
    }
    command
}

/// Runs a command with our own output, and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    let program = Path::new(command.get_program()).display().to_string();
    let status = command.status().with_context(|| format!("cannot run `{program}`"))?;
    ensure!(status.success(), "`{program}` failed ({status})");
    Ok(())
}

/// Builds `signet` with a Cargo profile, and gives its path.
pub fn build_signet(profile: &str) -> Result<PathBuf> {
    let mut build = cargo(&[
        "build",
        "--bin",
        "signet",
        "--message-format=json-render-diagnostics",
        "--profile",
        profile,
    ]);
    let output = build.stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "`signet` does not build");
    let mut messages =
        serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>().flatten();
    messages
        .find_map(|message| Some(message["executable"].as_str()?.into()))
        .context("Cargo named no executable")
}
