//! The source keeps to `docs/architecture.md`.

mod imports;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use imports::Crate;

/// The crates whose modules the page lists in order.
const ORDERED: [&str; 5] = ["core/harness", "core/model", "core/store", "core", "cli"];

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn connectors() -> Vec<PathBuf> {
    let folders: Vec<_> =
        fs_err::read_dir(repository().join("connectors")).unwrap().map(|it| it.unwrap().path()).collect();
    assert!(!folders.is_empty());
    folders
}

/// The names in the first column of the table under the crate's heading.
fn stated_order(folder: &str) -> Vec<String> {
    let page = fs_err::read_to_string(repository().join("docs/architecture.md")).unwrap();
    let section =
        page.split("\n#").find(|section| section.starts_with(&format!("## `{folder}`\n"))).expect(folder);
    let cells = section.lines().filter_map(|line| line.strip_prefix("| ")?.split('|').next());
    cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).map(str::to_owned).collect()
}

#[test]
fn a_module_uses_only_those_listed_before_it() {
    for folder in ORDERED {
        let (source, order) = (Crate::read(&repository().join(folder).join("src")), stated_order(folder));
        assert_eq!(
            order.iter().map(String::as_str).collect::<BTreeSet<_>>(),
            source.top_modules(),
            "{folder}"
        );
        let place = |module: &String| order.iter().position(|listed| listed == module);
        let mut upward = source.uses();
        upward.retain(
            |(user, used)| matches!((&user[..], &used[..]), ([user], [used]) if place(user) < place(used)),
        );
        assert!(upward.is_empty(), "in {folder}: {upward:?}");
    }
}

#[test]
fn no_modules_form_a_cycle_at_any_depth() {
    let folders =
        ORDERED.iter().chain(&["xtask"]).map(|folder| repository().join(folder)).chain(connectors());
    let cycles: Vec<_> = folders.flat_map(|folder| Crate::read(&folder.join("src")).cycles()).collect();
    assert!(cycles.is_empty(), "{}", cycles.join("\n"));
}

#[test]
fn a_cycle_is_found_however_it_is_written() {
    let cycles = |low: &str| {
        let mut source = Crate::default();
        source.add(&vec![], "mod high; mod low; pub use high::High;");
        source.add(&vec!["high".into()], "mod inner; pub use inner::High;");
        source.add(&vec!["high".into(), "inner".into()], "use crate::low::Low; pub struct High(Low);");
        source.add(&vec!["low".into()], low);
        source.cycles()
    };
    assert!(cycles("use std::io; pub struct Low;").is_empty());
    for low in
        ["use crate::high::{self};", "use crate::High;", "use super::high::*;", "fn f(_: crate::High) {}"]
    {
        assert_eq!(cycles(low), ["high uses low", "low uses high"], "{low}");
    }
}

#[test]
fn a_connector_builds_few_crates_and_no_heavy_one() {
    for folder in connectors() {
        let mut tree = Command::new(env!("CARGO"));
        tree.args(["tree", "--offline", "--prefix", "none", "--edges", "normal,build"]).current_dir(&folder);
        let listed = String::from_utf8(tree.output().unwrap().stdout).unwrap();
        let crates: BTreeSet<_> = listed.lines().map(|line| line.trim_end_matches(" (*)")).collect();
        assert!((2..=80).contains(&crates.len()), "{}: {} crates", folder.display(), crates.len());
        for heavy in [
            "libsqlite3-sys ",
            "rustls ",
            "age ",
            "rten-gemm ",
            "signet-briefing-core ",
            "signet-briefing-store ",
        ] {
            assert!(!crates.iter().any(|name| name.starts_with(heavy)), "{}: {heavy}", folder.display());
        }
    }
}

#[test]
fn a_connector_writes_no_file() {
    const WRITERS: [&str; 8] = [
        "write_atomic",
        "append_line",
        "open_private",
        "::create",
        "::write(",
        "::remove_",
        "::rename(",
        "OpenOptions",
    ];
    for path in
        connectors().iter().flat_map(|folder| signet_harness::files::below(&folder.join("src"), 4, &[".rs"]))
    {
        let text = fs_err::read_to_string(&path).unwrap();
        assert_eq!(WRITERS.iter().find(|writer| text.contains(*writer)), None, "{}", path.display());
    }
}
