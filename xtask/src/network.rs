//! A network of loopback alone, so that no harness can reach anything but the mocks.

use std::env;
use std::ffi::OsString;
use std::process::{Command, Stdio};

use anyhow::Result;

use crate::shell;

/// Bring up loopback in a new network namespace, and run a command there
#[derive(clap::Args)]
pub struct Args {
    #[arg(last = true)]
    command: Vec<OsString>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        #[cfg(target_os = "linux")]
        raise_loopback()?;
        match self.command.split_first() {
            Some((program, args)) => shell::run(Command::new(program).args(args)),
            None => Ok(()),
        }
    }
}

/// `command` in a network of its own, if the system allows one.
pub fn isolated(command: Command) -> Result<Command> {
    // Root needs no user namespace.
    for flags in [&["--net"][..], &["--net", "--map-root-user"]] {
        let unshare = || {
            let mut unshare = Command::new("unshare");
            unshare
                .args(flags)
                .arg(env::current_exe()?)
                .args(["on-loopback", "--"])
                .current_dir(shell::root());
            anyhow::Ok(unshare)
        };
        if unshare()?.stderr(Stdio::null()).status().is_ok_and(|status| status.success()) {
            let mut isolated = unshare()?;
            isolated.arg(command.get_program()).args(command.get_args());
            for (name, value) in command.get_envs() {
                match value {
                    Some(value) => isolated.env(name, value),
                    None => isolated.env_remove(name),
                };
            }
            return Ok(isolated);
        }
    }
    eprintln!("This system allows no network namespace, so the harnesses can reach the network.");
    Ok(command)
}

/// What `ip link set lo up` does. Many small images lack `ip`.
#[cfg(target_os = "linux")]
fn raise_loopback() -> Result<()> {
    use rustix::net::{AddressFamily, SendFlags, SocketType, send, socket};

    const RTM_NEWLINK: u16 = 16;
    const NLM_F_REQUEST: u16 = 1;
    const LOOPBACK_INDEX: u32 = 1;
    const IFF_UP: u32 = 1;
    // An `nlmsghdr` and an `ifinfomsg`, as in rtnetlink(7).
    let message = [
        &32_u32.to_ne_bytes()[..],
        &RTM_NEWLINK.to_ne_bytes(),
        &NLM_F_REQUEST.to_ne_bytes(),
        &[0; 12],
        &LOOPBACK_INDEX.to_ne_bytes(),
        &IFF_UP.to_ne_bytes(),
        &IFF_UP.to_ne_bytes(),
    ];
    send(socket(AddressFamily::NETLINK, SocketType::RAW, None)?, &message.concat(), SendFlags::empty())?;
    // The kernel's refusal would not show above.
    let listener = std::net::TcpListener::bind("127.0.0.1:0")?;
    std::net::TcpStream::connect(listener.local_addr()?)?;
    Ok(())
}
