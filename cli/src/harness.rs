//! Running a harness in the foreground as if the user had: its output, its status, their Ctrl-C.

use std::io::{self, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};
use signet_core::agents::Launch;
use signet_core::process::Tree;

use crate::failure::{Failure, Outcome};

const GLANCE: Duration = Duration::from_millis(5);
/// After being told to stop, before being killed.
const GRACE: Duration = Duration::from_secs(10);

/// The last signal that asked Signet to stop, or zero.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(|| {
    let caught = Arc::default();
    #[cfg(unix)]
    let signals = [SIGINT, SIGTERM, signal_hook::consts::SIGHUP];
    #[cfg(not(unix))]
    let signals = [SIGINT, SIGTERM];
    for signal in signals {
        let _ = signal_hook::flag::register_usize(signal, Arc::clone(&caught), signal as usize);
    }
    caught
});

/// From here on, a signal to stop only shows in [`was_interrupted`].
pub fn catch_interruptions() {
    LazyLock::force(&SIGNAL);
}

pub fn was_interrupted() -> bool {
    SIGNAL.load(Ordering::Relaxed) != 0
}

/// Fails with the harness's own status. With a time limit it runs unattended, in a process group of its own.
pub fn run(launch: Launch, time_limit: Option<Duration>) -> Outcome {
    let Launch { mut command, stdin, message_file: _kept_until_the_end } = launch;
    #[cfg(unix)]
    if time_limit.is_some() {
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
    }
    let mut child = spawn(command.stdin(Stdio::piped()))?;
    let pipe = child.stdin.take();
    thread::spawn(move || pipe.map(|mut pipe| pipe.write_all(stdin.as_bytes())));
    match time_limit {
        Some(limit) => wait_at_most(child, limit),
        None => wait(child),
    }
}

/// Gives the terminal to a harness's own interface. Where it can, Signet's process becomes the harness.
pub fn hand_over_to(mut command: Command) -> Outcome {
    #[cfg(unix)]
    return Err(std::os::unix::process::CommandExt::exec(&mut command).into());
    #[cfg(not(unix))]
    return match spawn(&mut command)?.wait()? {
        status if status.success() => Ok(()),
        status => Err(Failure::Exit(as_a_shell_reports(status))),
    };
}

/// From here on, a signal to stop is the child's to act on.
pub fn spawn(command: &mut Command) -> io::Result<Child> {
    catch_interruptions();
    command.spawn()
}

/// Fails with the child's own status.
pub fn wait(mut child: Child) -> Outcome {
    if !ends_before(&mut child, was_interrupted)? {
        pass_on(&child, SIGNAL.load(Ordering::Relaxed) as i32);
        end_after_grace(&mut child)?;
    }
    outcome(child.wait()?)
}

/// When the time is up or Signet is told to stop, all that the child has started ends with it.
fn wait_at_most(mut child: Child, limit: Duration) -> Outcome {
    let started = Instant::now();
    if ends_before(&mut child, || was_interrupted() || started.elapsed() > limit)? {
        return outcome(child.wait()?);
    }
    let tree = Tree::of(child.id());
    tree.signal(SIGTERM);
    let ended = end_after_grace(&mut child);
    tree.kill();
    ended?;
    child.wait()?;
    if was_interrupted() {
        return Err(Failure::Error { message: "it was interrupted".into(), hint: None });
    }
    Err(Failure::new(
        format!("it was stopped after {} s", limit.as_secs()),
        "`timeoutSeconds` gives it longer",
    ))
}

fn end_after_grace(child: &mut Child) -> io::Result<()> {
    let told_to_stop = Instant::now();
    if ends_before(child, || told_to_stop.elapsed() > GRACE)? { Ok(()) } else { child.kill() }
}

fn ends_before(child: &mut Child, must_stop: impl Fn() -> bool) -> io::Result<bool> {
    while child.try_wait()?.is_none() {
        if must_stop() {
            return Ok(false);
        }
        thread::sleep(GLANCE);
    }
    Ok(true)
}

fn outcome(status: ExitStatus) -> Outcome {
    if status.success() { Ok(()) } else { Err(Failure::Exit(as_a_shell_reports(status))) }
}

/// The child is signalled only before it has been waited for, while its id is still its own.
#[cfg(unix)]
fn pass_on(child: &Child, signal: i32) {
    use rustix::process::{Pid, Signal, kill_process};
    let _ = Signal::from_named_raw(signal).map(|signal| kill_process(Pid::from_child(child), signal));
}

/// The console has told the child already.
#[cfg(not(unix))]
fn pass_on(_child: &Child, _signal: i32) {}

fn as_a_shell_reports(status: ExitStatus) -> u8 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal as u8;
    }
    status.code().and_then(|code| code.try_into().ok()).unwrap_or(1)
}
