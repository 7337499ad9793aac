//! Replaces secrets by `[REDACTED:<kind>]`, and leaves everything else byte for byte.
//!
//! One Aho-Corasick pass finds keywords. Only then does a rule look at the text, and only then is
//! its pattern compiled: a hook has no time to compile rules that it will not need.

mod plausible;
mod rules;
mod scan;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use regex_lite::Regex;

use rules::RULES;

struct Scanner {
    keywords: AhoCorasick,
    /// The rule behind each keyword.
    owners: Vec<usize>,
    /// Each rule's pattern, once it has been needed.
    patterns: Vec<OnceLock<Regex>>,
}

static SCANNER: LazyLock<Scanner> = LazyLock::new(|| {
    let (owners, keywords): (Vec<usize>, Vec<&str>) = (RULES.iter().enumerate())
        .flat_map(|(owner, rule)| rule.keywords.iter().map(move |keyword| (owner, *keyword)))
        .unzip();
    let keywords = AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .kind(Some(AhoCorasickKind::NoncontiguousNFA)) // The quickest to build.
        .dense_depth(1)
        .prefilter(false)
        .build(keywords)
        .expect("a few hundred keywords fit an automaton");
    Scanner { keywords, owners, patterns: RULES.iter().map(|_| OnceLock::new()).collect() }
});

pub fn redact(text: &str) -> Cow<'_, str> {
    let secrets = find(&without_escapes(text));
    if secrets.is_empty() {
        return text.into();
    }
    let mut clean = String::with_capacity(text.len());
    let mut copied = 0;
    for (secret, kind) in secrets {
        if secret.start >= copied {
            clean.extend([&text[copied..secret.start], "[REDACTED:", kind, "]"]);
        }
        copied = copied.max(secret.end);
    }
    clean.push_str(&text[copied..]);
    clean.into()
}

/// Secrets by position. Where two start together, the earlier rule names the kind.
fn find(text: &str) -> Vec<(Range<usize>, &'static str)> {
    let scanner = &*SCANNER;
    let mut secrets: Vec<(Range<usize>, usize)> = Vec::new();
    let mut reached = vec![0; RULES.len()];
    for keyword in scanner.keywords.find_overlapping_iter(text) {
        let owner = scanner.owners[keyword.pattern().as_usize()];
        // Not rescanning what a rule has already claimed keeps the time linear.
        if keyword.start() >= reached[owner]
            && let Some(secret) = scan::secret_at(&RULES[owner], &scanner.patterns[owner], text, keyword.range())
        {
            reached[owner] = secret.end;
            secrets.push((secret, owner));
        }
    }
    secrets.sort_by_key(|(secret, owner)| (secret.start, *owner));
    secrets.into_iter().map(|(secret, owner)| (secret, RULES[owner].kind)).collect()
}

/// A copy of the same length in which colour codes and `\n` escapes no longer touch a secret.
fn without_escapes(text: &str) -> Cow<'_, str> {
    let mut copy = Cow::Borrowed(text);
    for at in memchr::memchr2_iter(0x1b, b'\\', text.as_bytes()) {
        let rest = &text[at..];
        let colour = ["\x1b[", "\\u001b[", "\\u001B[", "\\x1b[", "\\033["].iter().find_map(|start| {
            let arguments = rest.strip_prefix(start)?.bytes().take_while(|b| b.is_ascii_digit() || *b == b';').count();
            let length = start.len() + arguments;
            rest.as_bytes().get(length)?.is_ascii_alphabetic().then_some(length + 1)
        });
        if let Some(length) = colour {
            copy.to_mut().replace_range(at..at + length, &" ".repeat(length));
        } else if ["\\n", "\\r", "\\t"].iter().any(|escape| rest.starts_with(escape)) {
            // White space that ends a bare value but, unlike a real line break, not a quoted one.
            copy.to_mut().replace_range(at..at + 2, "\x0b\x0b");
        }
    }
    copy
}

#[cfg(test)]
mod tests;
