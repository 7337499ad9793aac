//! What authors say about a page outside the fields that lorehook defines.

use super::Fields;

/// How far down such a statement may stand, and how much of a line is read.
const OPENING_LINES: usize = 12;
const LINE_BYTES: usize = 200;

/// A decision record that no longer holds says so in a field, a `Status:` line or a `Status` section.
pub fn retired_record(field: Option<&str>, body: &str) -> Option<&'static str> {
    let mut lines = opening_lines(body);
    let stated = lines.by_ref().find_map(|line| Some(first_word_on(line.strip_prefix("status")?)));
    // adr-tools leaves "Accepted" standing above "Superseded by".
    let said: Vec<String> = field.map(first_word_on).into_iter().chain(stated).chain(lines.take(2)).collect();
    // "Rejected requests return 403" is prose.
    let is_verdict = |rest: &str| {
        !rest.trim_start().starts_with(char::is_alphabetic) || [" by", " in", " on"].iter().any(|w| rest.starts_with(w))
    };
    let says = |word: &str| said.iter().any(|line| line.strip_prefix(word).is_some_and(is_verdict));
    if says("superseded") || says("superceded") {
        Some("superseded")
    } else {
        (says("deprecated") || says("rejected")).then_some("deprecated")
    }
}

/// Its author meant to keep the page private, in a way that is not the `visibility` field.
pub fn is_meant_private(fields: &Fields, body: &str) -> bool {
    let is_private = |value: &str| ["private", "no-export", "no_export"].iter().any(|word| value.starts_with(word));
    let is_mistyped =
        |key: &str| key.starts_with("vis") && fields.text(key).map(first_word_on).is_some_and(|v| is_private(&v));
    fields.keys().any(is_mistyped)
        || fields.text("private").is_some_and(|value| ["true", "yes"].contains(&&*value.to_lowercase()))
        || opening_lines(body)
            .any(|line| line.strip_prefix("visibility").is_some_and(|rest| is_private(&first_word_on(rest))))
}

/// The first lines that are not empty, up to any code.
fn opening_lines(body: &str) -> impl Iterator<Item = String> {
    let lines = body.lines().take_while(|line| !line.trim_start().starts_with("```")).map(first_word_on);
    lines.filter(|line| !line.is_empty()).take(OPENING_LINES)
}

/// In lower case, without the marks before it.
fn first_word_on(line: &str) -> String {
    crate::text::head(line, LINE_BYTES).trim_start_matches(|c: char| !c.is_alphabetic()).to_lowercase()
}
