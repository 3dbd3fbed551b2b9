//! All that a command has started. Harnesses give their shell commands process groups of their own, so the
//! command's group is not enough.

use std::collections::BTreeSet;
use std::process::Command;

/// The process groups in which a command and its descendants run.
pub struct Tree {
    groups: BTreeSet<i32>,
}

struct Process {
    id: i32,
    parent: i32,
    group: i32,
    /// macOS does not list it.
    session: Option<i32>,
}

impl Tree {
    /// `leader` leads a process group. Look before it is stopped, since an orphan no longer names its parent.
    pub fn of(leader: u32) -> Self {
        let (mut members, mut groups) = (BTreeSet::new(), BTreeSet::from([leader as i32]));
        let mut others = running();
        // An orphan, such as a shell's background job in a group of its own, is still in the session.
        groups.extend(others.iter().filter(|it| it.session == Some(leader as i32)).map(|it| it.group));
        while let Some(place) =
            others.iter().position(|it| groups.contains(&it.group) || members.contains(&it.parent))
        {
            let process = others.swap_remove(place);
            members.insert(process.id);
            groups.insert(process.group);
        }
        Self { groups }
    }

    #[cfg(unix)]
    pub fn signal(&self, signal: i32) {
        use rustix::process::{Pid, Signal, getpgrp, kill_process_group};
        let Some(signal) = Signal::from_named_raw(signal) else { return };
        for group in self.groups.iter().filter_map(|group| Pid::from_raw(*group)) {
            // To `kill`, group 1 means every process.
            if group != getpgrp() && !group.is_init() {
                let _ = kill_process_group(group, signal);
            }
        }
    }

    /// Windows has no groups and no gentle signal, so this ends the leader with its descendants.
    #[cfg(windows)]
    pub fn signal(&self, _signal: i32) {
        for leader in &self.groups {
            let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &leader.to_string()]).output();
        }
    }

    pub fn kill(&self) {
        #[cfg(unix)]
        self.signal(rustix::process::Signal::KILL.as_raw());
    }
}

/// Empty where they cannot be listed, so that the tree is the leader's group alone.
fn running() -> Vec<Process> {
    if cfg!(target_os = "macos") {
        return listed_by_ps();
    }
    let folders = fs_err::read_dir("/proc").into_iter().flatten().flatten();
    let stats = folders.filter_map(|folder| fs_err::read(folder.path().join("stat")).ok());
    stats.filter_map(|stat| parse(&String::from_utf8_lossy(&stat))).collect()
}

/// `ID (NAME) STATE PARENT GROUP SESSION ...`, where the name may hold anything.
fn parse(stat: &str) -> Option<Process> {
    let (id, _) = stat.split_once(' ')?;
    let mut numbers = stat.rsplit_once(')')?.1.split_whitespace().skip(1).flat_map(str::parse);
    Some(Process {
        id: id.parse().ok()?,
        parent: numbers.next()?,
        group: numbers.next()?,
        session: numbers.next(),
    })
}

fn listed_by_ps() -> Vec<Process> {
    let Ok(listing) =
        Command::new("/bin/ps").args(["-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid="]).output()
    else {
        return Vec::new();
    };
    let process = |line: &str| {
        let mut numbers = line.split_whitespace().flat_map(str::parse);
        Some(Process { id: numbers.next()?, parent: numbers.next()?, group: numbers.next()?, session: None })
    };
    String::from_utf8_lossy(&listing.stdout).lines().filter_map(process).collect()
}
