//! Getting the model and filling in vectors: in the foreground, or beside a tool server.

use std::num::NonZero;
use std::process::{self, Child, Command, Stdio};
use std::time::Duration;
use std::{io, thread};

use signet_core::Signet;
use signet_core::recall::{Recall, RecallError};
use signet_store::index::queue::Coverage;
use signet_store::{StoreError, View};

use crate::failure::Outcome;
use crate::output;

/// Downloads the model if it is missing, with a progress bar.
pub fn download(signet: &Signet) -> Outcome {
    let bar = output::progress("Downloading the embedding model");
    let downloaded = Recall::of(signet).download(&|received, expected| {
        bar.set_length(expected);
        bar.set_position(received);
    });
    bar.finish_and_clear();
    Ok(downloaded?)
}

/// Returns when every row has its vector, whichever process made it.
pub fn reindex(signet: &Signet) -> Outcome<Coverage> {
    download(signet)?;
    let recall = Recall::of(signet);
    let bar = output::progress("Embedding");
    bar.set_length(recall.coverage()?.unembedded.into());
    let embedder = loop {
        match recall.embedder()? {
            Some(embedder) => break embedder,
            None => thread::sleep(Duration::from_millis(200)),
        }
    };
    let threads = thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN);
    let embedded = embedder.run(&View::of(&signet.caller_here()), threads, &|rows| bar.inc(rows));
    bar.finish_and_clear();
    embedded?;
    Ok(recall.coverage()?)
}

/// Starts [`in_background`] if there is work that nobody is doing. It is a process rather than a thread
/// so that it can have the lowest priority, and so that the server stays small.
pub fn start_if_needed(signet: &Signet) -> Outcome<Option<Child>> {
    let recall = Recall::of(signet);
    let is_needed = recall.embedding_source()?.is_some() && recall.coverage()?.unembedded > 0;
    if !is_needed || recall.embedder()?.is_none() {
        return Ok(None);
    }
    let mut command = Command::new(&signet.host.exe);
    command.args(["memory", "reindex", "--background", "--path"]).arg(signet.workspace.root());
    command.args(signet.layers.profile.iter().flat_map(|name| ["--profile", name]));
    command.args(signet.layers.patches.iter().flat_map(|file| ["--patch".as_ref(), file.as_os_str()]));
    #[cfg(windows)]
    {
        const IDLE_PRIORITY_CLASS: u32 = 0x40;
        std::os::windows::process::CommandExt::creation_flags(&mut command, IDLE_PRIORITY_CLASS);
    }
    // It ends a moment after the server, and a harness may be waiting for the server's group to be empty.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    Ok(Some(command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn()?))
}

/// Embeds at the lowest priority. Its stdin closes when the server ends, however that ends.
pub fn in_background(signet: &Signet) -> Outcome {
    thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        process::exit(0);
    });
    #[cfg(unix)]
    let _ = rustix::process::setpriority_process(None, 19);
    let recall = Recall::of(signet);
    let Some(embedder) = recall.embedder()? else { return Ok(()) };
    match embedder.run(&View::of(&signet.caller_here()), NonZero::<usize>::MIN, &|_| ()) {
        // The store is being replaced, and the server starts this again afterwards.
        Err(RecallError::Store(StoreError::InUse)) => Ok(()),
        embedded => Ok(embedded?),
    }
}
