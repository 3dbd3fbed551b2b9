//! `signet dashboard`.

use std::net::{Ipv4Addr, TcpListener};

use signet_harness::Role;

use crate::dashboard::{self, Guard};
use crate::failure::{Failure, Outcome};
use crate::output;
use crate::surroundings::Globals;

/// Look after the briefing, agents, memories and sessions in a browser
#[derive(clap::Args)]
#[command(after_help = "It listens on this machine only, until you press Ctrl-C.

Examples:
  signet dashboard
  signet dashboard --port 8080 --no-open")]
pub struct Args {
    /// The port to listen on [default: any free one]
    #[arg(long)]
    port: Option<u16>,
    /// Print the address without opening a browser
    #[arg(long)]
    no_open: bool,
}

impl Args {
    pub fn run(self, globals: &Globals) -> Outcome {
        if globals.open()?.role() == Role::Guest {
            return Err(Failure::new("a guest cannot use the dashboard", "check `SIGNET_ROLE`"));
        }
        let port = self.port.unwrap_or(0);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            Failure::new(
                format!("cannot listen on port {port}: {error}"),
                "leave out `--port` to get a free one",
            )
        })?;
        let guard = Guard::new(listener.local_addr()?.port())?;
        let server = tiny_http::Server::from_listener(listener, None).map_err(std::io::Error::other)?;
        output::line(guard.address())?;
        output::say("Whoever has that address can read and edit your workspace. Ctrl-C stops the dashboard.");
        if !self.no_open && open::that_detached(guard.invite()?).is_err() {
            output::warn("no browser could be opened; open the address yourself");
        }
        dashboard::serve(&server, &guard, globals);
        Ok(())
    }
}
