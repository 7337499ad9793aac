//! Finds where a secret starts and ends, given a rule and one of its keywords.

use std::ops::Range;
use std::sync::OnceLock;

use regex_lite::Regex;

use super::plausible::{self, Candidate};
use super::rules::{Form, Rule, Value};
use crate::text::head;

/// How far past a keyword a rule looks before it decides. This bounds the work per keyword.
const REACH: usize = 256;

pub fn secret_at(rule: &Rule, pattern: &OnceLock<Regex>, text: &str, keyword: Range<usize>) -> Option<Range<usize>> {
    let rest = &text[keyword.end..];
    match rule.form {
        Form::Token { length, extra } => {
            let is_prefix = rule.keywords.contains(&&text[keyword.clone()])
                && !text[..keyword.start].ends_with(|c: char| c.is_ascii_alphanumeric());
            let start = token_body(head(rest, length.max(64) + 1), extra);
            (is_prefix && start.len() >= length && plausible::is_generated(start))
                .then(|| keyword.start..keyword.end + token_body(rest, extra).len())
        }
        Form::KeyBlock => key_block(rest).map(|body| shifted(body, keyword.end)),
        Form::Introduced { lead, value, is_secret } => {
            let pattern =
                pattern.get_or_init(|| Regex::new(&format!("(?i)^(?:{lead})")).expect("every rule is tested"));
            let start = keyword.end + pattern.find(head(rest, REACH))?.end();
            let rest = &text[start..];
            let (seen, quoted) = value_span(value, head(rest, REACH))?;
            let name_start = (text[..keyword.start].bytes().rev().take(40))
                .take_while(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(byte))
                .count();
            let candidate = Candidate {
                before: &text[keyword.start - name_start..keyword.start],
                keyword: &text[keyword.clone()],
                lead: &text[keyword.end..start],
                value: &rest[seen.clone()],
                after: &rest[seen.end..],
                quoted,
            };
            if plausible::is_placeholder(candidate.value) || !is_secret(&candidate) {
                return None;
            }
            let whole = if seen.end + 8 < REACH { seen } else { value_span(value, rest)?.0 };
            Some(shifted(whole, start))
        }
    }
}

fn shifted(range: Range<usize>, by: usize) -> Range<usize> {
    range.start + by..range.end + by
}

fn token_body<'a>(text: &'a str, extra: &str) -> &'a str {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_' && !extra.contains(c));
    text[..end.unwrap_or(text.len())].trim_end_matches('.')
}

/// Up to the closing line or, in a block that was cut short, as far as the Base64 goes.
fn key_block(text: &str) -> Option<Range<usize>> {
    let block = match text.split_once("-----") {
        Some((block, next)) if next.starts_with("END") => block,
        Some((block, _)) => base64_start(block),
        None => base64_start(text),
    };
    let start = block.len() - block.trim_start().len();
    let has_key = block.split_whitespace().any(|line| line.len() >= 16 && plausible::is_generated(line));
    has_key.then(|| start..block.trim_end().len())
}

fn base64_start(text: &str) -> &str {
    let is_part = |word: &&str| word.trim().is_empty() || plausible::is_generated(word) || word.ends_with(": ");
    let length = text.split_inclusive(char::is_whitespace).take_while(is_part).map(str::len).sum();
    &text[..length]
}

/// The value at the start of `text`, and whether it is quoted.
fn value_span(value: Value, text: &str) -> Option<(Range<usize>, bool)> {
    let until = |is_end: fn(char) -> bool| &text[..text.find(is_end).unwrap_or(text.len())];
    let (span, quoted) = match value {
        Value::BeforeHost => (0..until(|c| c.is_whitespace() || "/\"'".contains(c)).rfind('@')?, false),
        Value::Line => (0..until(|c| "\r\n\x0b\"'`\\".contains(c)).len(), false),
        Value::Word => quoted_span(text).map_or_else(|| (0..bare_word(text).len(), false), |span| (span, true)),
    };
    (!span.is_empty()).then_some((span, quoted))
}

/// A quote may be escaped, as in JSON inside JSON. Its closing twin is then escaped alike.
fn quoted_span(text: &str) -> Option<Range<usize>> {
    let escapes = text.bytes().take_while(|byte| *byte == b'\\').count();
    let quote = *text.as_bytes().get(escapes).filter(|byte| b"\"'`".contains(byte))?;
    let start = escapes + 1;
    let mut backslashes = 0;
    for (at, byte) in text.bytes().enumerate().skip(start) {
        match byte {
            b'\n' | b'\r' => return Some(start..at),
            _ if byte == quote && backslashes % (2 * escapes + 2) == escapes => return Some(start..at - escapes),
            b'\\' => backslashes += 1,
            _ => backslashes = 0,
        }
    }
    Some(start..text.len())
}

/// A separator ends a bare value only before the next `name=`, since passwords hold them too.
/// Any other script ends it, since Korean joins its particles on.
fn bare_word(text: &str) -> &str {
    let starts_field = |rest: &str| {
        let name = rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(byte)).count();
        rest[name..].starts_with('=')
    };
    let end = text.char_indices().find(|&(at, c)| match c {
        ';' | '&' | ',' => starts_field(&text[at + 1..]),
        '<' => text[at..].starts_with("</"),
        '"' | '\'' | '`' => true,
        _ => c.is_whitespace() || c.is_control() || c > '\u{052f}',
    });
    text[..end.map_or(text.len(), |(at, _)| at)].trim_end_matches(['.', ',', ';', ':', ')', '}', '\\'])
}
