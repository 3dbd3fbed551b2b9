//! HTTP headers and cookies.

use crate::secrets::randomness::has_random_run;
use crate::secrets::shapes::clues::could_start_token;
use crate::secrets::shapes::extent::Extent;
use crate::secrets::shapes::form::Form;
use crate::secrets::shapes::judge::Context;

pub const FORMS: &[Form] = &[
    Form {
        clue: |text| text.after("authorization", |rest| rest.contains([':', '=', ',', '"'])),
        pattern: concat!(
            r#"(?i)authorization(?:<QUOTE>\]?[ \t]*(?:=>|[:=])[ \t]*<QUOTE>|<QUOTE>,? *\\*["'`])"#,
            r"(?:bearer|basic|token|bot|api-?key|key|negotiate|ntlm|oauth|ssws|splunk|geniekey) +",
        ),
        extent: Extent::Word,
        context: Context::Opaque,
        example: "curl -H 'Authorization: Token «{24}»' https://api.example",
    },
    Form {
        clue: |text| ["bearer ", "basic "].iter().any(|scheme| text.after(scheme, could_start_token)),
        pattern: r"\b(?:(?i:bearer)|Basic) (?<value>[\w+/~.=-]{11,}[\w+/=])",
        extent: Extent::Group,
        context: Context::Prose,
        example: "Send Bearer «{24}».",
    },
    Form {
        clue: |text| {
            text.after("cookie", |rest| rest.contains('=')) || (text.has(&["curl"]) && text.has(&[" -b"]))
        },
        pattern: concat!(
            r"(?:(?i:cookie)<QUOTE>\]? ?[:=,]|--cookie|\bcurl<ARGUMENTS>-b) *",
            r"<QUOTE>(?<value>[\w.-]+=[^\s;]*(?:; ?[\w.-]+(?:=[^\s;]*)?)*)",
        ),
        extent: Extent::Pairs,
        context: Context::Random,
        example: "Cookie: theme=dark; sid=«{24}»; lang=en",
    },
    Form {
        clue: |text| text.after("authorization:", has_random_run),
        pattern: r"(?i:authorization): [\w-]+ (?<value>[\w+/~.-]{12,}=*)",
        extent: Extent::Group,
        context: Context::Random,
        example: "Authorization: Custom «{24}»",
    },
];
