//! For a search word that no page has, finds the words that it is the start or a part of.

use std::collections::BTreeSet;

use super::Index;
use super::query::{Query, Term};
use super::schema::TEXT;
use crate::Result;
use crate::text::Token;

const MAX_QUERY_TERMS: usize = 6;
const MAX_STAND_INS: usize = 12;
/// Fewer Latin letters than this are part of almost any word. One CJK character is enough.
const MIN_BYTES: usize = 3;

/// In order of preference.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Prefix,
    Substring,
}

impl Index {
    pub(super) fn add_stand_ins(&self, query: &mut Query) -> Result<()> {
        let is_unknown = |term: &&Term| term.pages == 0 && !term.whole && term.term.len() >= MIN_BYTES;
        let unknown: Vec<&Term> = query.terms.iter().filter(is_unknown).collect();
        // A long text is not somebody typing half a word.
        if unknown.is_empty() || query.terms.len() > MAX_QUERY_TERMS {
            return Ok(());
        }
        let mut found = vec![BTreeSet::new(); unknown.len()];
        for segment in &self.segments {
            let field = segment.field(TEXT)?;
            let mut stream = field.terms().stream()?;
            while let Some((known, _)) = stream.next() {
                let known = str::from_utf8(known).unwrap_or_default();
                for (typed, found) in unknown.iter().zip(&mut found) {
                    if let Some(likeness) = likeness(&typed.term, known) {
                        found.insert((likeness, known.len(), known.to_owned()));
                    }
                }
            }
        }
        let pages = self.page_count();
        let mut stand_ins = Vec::new();
        for (typed, found) in unknown.iter().zip(found) {
            for (likeness, _, known) in found.into_iter().take(MAX_STAND_INS) {
                let mut term = Term::new(&Token {
                    term: &known,
                    word: &typed.word,
                    position: 0,
                    whole: false,
                    group: typed.group,
                });
                self.weigh(&mut term, pages)?;
                term.weight *= if likeness == Likeness::Prefix { 0.6 } else { 0.3 };
                stand_ins.push(term);
            }
        }
        query.terms.extend(stand_ins);
        Ok(())
    }
}

fn likeness(word: &str, known: &str) -> Option<Likeness> {
    // `authenticat` is the start of a word whose stem, `authent`, is shorter still.
    let passes_stem = known.len() >= 5 && word.starts_with(known) && word.len() - known.len() <= 5;
    if known.starts_with(word) || passes_stem {
        Some(Likeness::Prefix)
    } else {
        known.contains(word).then_some(Likeness::Substring)
    }
}
