//! The page's files, which the executable holds. They have no data in them, so they need no token.

pub struct File {
    path: &'static str,
    pub kind: &'static str,
    pub text: &'static str,
}

macro_rules! files {
    ($($kind:literal: $($path:literal)+,)+) => {
        [$($(File { path: $path, kind: $kind, text: include_str!(concat!("page/", $path)) },)+)+]
    };
}

const FILES: &[File] = &files![
    "text/html": "index.html",
    "image/svg+xml": "icon.svg",
    "text/css": "styles/base.css" "styles/controls.css" "styles/views.css",
    "text/javascript":
        "app.js"
        "parts/address.js" "parts/api.js" "parts/briefing-text.js" "parts/conflict.js" "parts/controls.js"
        "parts/dialog.js" "parts/dom.js" "parts/drafts.js" "parts/filters.js" "parts/latest.js"
        "parts/long-text.js" "parts/messages.js" "parts/paged-list.js" "parts/words.js"
        "views/agents.js" "views/agents/form.js"
        "views/briefing.js"
        "views/editor.js" "views/editor/form.js" "views/editor/sources.js"
        "views/harnesses.js"
        "views/memory.js" "views/memory/actions.js" "views/memory/form.js" "views/memory/row.js"
        "views/memory/selection.js"
        "views/projects.js"
        "views/review.js"
        "views/sessions.js" "views/sessions/detail.js" "views/sessions/transcript.js"
        "views/sync.js",
];

pub fn at(path: &str) -> Option<&'static File> {
    let wanted = if path == "/" { "index.html" } else { path.trim_start_matches('/') };
    FILES.iter().find(|file| file.path == wanted)
}
