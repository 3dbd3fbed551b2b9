//! Random sequences of what users and machines do, against a model of what must be kept and what must be
//! absent. `SIGNET_SEQUENCES` sets how many are played.

use std::collections::BTreeMap;
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::json;

use super::NOTHING;
use super::transcript::Claude;
use crate::support::Sandbox;

const STEPS: usize = 40;
const CLOCKS: [&str; 3] = ["2027-01-02T09:30:00Z", "2037-01-02T09:30:00Z", "2017-01-02T09:30:00Z"];

#[derive(Default)]
struct Model {
    /// The text of each memory that must be live, by its id.
    live: BTreeMap<String, String>,
    /// Every text that a memory has had.
    versions: BTreeMap<String, Vec<String>>,
    /// Texts whose storing was killed, and which may or may not be there.
    unacknowledged: Vec<String>,
    /// The user's turns that must be captured, in order.
    said: Vec<String>,
    /// Texts that must be in no file.
    absent: Vec<String>,
}

struct Game<'a> {
    sandbox: &'a Sandbox,
    claude: Claude<'a>,
    random: fastrand::Rng,
    model: Model,
    is_capturing: bool,
    /// For the message of a failure.
    steps: Vec<String>,
}

impl Game<'_> {
    fn step(&mut self) {
        let word = format!("word{}x", self.steps.len());
        let memory = self.random.choice(self.model.live.keys()).cloned();
        let name = match (self.random.usize(..13), memory) {
            (0, Some(id)) => self.correct(&id, word),
            (1, Some(id)) => self.forget(&id),
            (2, Some(id)) => self.purge(&id),
            (0..=3, _) => self.store(word),
            (4, _) => self.switch_capture(),
            (5, _) => self.switch_bypass(),
            (6, _) => self.jump_clock(),
            (7, _) => self.turn_with_store_locked(word),
            (8, _) => self.kill_storing(word),
            (9, _) => self.kill_capture(word),
            (10, _) => self.failing_turn(word),
            _ => self.turn(word),
        };
        self.steps.push(name.into());
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = self.sandbox.command(args);
        command.env("SIGNET_NOW", &*self.claude.now.borrow());
        command
    }

    fn run(&self, args: &[&str]) -> String {
        self.sandbox.finish(self.command(args), "").success()
    }

    fn store(&mut self, text: String) -> &'static str {
        let answer = self.run(&["remember", "--global", &text]);
        let id = answer.trim_start_matches("Remembered as ").split(',').next().unwrap().to_owned();
        self.model.versions.insert(id.clone(), vec![text.clone()]);
        self.model.live.insert(id, text);
        "store"
    }

    fn correct(&mut self, id: &str, text: String) -> &'static str {
        self.run(&["memory", "edit", id, "--content", &text]);
        self.model.versions.get_mut(id).unwrap().push(text.clone());
        self.model.live.insert(id.into(), text);
        "correct"
    }

    fn forget(&mut self, id: &str) -> &'static str {
        self.run(&["memory", "forget", id]);
        self.model.live.remove(id);
        "forget"
    }

    fn purge(&mut self, id: &str) -> &'static str {
        assert_eq!(self.run(&["memory", "forget", "--purge", id]), format!("Erased {id}.\n"));
        self.model.live.remove(id);
        self.model.absent.extend(self.model.versions.remove(id).unwrap());
        "purge"
    }

    fn switch_capture(&mut self) -> &'static str {
        self.is_capturing = !self.is_capturing;
        self.sandbox.write(
            ".agents/agent.yaml",
            format!("capture: {{keepDays: 30, enabled: {}}}", self.is_capturing),
        );
        "switch capture"
    }

    fn switch_bypass(&mut self) -> &'static str {
        self.claude.is_bypassed.set(!self.claude.is_bypassed.get());
        "switch bypass"
    }

    fn jump_clock(&mut self) -> &'static str {
        self.claude.now.replace(self.random.choice(CLOCKS).unwrap().into());
        "jump"
    }

    fn expect(&mut self, text: String) {
        if self.is_capturing && !self.claude.is_bypassed.get() {
            self.model.said.push(text);
        } else {
            self.model.absent.push(text);
        }
    }

    fn turn(&mut self, text: String) -> &'static str {
        self.claude.turn(&text);
        self.expect(text);
        "turn"
    }

    fn failing_turn(&mut self, text: String) -> &'static str {
        self.claude.failing_turn(&text);
        self.expect(text);
        "failing turn"
    }

    fn turn_with_store_locked(&mut self, text: String) -> &'static str {
        let other = self.sandbox.store();
        other.execute_batch("BEGIN IMMEDIATE").unwrap();
        self.turn(text);
        "locked turn"
    }

    fn kill_storing(&mut self, text: String) -> &'static str {
        self.kill(self.command(&["remember", "--global", &text]), "");
        self.model.unacknowledged.push(text);
        "killed store"
    }

    fn kill_capture(&mut self, text: String) -> &'static str {
        self.claude.failing_turn(&text);
        self.claude.write("assistant", &format!("re: {text}"));
        let (command, payload) = self.claude.hook_command("session-end", json!({}));
        self.kill(command, &payload);
        self.expect(text);
        "killed capture"
    }

    fn kill(&mut self, mut command: Command, stdin: &str) {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(stdin.as_bytes()).unwrap();
        std::thread::sleep(Duration::from_micros(self.random.u64(..15_000)));
        child.kill().unwrap();
        child.wait().unwrap();
    }

    fn check(mut self) {
        self.claude.is_bypassed.set(false);
        if !self.is_capturing {
            self.switch_capture();
        }
        self.turn("last".into());
        let (Self { sandbox, model, .. }, steps) = (&self, self.steps.join(", "));

        let mut live = sandbox.live_memories();
        live.retain(|text| !model.unacknowledged.contains(text));
        let mut expected: Vec<_> = model.live.values().cloned().collect();
        expected.sort();
        assert_eq!(live, expected, "{steps}");

        let mut said = sandbox.turns("s");
        said.retain(|text| !text.starts_with("re: "));
        assert_eq!(said, model.said, "{steps}");

        let files = crate::support::tree(&sandbox.home, &[]);
        let leaks = files.iter().filter(|(_, bytes)| model.absent.iter().any(|text| bytes.contains(text)));
        assert_eq!(leaks.map(|(path, _)| path.as_str()).collect::<Vec<_>>(), NOTHING, "{steps}");
    }
}

#[test]
fn nothing_is_lost_and_nothing_leaks() {
    for seed in 0..std::env::var("SIGNET_SEQUENCES").map_or(4, |count| count.parse().unwrap()) {
        let sandbox = Sandbox::new();
        let mut game = Game {
            sandbox: &sandbox,
            claude: Claude::new(&sandbox, "s"),
            random: fastrand::Rng::with_seed(seed),
            model: Model::default(),
            is_capturing: false,
            steps: vec![format!("seed {seed}")],
        };
        game.switch_capture();
        game.turn("first".into());
        (0..STEPS).for_each(|_| game.step());
        game.check();
    }
}
