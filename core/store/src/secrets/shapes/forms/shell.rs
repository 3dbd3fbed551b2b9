//! Commands' arguments, `.netrc` and prose.

use crate::secrets::randomness::has_random_run;
use crate::secrets::shapes::extent::Extent;
use crate::secrets::shapes::form::Form;
use crate::secrets::shapes::judge::Context;

pub const FORMS: &[Form] = &[
    Form {
        clue: |text| text.has_flag(),
        pattern: r#"(?:^|[\s"'`])-<NAME>="#,
        extent: Extent::Word,
        context: Context::Data,
        example: "java -Ddb.password=«swordfish» -jar app.jar",
    },
    Form {
        clue: |text| text.has_flag(),
        pattern: r#"(?:^|[\s"'`])-<NAME>[ \t]+"#,
        extent: Extent::Word,
        context: Context::Code,
        example: "deploy --password «hunter22» now",
    },
    Form {
        clue: |text| text.has(&["curl"]) && text.has(&[" -", "\t-"]),
        pattern: r"\bcurl(?:\.exe)?<ARGUMENTS>(?:-[sSfkLvi]*[uU] *|--(?:proxy-)?user[ =])",
        extent: Extent::AfterUser(':'),
        context: Context::Data,
        example: "curl -s -u ada:«sword:fish» https://api.example",
    },
    Form {
        clue: |text| text.has(&["http -", "https -"]),
        pattern: r"\bhttps?<ARGUMENTS>(?:-a |--auth[ =])",
        extent: Extent::AfterUser(':'),
        context: Context::Data,
        example: "http -a ada:«swordfish» api.example",
    },
    Form {
        clue: |text| text.has(&["smbclient"]),
        pattern: r"\bsmbclient<ARGUMENTS>-U *",
        extent: Extent::AfterUser('%'),
        context: Context::Data,
        example: "smbclient //nas/share -U ada%«swordfish»",
    },
    // With a space after it, these programs' `-p` asks for the password, and the next word is something else.
    Form {
        clue: |text| text.has(&["mysql", "mariadb", "7z", "rar "]) && text.has(&[" -p"]),
        pattern: r"\b(?:mysql\w*|mariadb[\w-]*|7za?|(?:un)?rar)<ARGUMENTS>-p",
        extent: Extent::Word,
        context: Context::Data,
        example: "mysqldump -u root -p«swordfish» app",
    },
    Form {
        clue: |text| {
            text.has(&[" -p", " -a ", " -w "])
                && text.has(&[
                    "sshpass",
                    " login",
                    "mongo",
                    "redis-cli",
                    "valkey-cli",
                    "ldap",
                    "sqlcmd",
                    "zip ",
                    "mosquitto_",
                ])
        },
        pattern: concat!(
            r"\b(?:sshpass +-p|(?:(?:docker|podman|az|oc|cf|registry) login",
            r"|mongo(?:sh|dump|restore|import|export)?)<ARGUMENTS>-p ",
            r"|(?:redis|valkey)-cli<ARGUMENTS>-a |ldap[a-z]+<ARGUMENTS>-w ",
            r"|(?:sqlcmd|(?:un)?zip|mosquitto_[ps]ub)<ARGUMENTS>-P) *",
        ),
        extent: Extent::Word,
        context: Context::Data,
        example: "docker login -u ada -p «swordfish» registry.example",
    },
    Form {
        clue: |text| {
            text.has(&[" pass:", "htpasswd -", "convertto-securestring", "ssh-keygen -", "openssl enc"])
        },
        pattern: concat!(
            r"-(?:pass(?:in|out)?|password) pass:|openssl enc<ARGUMENTS>-k |ssh-keygen<ARGUMENTS>-N ",
            r"|\bhtpasswd -\w*b\w* \S+ \S+ |ConvertTo-SecureString (?:-(?:String|AsPlainText|Force) )*",
        ),
        extent: Extent::Word,
        context: Context::Data,
        example: "openssl rsa -passin pass:«swordfish» -in key.pem",
    },
    Form {
        clue: |text| text.has(&["--password-stdin", "--with-token", "sudo -s", "chpasswd"]),
        pattern: concat!(
            r#"\b(?:echo|printf)(?: -n| '?%s'?)? ["']?(?:\w+:)?(?<value>[^\n|]*?)["']? *\|[^\n|]*"#,
            r"(?:--password-stdin|--with-token|sudo -S|chpasswd)",
        ),
        extent: Extent::Group,
        context: Context::Data,
        example: "echo '«sword fish»' | docker login -u ada --password-stdin",
    },
    Form {
        clue: |text| text.has(&["login "]) && text.has(&["machine ", "default"]) && text.has(&["password"]),
        pattern: r"\b(?:machine\s+\S+|default)\s+login\s+\S+\s+password[ \t]+",
        extent: Extent::Word,
        context: Context::Data,
        example: "machine api.example\n  login ada\n  password «swordfish»",
    },
    Form {
        clue: |text| text.has(&["vault login", "net user", "lftp -"]),
        pattern: r"vault login |net user \S+ |lftp -u [^\s,]+,",
        extent: Extent::Word,
        context: Context::Loose,
        example: "vault login «{24}»",
    },
    // Prose, and commands that take a name and then its value
    Form {
        clue: |text| text.after_name(|rest| rest.starts_with([' ', '\t']) && has_random_run(rest)),
        pattern: concat!(
            r"<NAME>(?: (?:for|of|on) (?:the |my |our )?[\w.@-]+)?",
            r"(?:[ \t]+(?:is now|is|was|to|--body|--value|-b|\|))?:?[ \t]+",
        ),
        extent: Extent::Word,
        context: Context::Prose,
        example: "The password for staging is «{12}».",
    },
];
