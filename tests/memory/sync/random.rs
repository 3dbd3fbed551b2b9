//! Three machines with wrong clocks change one memory at random, and hear of each other late and in part.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::Value;

use super::{ROOT, machine, settle};
use crate::support::{Output, Sandbox};

const SEEDS: u64 = 4;
const STEPS: usize = 60;
const CLOCKS: [&str; 4] =
    ["2019-05-01T00:00:00Z", "2027-01-02T09:30:00Z", "2027-01-02T09:30:01Z", "2031-12-31T23:00:00Z"];

#[derive(Default)]
struct Expected {
    /// Each text that was given to a memory, with its id.
    written: Vec<(String, String)>,
    forgotten: BTreeSet<String>,
    /// Every id and text that a purged memory was known to have.
    purged: BTreeSet<String>,
}

fn run_at_any_time(machine: &Sandbox, random: &mut Rng, args: &[&str]) -> Output {
    let mut command = machine.command(args);
    command.env("SIGNET_NOW", CLOCKS[random.usize(..CLOCKS.len())]);
    machine.finish(command, "")
}

/// Some files arrive, some in half, and none that was replaced goes.
fn deliver_in_part(from: &Sandbox, to: &Sandbox, random: &mut Rng) {
    let copy = to.path(ROOT).join(from.machine_id());
    fs_err::create_dir_all(&copy).unwrap();
    for file in fs_err::read_dir(from.own_files()).unwrap().map(Result::unwrap) {
        let bytes = fs_err::read(file.path()).unwrap();
        let length = match random.u8(..6) {
            0 => continue,
            1 => random.usize(..bytes.len()),
            _ => bytes.len(),
        };
        fs_err::write(copy.join(file.file_name()), &bytes[..length]).unwrap();
    }
}

fn change(machine: &Sandbox, random: &mut Rng, step: usize, expected: &mut Expected) {
    let mut live = machine.all_memories();
    live.retain(|memory| memory["forgotten_at"].is_null());
    live.sort_by_key(|memory| memory["content"].to_string());
    let text = format!("Text number {step}.");
    if live.is_empty() || random.u8(..3) == 0 {
        let text = if random.u8(..4) == 0 { format!("Common text {}.", step / 20) } else { text };
        let stored = run_at_any_time(machine, random, &["remember", &text, "--json"]).success();
        let id = serde_json::from_str::<Value>(&stored).unwrap()["id"].as_str().unwrap().into();
        return expected.written.push((id, text));
    }
    let memory = &live[random.usize(..live.len())];
    let id = memory["id"].as_str().unwrap();
    let action = match random.u8(..10) {
        0..5 => {
            expected.written.push((id.into(), text.clone()));
            vec!["edit", id, "--content", &text]
        }
        5..7 => vec!["edit", id, if memory["pinned"] == true { "--unpin" } else { "--pin" }],
        7..9 => {
            expected.forgotten.insert(id.into());
            vec!["forget", id]
        }
        _ => {
            expected.purged.extend([id.into(), memory["content"].as_str().unwrap().into()]);
            vec!["forget", id, "--purge"]
        }
    };
    run_at_any_time(machine, random, &[&["memory"], &action[..]].concat()).success();
}

fn check(seed: u64) {
    let machines = ["a", "b", "c"].map(|name| machine(name, &[]));
    let (mut random, mut expected) = (Rng::with_seed(seed), Expected::default());
    for step in 0..STEPS {
        let here = random.usize(..3);
        change(&machines[here], &mut random, step, &mut expected);
        if random.u8(..3) > 0 {
            run_at_any_time(&machines[here], &mut random, &["sync"]).success();
            deliver_in_part(&machines[here], &machines[(here + random.usize(1..3)) % 3], &mut random);
        }
    }
    settle(&machines.each_ref());

    let memories = machines[0].all_memories();
    for theirs in machines[1..].iter().map(Sandbox::all_memories) {
        for (theirs, ours) in theirs.iter().zip(&memories) {
            assert_eq!(theirs.to_string(), ours.to_string(), "seed {seed}");
        }
        assert_eq!(theirs.len(), memories.len(), "seed {seed}");
    }
    let live = machines[0].live_memories();
    assert_eq!(live.iter().collect::<BTreeSet<_>>().len(), live.len(), "seed {seed}: {live:?}");
    for memory in &memories {
        let id = memory["id"].as_str().unwrap();
        assert!(!expected.purged.contains(id), "seed {seed}: {memory}");
        assert!(
            !expected.forgotten.contains(id) || memory["forgotten_at"].is_string(),
            "seed {seed}: {memory}"
        );
    }
    let kept = Value::from(memories).to_string();
    let is_purged = |id: &String| {
        let mut texts = expected.written.iter().filter(|(its_id, _)| its_id == id);
        expected.purged.contains(id) || texts.any(|(_, text)| expected.purged.contains(text))
    };
    for (id, text) in &expected.written {
        assert!(kept.contains(text) || is_purged(id), "seed {seed}: `{text}` is lost");
    }
}

#[test]
fn all_end_equal_with_no_edit_lost_and_nothing_revived() {
    (0..SEEDS).for_each(check);
}
