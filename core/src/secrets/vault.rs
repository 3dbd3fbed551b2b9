//! The vault: one `age` file in the workspace, and its key outside.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;

use age::pq::Identity;
use age::secrecy::ExposeSecret;

use super::SecretError;
use super::redact::SHORTEST_SECRET;
use crate::hint::did_you_mean;
use crate::{Signet, files, memory, sessions, text};

/// In bytes.
pub const LONGEST_VALUE: usize = 64 << 10;

pub(super) type Secrets = BTreeMap<String, String>;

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

pub fn put(signet: &Signet, name: &str, value: &str) -> Result<(), SecretError> {
    put_all(signet, &[(name, value)])
}

/// Stores or replaces all of these or none, and redacts them from what was stored earlier.
pub fn put_all(signet: &Signet, secrets: &[(&str, &str)]) -> Result<(), SecretError> {
    for (name, value) in secrets {
        check_name(name)?;
        match value.trim().len() {
            0 => Err("is empty"),
            1..SHORTEST_SECRET => Err("is under 4 characters, too short to redact"),
            _ if value.len() > LONGEST_VALUE => Err("is over the limit of 64 KB"),
            _ if value.contains('\0') => Err("has a zero byte, which no environment variable can hold"),
            _ => Ok(()),
        }
        .map_err(SecretError::BadValue)?;
    }
    update(signet, |vault| {
        vault.extend(secrets.iter().map(|(name, value)| ((*name).into(), (*value).into())));
        Ok(())
    })?;
    let Some(store) = signet.existing_store()? else { return Ok(()) };
    for value in secrets.iter().map(|(_, value)| text::normalise(value)) {
        memory::scrub(signet, &value)?;
        sessions::scrub(signet, &value)?;
    }
    Ok(store.empty_log().map(drop)?)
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

fn update(
    signet: &Signet,
    change: impl FnOnce(&mut Secrets) -> Result<(), SecretError>,
) -> Result<(), SecretError> {
    files::create_ignored_dir(&signet.workspace.state_dir())?;
    let turn = files::open_private(&vault_file(signet).with_extension("lock"))?;
    turn.file().lock()?;
    // This fails if a vault has lost its key, so a new key is made only where there is no vault.
    let mut secrets = read(signet)?;
    change(&mut secrets)?;
    if !key_file(signet).exists() {
        create_key(signet)?;
    }
    let plain = serde_json::to_vec(&secrets).map_err(io::Error::from)?;
    let sealed = age::encrypt(&key(signet)?.to_public(), &plain).map_err(io::Error::other)?;
    Ok(files::write_atomic(&vault_file(signet), &sealed)?)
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
