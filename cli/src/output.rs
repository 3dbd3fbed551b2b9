//! Data goes to stdout and messages to stderr. Colour is for terminals, and honours `NO_COLOR`.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use anstyle::AnsiColor;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use signet_core::curation::Warning;
use unicode_width::UnicodeWidthStr;

use crate::failure::{Failure, Outcome};

/// Prints data. When the reader has gone, the command ends quietly.
pub fn line(data: impl Display) -> Outcome {
    exactly(&format!("{data}\n"))
}

/// The same, adding no newline.
pub fn exactly(data: &str) -> Outcome {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(data.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Err(Failure::Exit(0)),
        result => Ok(result?),
    }
}

pub fn json(data: &impl Serialize) -> Outcome {
    line(serde_json::to_string_pretty(data).map_err(io::Error::from)?)
}

/// For a command that takes any number of ids: an object for one, and an array for more.
pub fn json_of_each<T: Serialize>(items: &[T]) -> Outcome {
    match items {
        [only] => json(only),
        several => json(&several),
    }
}

/// Prints rows in aligned columns, the first row being the heading.
pub fn table<const COLUMNS: usize>(heading: [&str; COLUMNS], rows: &[[String; COLUMNS]]) -> Outcome {
    let heading = heading.map(str::to_owned);
    let rows = || std::iter::once(&heading).chain(rows);
    let widths: [usize; COLUMNS] =
        std::array::from_fn(|column| rows().map(|row| row[column].width()).max().unwrap_or(0));
    rows().try_for_each(|row| {
        let cells: Vec<_> = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| cell.clone() + &" ".repeat(width - cell.width()))
            .collect();
        line(cells.join("  ").trim_end())
    })
}

/// Tells the user something that is not data.
pub fn say(message: impl Display) {
    let _ = writeln!(anstream::stderr(), "{message}");
}

/// Says how to get the next page of a list, if there is one.
pub fn say_what_is_left(offset: u32, on_page: usize, total: u32) {
    let shown = offset.saturating_add(on_page as u32);
    if shown < total {
        say(format_args!("{} more: add `--offset {shown}`.", total - shown));
    }
}

/// Asks a question whose answer is no unless someone at a terminal says yes.
pub fn confirm(question: &str) -> io::Result<bool> {
    if !io::stdin().is_terminal() {
        return Ok(false);
    }
    write!(anstream::stderr(), "{question} [y/N] ")?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(["y", "yes"].contains(&answer.trim().to_lowercase().as_str()))
}

/// Says what went wrong, and gives the status to end with.
pub fn report(failure: Failure) -> ExitCode {
    match failure {
        Failure::Exit(status) => ExitCode::from(status),
        Failure::Error { message, hint: remedy } => {
            error(message);
            hint(remedy.as_deref().unwrap_or("`signet doctor` checks the whole set-up"));
            ExitCode::FAILURE
        }
    }
}

pub fn warn(message: impl Display) {
    labelled("warning", AnsiColor::Yellow, message);
}

pub fn warnings(warnings: &[Warning]) {
    for warning in warnings {
        warn(&warning.message);
        warning.hint.into_iter().for_each(hint);
    }
}

pub fn error(message: impl Display) {
    labelled("error", AnsiColor::Red, message);
}

pub fn hint(message: impl Display) {
    labelled("hint", AnsiColor::Cyan, message);
}

fn labelled(label: &str, colour: AnsiColor, message: impl Display) {
    let style = colour.on_default().bold();
    say(format_args!("{style}{label}:{style:#} {message}"));
}

/// A progress bar on stderr, drawn only on a terminal.
pub fn progress(label: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {bar:30} {percent}% ({eta})");
    ProgressBar::no_length()
        .with_message(label)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// Runs `work`, which tells how much it has done of how much, under a progress bar.
pub fn with_progress<T>(label: &'static str, work: impl FnOnce(&dyn Fn(u64, u64)) -> T) -> T {
    let bar = progress(label);
    let result = work(&|done, all| {
        bar.set_length(all);
        bar.set_position(done);
    });
    bar.finish_and_clear();
    result
}

/// Fails unless the user answers yes.
pub fn require_consent(question: &str) -> Outcome {
    if confirm(question)? { Ok(()) } else { Err(lack_of_consent()) }
}

pub fn lack_of_consent() -> Failure {
    Failure::new("nothing was changed, since that needs your consent", "answer at a terminal, or add `--yes`")
}
