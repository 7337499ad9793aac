//! Samples for every rule. Secrets are made at run time, so that none is committed.

use std::collections::BTreeSet;

use super::redact;
use super::rules::{Form, RULES};

fn made_up(length: usize, seed: u64) -> String {
    const ALPHABET: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    let draw = |at: usize| xxhash_rust::xxh3::xxh3_64_with_seed(&at.to_le_bytes(), seed) as usize;
    (0..length).map(|at| char::from(ALPHABET[draw(at) % ALPHABET.len()])).collect()
}

/// The kind, and a text with `@@` for the secret.
const INTRODUCED: &[(&str, &str)] = &[
    ("password", "postgres://app:@@@db.test:5432/app"),
    ("password", "DB_HOST=db\nDB_PASSWORD=@@\nDB_PORT=5432"),
    ("password", "SMTP_PASS=@@"),
    ("password", "Server=db;Password=@@;Encrypt=true"),
    ("password", r#"{"password": "@@", "port": 1}"#),
    ("password", r#"{"out": "{\"password\": \"@@\"}\n"}"#),
    ("password", "\x1b[36mPASSWORD\x1b[0m=\x1b[33m@@\x1b[0m"),
    ("password", "<Password>@@</Password>"),
    ("password", "**Password:** @@"),
    ("password", "- name: DB_PASSWORD\n  value: @@"),
    ("password", "mongosh --password @@ --quiet"),
    ("password", "curl -s -u dev:@@ localhost"),
    ("password", "sshpass -p '@@' ssh host"),
    ("password", "mysql -u root -p@@ app"),
    ("password", "docker login -u dev -p @@"),
    ("password", "redis-cli -a @@ ping"),
    ("password", "The password for staging is @@."),
    ("password", "DB 비번은 @@이고"),
    ("credential", "-H 'Authorization: Bearer @@'"),
    ("webhook", "hooks.slack.com/services/T01/B02/@@"),
    ("secret", "client_secret: >-\n  @@\nscope: read"),
    ("secret", "X-Api-Key: @@"),
    ("secret", "MAILER_KEY=@@"),
    ("secret", "/a.zip?sig=@@&expires=1"),
    ("secret", "Use the API key `@@` here."),
    ("secret", "배포 토큰은 @@입니다"),
];

#[test]
fn only_the_value_is_replaced() {
    for (kind, sample) in INTRODUCED {
        for seed in 0..50 {
            let text = sample.replacen("@@", &made_up(24, seed), 1);
            assert_eq!(redact(&text), sample.replacen("@@", &format!("[REDACTED:{kind}]"), 1), "{text}");
        }
    }
}

#[test]
fn vendor_tokens_are_hidden_wherever_they_stand() {
    for rule in RULES {
        let Form::Token { length, .. } = rule.form else { continue };
        for prefix in rule.keywords {
            for context in ["@@", "Try @@.", "\x1b[32m@@\x1b[0m", r#""done\n@@\n""#, "배포할 때 @@를", "TOKEN=@@"]
            {
                let text = context.replace("@@", &format!("{prefix}{}", made_up(length + 4, 1)));
                assert_eq!(redact(&text), context.replace("@@", &format!("[REDACTED:{}]", rule.kind)));
            }
            let words = format!("{prefix}some-long-name-made-of-ordinary-words-and-nothing-else-at-all-in-it");
            assert_eq!(redact(&words), words);
        }
    }
}

#[test]
fn passwords_that_people_choose_are_hidden() {
    let word = ["sword", "fish"].concat();
    for (sample, secret) in [
        ("DB_PASSWORD=@@", word.clone()),
        ("password: @@\npool: 5", word.clone()),
        (r#"password = "@@""#, format!(r#"{word} and \"more\" words"#)),
        ("the password is @@ today", format!("{word}42")),
        ("PASSWORD=@@", format!("a,{word};b&c")),
        ("PASSWORD=@@", made_up(5000, 2)),
    ] {
        assert_eq!(redact(&sample.replace("@@", &secret)), sample.replace("@@", "[REDACTED:password]"));
    }
}

#[test]
fn key_blocks_and_cookies_go_whole() {
    let [begin, end] = ["BEGIN", "END"].map(|edge| format!("-----{edge} RSA {} KEY-----", "PRIVATE"));
    let body = [made_up(64, 1), made_up(64, 2)].join("\n");
    assert_eq!(redact(&format!("{begin}\n{body}\n{end}\nok")), format!("{begin}\n[REDACTED:private-key]\n{end}\nok"));
    assert_eq!(redact(&format!("{begin}\n{body}\ncut short")), format!("{begin}\n[REDACTED:private-key]\ncut short"));
    assert_eq!(redact(&format!("Cookie: a=b; sid={}\nok", made_up(32, 3))), "Cookie: [REDACTED:cookie]\nok");
}

#[test]
fn every_kind_has_a_sample() {
    let sampled: BTreeSet<&str> = INTRODUCED.iter().map(|(kind, _)| *kind).chain(["cookie"]).collect();
    for rule in RULES.iter().filter(|rule| matches!(rule.form, Form::Introduced { .. })) {
        assert!(sampled.contains(rule.kind), "{}", rule.kind);
    }
}

#[test]
fn look_alikes_stay() {
    for text in [
        "max_tokens = 4096",
        "tokenizer=bert",
        "interface Login { token: string; password: string }",
        "def login(user: str, password: str) -> Session:",
        "connect(user=user, password=password)",
        r#"password = os.environ["DB_PASSWORD"]"#,
        "self.api_key = settings.billing_api_key",
        "let token = lexer.next_token()?;",
        "token = refreshAccessTokenForUser",
        "DB_PASSWORD=${DB_PASSWORD} API_KEY=<YOUR_KEY> PASSWORD_FILE=/run/secrets/db",
        "postgres://app:$DB_PASSWORD@db/app and http://localhost:3000/@dev",
        "Authorization: Bearer $API_TOKEN",
        "ssh -p 2222 host && mysql -u root -p app_dev",
        "The password is hashed with argon2. Password: see the vault.",
        "비밀번호는 암호화해서 저장합니다",
        "cache_key = \"user-3f9a1c07b2e44d18\"",
        "--- PASS: TestRetry2 (0.01s)",
        "PWD=/home/dev/app2",
        "Cookie: theme=dark",
        "password: [REDACTED:password]",
    ] {
        assert_eq!(redact(text), text);
    }
}
