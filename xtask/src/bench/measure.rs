//! Timing whole processes, each beside a run of `/bin/true`.

use std::io::{self, Write};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use wait4::Wait4;

pub const HEADING: &str =
    "| | Median ms | 95% ms | × `true` | Peak MB | Bytes out |\n|---|---|---|---|---|---|";
const WARM_UP: usize = 3;
/// A slow case stops early, but not before it has this many samples.
const FEWEST: usize = 10;
const TIME_FOR_A_CASE: Duration = Duration::from_secs(4);

pub struct Sample {
    pub time: Duration,
    pub peak_bytes: u64,
    /// Shows that the case did its work, since a hook that fails is fast and silent.
    pub printed: usize,
}

/// From before the spawn until the exit, with the output read.
pub fn process(mut command: Command, stdin: &str) -> Result<Sample> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let started = Instant::now();
    let mut child = command.spawn()?;
    child.stdin.take().map(|mut pipe| pipe.write_all(stdin.as_bytes()));
    // The output is not kept: a child's peak is never reported below this process's own.
    let printed = child.stdout.take().map_or(Ok(0), |mut pipe| io::copy(&mut pipe, &mut io::sink()))?;
    let ended = child.wait4()?;
    let time = started.elapsed();
    ensure!(ended.status.success(), "{command:?} failed");
    Ok(Sample { time, peak_bytes: ended.rusage.maxrss, printed: printed as usize })
}

/// A figure of a running process's memory, such as `VmHWM:`, in bytes; zero where there is no `/proc`.
pub fn memory_of(child: &Child, field: &str) -> u64 {
    let status = fs_err::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
    let kilobytes =
        status.split_once(field).and_then(|(_, rest)| rest.split_whitespace().next()?.parse::<u64>().ok());
    kilobytes.unwrap_or(0) * 1024
}

/// The most private memory that a short process is seen with, in bytes.
pub fn private_peak(mut command: Command, stdin: &str) -> Result<u64> {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn()?;
    child.stdin.take().map(|mut pipe| pipe.write_all(stdin.as_bytes()));
    let mut peak = 0;
    while child.try_wait()?.is_none() {
        peak = peak.max(memory_of(&child, "RssAnon:"));
    }
    Ok(peak)
}

/// Prints the row of a case that can be run only once.
pub fn print_once(name: &str, sample: &Sample) {
    let (milliseconds, peak) = (sample.time.as_secs_f64() * 1e3, sample.peak_bytes as f64 / 1e6);
    println!("| {name} | {milliseconds:.0} | | | {peak:.1} | {} |", sample.printed);
}

pub struct Cases {
    pub runs: usize,
    pub only: Option<String>,
}

impl Cases {
    pub fn wants(&self, name: &str) -> bool {
        self.only.as_ref().is_none_or(|only| name.contains(only))
    }

    /// For a group of cases that is wanted as a whole.
    pub fn unfiltered(&self) -> Self {
        Self { runs: self.runs, only: None }
    }

    /// Prints one row. `sample` is told which run this is.
    pub fn time(&self, name: &str, mut sample: impl FnMut(usize) -> Result<Sample>) -> Result<()> {
        if !self.wants(name) {
            return Ok(());
        }
        let (mut samples, mut floors) = (Vec::new(), Vec::new());
        let started = Instant::now();
        while samples.len() < WARM_UP + FEWEST
            || samples.len() < WARM_UP + self.runs && started.elapsed() < TIME_FOR_A_CASE
        {
            let mut floor =
                Command::new(if cfg!(target_os = "macos") { "/usr/bin/true" } else { "/bin/true" });
            floor.env_clear();
            floors.push(process(floor, "")?);
            samples.push(sample(samples.len())?);
        }
        let milliseconds = |samples: &[Sample], percent: usize| {
            let mut times: Vec<_> = samples[WARM_UP..].iter().map(|sample| sample.time).collect();
            times.sort();
            times[times.len() * percent / 100].as_secs_f64() * 1e3
        };
        let (median, slow) = (milliseconds(&samples, 50), milliseconds(&samples, 95));
        let multiple = median / milliseconds(&floors, 50);
        let peak = samples.iter().map(|sample| sample.peak_bytes).max().unwrap_or(0) as f64 / 1e6;
        let printed = samples.iter().map(|sample| sample.printed).sum::<usize>() / samples.len();
        println!("| {name} | {median:.2} | {slow:.2} | {multiple:.1} | {peak:.1} | {printed} |");
        Ok(())
    }
}
