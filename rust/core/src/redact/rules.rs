//! What a secret looks like. A new form is one row here and its samples in `tests.rs`.

use super::plausible::{self, Candidate};

pub struct Rule {
    pub kind: &'static str,
    /// The rule is tried wherever one of these stands, in any letter case.
    pub keywords: &'static [&'static str],
    pub form: Form,
}

pub enum Form {
    /// The keyword is a vendor's prefix. At least `length` characters follow: letters, digits, `-`,
    /// `_` and `extra`.
    Token { length: usize, extra: &'static str },
    /// After the keyword comes `lead`, a pattern, and then a value that `is_secret` judges.
    Introduced { lead: &'static str, value: Value, is_secret: fn(&Candidate<'_>) -> bool },
    /// The body of a PEM or PGP block.
    KeyBlock,
}

/// Where an introduced value ends.
#[derive(Clone, Copy)]
pub enum Value {
    /// At its closing quote or, when bare, at white space or a separator.
    Word,
    /// At the `@` before a URL's host.
    BeforeHost,
    /// At the end of the line, or at a quote.
    Line,
}

const fn token(kind: &'static str, keywords: &'static [&'static str], length: usize, extra: &'static str) -> Rule {
    Rule { kind, keywords, form: Form::Token { length, extra } }
}

const fn after(
    kind: &'static str,
    keywords: &'static [&'static str],
    lead: &'static str,
    value: Value,
    is_secret: fn(&Candidate<'_>) -> bool,
) -> Rule {
    Rule { kind, keywords, form: Form::Introduced { lead, value, is_secret } }
}

/// The rest of a name, then `=`, `:`, `=>`, an XML tag's end, a YAML block or Kubernetes' `value:`.
const ASSIGNED: &str = r#"(?:(?-i:[A-Z0-9_.-])[\w.-]{0,30})?(?:\\*["'`\]*]{0,2} *(?::=|=>|: *[>|]-?\s+|: *(?:str|string) *=|:\*\*|[:=])|>|"?,?\s+"?value"?:) *"#;
const PASSWORD: &[&str] = &["pass", "passwd", "password", "passphrase", "pwd"];
const KEY: &[&str] = &["secret", "token", "key", "credential", "auth", "signature", "sig", "sessionid"];

#[rustfmt::skip]
pub static RULES: &[Rule] = &[
    Rule { kind: "private-key", keywords: &["PRIVATE KEY-----", "PRIVATE KEY BLOCK-----"], form: Form::KeyBlock },

    token("1password",    &["ops_eyJ"], 40, "+/="),
    token("age",          &["AGE-SECRET-KEY-1"], 50, ""),
    token("anthropic",    &["sk-ant-"], 24, ""),
    token("atlassian",    &["ATATT3"], 40, "="),
    token("aws",          &["AKIA", "ASIA"], 16, ""),
    token("databricks",   &["dapi"], 32, ""),
    token("digitalocean", &["dop_v1_", "doo_v1_"], 40, ""),
    token("docker",       &["dckr_"], 24, ""),
    token("doppler",      &["dp.pt.", "dp.st."], 32, "."),
    token("figma",        &["figd_"], 32, ""),
    token("github",       &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"], 30, ""),
    token("gitlab",       &["glpat-", "glrt-", "gldt-"], 20, "."),
    token("google",       &["AIza", "GOCSPX-", "ya29."], 24, "."),
    token("grafana",      &["glsa_", "glc_"], 32, "+/="),
    token("groq",         &["gsk_"], 40, ""),
    token("heroku",       &["HRKU-"], 32, ""),
    token("huggingface",  &["hf_"], 30, ""),
    token("jwt",          &["eyJ"], 36, ".="),
    token("langsmith",    &["lsv2_"], 32, ""),
    token("linear",       &["lin_api_"], 32, ""),
    token("netlify",      &["nfp_"], 32, ""),
    token("notion",       &["ntn_"], 40, ""),
    token("npm",          &["npm_"], 36, ""),
    token("nvidia",       &["nvapi-"], 40, ""),
    token("openai",       &["sk-"], 30, ""),
    token("postman",      &["PMAK-"], 40, ""),
    token("pypi",         &["pypi-Ag"], 40, ""),
    token("replicate",    &["r8_"], 32, ""),
    token("rubygems",     &["rubygems_"], 40, ""),
    token("sendgrid",     &["SG."], 60, "."),
    token("sentry",       &["sntrys_", "sntryu_"], 40, "+/="),
    token("shopify",      &["shpat_", "shpss_"], 32, ""),
    token("slack",        &["xoxb-", "xoxp-", "xoxe-", "xoxc-", "xapp-"], 24, ""),
    token("stripe",       &["sk_live_", "sk_test_", "rk_live_", "whsec_"], 20, ""),
    token("supabase",     &["sbp_", "sb_secret_"], 24, ""),
    token("tailscale",    &["tskey-"], 24, ""),
    token("vault",        &["hvs."], 24, ""),

    after("password", &["://"], r"[^\s/:@]*:", Value::BeforeHost, plausible::stated),
    after("password", PASSWORD, ASSIGNED, Value::Word, plausible::password),
    after("password", &["--password", "--passphrase"], " +", Value::Word, plausible::unusual),
    after("password", &["curl "], r#"(?:[^\n]*? )?(?:-u *|--user[ =])["']?[^\s:]*:"#, Value::Word, plausible::stated),
    after("password", &["sshpass "], "-p *", Value::Word, plausible::stated),
    after("password", &["mysql", "mariadb"], r"\w* (?:[^\n|;&]*? )?(?-i:-p)", Value::Word, plausible::unusual),
    after("password", &["docker login"], r"[^\n|;&]*? -p +", Value::Word, plausible::stated),
    after("password", &["redis-cli"], r"[^\n|;&]*? -a +", Value::Word, plausible::stated),
    after("password", &["password", "passphrase"], r"(?:(?: (?:for|of|to|on)(?: [\w-]+){1,3})? (?:is|was|to)(?: now)?:?)? +", Value::Word, plausible::unusual),
    after("password", &["비밀번호", "비번", "암호", "패스워드"], "(?:는|은|를|을|가|이)? *[:=]? *", Value::Word, plausible::unusual),

    after("credential", &["bearer ", "authorization: basic ", "authorization: token "], " *", Value::Word, plausible::encoded),
    after("cookie", &["cookie"], r#"\\*["']?: *\\*["']?"#, Value::Line, plausible::cookies),
    after("webhook", &["hooks.slack.com/", "/api/webhooks/"], r"(?:\w+/)+", Value::Word, plausible::random),
    after("secret", KEY, ASSIGNED, Value::Word, plausible::key),
    after("secret", &["secret", "token", "api key", "api-key", "access key"], r"(?: is| was)?:? +", Value::Word, plausible::random),
    after("secret", &["토큰", "시크릿", "API 키"], "(?:는|은|를|을|가|이)? *[:=]? *", Value::Word, plausible::random),
];
