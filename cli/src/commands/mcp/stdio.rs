//! The transport: a message a line on stdin and stdout. A line that is too long is answered with an
//! error, and the server goes on.
//!
//! rmcp has a limit of its own, but answers only if the id comes first, and the TypeScript SDK writes it
//! last. So lines are measured here, and rmcp reads those that pass from a pipe.

use std::{fmt, io};

use rmcp::model::{ClientJsonRpcMessage, RequestId, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{ErrorData, RoleServer};
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, DuplexStream, Stdin, Stdout};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;

/// In bytes, without the line end.
const LONGEST_MESSAGE: usize = 8 << 20;
const BUFFER_SIZE: usize = 64 << 10;
/// How far from the end of a line an id is looked for.
const TAIL_SIZE: usize = 1024;

pub struct Stdio {
    inner: AsyncRwTransport<RoleServer, DuplexStream, Stdout>,
    /// The id of each line that was too long, where it could be found.
    refused: mpsc::Receiver<Option<RequestId>>,
    /// A task of its own, because `receive` may be dropped at any await.
    answering: Option<JoinHandle<io::Result<()>>>,
}

impl Stdio {
    /// `at_end` is called when stdin ends. Calls that are under way still get their answers.
    pub fn start(at_end: impl FnOnce() + Send + 'static) -> Self {
        let (mut writer, reader) = tokio::io::duplex(BUFFER_SIZE);
        let (refuse, refused) = mpsc::channel(1);
        tokio::spawn(async move {
            // A stdin that cannot be read has ended too.
            let _ = pass_lines(&mut writer, &refuse).await;
            at_end();
        });
        Self { inner: AsyncRwTransport::new(reader, tokio::io::stdout()), refused, answering: None }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.inner.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            if let Some(answering) = &mut self.answering {
                let _ = answering.await;
                self.answering = None;
            }
            // Refusals come first, so that the end of stdin does not overtake one.
            let id = tokio::select! {
                biased;
                Some(id) = self.refused.recv() => id,
                message = self.inner.receive() => return message,
            };
            let problem = format!("the message is over the limit of {} MB", LONGEST_MESSAGE >> 20);
            let answer = ServerJsonRpcMessage::error(ErrorData::invalid_request(problem, None), id);
            self.answering = Some(tokio::spawn(self.inner.send(answer)));
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        self.inner.close().await
    }
}

async fn pass_lines(pipe: &mut DuplexStream, refuse: &mpsc::Sender<Option<RequestId>>) -> io::Result<()> {
    let mut stdin = BufReader::with_capacity(BUFFER_SIZE, tokio::io::stdin());
    loop {
        let mut line = Vec::new();
        if read_line(&mut stdin, LONGEST_MESSAGE + 1, &mut line).await? == 0 {
            return Ok(());
        }
        if line.len() <= LONGEST_MESSAGE || line.ends_with(b"\n") {
            pipe.write_all(&line).await?;
            continue;
        }
        let leading_id = id_at_start(&line);
        let tail = skip_rest_of_line(&mut stdin, line).await?;
        refuse.send(id_at_end(&tail).or(leading_id)).await.map_err(io::Error::other)?;
    }
}

/// Adds to `line` through the next line end, but no more than `limit` bytes.
async fn read_line(stdin: &mut BufReader<Stdin>, limit: usize, line: &mut Vec<u8>) -> io::Result<usize> {
    stdin.take(limit as u64).read_until(b'\n', line).await
}

/// Returns the last bytes of the line that starts with `line`.
async fn skip_rest_of_line(stdin: &mut BufReader<Stdin>, mut line: Vec<u8>) -> io::Result<Vec<u8>> {
    loop {
        line.drain(..line.len().saturating_sub(TAIL_SIZE));
        if line.ends_with(b"\n") || read_line(stdin, BUFFER_SIZE, &mut line).await? == 0 {
            return Ok(line);
        }
    }
}

/// The id among the members of an object that is cut short.
fn id_at_start(start: &[u8]) -> Option<RequestId> {
    let mut id = None;
    // It fails at the cut, by when the id has been noted.
    let _ = serde_json::Deserializer::from_slice(start).deserialize_map(NoteId(&mut id));
    id
}

/// The id among an object's last members. What follows a comma is a whole object, once it is given an
/// opening brace, only if that comma is at the top level. So an `id` in the arguments is never taken.
fn id_at_end(end: &[u8]) -> Option<RequestId> {
    #[derive(serde::Deserialize)]
    struct Members {
        id: RequestId,
    }
    let mut commas = (0..end.len()).filter(|at| end[*at] == b',');
    commas.find_map(|comma| {
        let object = [b"{", &end[comma + 1..]].concat();
        Some(serde_json::from_slice::<Members>(&object).ok()?.id)
    })
}

struct NoteId<'a>(&'a mut Option<RequestId>);

impl<'de> Visitor<'de> for NoteId<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a JSON-RPC message")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        while let Some(name) = members.next_key::<String>()? {
            if name == "id" {
                *self.0 = Some(members.next_value()?);
                break;
            }
            members.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}
