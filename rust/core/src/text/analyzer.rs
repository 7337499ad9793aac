//! Splits English, CJK, identifiers and paths into terms.
//!
//! | Text | Terms |
//! |---|---|
//! | `Retries` | `retri` |
//! | `load_user`, `loadUser` | `load`, `user`, and the whole: `loadus` |
//! | `src/app.py` | `src`, `app`, `py`, and the wholes: `app.py`, `src/app.py` |
//! | `배포할` | `배`, `배포`, `포할` |
//! | `数据库` | `数据`, `据库` |

use std::borrow::Cow;

use frostem::{Algorithm, Stemmer};
use unicode_normalization::char::is_combining_mark;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};

/// Anything longer is a hash or a blob, which nobody types.
const MAX_TERM_BYTES: usize = 96;

#[derive(Debug)]
pub struct Token<'a> {
    pub term: &'a str,
    /// The term as it was written.
    pub word: &'a str,
    /// Counts words. A whole shares the position of its first part.
    pub position: u32,
    /// An identifier or path whose parts are tokens too.
    pub whole: bool,
    /// The same for tokens that were written as one word, and so are one piece of evidence.
    pub group: u32,
}

/// Calls `sink` with each token of `text`.
pub fn analyze(text: &str, sink: impl FnMut(Token<'_>)) {
    analyze_only(text, |_| true, sink);
}

/// Like [`analyze`], but does not stem or report the lower-case words that `wanted` turns down.
pub fn analyze_only(text: &str, wanted: impl Fn(&str) -> bool, sink: impl FnMut(Token<'_>)) {
    let text = normalized(text);
    let mut analyzer = Analyzer {
        wanted,
        sink,
        position: 0,
        group: 0,
        stemmer: Stemmer::new(Algorithm::English),
        buffer: String::new(),
    };
    let mut rest = &*text;
    while let Some((start, script)) = rest.char_indices().find_map(|(at, c)| Some((at, script(c)?))) {
        rest = &rest[start..];
        let (run, after) = rest.split_at(run_length(rest, script));
        analyzer.group += 1;
        match script {
            Script::Spaced => analyzer.compound(run),
            Script::Hangul | Script::Unspaced => analyzer.bigrams(run, script),
        }
        rest = after;
    }
}

/// The terms of `text`, in order.
pub fn terms(text: &str) -> Vec<String> {
    let mut terms = Vec::new();
    analyze(text, |token| terms.push(token.term.to_owned()));
    terms
}

/// macOS saves Hangul decomposed, and CJK keyboards type full-width Latin.
fn normalized(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfkc_quick(text.chars()) == IsNormalized::Yes {
        text.into()
    } else {
        text.nfkc().collect::<String>().into()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Script {
    /// Words stand alone.
    Spaced,
    /// Words have particles and endings joined to them.
    Hangul,
    /// Han, kana and Thai have no spaces at all.
    Unspaced,
}

fn script(c: char) -> Option<Script> {
    match c {
        '\0'..='\x7f' => c.is_ascii_alphanumeric().then_some(Script::Spaced),
        '가'..='힣' => Some(Script::Hangul),
        '・' => None,
        '\u{0e01}'..='\u{0e4e}'
        | '々'
        | '\u{3041}'..='\u{30ff}'
        | '\u{3400}'..='\u{9fff}'
        | '\u{20000}'..='\u{323af}' => Some(Script::Unspaced),
        '\u{fe00}'..='\u{fe0f}' => None, // Emoji presentation selectors count as marks.
        _ => (c.is_alphanumeric() || is_combining_mark(c)).then_some(Script::Spaced),
    }
}

/// How far the run at the start of `text` goes. Up to two joiners (`a.b`, `a::b`) do not end it.
fn run_length(text: &str, of: Script) -> usize {
    let mut end = 0;
    for (at, c) in text.char_indices() {
        if script(c) == Some(of) {
            end = at + c.len_utf8();
        } else if of != Script::Spaced || at - end >= 2 || !matches!(c, '_' | '-' | '.' | '/' | '\\' | ':') {
            break;
        }
    }
    end
}

struct Analyzer<Wanted, Sink> {
    wanted: Wanted,
    sink: Sink,
    position: u32,
    group: u32,
    stemmer: Stemmer,
    buffer: String,
}

impl<Wanted: Fn(&str) -> bool, Sink: FnMut(Token<'_>)> Analyzer<Wanted, Sink> {
    /// A word, an identifier, a dotted name or a path.
    fn compound(&mut self, run: &str) {
        if run.bytes().skip(1).all(|byte| byte.is_ascii_lowercase()) {
            return self.word(run, false);
        }
        let is_path = run.contains(['/', '\\']);
        if is_path {
            self.literal(run);
        }
        for name in run.split(['/', '\\', ':']) {
            if name.contains('.') {
                self.literal(name);
            }
            for identifier in name.split('.') {
                if parts(identifier).nth(1).is_some() {
                    self.word(identifier, true);
                }
                parts(identifier).for_each(|part| self.word(part, false));
            }
        }
    }

    /// Folds case and accents and drops joiners, so `load_user`, `loadUser` and `load-user` agree.
    fn word(&mut self, word: &str, whole: bool) {
        if word.len() > MAX_TERM_BYTES {
            return;
        }
        self.buffer.clear();
        if word.is_ascii() {
            self.buffer.extend(word.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()));
        } else {
            let kept = word.nfd().filter(|c| !matches!(c, '_' | '-' | '\u{0300}'..='\u{036f}'));
            self.buffer.extend(kept.flat_map(char::to_lowercase));
        }
        if !self.buffer.is_empty() && (self.wanted)(&self.buffer) {
            let term = self.stemmer.stem(&self.buffer);
            (self.sink)(Token { term: &term, word, position: self.position, group: self.group, whole });
        }
        self.position += u32::from(!whole);
    }

    fn literal(&mut self, word: &str) {
        if word.len() <= MAX_TERM_BYTES {
            let term = word.to_lowercase().replace('\\', "/");
            (self.sink)(Token { term: &term, word, position: self.position, group: self.group, whole: true });
        }
    }

    /// Pairs of characters. A Korean word also gives its first syllable, as many nouns have only one.
    fn bigrams(&mut self, run: &str, script: Script) {
        let mut emit = |term: &str, advance: u32| {
            let word = if script == Script::Hangul { run } else { term };
            (self.sink)(Token { term, word, position: self.position, group: self.group, whole: false });
            self.position += advance;
            // Where nothing marks words, one is taken to be two characters long.
            self.group += u32::from(script == Script::Unspaced && self.position.is_multiple_of(2));
        };
        let bounds: Vec<usize> = run.char_indices().map(|(at, _)| at).chain([run.len()]).collect();
        if bounds.len() == 2 {
            emit(run, 1);
        } else if script == Script::Hangul {
            emit(&run[..bounds[1]], 0);
        }
        bounds.windows(3).for_each(|pair| emit(&run[pair[0]..pair[2]], 1));
    }
}

/// The words of `snake_case`, `kebab-case`, `camelCase` and `HTTPServer`.
fn parts(identifier: &str) -> impl Iterator<Item = &str> {
    identifier.split(['_', '-']).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let bytes = rest.as_bytes();
            let is_lower = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_lowercase);
            // Two small letters must follow an acronym, or `URLs` and `IPv6` would split.
            let starts_word = |&at: &usize| {
                bytes[at].is_ascii_uppercase() && (is_lower(at - 1) || (at > 1 && is_lower(at + 1) && is_lower(at + 2)))
            };
            let (part, after) = rest.split_at((1..bytes.len()).find(starts_word).unwrap_or(bytes.len()));
            rest = after;
            (!part.is_empty()).then_some(part)
        })
    })
}

#[cfg(test)]
mod tests {
    use super::terms;

    #[test]
    fn splits_as_documented() {
        for (text, expected) in [
            ("Retries failed.", "retri fail"),
            ("load_user", "loadus load user"),
            ("HTTPServer URLs", "httpserver http server url"),
            ("src/app.py", "src/app.py src app.py app py"),
            ("v 1.2.3", "v 1.2.3 1 2 3"),
            ("ABC-123", "abc123 abc 123"),
            ("wait...then", "wait then"),
            ("Redis를 배포할", "redi 를 배 배포 포할"),
            ("用Redis做数据库", "用 redi 做数 数据 据库"),
        ] {
            assert_eq!(terms(text).join(" "), expected, "{text}");
        }
    }

    #[test]
    fn spellings_of_one_thing_agree() {
        for (one, other) in [
            ("load_user_config", "loadUserConfig"),
            ("Café", "cafe\u{301}"),
            ("Việt", "viet"),
            ("ＡＰＩ", "api"),
            ("한", "\u{1112}\u{1161}\u{11ab}"),
            (r"src\app.py", "SRC/App.py"),
        ] {
            assert_eq!(terms(one), terms(other));
        }
    }
}
