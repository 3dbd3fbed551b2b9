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

/// Standard input, which on Unix also ends when its writer falls silent. Read it in pieces larger than
/// the standard library's buffer, which would otherwise hide bytes from the wait.
pub struct Stdin {
    #[cfg_attr(not(unix), allow(dead_code))]
    timeout: Duration,
}

impl Stdin {
    pub fn until_silent_for(timeout: Duration) -> Self {
        Self { timeout }
    }
}

impl Read for Stdin {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut stdin = io::stdin();
        #[cfg(unix)]
        {
            use rustix::event::{PollFd, PollFlags, Timespec, poll};
            let timeout = Timespec::try_from(self.timeout).map_err(io::Error::other)?;
            if poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&timeout))? == 0 {
                return Ok(0);
            }
        }
        stdin.read(buffer)
    }
}
