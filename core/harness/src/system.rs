//! The kind of operating system, and how its shell wants a command written.

use std::borrow::Cow;
use std::path::Path;

/// A value rather than `cfg`, so that what Signet writes on Windows can be tested anywhere.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum System {
    /// Linux and macOS, whose shell is a POSIX one.
    Unix,
    /// Its shell is PowerShell.
    Windows,
}

impl System {
    pub const CURRENT: Self = if cfg!(windows) { Self::Windows } else { Self::Unix };

    /// The line with which the shell runs `argv`.
    pub fn command_line(self, argv: &[impl AsRef<str>]) -> String {
        let words: Vec<_> = argv.iter().map(|word| self.quote(word.as_ref())).collect();
        // PowerShell would take a quoted program for a string to print. A line without quotes also suits `cmd`.
        let needs_call = self == Self::Windows && words.first().is_some_and(|word| word.starts_with('\''));
        format!("{}{}", if needs_call { "& " } else { "" }, words.join(" "))
    }

    /// The same, with `$HOME` for `home` in each path, so that the line suits the user's other machines too.
    pub fn command_line_for_any_home(self, argv: &[String], home: &Path) -> String {
        if self == Self::Windows {
            return self.command_line(argv);
        }
        let write = |word: &String| match Path::new(word).strip_prefix(home).ok().and_then(Path::to_str) {
            Some(inside) => format!("\"$HOME\"/{}", self.quote(inside)),
            None => self.quote(word).into(),
        };
        argv.iter().map(write).collect::<Vec<_>>().join(" ")
    }

    /// The same, in another folder.
    pub fn command_line_in(self, folder: &str, argv: &[impl AsRef<str>]) -> String {
        let (folder, command) = (self.quote(folder), self.command_line(argv));
        match self {
            Self::Unix => format!("cd {folder} && {command}"),
            // The PowerShell that comes with Windows has no `&&`.
            Self::Windows => format!("Set-Location -LiteralPath {folder} -ErrorAction Stop; {command}"),
        }
    }

    fn quote(self, word: &str) -> Cow<'_, str> {
        match self {
            // Only a NUL cannot be quoted, and no argument can hold one.
            Self::Unix => shlex::try_quote(word).unwrap_or_default(),
            Self::Windows => quote_for_powershell(word),
        }
    }
}

fn quote_for_powershell(word: &str) -> Cow<'_, str> {
    // It splits a flag at a full stop or a colon.
    let plain_marks = if word.starts_with('-') { "-_" } else { r"-_.:/\" };
    if !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || plain_marks.contains(c)) {
        return word.into();
    }
    let mut quoted = String::from('\'');
    for c in word.chars() {
        // Typographic quotes end a string too.
        if matches!(c, '\'' | '‘' | '’' | '‚' | '‛') {
            quoted.push(c);
        }
        quoted.push(c);
    }
    quoted.push('\'');
    quoted.into()
}
