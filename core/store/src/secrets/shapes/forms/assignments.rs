//! Names that are given a value, in settings of any format and in code.

use crate::secrets::randomness::has_random_run;
use crate::secrets::shapes::extent::Extent;
use crate::secrets::shapes::form::Form;
use crate::secrets::shapes::judge::Context;

pub const FORMS: &[Form] = &[
    // In dotenv and the shell, a bare word is data.
    Form {
        clue: |text| text.variable_then("="),
        pattern: concat!(
            r"(?:^|[^\w.?&;-]|\\n)(?<name>[A-Z0-9_]*",
            r"(?:PASS|PW|SECRET|TOKEN|KEY|AUTH|CREDENTIAL)[A-Z0-9_]*)=",
        ),
        extent: Extent::Word,
        context: Context::Data,
        example: "export DB_PASSWORD_PROD=«k9&sword(fish»",
    },
    Form {
        clue: |text| text.assigns_literal(),
        pattern: concat!(
            r"<NAME><QUOTE>(?:\[\d*\]|\]|\*\*)?[ \t]*",
            r"(?:=>|:=|\?=|<-|\|\|=|!==?|={1,3}|:|：)(?:\*\*[ \t]| !!\w+ )?[ \t]*",
        ),
        extent: Extent::Field,
        context: Context::Code,
        example: r#"{\"password\": \"«sword fish»\"}"#,
    },
    Form {
        clue: |text| text.name_then(&["=", ":"]) && text.name_then_random(),
        pattern: concat!(
            r"(?m)^[ \t-]*<NAME>[ \t]*[=:][ \t]*",
            r"(?<value>(?:[[:alnum:]]+ ){1,7}[[:alnum:]]+)(?: +#|\r?$)",
        ),
        extent: Extent::Group,
        context: Context::Passphrase,
        example: "  passphrase: «purple monkey {12}»\n",
    },
    Form {
        clue: |text| text.assigns_after(&['\n']),
        pattern: r"(?m)^<NAME>=(?<value>[[:alnum:]]{6,})\r?$",
        extent: Extent::Group,
        context: Context::Data,
        example: "[client]\npassword=«swordfish»\n",
    },
    Form {
        clue: |text| text.name_then(&[":-", ":="]),
        pattern: r"\$\{<NAME>:[-=](?<value>[^{}\s]+)\}",
        extent: Extent::Group,
        context: Context::Data,
        example: "${DB_PASSWORD:-«swordfish»}",
    },
    Form {
        clue: |text| text.after("key", |rest| rest.starts_with(['=', ':']) && has_random_run(rest)),
        pattern: r"(?m)^(?:[ \t-]*|export )(?:key|KEY)(?:=|: )<QUOTE>(?<value>[\w+/=-]{20,})<QUOTE>\r?$",
        extent: Extent::Group,
        context: Context::Random,
        example: "key: «{32}»",
    },
    Form {
        clue: |text| text.name_then(&["=", ":"]) && text.name_then_random(),
        pattern: r"<NAME><QUOTE> ?[=:](?<value> ?\[[^\[\]]*\]|(?:\r?\n *- \S+)+)",
        extent: Extent::Items,
        context: Context::Random,
        example: "api_keys:\n  - «{24}»\n  - \"«{24}»\"\n",
    },
];
