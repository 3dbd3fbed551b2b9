//! Old secrets, into the vault.

use std::path::Path;

use signet_store::erasure;
use signet_store::secrets::{self, Reach};

use super::context::Import;
use super::{ImportError, Tally, old_vault};

/// A secret that the user has stored or deleted here is theirs, and is not taken again.
pub(super) fn take(import: &Import, folder: &Path, warnings: &mut Vec<String>) -> Result<Tally, ImportError> {
    let signet = import.signet;
    let mut tally = Tally::of("secrets");
    for (name, value) in old_vault::read(&signet.host, folder)? {
        let key = format!("secret {name}");
        if import.ledger.get(&key)?.is_some() {
            continue;
        }
        let outcome = match value {
            _ if secrets::names(&signet.store.layout).is_ok_and(|ours| ours.contains(&name)) => Ok(0),
            None => Err("it cannot be decrypted on this machine".into()),
            Some(_) if import.dry_run => Ok(1),
            Some(value) => {
                match erasure::put_secret(&signet.store, &name, &value, None).map(|(reach, _)| reach) {
                    Ok(Reach::Everywhere) => Ok(1),
                    Ok(Reach::Output) => {
                        warnings.push(format!(
                        "the secret `{name}` looks like an ordinary word, so it is redacted from commands' output \
                         alone; to redact it from memories and turns too, run `signet secret put {name}` at a terminal"
                    ));
                        Ok(1)
                    }
                    Err(error) => Err(error.to_string()),
                }
            }
        };
        match outcome {
            Ok(taken) => {
                tally.add(1, taken);
                import.ledger.note(&[(key, String::new())])?;
            }
            Err(why) => {
                tally.skip("unreadable", 1);
                warnings.push(format!(
                    "the secret `{name}` was not taken: {why}; enter it again with `signet secret put {name}`"
                ));
            }
        }
    }
    Ok(tally)
}
