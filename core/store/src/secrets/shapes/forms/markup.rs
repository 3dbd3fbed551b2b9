//! YAML, JSON, XML and HCL, where they part a name from its value.

use crate::secrets::shapes::extent::Extent;
use crate::secrets::shapes::form::Form;
use crate::secrets::shapes::judge::Context;

pub const FORMS: &[Form] = &[
    Form {
        clue: |text| text.name_then(&[":"]) && text.has(&[": |", ": >"]),
        pattern: r"<NAME><QUOTE>: +[|>][0-9+-]{0,2}(?:[ \t]*\r?\n)+",
        extent: Extent::Block,
        context: Context::Data,
        example: "db:\n  password: >-\n    «sword\n    fish»\n  port: 5432",
    },
    Form {
        clue: |text| text.name_then(&[":\n", ":\r", "= <<"]) && text.name_then_random(),
        pattern: r"(?m)<NAME>(?::\r?\n[ \t]+| = <<[-~]?\w+\r?\n[ \t]*)(?<value>\S*[^\s:])\r?$",
        extent: Extent::Group,
        context: Context::Random,
        example: "api_key:\n  «{12}»\n",
    },
    Form {
        clue: |text| {
            text.after_name(|rest| {
                ["alue:", "alue=", "alue =", "alue\"", "alue'", "alue\\"].iter().any(|end| rest.contains(end))
            })
        },
        pattern: concat!(
            r"(?i:name|key|type)<QUOTE> ?[:=] ?<QUOTE><NAME><QUOTE>",
            r#"(?:[\s,]|\\n|#[^\n:=]*\n|(?:type|id|class)="[\w. -]*")+"#,
            r"<QUOTE>(?:Parameter)?[vV]alue<QUOTE> *[:=] *",
        ),
        extent: Extent::Word,
        context: Context::Data,
        example: "env:\n  - name: DB_PASSWORD\n    value: «swordfish»",
    },
    Form {
        clue: |text| text.has(&["kind: secret"]),
        pattern: r"(?m)^(?:data|stringData):\r?\n(?<value>(?:[ \t]+.*\n?)+)",
        extent: Extent::Pairs,
        context: Context::Random,
        example: "kind: Secret\ndata:\n  dsn: «{30}==»\ntype: Opaque",
    },
    Form {
        clue: |text| text.has_name() && text.has(&["</"]),
        pattern: r#"<(?:\w+:)?<NAME>(?: [\w:]+=\\*"[^"<>]*")*><ELEMENT_TEXT>"#,
        extent: Extent::Group,
        context: Context::Data,
        example: "<server><password>«sword fish»</password></server>",
    },
    Form {
        clue: |text| text.name_then(&[">", "</"]) && text.has(&["</"]),
        pattern: concat!(
            r"(?:(?:name|key)=<QUOTE>|<(?:key|name)>)<NAME>",
            r"(?:<QUOTE>>|</\w+>)\s*(?:<(?:string|value)>)?<ELEMENT_TEXT>",
        ),
        extent: Extent::Group,
        context: Context::Data,
        example: r#"<entry key="db.password">«swordfish»</entry>"#,
    },
    Form {
        clue: |text| text.name_then(&["value="]),
        pattern: r"<<NAME> value=",
        extent: Extent::Word,
        context: Context::Data,
        example: r#"<Password value="«swordfish»"/>"#,
    },
    Form {
        clue: |text| text.has_name() && text.has(&["- value:"]),
        pattern: r"- value: <QUOTE>(?<value>[^\n]*?)<QUOTE>\r?\n +name: <QUOTE><NAME>",
        extent: Extent::Group,
        context: Context::Data,
        example: "- value: «swordfish»\n  name: DB_PASSWORD",
    },
    Form {
        clue: |text| text.variable_then(": "),
        pattern: r"(?m)^[ \t]*(?<name>[A-Z0-9_]*(?:PASSWORD|PASS|PWD)): (?<value>[a-z][[:alnum:]]{5,})\r?$",
        extent: Extent::Group,
        context: Context::Data,
        example: "environment:\n  POSTGRES_PASSWORD: «swordfish»",
    },
    Form {
        clue: |text| text.has(&["variable \""]) && text.name_then(&["{"]),
        pattern: r#"variable "<NAME>" \{[^{}]*?\bdefault *= *<STRING>"#,
        extent: Extent::Word,
        context: Context::Data,
        example: "variable \"db_password\" {\n  type = string\n  default = \"«swordfish»\"\n}",
    },
];
