//! `signet secret`. No command prints a value, or takes one as an argument.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Read, Write};
use std::process::Stdio;
use std::thread;

use signet_core::Signet;
use signet_harness::text;
use signet_store::erasure::put_secret;
use signet_store::secrets::{self, Copies, Reach, Redactor, Stream};

use super::recall::check_trust;
use crate::failure::{Failure, Outcome};
use crate::{erasure, harness, output};

/// Keep secrets, and give them to commands as environment variables
#[derive(clap::Args)]
#[command(after_help = "Examples:
  signet secret put NPM_TOKEN                      asks for the value, or reads it from stdin
  signet secret exec --secret NPM_TOKEN -- npm publish")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Store or replace a secret; its value is read from stdin
    Put {
        name: String,
        /// Caught here, because clap's own error would print it
        #[arg(hide = true, allow_hyphen_values = true)]
        value: Vec<OsString>,
    },
    /// List the secrets' names
    List {
        /// Print an array of names
        #[arg(long)]
        json: bool,
    },
    /// Print whether a secret exists, and exit 1 if not
    #[command(alias = "get")]
    Has { name: String },
    /// Remove a secret
    Delete { name: String },
    /// Run a command with secrets in its environment, and redact them from its output
    Exec {
        /// NAME, or VARIABLE=NAME; may be repeated
        #[arg(long = "secret", short, value_name = "NAME", required = true)]
        secrets: Vec<String>,
        /// The program and its arguments; no shell reads them
        #[arg(required = true, trailing_var_arg = true)]
        command: Vec<OsString>,
    },
}

impl Args {
    pub fn run(self, signet: &Signet) -> Outcome {
        check_trust(signet)?;
        match self.command {
            Command::Put { value, .. } if !value.is_empty() => Err(Failure::new(
                "a value is not taken as an argument, where other users and your shell's history see it",
                "run `signet secret put NAME`, and type the value or pipe it in",
            )),
            Command::Put { name, .. } => put(signet, &name),
            Command::List { json: true } => output::json(&secrets::names(&signet.store.layout)?),
            Command::List { json: false } => list(signet),
            Command::Has { name } => {
                let exists = secrets::names(&signet.store.layout)?.contains(&name);
                output::line(exists)?;
                if exists { Ok(()) } else { Err(Failure::Exit(1)) }
            }
            Command::Delete { name } => {
                secrets::delete(&signet.store.layout, &name)?;
                output::say(format_args!("Deleted `{name}`."));
                Ok(())
            }
            Command::Exec { secrets, command } => exec(signet, &secrets, &command),
        }
    }
}

fn put(signet: &Signet, name: &str) -> Outcome {
    let value = read_value()?;
    let (reach, remains) = put_secret(&signet.store, name, &value, None)?;
    output::say(format_args!("Stored `{name}`."));
    if reach == Reach::Everywhere {
        return erasure::report_on_secret(signet, &remains);
    }

    let copies = Copies::count(&signet.store, &value)?;
    output::say(format_args!(
        "The value looks like an ordinary word, name or number. It is in {} and {}.",
        text::counted(copies.memories, "memory", "memories"),
        text::counted(copies.turns, "turn", "turns"),
    ));
    // An answer counts only from someone who has seen the count.
    let can_ask = io::stdin().is_terminal() && io::stderr().is_terminal();
    if can_ask
        && output::confirm(
            "Redact it for good from those and from all later text, even within longer words?",
        )?
    {
        let (_, remains) = put_secret(&signet.store, name, &value, Some(Reach::Everywhere))?;
        erasure::report_on_secret(signet, &remains)?;
        if remains.is_empty() {
            output::say("It is redacted from all that is stored, and from commands' output.");
        } else {
            output::say("It is redacted from the store, and from commands' output.");
        }
        return Ok(());
    }
    output::say("It is redacted from commands' output alone; memories and turns keep it.");
    if !can_ask {
        output::hint(format_args!(
            "to redact it from those too, run `signet secret put {name}` at a terminal"
        ));
    }
    Ok(())
}

fn list(signet: &Signet) -> Outcome {
    secrets::names(&signet.store.layout)?.iter().try_for_each(output::line)?;
    for name in secrets::names_not_redacted_from_storage(&signet.store.layout)? {
        output::say(format_args!(
            "`{name}` looks like an ordinary word, and is redacted from commands' output alone."
        ));
    }
    Ok(())
}

fn read_value() -> Outcome<String> {
    if io::stdin().is_terminal() {
        return Ok(rpassword::prompt_password("Value (not shown): ")?);
    }
    let mut bytes = Vec::new();
    io::stdin().take(4 * secrets::LONGEST_VALUE as u64).read_to_end(&mut bytes)?;
    let value = text::decode(&bytes)
        .ok_or_else(|| Failure::new("the value is not UTF-8 text", "store it as base64"))?;
    // The line end of a one-line value is the shell's; that of a key file is the file's own.
    Ok(value.strip_suffix('\n').filter(|line| !line.contains('\n')).unwrap_or(&value).into())
}

fn exec(signet: &Signet, names: &[String], argv: &[OsString]) -> Outcome {
    let mut command = signet.host.command(&argv[0]);
    let variables = names.iter().map(|name| name.split_once('=').unwrap_or((name, name)));
    let redactor = &secrets::prepare(&signet.store.layout, &mut command, variables)?;
    let mut child = harness::spawn(command.args(&argv[1..]).stdout(Stdio::piped()).stderr(Stdio::piped()))
        .map_err(|error| {
            Failure::new(
                format!("cannot run `{}`: {error}", argv[0].display()),
                "for a shell's syntax, use `sh -c '...'`",
            )
        })?;
    let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
    thread::scope(|scope| {
        scope.spawn(|| stdout.map(|from| relay(redactor, from, io::stdout())));
        scope.spawn(|| stderr.map(|from| relay(redactor, from, io::stderr())));
        harness::wait(child)
    })
}

fn relay(redactor: &Redactor, mut from: impl Read, mut to: impl Write) -> io::Result<()> {
    let (mut stream, mut buffer) = (Stream::new(redactor), [0; 16 << 10]);
    while let length @ 1.. = from.read(&mut buffer)? {
        to.write_all(&stream.push(&buffer[..length]))?;
        to.flush()?;
    }
    to.write_all(&stream.finish()).and_then(|()| to.flush())
}
