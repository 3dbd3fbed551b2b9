//! A folder's whole contents, to compare before and after.

use std::collections::BTreeMap;
use std::path::Path;

/// Each path under `root` with its mode and its bytes or target. `skip` names subtrees to leave out.
pub fn tree(root: &Path, skip: &[&str]) -> BTreeMap<String, String> {
    let mut found = BTreeMap::new();
    let mut folders = vec![root.to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in fs_err::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            let name = path.strip_prefix(root).unwrap().to_str().unwrap().to_owned();
            if skip.contains(&name.as_str()) {
                continue;
            }
            let metadata = fs_err::symlink_metadata(&path).unwrap();
            let content = if metadata.is_symlink() {
                format!("-> {}", fs_err::read_link(&path).unwrap().display())
            } else if metadata.is_dir() {
                folders.push(path);
                "folder".into()
            } else {
                format!("{:?} {}", metadata.permissions(), fs_err::read(&path).unwrap().escape_ascii())
            };
            found.insert(name, content);
        }
    }
    found
}
