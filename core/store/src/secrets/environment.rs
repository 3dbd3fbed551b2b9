//! Giving secrets to a command.

use std::process::Command;

use super::{Redactor, SecretError, vault};
use crate::layout::Layout;

/// Sets each `(variable, secret's name)` for `command`, and gives what redacts its output.
pub fn prepare<'a>(
    layout: &Layout,
    command: &mut Command,
    variables: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> Result<Redactor, SecretError> {
    let secrets = vault::read(layout)?;
    for (variable, name) in variables {
        vault::check_name(variable)?;
        let secret = secrets.get(name).ok_or_else(|| vault::unknown(&secrets, name))?;
        command.env(variable, secret.value());
    }
    Ok(Redactor::of(secrets.values().map(vault::Secret::value)))
}
