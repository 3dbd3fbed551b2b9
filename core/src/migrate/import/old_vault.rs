//! The old secrets file. Its key was derived from the machine's identity, which could change between
//! one secret and the next, so every candidate is tried on every entry.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::process::Command;

use base64::Engine;
use blake2::{Blake2b256, Digest};
use crypto_secretbox::aead::Aead;
use crypto_secretbox::{KeyInit, XSalsa20Poly1305};
use serde::Deserialize;
use signet_harness::files;
use signet_harness::host::Host;

const NONCE_BYTES: usize = 24;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Written {
    secrets: BTreeMap<String, Sealed>,
}

#[derive(Deserialize)]
struct Sealed {
    #[serde(default)]
    ciphertext: String,
}

/// Each name, with its value if that can be had. Version 2 kept its key in the system's keyring, so
/// none of its values can.
pub(super) fn read(host: &Host, folder: &Path) -> io::Result<Vec<(String, Option<String>)>> {
    let Written { secrets } = files::read_json(&folder.join("secrets.enc"))?;
    if secrets.is_empty() {
        return Ok(Vec::new());
    }
    let ids = machine_ids(host, folder);
    let open = |sealed: Sealed| ids.iter().find_map(|id| decrypt(id, &sealed.ciphertext));
    Ok(secrets.into_iter().map(|(name, sealed)| (name, open(sealed))).collect())
}

fn decrypt(machine_id: &str, ciphertext: &str) -> Option<String> {
    let key = Blake2b256::digest(format!("signet:secrets:{machine_id}"));
    let bytes = base64::engine::general_purpose::STANDARD.decode(ciphertext).ok()?;
    let (nonce, sealed) = bytes.split_at_checked(NONCE_BYTES)?;
    String::from_utf8(XSalsa20Poly1305::new_from_slice(&key).ok()?.decrypt(nonce.into(), sealed).ok()?).ok()
}

fn machine_ids(host: &Host, folder: &Path) -> Vec<String> {
    let in_files =
        [&folder.join(".machine-id"), Path::new("/etc/machine-id"), Path::new("/var/lib/dbus/machine-id")];
    let in_files = in_files.map(|path| files::read_text(path).ok().flatten());
    let printed = |argv: &[&str]| {
        let output = Command::new(host.which(argv[0])?).args(&argv[1..]).output().ok()?;
        String::from_utf8(output.stdout).ok()
    };
    let last_word_by = |label: &str, text: String| {
        Some(
            text.lines()
                .find(|line| line.contains(label))?
                .split_whitespace()
                .last()?
                .trim_matches('"')
                .to_owned(),
        )
    };
    let of_platform = if cfg!(target_os = "macos") {
        printed(&["ioreg", "-rd1", "-c", "IOPlatformExpertDevice"])
            .and_then(|it| last_word_by("IOPlatformUUID", it))
    } else if cfg!(windows) {
        printed(&["reg", "query", r"HKLM\SOFTWARE\Microsoft\Cryptography"])
            .and_then(|it| last_word_by("MachineGuid", it))
    } else {
        None
    };
    let hostname = printed(&["uname", "-n"]).or_else(|| printed(&["hostname"])).unwrap_or_default();
    let users = [host.var("USER"), host.var("USERNAME"), Some("user")];
    let by_name = users.map(|user| Some(format!("{}-{}", hostname.trim(), user?)));
    in_files
        .into_iter()
        .chain([of_platform])
        .chain(by_name)
        .flatten()
        .map(|id| id.trim().to_owned())
        .collect()
}
