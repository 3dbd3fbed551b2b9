//! Running someone's command within limits of time and size.

use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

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
}

/// Runs `command` in a process group of its own, all of which is ended if time runs out.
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
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let deadline = Instant::now() + limits.time;
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    if let Some(mut stdin) = child.stdin.take().filter(|_| !input.is_empty()) {
        thread::spawn(move || stdin.write_all(&input));
    }
    let (sender, chunks) = mpsc::sync_channel(4);
    forward(child.stdout.take(), 0, sender.clone());
    forward(child.stderr.take(), 1, sender);

    let mut streams = [Captured::default(), Captured::default()];
    let mut pause = Duration::from_micros(50);
    let ending = loop {
        let Some(left) = deadline.checked_duration_since(Instant::now()).filter(|_| !unwanted()) else {
            // The command itself may have ended, leaving a child that holds its pipes.
            end_group(&mut child);
            break child
                .try_wait()?
                .filter(|status| status.code().is_some())
                .map_or(Ending::TimedOut, Ending::Exited);
        };
        match chunks.recv_timeout(left.min(Duration::from_millis(50))) {
            Ok((stream, chunk)) => streams[stream].keep(&chunk, limits.bytes),
            Err(mpsc::RecvTimeoutError::Timeout) => {}
            Err(mpsc::RecvTimeoutError::Disconnected) => {
                if let Some(status) = child.try_wait()? {
                    break Ending::Exited(status);
                }
                thread::sleep(pause);
                pause = (pause * 2).min(Duration::from_millis(20));
            }
        }
    };
    child.wait()?;
    let [stdout, stderr] = streams;
    Ok(Finished { ending, stdout, stderr })
}

/// Whether a process has this id. Where that cannot be told, it is taken to.
pub fn is_running(pid: u32) -> bool {
    #[cfg(unix)]
    return i32::try_from(pid)
        .ok()
        .and_then(rustix::process::Pid::from_raw)
        .is_some_and(|pid| rustix::process::test_kill_process(pid) != Err(rustix::io::Errno::SRCH));
    #[cfg(not(unix))]
    return pid != 0;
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

/// Ends a child that leads a process group, and all the rest of the group.
pub fn end_group(child: &mut Child) {
    #[cfg(unix)]
    {
        use rustix::process::{Pid, Signal, kill_process_group};
        let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
    }
    let _ = child.kill();
}
