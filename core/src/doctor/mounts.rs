//! Whether a folder is on a network file system, where SQLite's locks and log do not work between machines.

use std::path::Path;

#[rustfmt::skip]
const NETWORK_TYPES: [&str; 16] = [
    "nfs", "nfs4", "cifs", "smb3", "smbfs", "afpfs", "webdav", "9p", "afs", "ceph", "lustre", "vboxsf",
    "fuse.sshfs", "fuse.rclone", "fuse.glusterfs", "fuse.s3fs",
];

/// The file system's type, if it is a network's. `folder` has no links in it.
pub(super) fn network_type(folder: &Path) -> Option<String> {
    type_of(folder).filter(|kind| NETWORK_TYPES.contains(&kind.as_str()))
}

#[cfg(target_os = "macos")]
fn type_of(folder: &Path) -> Option<String> {
    let name = rustix::fs::statfs(folder).ok()?.f_fstypename;
    Some(name.iter().take_while(|byte| **byte != 0).map(|byte| char::from(*byte as u8)).collect())
}

#[cfg(not(target_os = "macos"))]
fn type_of(folder: &Path) -> Option<String> {
    type_in(&fs_err::read_to_string("/proc/self/mounts").ok()?, folder)
}

/// Of two mounts at one place, the later hides the earlier.
#[cfg(any(test, not(target_os = "macos")))]
fn type_in(mounts: &str, folder: &Path) -> Option<String> {
    let mounts = mounts.lines().filter_map(|line| {
        let mut fields = line.split(' ').skip(1);
        Some((fields.next()?.replace("\\040", " "), fields.next()?))
    });
    let holding = mounts.filter(|(place, _)| folder.starts_with(place));
    holding.max_by_key(|(place, _)| place.len()).map(|(_, kind)| kind.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_innermost_mount_decides() {
        let mounts = "/dev/sda / ext4 rw 0 0\nsystemd-1 /my\\040home autofs rw 0 0\nnas:/ /my\\040home nfs4 rw 0 0\n\
                      tmpfs /my\\040home/tmp tmpfs rw 0 0\n";
        let types = ["/my home/.agents", "/my home/tmp/a", "/my homework"]
            .map(|folder| type_in(mounts, folder.as_ref()).unwrap());
        assert_eq!(types, ["nfs4", "tmpfs", "ext4"]);
    }
}
