//! The only place that reads the environment, the home folder and the clock.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::LazyLock;

use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use signet_core::Signet;
use signet_core::config::Layers;
use signet_core::workspace::Workspace;
use signet_harness::host::Host;
use signet_harness::{Clock, System, files};

use crate::compatibility;
use crate::connectors::HARNESSES;
use crate::failure::{Failure, Outcome};

/// As the user set it, which is what their commands inherit.
static ENVIRONMENT: LazyLock<BTreeMap<OsString, OsString>> = LazyLock::new(|| env::vars_os().collect());

#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "Options for every command")]
pub struct Globals {
    /// The workspace [default: $SIGNET_PATH, else ~/.agents]
    #[arg(long, global = true, value_name = "DIR")]
    pub path: Option<PathBuf>,
    /// Lay profiles/NAME.yaml over agent.yaml [default: $SIGNET_PROFILE]
    #[arg(long, global = true, value_name = "NAME")]
    pub profile: Option<String>,
    /// Lay this file over the rest; may be repeated
    #[arg(long, global = true, value_name = "FILE")]
    pub patch: Vec<PathBuf>,
}

impl Globals {
    /// Signet as it is now. A server calls this for each request.
    pub fn open(&self) -> Outcome<Signet> {
        self.open_at(now()?)
    }

    /// For hooks, which do without a `SIGNET_NOW` that they cannot read.
    pub fn open_leniently(&self) -> Outcome<Signet> {
        self.open_at(now().unwrap_or_else(|_| ZonedDateTime::now()))
    }

    fn open_at(&self, now: ZonedDateTime) -> Outcome<Signet> {
        let host = host(now)?;
        let workspace = Workspace::locate(&host, self.path.as_deref());
        let layers = Layers {
            profile: self.profile.clone().or_else(|| host.var("SIGNET_PROFILE").map(str::to_owned)),
            patches: self.patch.iter().map(|patch| host.resolve(patch, &host.cwd)).collect(),
        };
        Ok(Signet::new(host, workspace, layers, HARNESSES))
    }
}

fn host(now: ZonedDateTime) -> Outcome<Host> {
    let home = env::home_dir().ok_or_else(|| Failure::new("the home folder is not known", "set `HOME`"))?;
    // A session can outlive the folder that it started in.
    let cwd = env::current_dir().unwrap_or_else(|_| home.clone());
    let is_on = |name: &str| env::var_os(name).is_some_and(|value| value == "1");
    let is_bypassed = compatibility::variable_names("SIGNET_BYPASS").any(is_on);
    Ok(Host {
        system: System::CURRENT,
        home,
        cwd,
        exe: executable()?,
        clock: Clock { local: now },
        is_bypassed,
        env: ENVIRONMENT.clone(),
    })
}

/// The executable as it was called. A package manager's link outlives the versioned file behind it.
fn executable() -> Outcome<PathBuf> {
    let running = env::current_exe()?;
    let called = env::args_os().next().and_then(|name| which::which(name).ok());
    Ok(called.filter(|called| files::same(called, &running)).unwrap_or(running))
}

fn now() -> Outcome<ZonedDateTime> {
    let Some(fixed) = env::var("SIGNET_NOW").ok().filter(|time| !time.is_empty()) else {
        return Ok(Timestamp::now().to_zoned_datetime(time_zone()));
    };
    let instant: Timestamp = fixed.parse().map_err(|_| {
        Failure::new(format!("`SIGNET_NOW` is not a time: `{fixed}`"), "write it like `2027-01-02T09:30:00Z`")
    })?;
    let offset = Pieces::parse(&fixed).ok().and_then(|pieces| pieces.to_numeric_offset());
    Ok(instant.to_zoned_datetime(offset.map_or(TimeZone::UTC, TimeZone::fixed)))
}

/// Asking for the system's zone lists the whole zone database first, which takes a sixth of a hook's time.
fn time_zone() -> TimeZone {
    if env::var_os("TZ").is_none()
        && let Ok(rules) = fs_err::read("/etc/localtime")
        && let Ok(zone) = TimeZone::tzif("local", &rules)
    {
        return zone;
    }
    TimeZone::system()
}
