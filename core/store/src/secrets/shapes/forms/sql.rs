//! SQL.

use crate::secrets::shapes::clues::starts_string;
use crate::secrets::shapes::extent::Extent;
use crate::secrets::shapes::form::Form;
use crate::secrets::shapes::judge::Context;

pub const FORMS: &[Form] = &[
    // C's `#define` and many servers' settings have this form too.
    Form {
        clue: |text| text.after_name(|rest| rest.starts_with([' ', '\t']) && starts_string(rest)),
        pattern: r#"(?:^|[\s(])<NAME>[ \t]+(?<value>[NE]?\\*["'])"#,
        extent: Extent::Word,
        context: Context::Data,
        example: "CREATE ROLE app LOGIN PASSWORD '«sword''fish»';",
    },
    Form {
        clue: |text| {
            text.has(&["identified by", "identified with", "set password"])
                && text.has(&["user ", "grant ", "set password", "by '", "by \""])
        },
        pattern: concat!(
            r"(?i)(?:\b(?:user|to) \S+\s+(?:(?:exists|not) \S+\s+)*identified (?:with \S+ )?by",
            r"|(?-i:IDENTIFIED (?:WITH \S+ )?BY)|set password for \S+ =)\s+(?:password[ (])?",
        ),
        extent: Extent::Word,
        context: Context::Data,
        example: "ALTER USER 'app'@'%' IDENTIFIED BY '«sword fish»';",
    },
    Form {
        clue: |text| text.has_name() && text.has(&["insert into"]),
        pattern: r"(?i:insert into) [^\s(]+ ?\((?<value>[^()]*)\)\s*(?i:values)\s*\(",
        extent: Extent::Column,
        context: Context::Data,
        example: "INSERT INTO users (id, name, password) VALUES (1, 'Ada, B', '«swordfish»');",
    },
];
