//! `cargo xtask recall`: how much of each question's evidence `memory_search` puts in its top ten.

use std::collections::HashMap;
use std::env;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::shell;

/// In percent: far above what keywords reach on the bundled paraphrases, so that a broken model fails.
const PARAPHRASE_FLOOR: f64 = 50.0;
/// All that the model's download may need of the environment.
const NETWORK_VARIABLES: [&str; 6] =
    ["HF_ENDPOINT", "SSL_CERT_FILE", "SSL_CERT_DIR", "HTTPS_PROXY", "https_proxy", "NO_PROXY"];

/// Measure evidence recall at 10, without the embedding model and then with it, downloaded by name
#[derive(clap::Args)]
pub struct Args {
    /// LoCoMo conversations, as docs/memory.md describes them. Without a file, the real model is tested
    /// on the bundled paraphrases
    file: Option<PathBuf>,
    /// Measure this executable, in place of a release build
    #[arg(long, value_name = "FILE")]
    exe: Option<PathBuf>,
    /// Leave the model out
    #[arg(long)]
    keywords_only: bool,
}

#[derive(Deserialize)]
struct Conversation {
    turns: Vec<Turn>,
    questions: Vec<Question>,
}

#[derive(Default, Deserialize)]
struct Turn {
    session: u32,
    date: String,
    text: String,
}

#[derive(Deserialize)]
struct Question {
    question: String,
    evidence: Vec<usize>,
}

/// A conversation stored as a project of its own, and the turn that each name of a hit stands for.
struct Stored<'a> {
    project: PathBuf,
    questions: &'a [Question],
    turns: HashMap<String, usize>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let conversations = match &self.file {
            Some(file) => serde_json::from_str(&fs_err::read_to_string(file)?)?,
            None => vec![paraphrases()?],
        };
        let exe =
            self.exe.map_or_else(|| shell::build_signet("release"), |exe| Ok(fs_err::canonicalize(exe)?))?;
        let user = User { exe, home: tempfile::tempdir()? };
        user.write(".agents/agent.yaml", "capture: {keepDays: 100000}")?;
        let numbered = || conversations.iter().enumerate();
        let mut forms =
            vec![("memories", numbered().map(|(n, it)| user.remember(n, it)).collect::<Result<Vec<_>>>()?)];
        if self.file.is_some() {
            forms.push(("sessions", numbered().map(|(n, it)| user.capture(n, it)).collect::<Result<_>>()?));
        }
        let measure = |method: &str| -> Result<f64> {
            forms.iter().try_fold(0.0, |_, (form, stored)| {
                let shares =
                    stored.iter().map(|stored| user.ask(stored)).collect::<Result<Vec<_>>>()?.concat();
                let recall = 100.0 * shares.iter().sum::<f64>() / shares.len() as f64;
                println!("As {form}, {method}: {recall:.1}% of the evidence for {} questions", shares.len());
                Ok(recall)
            })
        };
        measure("keywords alone")?;
        if !self.keywords_only {
            let network = NETWORK_VARIABLES.iter().filter_map(|name| Some((name, env::var_os(name)?)));
            shell::run(user.signet(user.home.path(), &["memory", "reindex"]).envs(network))?;
            let recall = measure("with the model")?;
            ensure!(
                self.file.is_some() || recall >= PARAPHRASE_FLOOR,
                "the model's recall is under {PARAPHRASE_FLOOR}%"
            );
        }
        Ok(())
    }
}

fn paraphrases() -> Result<Conversation> {
    let read = |name: &str| fs_err::read_to_string(shell::root().join("tests/fixtures/recall").join(name));
    let turns: Vec<_> =
        read("memories.txt")?.lines().map(|text| Turn { text: text.into(), ..Turn::default() }).collect();
    let question = |line: &str| {
        let (question, answer) = line.split_once(" => ")?;
        Some(Question {
            question: question.into(),
            evidence: vec![turns.iter().position(|turn| turn.text.contains(answer))?],
        })
    };
    let questions = read("paraphrases.txt")?
        .lines()
        .map(|line| question(line).context(line.to_owned()))
        .collect::<Result<_>>()?;
    Ok(Conversation { turns, questions })
}

struct User {
    exe: PathBuf,
    home: tempfile::TempDir,
}

impl User {
    fn write(&self, file: &str, text: &str) -> Result<PathBuf> {
        let path = self.home.path().join(file);
        fs_err::create_dir_all(path.parent().unwrap_or(&path))?;
        fs_err::write(&path, text)?;
        Ok(path)
    }

    fn project(&self, name: &str) -> Result<PathBuf> {
        self.write(&format!("{name}/.git/HEAD"), "")?;
        Ok(self.home.path().join(name))
    }

    fn signet(&self, folder: &Path, args: &[&str]) -> Command {
        let mut command = Command::new(&self.exe);
        command.args(args).current_dir(folder).env_clear().env("HOME", self.home.path());
        command
    }

    fn output(&self, folder: &Path, args: &[&str], input: &str) -> Result<Vec<u8>> {
        let input = fs_err::File::open(self.write("input", input)?)?.into_file();
        let output = self.signet(folder, args).stdin(input).stderr(Stdio::inherit()).output()?;
        ensure!(output.status.success(), "`signet {}` failed", args.join(" "));
        Ok(output.stdout)
    }

    fn remember<'a>(&self, number: usize, conversation: &'a Conversation) -> Result<Stored<'a>> {
        let project = self.project(&format!("memories-{number}"))?;
        let id = |at: usize| format!("{number}-{at}");
        let row = |(at, turn): (_, &Turn)| {
            format!("{}\n", json!({"id": id(at), "content": turn.text, "project": project}))
        };
        self.output(
            &project,
            &["memory", "import", "-"],
            &conversation.turns.iter().enumerate().map(row).collect::<String>(),
        )?;
        let turns = (0..conversation.turns.len()).map(|at| (id(at), at)).collect();
        Ok(Stored { project, questions: &conversation.questions, turns })
    }

    fn capture<'a>(&self, number: usize, conversation: &'a Conversation) -> Result<Stored<'a>> {
        let (project, mut turns) = (self.project(&format!("sessions-{number}"))?, HashMap::new());
        for session in conversation.turns.chunk_by(|a, b| a.session == b.session) {
            let key = format!("{number}-{}", session[0].session);
            let start =
                TimeZone::UTC.to_timestamp(DateTime::strptime("%I:%M %p on %d %B, %Y", &session[0].date)?)?;
            let said = session.iter().zip(0..).map(|(turn, at)| {
                json!({"by": if at % 2 == 0 { "user" } else { "assistant" }, "text": turn.text, "at": start.as_millisecond() + at})
            });
            let payload = json!({"session_id": key, "cwd": project, "said": said.collect::<Value>()});
            self.output(&project, &["hook", "session-end", "-H", "opencode"], &payload.to_string())?;
            let shown: Value =
                serde_json::from_slice(&self.output(&project, &["session", "show", &key, "--json"], "")?)?;
            let (id, first) = (shown["node"]["id"].as_str().context("a session has no id")?, turns.len());
            turns.extend((0..session.len()).map(|at| (format!("{id} {}", at + 1), first + at)));
        }
        Ok(Stored { project, questions: &conversation.questions, turns })
    }

    /// The share of its evidence that each question finds.
    fn ask(&self, stored: &Stored) -> Result<Vec<f64>> {
        let mut server =
            self.signet(&stored.project, &["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (mut requests, answers) =
            server.stdin.take().zip(server.stdout.take()).context("the server has no pipes")?;
        let mut answers = BufReader::new(answers).lines();
        let mut id = 0;
        let mut request = |method: &str, params: Value| -> Result<Value> {
            id += 1;
            requests.write_all(
                format!("{}\n", json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}))
                    .as_bytes(),
            )?;
            Ok(serde_json::from_str(&answers.next().context("the server stopped")??)?)
        };
        let client = json!({"name": "xtask", "version": "1"});
        request(
            "initialize",
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}),
        )?;
        let mut shares = Vec::new();
        for Question { question, evidence } in stored.questions.iter().filter(|it| !it.evidence.is_empty()) {
            let answer =
                request("tools/call", json!({"name": "memory_search", "arguments": {"query": question}}))?;
            let text = answer["result"]["content"][0]["text"].as_str().with_context(|| answer.to_string())?;
            let found: Vec<_> = text.lines().filter_map(|line| stored.turns.get(&hit_name(line)?)).collect();
            shares.push(
                evidence.iter().filter(|turn| found.contains(turn)).count() as f64 / evidence.len() as f64,
            );
        }
        drop(requests);
        server.wait()?;
        Ok(shares)
    }
}

/// A memory's id, or a session's id and the turn's number.
fn hit_name(line: &str) -> Option<String> {
    let (label, id) = line.split_once("] ")?.1.split_once(';')?.0.split_once(": ")?;
    if label == "id" {
        return Some(id.into());
    }
    Some(format!("{id} {}", line.rsplit_once(", turn ")?.1.split_once(' ')?.0))
}
