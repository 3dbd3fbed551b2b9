//! The npm packages: a launcher, and for each platform one with the executable. None has an install script, since
//! package managers increasingly refuse to run those.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fmt;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};

use super::archive::Archive;
use crate::shell;

/// The workspace's, which the executable has too.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
const LAUNCHER: &str = "signet-briefing";
const DESCRIPTION: &str = "One briefing and one memory for all your coding agents";

/// In Node's words.
#[derive(Clone, Copy, PartialEq)]
pub struct Platform {
    os: &'static str,
    cpu: &'static str,
}

/// The release workflow has a runner for each.
const PLATFORMS: [Platform; 5] = [
    Platform { os: "darwin", cpu: "arm64" },
    Platform { os: "darwin", cpu: "x64" },
    Platform { os: "linux", cpu: "arm64" },
    Platform { os: "linux", cpu: "x64" },
    Platform { os: "win32", cpu: "x64" },
];

impl Platform {
    pub fn current() -> Result<Self> {
        let os = match OS {
            "macos" => "darwin",
            "windows" => "win32",
            other => other,
        };
        let cpu = match ARCH {
            "aarch64" => "arm64",
            "x86_64" => "x64",
            other => other,
        };
        let known = PLATFORMS.into_iter().find(|platform| *platform == Self { os, cpu });
        known.with_context(|| format!("add {os}-{cpu} to the platforms in `{}`", file!()))
    }

    fn package(self) -> String {
        format!("{LAUNCHER}-{self}")
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.os, self.cpu)
    }
}

pub fn save_launcher(folder: &Path) -> Result<()> {
    let natives: Map<_, _> = PLATFORMS.iter().map(|platform| (platform.package(), VERSION.into())).collect();
    let mut manifest = manifest(LAUNCHER, DESCRIPTION);
    manifest["type"] = "module".into();
    manifest["bin"] = json!({"signet": "bin/signet.js"});
    manifest["engines"] = json!({"node": ">=18"});
    // npm installs only the one that fits the machine.
    manifest["optionalDependencies"] = natives.into();
    save(&manifest, "bin/signet.js", &fs_err::read(shell::root().join("cli/npm/signet.js"))?, folder)
}

pub fn save_native(platform: Platform, executable: &[u8], folder: &Path) -> Result<()> {
    let mut manifest = manifest(&platform.package(), &format!("The executable of {LAUNCHER} for {platform}"));
    manifest["os"] = json!([platform.os]);
    manifest["cpu"] = json!([platform.cpu]);
    if cfg!(all(target_os = "linux", target_env = "gnu")) {
        manifest["libc"] = json!(["glibc"]);
    }
    // Yarn would leave it inside a zip file.
    manifest["preferUnplugged"] = true.into();
    save(&manifest, &format!("bin/signet{EXE_SUFFIX}"), executable, folder)
}

fn manifest(name: &str, description: &str) -> Value {
    json!({"name": name, "version": VERSION, "description": description, "license": env!("CARGO_PKG_LICENSE")})
}

/// Under the name that `npm pack` would give it.
fn save(manifest: &Value, program_name: &str, program: &[u8], folder: &Path) -> Result<()> {
    let mut package = Archive::with_notices("package")?;
    package.add_file("package.json", format!("{manifest:#}\n").as_bytes())?;
    package.add_program(program_name, program)?;
    let name = manifest["name"].as_str().context("a package needs a name")?;
    package.save(&folder.join(format!("{name}-{VERSION}.tgz")))
}
