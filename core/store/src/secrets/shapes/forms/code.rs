//! What only source code has: types, calls and fallbacks.

use crate::secrets::shapes::clues::{starts_string, string_follows};
use crate::secrets::shapes::extent::Extent;
use crate::secrets::shapes::form::Form;
use crate::secrets::shapes::judge::Context;

#[rustfmt::skip]
const LOGIN_CALLS: &[&str] = &[
    "auth(", "auth=(", "auth = (", "credential(", "credentials(", "authentication(", "login(", "connection(",
    "jwt.",
];

pub const FORMS: &[Form] = &[
    Form {
        clue: |text| {
            text.name_then(&[":", "?:", "{", "string", "As ", "TEXT", "VARCHAR"])
                && text.after_name(|rest| string_follows(rest, "="))
        },
        pattern: concat!(
            r"<NAME>(?:\??[ \t]*:[ \t]*[\w&'<\[][\w&'<>\[\].:;|? ]*| \{[ a-z;]+\} ",
            r"|[ \t]+(?:string|As String|TEXT|VARCHAR2?\(\d+\))[ \t]*:?)=\s*<STRING>",
        ),
        extent: Extent::Word,
        context: Context::Data,
        example: r#"static API_KEY: &'static str = "«swordfish»";"#,
    },
    Form {
        clue: |text| text.name_then(&["=", ":"]) && text.name_then_random_string(),
        pattern: concat!(
            r"<NAME><QUOTE>(?:[ \t]*:[ \t]*\w+)?[ \t]*(?::?=|:)",
            r"(?:[ \t]*\(?\r?\n\s*|[ \t]*(?:new )?(?:[\w.:!\[\]]*\()+)<STRING>",
        ),
        extent: Extent::Word,
        context: Context::Random,
        example: r#"let password = String::from("«{12}»");"#,
    },
    Form {
        clue: |text| text.after_name(|rest| rest.starts_with(['(', '{']) && starts_string(&rest[1..])),
        pattern: r"<NAME>(?:\(\s*|\{)<STRING>",
        extent: Extent::Word,
        context: Context::Loose,
        example: r#"source.setPassword("«hunter22»");"#,
    },
    Form {
        clue: |text| {
            text.after_name(|rest| {
                starts_string(rest) && (string_follows(rest, ",") || string_follows(rest, "default="))
            })
        },
        pattern: r#"["']<NAME>\\*["'],\s*(?:default=)?<STRING>"#,
        extent: Extent::Word,
        context: Context::Loose,
        example: "define('DB_PASSWORD', '«hunter22»');",
    },
    Form {
        clue: |text| {
            ["||", "??", "?:", "or "].iter().any(|sign| text.after_name(|rest| string_follows(rest, sign)))
        },
        pattern: r"<NAME><QUOTE>[\])]? ?(?:\|\||\?\?|\?:|or ) ?<STRING>",
        extent: Extent::Word,
        context: Context::Loose,
        example: "const secret = process.env.JWT_SECRET ?? '«{12}»';",
    },
    Form {
        clue: |text| text.has(LOGIN_CALLS),
        pattern: concat!(
            r"(?:[aA]uth(?: ?= ?)?|Credentials?|Authentication|\.login|getConnection|jwt\.\w+)\(",
            r#"(?:[\w.]+, ?|"[^"\n]*", ?|'[^'\n]*', ?){1,2}<STRING>"#,
        ),
        extent: Extent::Word,
        context: Context::Loose,
        example: "requests.get(url, auth=('ada', '«hunter22»'))",
    },
];
