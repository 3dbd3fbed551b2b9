//! Bounding a hook's time. Threads would do it, but starting and ending two costs a tenth of a hook.

use std::io::{self, Read};
use std::time::Duration;

/// Exits with status 0 when `time` is up, whatever the process is doing.
#[cfg(unix)]
pub fn exit_after(time: Duration) {
    let always = std::sync::Arc::new(true.into());
    if signal_hook::flag::register_conditional_shutdown(signal_hook::consts::SIGALRM, 0, always).is_ok() {
        // SAFETY: the call has no precondition.
        #[allow(unsafe_code)]
        unsafe {
            libc::alarm(time.as_secs() as u32)
        };
    }
}

#[cfg(not(unix))]
pub fn exit_after(time: Duration) {
    std::thread::spawn(move || {
        std::thread::sleep(time);
        std::process::exit(0);
    });
}

/// Standard input, which also ends when its writer falls silent. Read it in pieces larger than
/// the standard library's buffer, which would otherwise hide bytes from the wait.
pub struct Stdin {
    timeout: Duration,
}

impl Stdin {
    pub fn until_silent_for(timeout: Duration) -> Self {
        Self { timeout }
    }
}

impl Read for Stdin {
    #[cfg(unix)]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        let mut stdin = io::stdin();
        let timeout = Timespec::try_from(self.timeout).map_err(io::Error::other)?;
        if poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&timeout))? == 0 {
            return Ok(0);
        }
        stdin.read(buffer)
    }

    /// Windows cannot poll a pipe, so a thread reads, and is left behind if it is too late.
    #[cfg(not(unix))]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (sender, receiver) = std::sync::mpsc::channel();
        let mut piece = vec![0; buffer.len()];
        std::thread::spawn(move || sender.send(io::stdin().read(&mut piece).map(|length| (piece, length))));
        let Ok(read) = receiver.recv_timeout(self.timeout) else { return Ok(0) };
        let (piece, length) = read?;
        buffer[..length].copy_from_slice(&piece[..length]);
        Ok(length)
    }
}
