//! Forgetting a session, letting old transcripts go, and taking a secret out of what is kept.

use jiff::SignedDuration;

use super::log::{DIGEST_WIDTH, Log};
use super::{SessionError, markdown, read};
use crate::Signet;
use crate::hook::live;
use crate::secrets::Redactor;
use crate::store::{self, StoreError, Time, View};

/// For each capture, so that no hook pays for a long absence.
const EXPIRED_AT_A_TIME: u32 = 3;

/// Erases a session from the store, the index and the files. If it is still running, it is not captured
/// again. The memories that it stored stay.
pub fn forget(signet: &Signet, view: &View, id: &str) -> Result<(), SessionError> {
    let (session, store) = (read::get(signet, view, id)?, signet.store()?);
    store.write(|db| {
        let relatives = read::family(db, &session.id)?;
        Log::open(db, &session)?.remove(&read::turns_from(db, &session, 0, u32::MAX)?)?;
        for sql in [
            "DELETE FROM sessions WHERE id = ?",
            "DELETE FROM lineage WHERE child = ?1 OR parent = ?1",
            "INSERT OR IGNORE INTO erased VALUES (?)",
        ] {
            store::run(db, sql, [&session.id])?;
        }
        live::thaw_holding(db, &session.id)?;
        markdown::remove(signet, &session)?;
        relatives.iter().try_for_each(|relative| markdown::write_summary(signet, db, relative))
    })?;
    Ok(store.shred_log()?)
}

/// Drops the transcripts of sessions that ended over `capture.keepDays` ago. Their summaries stay.
pub(crate) fn expire(signet: &Signet) -> Result<(), StoreError> {
    let Some(keep_days) = signet.config().capture.keep_days else { return Ok(()) };
    let kept = SignedDuration::from_hours(24 * i64::from(keep_days));
    let (Some(store), Ok(cutoff)) = (signet.existing_store()?, signet.host.now.timestamp().checked_sub(kept))
    else {
        return Ok(());
    };
    let condition = format!("sessions.turns > 0 AND ended < ? LIMIT {EXPIRED_AT_A_TIME}");
    read::such_that(&store.db, &condition, [Time(cutoff)])?.iter().try_for_each(|session| {
        store.write(|db| {
            let mut log = Log::open(db, session)?;
            let mut turns = read::turns_from(db, session, 0, u32::MAX)?;
            turns.retain(|turn| turn.kind.is_speech());
            log.remove(&turns)?;
            log.close(signet)
        })
    })
}

/// Redacts anew the sessions that hold `secret`, which has just been put in the vault.
pub(crate) fn scrub(signet: &Signet, secret: &str) -> Result<(), StoreError> {
    let redactor = Redactor::for_storage(signet);
    let condition = format!(
        "instr(asked || outcome, ?1) OR doc IN (SELECT doc - doc % {} FROM turns WHERE instr(text, ?1))",
        super::SPAN
    );
    // A digest is cut short, perhaps in the middle of the secret.
    let without_stub = |text: String| {
        let stubs =
            secret.char_indices().take(DIGEST_WIDTH).skip(4).map(|(end, _)| format!("{}…", &secret[..end]));
        if text.contains('…') { stubs.fold(text, |text, stub| text.replace(&stub, "…")) } else { text }
    };
    signet.store()?.write(|db| {
        read::such_that(db, &condition, [secret])?.iter().try_for_each(|session| {
            let mut log = Log::open(db, session)?;
            log.rewrite(|text| without_stub(redactor.text(text)))?;
            live::thaw_holding(db, &session.id)?;
            log.close(signet)
        })
    })
}
