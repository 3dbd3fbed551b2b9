//! The global instruction files that Claude Code reads by itself.

use std::path::{Path, PathBuf};

use signet_core::connector::Instructions;
use signet_core::{Host, files};

pub fn global(config: &Path, host: &Host) -> Instructions {
    let slot = config.join("CLAUDE.md");
    let rules =
        fs_err::read_dir(config.join("rules")).into_iter().flatten().flatten().map(|rule| rule.path());
    let rules: Vec<_> = rules.filter(|rule| rule.extension().is_some_and(|kind| kind == "md")).collect();
    let imported = rules.iter().chain([&slot]).flat_map(|file| imports(file, host));
    let also_read = imported.chain(rules.iter().cloned()).collect();
    Instructions { candidates: vec![slot.clone()], also_read, link: Some(slot) }
}

/// The files that `file` pulls in with `@path`, which has no effect inside a code fence.
fn imports(file: &Path, host: &Host) -> Vec<PathBuf> {
    let (Ok(Some(text)), Some(folder)) = (files::read_text(file), file.parent()) else { return Vec::new() };
    let words = text.split("```").step_by(2).flat_map(str::split_whitespace);
    words.filter_map(|word| word.strip_prefix('@')).map(|path| host.resolve(path, folder)).collect()
}
