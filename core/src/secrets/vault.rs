//! The vault: one `age` file in the workspace, and its key outside.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::PathBuf;

use age::pq::Identity;
use age::secrecy::ExposeSecret;
use serde::{Deserialize, Serialize};

use super::SecretError;
use super::randomness::is_word_like;
use super::redact::SHORTEST_SECRET;
use crate::hint::did_you_mean;
use crate::{Signet, files};

/// In bytes.
pub const LONGEST_VALUE: usize = 64 << 10;

pub(super) type Secrets = BTreeMap<String, Secret>;

/// A vault of format 1 holds only the first kind, so it needs no migration.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Secret {
    Plain(String),
    /// The user's answer is part of the entry, and so goes when the value is replaced or deleted.
    Confirmed {
        confirmed: String,
    },
}

/// Where a value is redacted.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Reach {
    /// From commands' output alone. Taking a word out of memories and turns would damage them for good.
    Output,
    /// From all that is stored, too.
    Everywhere,
}

impl Secret {
    pub(super) fn value(&self) -> &str {
        match self {
            Self::Plain(value) | Self::Confirmed { confirmed: value } => value,
        }
    }

    fn reach(&self) -> Reach {
        match self {
            Self::Plain(value) if is_word_like(value) => Reach::Output,
            Self::Plain(_) | Self::Confirmed { .. } => Reach::Everywhere,
        }
    }
}

pub fn vault_file(signet: &Signet) -> PathBuf {
    signet.workspace.state_dir().join("vault.age")
}

/// Not under `$XDG_DATA_HOME`: some harnesses start a tool server without the user's variables.
pub fn key_file(signet: &Signet) -> PathBuf {
    signet.host.home.join(".local/share/signet/vault.key")
}

/// The secrets' names. It changes nothing, and fails if there is a vault that cannot be opened.
pub fn names(signet: &Signet) -> Result<Vec<String>, SecretError> {
    Ok(read(signet)?.into_keys().collect())
}

/// The names of the secrets that are redacted from commands' output alone.
pub fn names_not_redacted_from_storage(signet: &Signet) -> Result<Vec<String>, SecretError> {
    let mut secrets = read(signet)?;
    let redacted: BTreeSet<String> = redacted_from_storage(&secrets).map(str::to_owned).collect();
    secrets.retain(|_, secret| !redacted.contains(secret.value()));
    Ok(secrets.into_keys().collect())
}

/// Stores or replaces a secret, and tells where it is redacted from now on. A word-like value is redacted
/// everywhere only if that is what the user `chose`.
pub(crate) fn put(
    signet: &Signet,
    name: &str,
    value: &str,
    chose: Option<Reach>,
) -> Result<Reach, SecretError> {
    check_name(name)?;
    check_value(value)?;
    let secret = match chose {
        Some(Reach::Everywhere) => Secret::Confirmed { confirmed: value.into() },
        Some(Reach::Output) | None => Secret::Plain(value.into()),
    };
    update(signet, |vault| {
        vault.insert(name.into(), secret);
        // The user may have confirmed the same value under another name.
        let is_redacted = redacted_from_storage(vault).any(|redacted| redacted == value);
        Ok(if is_redacted { Reach::Everywhere } else { Reach::Output })
    })
}

/// The values that are redacted from all that is stored.
pub(crate) fn values_to_redact(signet: &Signet) -> Result<Vec<String>, SecretError> {
    Ok(redacted_from_storage(&read(signet)?).map(str::to_owned).collect())
}

pub(super) fn redacted_from_storage(vault: &Secrets) -> impl Iterator<Item = &str> {
    vault.values().filter(|secret| secret.reach() == Reach::Everywhere).map(Secret::value)
}

fn check_value(value: &str) -> Result<(), SecretError> {
    let fault = match value.trim().len() {
        0 => "is empty",
        1..SHORTEST_SECRET => "is under 4 characters, too short to redact",
        _ if value.len() > LONGEST_VALUE => "is over the limit of 64 KB",
        _ if value.contains('\0') => "has a zero byte, which no environment variable can hold",
        _ => return Ok(()),
    };
    Err(SecretError::BadValue(fault))
}

pub fn delete(signet: &Signet, name: &str) -> Result<(), SecretError> {
    update(signet, |vault| vault.remove(name).map(drop).ok_or_else(|| unknown(vault, name)))
}

pub(super) fn check_name(name: &str) -> Result<(), SecretError> {
    let is_plain = name.len() <= 200 && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_plain && name.starts_with(|c: char| !c.is_ascii_digit()) {
        Ok(())
    } else {
        Err(SecretError::BadName)
    }
}

pub(super) fn unknown(vault: &Secrets, name: &str) -> SecretError {
    let suggestion = did_you_mean(name, vault.keys().map(String::as_str));
    check_name(name).err().unwrap_or(SecretError::Unknown { name: name.into(), suggestion })
}

pub(super) fn read(signet: &Signet) -> Result<Secrets, SecretError> {
    let Some(sealed) = files::optional(fs_err::read(vault_file(signet)))? else { return Ok(Secrets::new()) };
    let opened = age::decrypt(&key(signet)?, &sealed).map_err(|_| locked(signet))?;
    serde_json::from_slice(&opened).map_err(|_| locked(signet))
}

fn update<T>(
    signet: &Signet,
    change: impl FnOnce(&mut Secrets) -> Result<T, SecretError>,
) -> Result<T, SecretError> {
    files::create_ignored_dir(&signet.workspace.state_dir())?;
    let turn = files::open_private(&vault_file(signet).with_extension("lock"))?;
    turn.file().lock()?;
    // This fails if a vault has lost its key, so a new key is made only where there is no vault.
    let mut secrets = read(signet)?;
    let outcome = change(&mut secrets)?;
    if !key_file(signet).exists() {
        create_key(signet)?;
    }
    let plain = serde_json::to_vec(&secrets).map_err(io::Error::from)?;
    let sealed = age::encrypt(&key(signet)?.to_public(), &plain).map_err(io::Error::other)?;
    files::write_atomic(&vault_file(signet), &sealed)?;
    Ok(outcome)
}

fn key(signet: &Signet) -> Result<Identity, SecretError> {
    let file = files::read_text(&key_file(signet))?.unwrap_or_default();
    file.lines().find_map(|line| line.trim().parse().ok()).ok_or_else(|| locked(signet))
}

/// Workspaces share the key, so one that another process has just made is left in place.
fn create_key(signet: &Signet) -> io::Result<()> {
    let path = key_file(signet);
    let folder = path.parent().unwrap_or(&signet.host.home);
    files::create_ignored_dir(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    writeln!(draft, "{}", Identity::generate().to_string().expose_secret())?;
    draft.as_file().sync_all()?;
    match draft.persist_noclobber(&path) {
        Err(failure) if failure.error.kind() != io::ErrorKind::AlreadyExists => Err(failure.error),
        _ => Ok(()),
    }
}

fn locked(signet: &Signet) -> SecretError {
    SecretError::Locked { key: key_file(signet), vault: vault_file(signet) }
}
