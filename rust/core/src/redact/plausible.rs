//! Tells a secret from the code, prose and placeholders that stand where secrets do.

/// A value, with the text that introduced it: `{before}{keyword}{lead}{value}{after}`.
pub struct Candidate<'a> {
    /// The start of the name that the keyword is part of: `DB_` in `DB_PASSWORD`.
    pub before: &'a str,
    pub keyword: &'a str,
    pub lead: &'a str,
    pub value: &'a str,
    pub after: &'a str,
    pub quoted: bool,
}

/// Words that stand for a secret, or describe one.
const STAND_INS: &[&str] = &[
    "any",
    "bool",
    "boolean",
    "bytes",
    "changeme",
    "empty",
    "false",
    "hidden",
    "nil",
    "none",
    "null",
    "optional",
    "pass",
    "passphrase",
    "passwd",
    "password",
    "pwd",
    "required",
    "secret",
    "str",
    "string",
    "text",
    "token",
    "true",
    "undefined",
];
/// Endings that make a name about a secret rather than hold one: `PASSWORD_FILE`, `tokenUrl`.
const DESCRIBING: &[&str] = &[
    "age", "arn", "count", "dir", "endpoint", "env", "error", "field", "file", "header", "hint", "id", "label", "len",
    "length", "message", "method", "mode", "name", "path", "policy", "prefix", "prompt", "ref", "regex", "rate",
    "size", "stdin", "ttl", "type", "uri", "url", "version",
];
/// What must come before "key" for it to be a credential, unlike `cache_key`.
const KEY_OWNERS: &[&str] = &[
    "access",
    "account",
    "admin",
    "api",
    "app",
    "auth",
    "client",
    "deploy",
    "encryption",
    "license",
    "master",
    "private",
    "secret",
    "service",
    "signing",
    "subscription",
    "x",
];

pub fn is_placeholder(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    let is_variable = |name: &str| name.starts_with(['{', '(']) || is_code_word(name);
    value.strip_prefix('$').is_some_and(is_variable)
        || value.starts_with('{')
        || (value.starts_with('<') && (value.contains('>') || is_code_word(&value[1..])))
        || (value.starts_with('%') && (value.ends_with('%') || value.len() <= 2 || value.starts_with("%(")))
        || !value.chars().any(char::is_alphanumeric)
        || ["[redacted", "your", "****", "xxxx", "...", "example", "placeholder"]
            .iter()
            .any(|mark| lower.contains(mark))
        || STAND_INS.contains(&lower.as_str())
}

/// Letter case and digits alternate far more often in generated text than in words.
pub fn is_generated(text: &str) -> bool {
    let is_change = |pair: &&[u8]| {
        let [left, right] = [pair[0], pair[1]];
        (left.is_ascii_lowercase() && right.is_ascii_uppercase())
            || (left.is_ascii_digit() && right.is_ascii_alphabetic())
            || (left.is_ascii_alphabetic() && right.is_ascii_digit())
    };
    let is_base32 = text.len() >= 16 && text.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
    let is_made_up = text.contains("EXAMPLE") || text.contains("XXXXXX");
    !is_made_up && (is_base32 || text.as_bytes().windows(2).filter(is_change).count() * 10 > text.len())
}

/// Only a secret can stand here.
pub fn stated(candidate: &Candidate<'_>) -> bool {
    !candidate.value.starts_with('-') || candidate.value.len() > 12
}

/// Prose: letters mixed with digits or symbols, as no ordinary word has them.
pub fn unusual(candidate: &Candidate<'_>) -> bool {
    let value = candidate.value;
    let is_mixed = value.contains(|c: char| c.is_ascii_digit() || "!#%&^@".contains(c))
        || (value.len() >= 12 && is_generated(value));
    let is_algorithm = ["argon2", "base64", "pbkdf2", "sha-", "sha2", "sha5", "aes-", "aes2"]
        .iter()
        .any(|name| value.to_ascii_lowercase().starts_with(name));
    value.len() >= 6
        && is_mixed
        && !is_algorithm
        && value.contains(|c: char| c.is_ascii_alphabetic())
        && !value.contains(' ')
        && !is_reference(candidate)
}

/// A long generated string.
pub fn random(candidate: &Candidate<'_>) -> bool {
    let value = candidate.value;
    value.len() >= 16 && !value.contains(' ') && is_generated(value) && !is_reference(candidate) && !is_code_word(value)
}

/// A bearer token or the Base64 of `user:password`.
pub fn encoded(candidate: &Candidate<'_>) -> bool {
    candidate.value.len() >= 8 && is_generated(candidate.value)
}

pub fn cookies(candidate: &Candidate<'_>) -> bool {
    let mut values = candidate.value.split(';').filter_map(|cookie| Some(cookie.split_once('=')?.1));
    values.any(|value| value.len() >= 12 && is_generated(value))
}

/// An assignment to a name that says "password". Even a plain word counts, where it is not code.
pub fn password(candidate: &Candidate<'_>) -> bool {
    let Candidate { keyword, lead, value, after, quoted, .. } = *candidate;
    if !names_a_secret(candidate) || is_reference(candidate) || value.len() < 4 {
        return false;
    }
    let is_variable = !lead.contains([' ', ':']) && keyword.starts_with(|c: char| c.is_ascii_uppercase());
    if keyword.len() <= "pass".len() {
        // Also a test result, a compiler pass and the working directory.
        return unusual(candidate) && (quoted || !is_code_word(value.trim_end_matches(|c: char| c.is_ascii_digit())))
            || (is_variable && !candidate.before.is_empty());
    }
    let ends_line = after.trim_start_matches(' ').chars().next().is_none_or(|c| "\r\n\x0b".contains(c));
    let is_setting = lead.contains(':') && ends_line && !value.contains('_') && !value.starts_with(char::is_uppercase);
    let is_sentence = value.contains(' ') && value.starts_with(char::is_uppercase);
    (quoted && !is_sentence) || (!quoted && (is_variable || is_setting)) || unusual(candidate)
}

/// An assignment to a name that says "token", "secret" or the like, which code uses for much else.
pub fn key(candidate: &Candidate<'_>) -> bool {
    let owner = candidate.before.trim_end_matches(['_', '-', '.']).to_ascii_lowercase();
    let is_variable = candidate.keyword.bytes().all(|byte| byte.is_ascii_uppercase()) && !owner.is_empty();
    let is_credential = KEY_OWNERS.iter().any(|name| owner.ends_with(name) && (name.len() > 1 || owner.len() == 1));
    let is_bare_key = candidate.keyword.eq_ignore_ascii_case("key") && !is_credential;
    if !names_a_secret(candidate) || is_reference(candidate) {
        false
    } else if is_bare_key {
        is_variable && !owner.ends_with("public") && !owner.ends_with("cache") && random(candidate)
    } else {
        random(candidate) || (candidate.value.len() >= 8 && unusual(candidate) && (candidate.quoted || is_variable))
    }
}

/// The keyword is a whole word of its name (not `bypass`), and the name does not end in "file".
fn names_a_secret(candidate: &Candidate<'_>) -> bool {
    let is_inside_word = candidate.keyword.len() <= "pass".len()
        && !candidate.keyword.eq_ignore_ascii_case("key")
        && candidate.before.ends_with(|c: char| c.is_ascii_lowercase())
        && candidate.keyword.starts_with(|c: char| c.is_ascii_lowercase());
    let ending = candidate.lead.split(|c: char| !c.is_ascii_alphanumeric() && !"_-.".contains(c)).next();
    let ending = ending.unwrap_or_default().to_ascii_lowercase();
    !is_inside_word && !DESCRIBING.iter().any(|word| ending.ends_with(word))
}

/// A path, a URL or an expression that fetches the secret.
fn is_reference(candidate: &Candidate<'_>) -> bool {
    let value = candidate.value;
    let name = value.trim_start_matches(['&', '*', '!', '@']).split(['(', '[', '<']).next().unwrap_or_default();
    let is_path = ["/", "./", "../", "~/"].iter().any(|start| value.starts_with(start))
        && value.split(['/', '.']).all(|step| step.len() < 12 || !is_generated(step));
    let is_dotted =
        name.contains(['.', ':']) && name.split(['.', ':', '?', '!']).all(|step| step.len() <= 3 || is_code_word(step));
    let is_call = value.contains(['(', '[', '<']) && (is_code_word(name) || name.is_empty());
    is_path || value.contains("://") || value.starts_with("arn:") || (!candidate.quoted && (is_dotted || is_call))
}

/// `snake_case`, `CONSTANT` or `camelCase` made of words.
fn is_code_word(text: &str) -> bool {
    let letters = text.bytes().filter(u8::is_ascii_alphabetic).count();
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    let capitals = text.bytes().filter(u8::is_ascii_uppercase).count();
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && letters > 0
        && (digits == 0 || (digits <= 2 && text.contains('_')))
        && (capitals == letters || capitals * 4 <= letters + 2)
}
