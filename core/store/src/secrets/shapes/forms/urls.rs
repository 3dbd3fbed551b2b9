//! URLs and connection strings.

use crate::secrets::randomness::has_random_run;
use crate::secrets::shapes::extent::Extent;
use crate::secrets::shapes::form::Form;
use crate::secrets::shapes::judge::Context;

pub const FORMS: &[Form] = &[
    Form {
        clue: |text| {
            text.has(&["hooks.slack.com/", "/api/webhooks/", ".office.com/webhook", "hooks.zapier.com/"])
        },
        pattern: concat!(
            r"(?:hooks\.slack\.com/(?:services|workflows|triggers)|discord(?:app)?\.com/api/webhooks",
            r"|\.office\.com/webhook(?:b2)?|hooks\.zapier\.com/hooks/catch)/(?<value>[\w/@-]{12,})",
        ),
        extent: Extent::Group,
        context: Context::Token,
        example: "Post to https://hooks.slack.com/services/«T0A1/B0C2/{24}».",
    },
    Form {
        clue: |text| text.word_has("://", '@') || text.word_has(r":\/\/", '@'),
        pattern: r#":(?://|\\/\\/)[^\s:/?#"'\[]*:(?<value>(?:[^\s:]|:[^\s/]|:/[^\s/])*@[^\s:@]*)"#,
        extent: Extent::UrlPassword,
        context: Context::Data,
        example: "amqp://app:«p@s/s#{6}»@queue.example:5672/main",
    },
    Form {
        clue: |text| text.word_has("://", '@'),
        pattern: r"://(?<value>[\w-]{12,})(?::(?:x-oauth-basic)?)?@",
        extent: Extent::Group,
        context: Context::Random,
        example: "git clone https://«{40 hex}»@git.example/app",
    },
    Form {
        clue: |text| text.has(&["@tcp(", "@unix("]),
        pattern: r"\w:(?<value>\S+)@(?:tcp|unix)\(",
        extent: Extent::Group,
        context: Context::Data,
        example: "app:«sword/fish»@tcp(db:3306)/app",
    },
    Form {
        clue: |text| text.has(&["jdbc:oracle", "sqlplus"]),
        pattern: r"(?:jdbc:oracle:\w+:|sqlplus (?:-\w+ )*)\w+/(?<value>[^\s@]+)",
        extent: Extent::Group,
        context: Context::Data,
        example: "sqlplus scott/«swordfish»@orcl",
    },
    Form {
        clue: |text| text.assigns_after(&['?', '&', ';']),
        pattern: r#"(?:\?|\S&|&amp;)<NAME>=(?<value>[^\s&#"'`<>\\)]*[^\s&#"'`<>\\).,;])"#,
        extent: Extent::Group,
        context: Context::Data,
        example: "https://api.example/login?user=ada&password=«swordfish»&next=home",
    },
    Form {
        clue: |text| text.has(&["sig=", "signature="]),
        pattern: r"[?&;](?i:sig|(?:x-amz-|x-goog-|oauth_)?signature)=(?<value>[\w%+/=~.-]{11,}[\w=])",
        extent: Extent::Group,
        context: Context::Opaque,
        example: "https://files.example/a?sv=2024&sig=«{20}%2B{20}%3D»&sp=r",
    },
    Form {
        clue: |text| ["key=", "code=", "sid="].iter().any(|name| text.after(name, has_random_run)),
        pattern: r"[?&](?:key|code|sid)=(?<value>[\w%+/=~.-]{11,}[\w=])",
        extent: Extent::Group,
        context: Context::Random,
        example: "https://maps.example/js?key=«{24}»&v=3",
    },
    Form {
        clue: |text| text.has(&["pwd={", "password={"]),
        pattern: r"; ?(?i:pwd|password)=\{(?<value>(?:[^}\n]|\}\})+)",
        extent: Extent::Group,
        context: Context::Loose,
        example: "Server=db;Pwd={«a;b=c{8}!1»};",
    },
    Form {
        clue: |text| text.assigns_after(&[';', ' ']) && text.has(&[";", "host=", "user=", "dbname="]),
        pattern: r"(?:=[^\s;]*; ?|\b(?:host|port|user|dbname)=[^\s,]+ )<NAME>=",
        extent: Extent::Field,
        context: Context::Data,
        example: "Server=db;Uid=sa;Pwd=«swordfish»;Initial Catalog=app",
    },
    Form {
        clue: |text| text.has(&[":5432:"]),
        pattern: r"(?m)^[\w.*-]+:5432:[\w*-]+:[\w-]+:",
        extent: Extent::Word,
        context: Context::Data,
        example: "db.example:5432:*:app:«swordfish»",
    },
    Form {
        clue: |text| text.word_has(":", '@') && text.after(":", has_random_run),
        pattern: r#"(?:^|[\s"'=])[\w.-]+:(?<value>[^\s/@:"'][^\s@"']*)@[\w.-]+[:/]"#,
        extent: Extent::Group,
        context: Context::Random,
        example: "app:«{12}»@db.example:5432/shop",
    },
];
