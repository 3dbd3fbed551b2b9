//! Private keys, and tokens that have no prefix.

use crate::secrets::shapes::extent::Extent;
use crate::secrets::shapes::form::Form;
use crate::secrets::shapes::judge::Context;

pub const FORMS: &[Form] = &[
    // A key whose last line is missing ends where its base64 does.
    Form {
        clue: |text| text.has(&["private key--", "private key block--", "private key --"]),
        pattern: concat!(
            r"(?<value>-{4,5} ?BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)? ?-{4,5}(?:",
            r"(?:-{0,3}[^-])*-{4,5} ?END [A-Z0-9 ]*-{4,5}",
            r"|(?:(?:\s|\\+[nr])*(?:[A-Z][\w-]+: [\w,. -]+|[[:alnum:]+/=]{16,}))+",
            r"(?:(?:\n|\\n)[[:alnum:]+/]+=+)?))",
        ),
        extent: Extent::Group,
        context: Context::Token,
        example: "«-----BEGIN EC PRIVATE KEY-----\n{64}\n{20}\n-----END EC PRIVATE KEY-----»\n",
    },
    Form {
        clue: |text| text.has(&["private-lines:"]),
        pattern: r"Private-Lines: \d+\s+(?<value>(?:[[:alnum:]+/=]+\r?\n)*[[:alnum:]+/=]+(?:\r?\n|$))",
        extent: Extent::Group,
        context: Context::Token,
        example: "Private-Lines: 2\n«{64}\n{20}»\nPrivate-MAC: 00",
    },
    Form {
        clue: |text| text.has(&["\"kty"]),
        pattern: r#""(?:d|p|q|dp|dq|qi|k)\\*":\s*<STRING>"#,
        extent: Extent::Word,
        context: Context::Token,
        example: r#"{"kty": "OKP", "d": "«{43}»"}"#,
    },
    // Tokens that have no prefix: Telegram's, Terraform's and Microsoft Entra's.
    Form {
        clue: |text| text.has_token(&[":AA", ".atlasv1.", "Q~"]),
        pattern: concat!(
            r"(?<value>\d{8,10}:AA[\w-]{30,}|[[:alnum:]]{14}\.atlasv1\.[\w=-]{40,}",
            r"|[\w~.-]{3}\dQ~[\w~.-]{30,}[\w~-])",
        ),
        extent: Extent::Group,
        context: Context::Token,
        example: "https://api.telegram.org/bot«7012345678:AA{33}»/getMe",
    },
];
