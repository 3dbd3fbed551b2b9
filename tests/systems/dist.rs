//! What `cargo xtask dist` has built, installed as a user would. `cargo xtask dist --check` runs these.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

use signet_harness::files;

use super::codex_briefing;
use crate::support::system::set_path;
use crate::support::{Output, Sandbox};

const INSTALL: [&str; 4] = ["install", "codex", "--yes", "--offline"];
const LAUNCHER: &str = concat!("signet-briefing-", env!("CARGO_PKG_VERSION"), ".tgz");

/// The files whose names end so.
fn built(ending: &str) -> Vec<String> {
    let folder = std::env::var_os("SIGNET_TEST_DIST").expect("run `cargo xtask dist --check`");
    files::below(Path::new(&folder), 0, &[ending]).iter().map(|path| path.display().to_string()).collect()
}

/// Runs a program on a machine that has Node, and no registry within reach.
fn with_node(sandbox: &Sandbox, program: impl AsRef<Path>, args: &[&str]) -> Output {
    let mut command = sandbox.command_of(program, args);
    let node = which::which("node").unwrap();
    set_path(&mut command, &[&commands_in(&sandbox.path("prefix")), node.parent().unwrap()]);
    command.env("npm_config_offline", "true").env("npm_config_update_notifier", "false");
    command
        .env("npm_config_cache", sandbox.path("npm-cache"))
        .env("npm_config_prefix", sandbox.path("prefix"));
    sandbox.finish(command, "")
}

fn npm(sandbox: &Sandbox, args: &[&str]) -> String {
    with_node(sandbox, which::which("npm").unwrap(), args).success()
}

fn commands_in(prefix: &Path) -> PathBuf {
    if cfg!(windows) { prefix.into() } else { prefix.join("bin") }
}

fn global_signet(sandbox: &Sandbox, args: &[&str]) -> Output {
    let name = if cfg!(windows) { "signet.cmd" } else { "signet" };
    with_node(sandbox, commands_in(&sandbox.path("prefix")).join(name), args)
}

fn user() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(".agents/SOUL.md", "Still here.");
    sandbox
}

#[test]
#[ignore = "needs the built files"]
fn the_packages_install_offline_into_an_empty_prefix_and_brief_a_session() {
    let (sandbox, packages) = (user(), built(".tgz"));
    let install_packages = ["install", "--global", "--ignore-scripts", &packages[0], &packages[1]];
    npm(&sandbox, &install_packages);
    let installed = global_signet(&sandbox, &INSTALL);
    assert!(installed.status == Some(0) && !installed.stderr.contains("warning"), "{installed}");
    assert!(codex_briefing(&sandbox).contains("Still here."));
    assert_eq!(global_signet(&sandbox, &["--no-such-flag"]).status, Some(2));

    // As after a change to another version of Node.
    fs_err::remove_dir_all(sandbox.path("prefix")).unwrap();
    assert!(codex_briefing(&sandbox).contains("Still here."));
    npm(&sandbox, &install_packages);
    assert!(global_signet(&sandbox, &INSTALL).stderr.contains("No file needs to change."));
    global_signet(&sandbox, &["doctor"]).success();
}

#[test]
#[ignore = "needs the built files"]
fn an_install_by_npx_outlives_its_cache() {
    let (sandbox, packages) = (user(), built(".tgz"));
    let npx = ["exec", "--yes", "--package", &packages[0], "--package", &packages[1], "--", "signet"];
    npm(&sandbox, &[&npx[..], &INSTALL].concat());
    fs_err::remove_dir_all(sandbox.path("npm-cache/_npx")).unwrap();
    assert!(codex_briefing(&sandbox).contains("Still here."));
}

#[test]
#[ignore = "needs the built files"]
fn the_launcher_alone_names_the_package_that_it_lacks() {
    let sandbox = user();
    npm(&sandbox, &["install", "--global", &built(LAUNCHER)[0]]);
    let output = global_signet(&sandbox, &[]);
    assert!(output.status == Some(1) && output.stderr.contains("the package `signet-briefing-"), "{output}");
}

#[test]
#[ignore = "needs the built files"]
fn the_archive_unpacks_to_an_executable_that_briefs_a_session() {
    let (sandbox, archive) = (user(), fs_err::File::open(&built(".tar.gz")[0]).unwrap());
    // Another process writes the executable, for the reason that `copy_executable` gives.
    let mut tar = sandbox.command_of("tar", &["-xzf", "-", "--strip-components=1"]);
    assert!(tar.current_dir(&sandbox.home).stdin(archive.into_file()).status().unwrap().success());
    sandbox.finish(sandbox.command_of(sandbox.path(format!("signet{EXE_SUFFIX}")), &INSTALL), "").success();
    assert!(codex_briefing(&sandbox).contains("Still here."));
    assert!(sandbox.read("LICENSE-MIT").contains("Permission is hereby granted"));
}

#[test]
#[ignore = "needs the built files"]
fn each_file_has_its_checksum() {
    let archives = built("gz");
    assert_eq!(archives.len(), 3);
    for archive in archives.iter().map(Path::new) {
        let (checksum, name) = (files::sha256(&fs_err::read(archive).unwrap()), archive.file_name().unwrap());
        let noted = fs_err::read_to_string(archive.with_added_extension("sha256")).unwrap();
        assert_eq!(noted, format!("{checksum}  {}\n", name.display()));
    }
}
