//! An executable that lies among npm's packages, which may be gone or replaced at any time.

use std::env::consts::EXE_SUFFIX;
use std::path::PathBuf;

use super::{codex_briefing, script, with_scripts};
use crate::support::{Output, SIGNET, Sandbox};

const INSTALL: [&str; 4] = ["install", "all", "--yes", "--offline"];

struct Package {
    sandbox: Sandbox,
    executable: PathBuf,
    /// What plugins should call.
    copy: PathBuf,
}

impl Package {
    fn new() -> Self {
        let sandbox = Sandbox::new();
        let executable = sandbox.path(format!("npx/node_modules/native/bin/signet{EXE_SUFFIX}"));
        sandbox.copy_executable(SIGNET, &executable);
        Self { copy: sandbox.path(format!(".agents/.signet/bin/signet{EXE_SUFFIX}")), sandbox, executable }
    }

    fn installed() -> Self {
        let package = Self::new();
        package.run(&INSTALL).success();
        package.sandbox.write(".agents/SOUL.md", "Still here.");
        package
    }

    fn run(&self, args: &[&str]) -> Output {
        self.sandbox.finish(self.sandbox.command_of(&self.executable, args), "")
    }

    fn copy_is_current(&self) -> bool {
        fs_err::read(&self.copy).unwrap() == fs_err::read(SIGNET).unwrap()
    }

    /// Makes the copy seem to be of another release.
    #[cfg(unix)]
    fn copy_says(&self, version: &str) {
        fs_err::remove_file(&self.copy).unwrap();
        self.sandbox.copy_executable(
            script(&self.sandbox, "other", &format!("echo signet {version}"), ""),
            &self.copy,
        );
    }
}

#[test]
fn sessions_are_briefed_after_the_package_is_gone() {
    let package = Package::installed();
    let doctor = package.run(&["doctor"]).success();
    assert!(!doctor.contains("another Signet"), "{doctor}");
    fs_err::remove_dir_all(package.sandbox.path("npx")).unwrap();

    assert!(codex_briefing(&package.sandbox).contains("Still here."));
    for (file, contents) in crate::support::tree(&package.sandbox.home, &[".agents"]) {
        assert!(!contents.contains("npx"), "`{file}` names the package");
    }
}

#[cfg(unix)]
#[test]
fn any_command_of_a_later_release_upgrades_the_copy_and_none_of_an_earlier_one_does() {
    let package = Package::installed();
    package.copy_says("0.0.9");
    package.run(&["install", "all", "--dry-run"]).success();
    assert!(!package.copy_is_current());
    package.run(&["prompt"]).success();
    assert!(codex_briefing(&package.sandbox).contains("Still here."));

    package.copy_says("100.0.0");
    package.run(&["prompt"]).success();
    package.run(&INSTALL).success();
    assert!(!package.copy_is_current());
}

#[test]
fn a_copy_that_is_damaged_or_gone_is_made_again() {
    let package = Package::installed();
    fs_err::write(&package.copy, "cut short").unwrap();
    let draft = package.sandbox.write(".agents/.signet/bin/.signet-draftAb12", "of a run that was killed");
    package.run(&[]).success();
    assert!(package.copy_is_current() && !draft.exists());

    fs_err::remove_dir_all(package.copy.parent().unwrap()).unwrap();
    assert!(package.run(&["doctor"]).stdout.contains("which is gone"));
    package.run(&INSTALL).success();
    assert!(package.copy_is_current());
}

#[test]
fn there_is_a_copy_only_while_a_plugin_calls_it() {
    let package = Package::new();
    package.run(&["remember", "Nothing is connected yet"]).success();
    package.run(&["install", "all", "--dry-run"]).success();
    assert!(!package.copy.exists());

    package.run(&INSTALL).success();
    package.run(&["uninstall", "codex"]).success();
    assert!(package.copy.exists());
    package.run(&["uninstall"]).success();
    assert!(!package.copy.parent().unwrap().exists());

    // The user changes over to an executable of their own.
    package.run(&INSTALL).success();
    package.sandbox.ok(&INSTALL);
    assert!(!package.copy.exists());
}

#[test]
fn the_launcher_is_not_taken_for_the_typescript_signet() {
    let sandbox = Sandbox::new();
    let is_pointed_out = |package: &str| {
        let launch = format!("node node_modules/{package}/bin/signet.js");
        script(&sandbox, "signet", &launch, &launch);
        sandbox.finish(with_scripts(&sandbox, &INSTALL), "").stderr.contains("comes first on `PATH`")
    };
    assert!(is_pointed_out("signetai"));
    assert!(!is_pointed_out("signet-briefing"));
}
