//! What the user typed, where pi has put the text of a skill or of files in its place.

use std::path::Path;

pub fn words(prompt: &str) -> String {
    skill_command(prompt).unwrap_or_else(|| with_files_named(prompt))
}

/// `/skill:NAME ARGUMENTS` becomes `<skill name="NAME" location="PATH">…</skill>`, a blank line and the arguments.
fn skill_command(prompt: &str) -> Option<String> {
    let (name, rest) = prompt.strip_prefix("<skill name=\"")?.split_once("\" location=\"")?;
    match rest.split_once("\n</skill>\n\n") {
        Some((_skill, arguments)) => Some(format!("/skill:{name} {arguments}")),
        None if rest.ends_with("\n</skill>") => Some(format!("/skill:{name}")),
        None => None,
    }
}

/// Each `@PATH` among pi's arguments becomes `<file name="PATH">…</file>`, before the message.
fn with_files_named(prompt: &str) -> String {
    const END: &str = "</file>\n";
    // A file may hold that tag itself, so the message starts after the last one.
    let (Some(_), Some((files, message))) = (attached_path(prompt), prompt.rsplit_once(END)) else {
        return prompt.into();
    };
    let mut words: Vec<_> =
        files.split(END).filter_map(attached_path).map(|path| format!("@{path}")).collect();
    words.push(message.into());
    words.join(" ").trim_end().into()
}

fn attached_path(text: &str) -> Option<&str> {
    let (path, _) = text.strip_prefix("<file name=\"")?.split_once("\">")?;
    if Path::new(path).has_root() { Some(path) } else { None }
}
