//! The part of a long page that a query is about, cut between sentences.

use std::ops::Range;

use pulldown_cmark::{Event, Tag};
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_segmentation::UnicodeSegmentation;

use super::markdown::parser;
use crate::text::analyze_only;

const GAP: &str = "[…]";
/// Room for two gap marks and a code fence at each end.
const DECORATION: usize = 16;

/// A sentence, a heading, or a line of code or of a table.
struct Unit {
    range: Range<usize>,
    chars: usize,
    is_heading: bool,
    /// Whether a code fence is open where the unit starts.
    fenced: bool,
}

/// At most `limit` characters of `body`: all of it if it fits, or else the run of sentences that
/// holds the most weight of `terms`. With no terms, that is the start.
pub fn excerpt(body: &str, terms: &[(String, f32)], limit: usize) -> String {
    if body.chars().nth(limit).is_none() {
        return body.to_owned();
    }
    let room = limit.saturating_sub(DECORATION).max(1);
    let units = units(body, room);
    let chosen = best_run(body, &units, terms, room);
    let (Some(first), Some(last)) = (units.get(chosen.start), units.get(chosen.end.wrapping_sub(1))) else {
        return String::new();
    };
    let next = units.get(chosen.end);
    let opening = if first.fenced { "\n```\n" } else { " " };
    let closing = if next.is_some_and(|unit| unit.fenced) { "\n```\n" } else { " " };
    let before = if chosen.start > 0 { format!("{GAP}{opening}") } else { String::new() };
    let after = if next.is_some() { format!("{closing}{GAP}") } else { String::new() };
    format!("{before}{}{after}", body[first.range.start..last.range.end].trim())
}

/// Each term counts once in a run. A run starts at a match, since the explanation follows it, and
/// then takes what room is left from the sentences before.
fn best_run(body: &str, units: &[Unit], terms: &[(String, f32)], room: usize) -> Range<usize> {
    let numbers: FxHashMap<&str, usize> = terms.iter().enumerate().map(|(at, (term, _))| (term.as_str(), at)).collect();
    // Stemming is most of the work, and leaves a word's first two letters alone.
    let starts: FxHashSet<&[u8]> = terms.iter().filter_map(|(term, _)| term.as_bytes().get(..2)).collect();
    let may_match = |word: &str| word.as_bytes().get(..2).is_some_and(|start| starts.contains(start));
    let found: Vec<Vec<usize>> = (units.iter())
        .map(|unit| {
            let mut found = Vec::new();
            if !terms.is_empty() {
                analyze_only(&body[unit.range.clone()], may_match, |token| found.extend(numbers.get(token.term)));
            }
            found
        })
        .collect();
    let mut counts = vec![0_u32; terms.len()];
    let (mut end, mut chars) = (0, 0);
    let mut best = (-1.0, 0..0, 0);
    for start in 0..units.len() {
        while end < units.len() && chars + units[end].chars <= room {
            found[end].iter().for_each(|&term| counts[term] += 1);
            chars += units[end].chars;
            end += 1;
        }
        let weight: f32 =
            terms.iter().zip(&counts).filter(|(_, count)| **count > 0).map(|((_, weight), _)| weight).sum();
        let weight = if found[start].is_empty() { 0.0 } else { weight };
        if weight > best.0 {
            best = (weight, start..end, chars);
        }
        found[start].iter().for_each(|&term| counts[term] -= 1);
        chars -= units[start].chars;
    }
    let (_, mut run, mut chars) = best;
    while run.len() > 1 && units[run.end - 1].is_heading {
        run.end -= 1;
    }
    while run.start > 0 && !units[run.start].is_heading && chars + units[run.start - 1].chars <= room {
        run.start -= 1;
        chars += units[run.start].chars;
    }
    run
}

/// Covers `body` without gaps, in pieces of at most `room` characters.
fn units(body: &str, room: usize) -> Vec<Unit> {
    let line_start = |at: usize| body[..at].rfind('\n').map_or(0, |newline| newline + 1);
    let mut blocks = vec![(0, Block::Prose)];
    for (event, range) in parser(body).into_offset_iter() {
        let block = match event {
            Event::Start(Tag::Paragraph | Tag::Item) => Block::Prose,
            Event::Start(Tag::Heading { .. }) => Block::Heading,
            Event::Start(Tag::CodeBlock(kind)) if kind.is_fenced() => Block::Fence,
            Event::Start(Tag::CodeBlock(_) | Tag::Table(_) | Tag::HtmlBlock) => Block::Lines,
            _ => continue,
        };
        let start = line_start(range.start);
        blocks.pop_if(|(previous, _)| *previous >= start); // A list item and its paragraph start together.
        blocks.push((start, block));
    }
    let ends = blocks.iter().skip(1).map(|(start, _)| *start).chain([body.len()]);
    let mut units = Vec::new();
    for (&(start, block), end) in blocks.iter().zip(ends) {
        let text = &body[start..end];
        let lengths = match block {
            Block::Prose => sentence_lengths(text),
            _ if text.chars().nth(room).is_none() => vec![text.len()],
            _ => text.trim_end().split_inclusive('\n').map(str::len).collect(),
        };
        let mut at = start;
        for (number, length) in lengths.iter().enumerate() {
            let stop = if number + 1 == lengths.len() { end } else { at + length };
            while at < stop {
                let piece = fitting(&body[at..stop], room);
                units.push(Unit {
                    range: at..at + piece.len(),
                    chars: piece.chars().count(),
                    is_heading: block == Block::Heading,
                    fenced: block == Block::Fence && at > start,
                });
                at += piece.len();
            }
        }
    }
    units
}

#[derive(Clone, Copy, PartialEq)]
enum Block {
    Prose,
    Heading,
    Fence,
    Lines,
}

/// Unicode's sentence breaks, less those inside a hard-wrapped line, a URL or a list marker.
fn sentence_lengths(paragraph: &str) -> Vec<usize> {
    let mut lengths = Vec::new();
    let mut length = 0;
    for sentence in paragraph.replace('\n', " ").split_sentence_bounds() {
        length += sentence.len();
        if length > "10. ".len() && !sentence.ends_with(|c: char| c.is_ascii_graphic()) {
            lengths.push(std::mem::take(&mut length));
        }
    }
    lengths.extend(Some(length).filter(|rest| *rest > 0));
    lengths
}

/// All of `text`, or the last resort for a sentence that is too long: a cut between words.
fn fitting(text: &str, room: usize) -> &str {
    let Some((limit, _)) = text.char_indices().nth(room) else { return text };
    &text[..text[..limit].rfind([' ', '\n']).map_or(limit, |space| space + 1)]
}
