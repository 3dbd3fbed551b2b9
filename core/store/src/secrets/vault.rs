//! The vault: one `age` file in the workspace, and its key outside.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use age::pq::Identity;
use age::secrecy::ExposeSecret;
use serde::{Deserialize, Serialize};
use signet_harness::files;
use signet_harness::hint::did_you_mean;

use super::SecretError;
use super::randomness::is_word_like;
use crate::layout::Layout;

/// In bytes. Anything shorter would be found all over ordinary text.
pub(super) const SHORTEST_SECRET: usize = 4;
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

/// The secrets' names. It changes nothing, and fails if there is a vault that cannot be opened.
pub fn names(layout: &Layout) -> Result<Vec<String>, SecretError> {
    Ok(read(layout)?.into_keys().collect())
}

/// The names of the secrets that are redacted from commands' output alone.
pub fn names_not_redacted_from_storage(layout: &Layout) -> Result<Vec<String>, SecretError> {
    let mut secrets = read(layout)?;
    let redacted: BTreeSet<String> = redacted_from_storage(&secrets).map(str::to_owned).collect();
    secrets.retain(|_, secret| !redacted.contains(secret.value()));
    Ok(secrets.into_keys().collect())
}

/// Stores or replaces a secret, and tells where it is redacted from now on. A word-like value is redacted
/// everywhere only if that is what the user `chose`.
pub(crate) fn put(
    layout: &Layout,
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
    update(layout, |vault| {
        vault.insert(name.into(), secret);
        // The user may have confirmed the same value under another name.
        let is_redacted = redacted_from_storage(vault).any(|redacted| redacted == value);
        Ok(if is_redacted { Reach::Everywhere } else { Reach::Output })
    })
}

/// The values that are redacted from all that is stored.
pub(crate) fn values_to_redact(layout: &Layout) -> Result<Vec<String>, SecretError> {
    Ok(redacted_from_storage(&read(layout)?).map(str::to_owned).collect())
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

pub fn delete(layout: &Layout, name: &str) -> Result<(), SecretError> {
    update(layout, |vault| vault.remove(name).map(drop).ok_or_else(|| unknown(vault, name)))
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

pub(super) fn read(layout: &Layout) -> Result<Secrets, SecretError> {
    let Some(sealed) = files::optional(fs_err::read(layout.vault_file()))? else { return Ok(Secrets::new()) };
    let opened = age::decrypt(&key(layout)?, &sealed).map_err(|_| locked(layout))?;
    serde_json::from_slice(&opened).map_err(|_| locked(layout))
}

fn update<T>(
    layout: &Layout,
    change: impl FnOnce(&mut Secrets) -> Result<T, SecretError>,
) -> Result<T, SecretError> {
    files::create_ignored_dir(&layout.state_dir())?;
    let turn = files::open_private(&layout.vault_file().with_extension("lock"))?;
    turn.file().lock()?;
    // This fails if a vault has lost its key, so a new key is made only where there is no vault.
    let mut secrets = read(layout)?;
    let outcome = change(&mut secrets)?;
    if !layout.key_file().exists() {
        create_key(layout)?;
    }
    let plain = serde_json::to_vec(&secrets).map_err(io::Error::from)?;
    let sealed = age::encrypt(&key(layout)?.to_public(), &plain).map_err(io::Error::other)?;
    files::write_atomic(&layout.vault_file(), &sealed)?;
    Ok(outcome)
}

fn key(layout: &Layout) -> Result<Identity, SecretError> {
    let file = files::read_text(&layout.key_file())?.unwrap_or_default();
    file.lines().find_map(|line| line.trim().parse().ok()).ok_or_else(|| locked(layout))
}

/// Workspaces share the key, so one that another process has just made is left in place.
fn create_key(layout: &Layout) -> io::Result<()> {
    let path = layout.key_file();
    let folder = path.parent().unwrap_or(&path);
    files::create_ignored_dir(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    writeln!(draft, "{}", Identity::generate().to_string().expose_secret())?;
    draft.as_file().sync_all()?;
    match draft.persist_noclobber(&path) {
        Err(failure) if failure.error.kind() != io::ErrorKind::AlreadyExists => Err(failure.error),
        _ => Ok(()),
    }
}

fn locked(layout: &Layout) -> SecretError {
    SecretError::Locked { key: layout.key_file(), vault: layout.vault_file() }
}
