//! The global instruction files that Claude Code reads by itself.

use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Parser, Tag};
use signet_harness::{Host, Instructions, files};

pub fn global(config: &Path, host: &Host) -> Instructions {
    let slot = config.join("CLAUDE.md");
    let rules =
        fs_err::read_dir(config.join("rules")).into_iter().flatten().flatten().map(|rule| rule.path());
    let rules: Vec<_> = rules.filter(|rule| rule.extension().is_some_and(|kind| kind == "md")).collect();
    let imported = rules.iter().chain([&slot]).flat_map(|file| imports(file, host));
    let also_read = imported.chain(rules.iter().cloned()).collect();
    Instructions { candidates: vec![slot.clone()], also_read, link: Some(slot) }
}

/// The files that `file` pulls in with `@path`, which has no effect in code.
fn imports(file: &Path, host: &Host) -> Vec<PathBuf> {
    let (Ok(Some(text)), Some(folder)) = (files::read_text(file), file.parent()) else { return Vec::new() };
    if !text.contains('@') {
        return Vec::new();
    }
    let prose = without_code(&text);
    let paths = prose.split_whitespace().filter_map(|word| word.strip_prefix('@'));
    paths.map(|path| host.resolve(path, folder)).collect()
}

fn without_code(markdown: &str) -> String {
    let (mut prose, mut copied) = (String::new(), 0);
    for (event, range) in Parser::new(markdown).into_offset_iter() {
        if matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_))) {
            prose.extend([&markdown[copied..range.start], " "]);
            copied = range.end;
        }
    }
    prose + &markdown[copied..]
}
