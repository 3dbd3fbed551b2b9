//! `cargo xtask dist`.

mod archive;
mod packages;

use std::env::consts::EXE_SUFFIX;
use std::path::Path;

use anyhow::Result;

use self::archive::Archive;
use self::packages::{Platform, VERSION};
use crate::shell;

/// Build an archive and the npm packages for this machine, into `target/dist`
#[derive(clap::Args)]
pub struct Args {
    /// The Cargo profile of the executable
    #[arg(long, default_value = "release")]
    profile: String,
    /// Then install each in a scratch folder, offline, and see that it briefs a session
    #[arg(long)]
    check: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let platform = Platform::current()?;
        let executable = fs_err::read(shell::build_signet(&self.profile)?)?;
        let folder = shell::target_folder()?.join("dist");
        if folder.exists() {
            fs_err::remove_dir_all(&folder)?;
        }
        fs_err::create_dir_all(&folder)?;

        let name = format!("signet-{VERSION}-{platform}");
        let mut plain = Archive::with_notices(&name)?;
        plain.add_program(&format!("signet{EXE_SUFFIX}"), &executable)?;
        plain.save(&folder.join(format!("{name}.tar.gz")))?;
        packages::save_native(platform, &executable, &folder)?;
        packages::save_launcher(&folder)?;

        if self.check { check(&folder) } else { Ok(()) }
    }
}

fn check(folder: &Path) -> Result<()> {
    let mut tests = shell::cargo(&["test", "--package", "signet-briefing", "--test", "it"]);
    shell::run(tests.args(["--", "--ignored", "systems::dist::"]).env("SIGNET_TEST_DIST", folder))
}
