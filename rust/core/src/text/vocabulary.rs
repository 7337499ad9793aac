//! How much a word says before any wiki is consulted.
//!
//! In a wiki of five pages every word is rare, so counts alone would make "change" look as telling
//! as "idempotency". The two word lists supply the prior. They are model-written, and hold general
//! language only: no word is there for the sake of one project or one test set.

use frostem::{Algorithm, Stemmer};
use memchr::memmem;
use serde::Serialize;

const FILLER: &str = include_str!("filler.txt");
const EVERYDAY: &str = include_str!("everyday.txt");

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Register {
    /// Grammar and steering: "the", "please", "go ahead".
    Filler,
    /// Used in any project: "file", "change", "error".
    Everyday,
    Specific,
}

/// Classifies a term that the analyzer produced.
pub fn register(term: &str) -> Register {
    if is_listed(FILLER, term) || (term.len() == 1) {
        Register::Filler
    } else if is_listed(EVERYDAY, term) || is_slight(term) {
        Register::Everyday
    } else {
        Register::Specific
    }
}

/// One CJK character, or a small number.
fn is_slight(term: &str) -> bool {
    term.chars().nth(1).is_none() || (term.len() <= 2 && term.bytes().all(|byte| byte.is_ascii_digit()))
}

/// Stems only the words that begin like `term`: stemming a whole list would slow every hook.
fn is_listed(list: &str, term: &str) -> bool {
    let stemmer = Stemmer::new(Algorithm::English);
    // Stemming may change the last letter, as in `try` and `tri`.
    let start = term.char_indices().last().map_or(term, |(at, _)| &term[..at]);
    let start = if start.len() < 2 { term } else { start };
    memmem::find_iter(list.as_bytes(), start)
        .filter(|&at| at == 0 || list.as_bytes()[at - 1].is_ascii_whitespace())
        .filter_map(|at| list[at..].split_ascii_whitespace().next())
        .any(|word| stemmer.stem(word) == term)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::terms;

    #[test]
    fn every_listed_word_is_found_through_the_analyzer() {
        for (list, expected) in [(FILLER, Register::Filler), (EVERYDAY, Register::Everyday)] {
            for word in list.split_ascii_whitespace() {
                let terms = terms(word);
                assert!(terms.len() <= 2, "{word} is not one term");
                assert_eq!(register(&terms[terms.len() - 1]), expected, "{word}");
            }
        }
    }

    #[test]
    fn inflections_share_their_register() {
        assert_eq!(register(&terms("tried")[0]), Register::Filler);
        assert_eq!(register(&terms("changing")[0]), Register::Everyday);
        assert_eq!(register(&terms("idempotency")[0]), Register::Specific);
    }
}
