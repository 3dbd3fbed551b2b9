//! Running someone's command within limits of time and size.

mod tree;

use std::io::{self, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

pub use process_wrap::std::ChildWrapper;
use process_wrap::std::CommandWrap;
pub use tree::Tree;

/// How long what a command has started may go on writing once the command itself has ended.
const GRACE: Duration = Duration::from_secs(1);

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub time: Duration,
    /// For each of stdout and stderr.
    pub bytes: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Exited(ExitStatus),
    TimedOut,
}

#[derive(Debug, Default)]
pub struct Captured {
    pub bytes: Vec<u8>,
    /// There was more, which was read and thrown away.
    pub overflowed: bool,
}

#[derive(Debug)]
pub struct Finished {
    pub ending: Ending,
    pub stdout: Captured,
    pub stderr: Captured,
    /// The command ended, but something that it had started kept its output open, and so was ended too.
    pub ended_background: bool,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        matches!(self.ending, Ending::Exited(status) if status.success())
    }
}

/// Runs `command`, and ends it with all that it started if time runs out.
pub fn run(command: Command, input: Vec<u8>, limits: Limits) -> io::Result<Finished> {
    run_unless(command, input, limits, &|| false)
}

/// The same, where time also runs out as soon as the result is `unwanted`.
pub fn run_unless(
    mut command: Command,
    input: Vec<u8>,
    limits: Limits,
    unwanted: &dyn Fn() -> bool,
) -> io::Result<Finished> {
    let mut deadline = Instant::now() + limits.time;
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = spawn_tree(command)?;
    if let Some(mut stdin) = child.stdin().take()
        && !input.is_empty()
    {
        thread::spawn(move || stdin.write_all(&input));
    }
    let (sender, chunks) = mpsc::sync_channel(4);
    forward(child.stdout().take(), 0, sender.clone());
    forward(child.stderr().take(), 1, sender);

    let mut streams = [Captured::default(), Captured::default()];
    let mut pause = Duration::from_micros(50);
    let mut exit = None;
    let was_stopped = loop {
        if exit.is_none()
            && let Some(status) = child.inner_mut().try_wait()?
        {
            exit = Some(status);
            deadline = deadline.min(Instant::now() + GRACE);
        }
        let left = deadline.saturating_duration_since(Instant::now());
        if left.is_zero() || unwanted() {
            Tree::of(child.id()).kill();
            let _ = child.start_kill();
            break true;
        }
        match chunks.recv_timeout(left.min(Duration::from_millis(50))) {
            Ok((stream, chunk)) => streams[stream].keep(&chunk, limits.bytes),
            Err(mpsc::RecvTimeoutError::Timeout) => {}
            Err(mpsc::RecvTimeoutError::Disconnected) if exit.is_some() => break false,
            Err(mpsc::RecvTimeoutError::Disconnected) => {
                thread::sleep(pause);
                pause = (pause * 2).min(Duration::from_millis(20));
            }
        }
    };
    child.inner_mut().wait()?;
    let [stdout, stderr] = streams;
    let ending = exit.map_or(Ending::TimedOut, Ending::Exited);
    Ok(Finished { ending, stdout, stderr, ended_background: was_stopped && exit.is_some() })
}

impl Captured {
    fn keep(&mut self, chunk: &[u8], limit: usize) {
        let room = limit - self.bytes.len();
        self.bytes.extend(&chunk[..chunk.len().min(room)]);
        self.overflowed |= chunk.len() > room;
    }
}

fn forward(pipe: Option<impl Read + Send + 'static>, stream: usize, to: mpsc::SyncSender<(usize, Vec<u8>)>) {
    let Some(mut pipe) = pipe else { return };
    thread::spawn(move || {
        let mut buffer = [0; 16 << 10];
        while let Ok(length @ 1..) = pipe.read(&mut buffer) {
            if to.send((stream, buffer[..length].to_vec())).is_err() {
                break;
            }
        }
    });
}

/// Killing the child that this returns kills all that it has started. It has no terminal, so a program that
/// would ask for a password there fails at once.
pub fn spawn_tree(command: Command) -> io::Result<Box<dyn ChildWrapper>> {
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessSession);
    #[cfg(windows)]
    command.wrap(process_wrap::std::JobObject);
    command.spawn()
}
