//! The table of providers' tokens, which are known by how they start wherever they stand.

pub struct Token {
    pub prefixes: &'static [&'static str],
    /// A regex for what follows the prefix.
    body: &'static str,
    /// A body, in the notation of `tests.rs`, that is tested with every prefix.
    #[cfg_attr(not(test), expect(dead_code))]
    pub example: &'static str,
}

impl Token {
    /// The names of the regex's groups.
    pub const WHOLE: &str = "whole";
    pub const BODY: &str = "body";

    pub fn regex(&self) -> String {
        // A token may directly follow an escape such as `\n` or `%3D`, or a terminal's colour code.
        let boundary = r"(?:^|[^[:alnum:]]|\\[nrt]|%[[:xdigit:]]{2}|\[[0-9;]{0,12}m)";
        let prefixes: Vec<_> = self.prefixes.iter().map(|prefix| regex::escape(prefix)).collect();
        format!("{boundary}(?<{}>(?:{})(?<{}>{}))", Self::WHOLE, prefixes.join("|"), Self::BODY, self.body)
    }
}

const fn token(prefixes: &'static [&'static str], body: &'static str, example: &'static str) -> Token {
    Token { prefixes, body, example }
}

#[rustfmt::skip]
pub const TOKENS: &[Token] = &[
    // OpenAI, Anthropic, OpenRouter, DeepSeek and others
    token(&["sk-"], r"[\w-]{20,}", "ant-api03-{40}_{20}-{8}"),
    // Groq, xAI, Perplexity, Replicate, NVIDIA, Cerebras, Tavily, Pinecone, LangSmith
    token(
        &["gsk_", "xai-", "pplx-", "r8_", "nvapi-", "csk-", "tvly-", "pcsk_", "lsv2_"],
        r"[\w-]{30,}",
        "{48}",
    ),
    // Hugging Face
    token(&["hf_", "api_org_"], r"\w{30,}", "{34}"),
    // GitHub
    token(&["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"], r"\w{20,}", "{36}"),
    // GitLab
    token(
        &["glpat-", "gldt-", "glrt-", "glptt-", "glcbt-", "gloas-", "glagent-", "GR1348941"],
        r"[\w-]{16,}(?:\.\w{2}\.\w{9})?",
        "{20}",
    ),
    // Atlassian and Bitbucket
    token(&["ATATT3", "ATCTT3", "ATBB"], r"[\w=-]{24,}", "{60}={8}"),
    // AWS: access keys, then Bedrock's
    token(&["AKIA", "ASIA", "ABIA", "ACCA"], r"[A-Z0-9]{16,}", "{16 upper}"),
    token(&["ABSK", "bedrock-api-key-"], r"[[:alnum:]+/]{60,}=*", "{110}=="),
    // Google: API keys, OAuth secrets, access tokens and refresh tokens
    token(&["AIza"], r"[\w-]{30,}", "Sy{33}"),
    token(&["GOCSPX-", "ya29.", "1//0"], r"(?:c\.)?[\w-]{20,}(?:\.[\w-]+)*", "{28}"),
    // Alibaba Cloud, Tencent Cloud
    token(&["LTAI", "AKID"], r"[[:alnum:]]{16,}", "{20}"),
    // DigitalOcean
    token(&["dop_v1_", "doo_v1_", "dor_v1_"], r"[[:alnum:]]{40,}", "{64 hex}"),
    // Fly.io, Heroku, Netlify, Render, Pulumi, Tailscale
    token(&["fo1_", "fm2_", "HRKU-", "nfp_", "rnd_", "pul-", "tskey-"], r"[\w+/-]{24,}=*", "{40}"),
    // Supabase, PlanetScale, Neon, Databricks
    token(&["sbp_", "sb_secret_", "pscale_tkn_", "pscale_pw_", "napi_", "dapi"], r"[\w-]{30,}", "{40 hex}"),
    // HashiCorp Vault, Doppler, 1Password
    token(
        &["hvs.", "hvb.", "hvr.", "dp.pt.", "dp.st.", "dp.sa.", "dp.ct.", "ops_eyJ"],
        r"(?:\w+\.)?[\w-]{24,}",
        "{44}",
    ),
    // age
    token(&["AGE-SECRET-KEY-"], r"[\w-]{40,}", "1{58 upper}"),
    // Stripe
    token(&["sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"], r"[\w+/]{16,}=*", "{24}"),
    // Square, Shopify
    token(&["sq0atp-", "sq0csp-", "shpat_", "shpca_", "shppa_", "shpss_"], r"[\w-]{22,}", "{32 hex}"),
    // Slack
    token(
        &["xoxb-", "xoxp-", "xoxa-", "xoxs-", "xoxr-", "xoxc-", "xoxe-", "xapp-"],
        r"[\w-]{10,}",
        "2048-{24}",
    ),
    // SendGrid
    token(&["SG."], r"[\w-]{16,}\.[\w-]{16,}|[\w-]{40,}", "{22}.{43}"),
    // Mailgun, Twilio
    token(&["key-", "SK"], r"[0-9a-f]{32}\b", "{32 hex}"),
    // Brevo
    token(&["xkeysib-", "xsmtpsib-"], r"[\w-]{40,}", "{64 hex}-{16}"),
    // npm, RubyGems, Docker Hub, JFrog
    token(&["npm_", "rubygems_", "AKCp"], r"[[:alnum:]]{30,}", "{36}"),
    token(&["dckr_pat_", "dckr_oat_"], r"[\w-]{24,}", "{27}"),
    // PyPI
    token(&["pypi-"], r"[\w-]{40,}", "AgEIcHlwaS5vcmc{60}"),
    // Sentry, Grafana, New Relic, PostHog, SonarQube
    token(
        &["sntrys_", "sntryu_", "glsa_", "glc_", "NRAK-", "phx_", "sqp_", "squ_", "sqa_"],
        r"[\w+/=]{26,}",
        "{40}",
    ),
    // Linear, Notion, Figma, Postman, CircleCI, Buildkite
    token(&["lin_api_", "ntn_", "figd_", "PMAK-", "CCIPAT_", "bkua_"], r"[\w-]{32,}", "{40}"),
    // JSON Web Tokens
    token(
        &["eyJ"],
        r"[\w-]{10,}(?:\.[\w-]*){1,3}\.[\w-]+|[\w-]{10,}\.[\w-]{20,}|[\w-]{40,}",
        "{17}.eyJ{30}.{43}",
    ),
];
