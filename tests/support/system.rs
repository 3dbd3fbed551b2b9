//! What tests need of the system, in the same words on each.

use std::io;
use std::path::Path;
use std::process::Command;

/// Clears the environment of all but what the system needs, and gives `command` this home.
pub fn isolate<'c>(command: &'c mut Command, home: &Path) -> &'c mut Command {
    command.env_clear().env("HOME", home);
    if cfg!(windows) {
        // Without it, Windows would answer with the real home.
        command.env("USERPROFILE", home);
        for name in ["SystemRoot", "ComSpec", "PATHEXT"] {
            command.envs(std::env::var_os(name).map(|value| (name, value)));
        }
    }
    command
}

/// Makes `PATH` the system's own programs, after those in `first`.
pub fn set_path(command: &mut Command, first: &[&Path]) {
    let (name, own) = match std::env::var_os("SystemRoot") {
        Some(root) if cfg!(windows) => ("Path", vec![Path::new(&root).join("System32")]),
        _ => ("PATH", vec!["/usr/bin".into(), "/bin".into()]),
    };
    let folders = first.iter().map(|folder| folder.to_path_buf()).chain(own);
    command.env(name, std::env::join_paths(folders).unwrap());
}

pub fn symlink(target: impl AsRef<Path>, link: impl AsRef<Path>) -> io::Result<()> {
    #[cfg(unix)]
    return fs_err::os::unix::fs::symlink(target, link);
    #[cfg(windows)]
    if link.as_ref().with_file_name("").join(&target).is_dir() {
        fs_err::os::windows::fs::symlink_dir(target, link)
    } else {
        fs_err::os::windows::fs::symlink_file(target, link)
    }
}

/// Sets a file's Unix permissions. Windows knows only whether it may be written.
pub fn set_mode(path: impl AsRef<Path>, mode: u32) {
    let mut permissions = fs_err::metadata(&path).unwrap().permissions();
    #[cfg(unix)]
    std::os::unix::fs::PermissionsExt::set_mode(&mut permissions, mode);
    #[cfg(windows)]
    permissions.set_readonly(mode & 0o200 == 0);
    fs_err::set_permissions(path, permissions).unwrap();
}

/// Fails unless `path` itself has these Unix permissions, as far as the system knows them.
#[track_caller]
pub fn assert_mode(path: impl AsRef<Path>, mode: u32) {
    let permissions = fs_err::symlink_metadata(path).unwrap().permissions();
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::PermissionsExt::mode(&permissions) & 0o777, mode);
    #[cfg(windows)]
    assert_eq!(permissions.readonly(), mode & 0o200 == 0);
}
