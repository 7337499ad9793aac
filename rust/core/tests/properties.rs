//! What must hold for any text. Seeded, so that a failure repeats.

use lorehook_core::page::{Page, excerpt};
use lorehook_core::redact::redact;
use lorehook_core::text::{analyze, terms};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Pieces that the parsers and the rules care about, between arbitrary characters.
fn tricky_text() -> impl Strategy<Value = String> {
    let pieces = [
        "---\n",
        "\n",
        "\n\n",
        " ",
        ". ",
        "# ",
        "- ",
        "> ",
        "```\n",
        "    ",
        "|a|b|\n|-|-|\n",
        "[[",
        "]]",
        "](",
        "<!--",
        "-->",
        "title: ",
        ": ",
        "[",
        "{",
        "\"",
        "'",
        "\\",
        "\\n",
        "\x1b[",
        "password",
        "token=",
        "://",
        "@",
        "sk-",
        "aB3xY9",
        "PRIVATE KEY-----",
        "word",
        "loadUser",
        "a_b",
        "한글",
        "数据",
        "é",
        "🙂",
        "\r",
    ];
    let piece = prop_oneof![4 => prop::sample::select(pieces.to_vec()).prop_map(String::from), 1 => ".{0,3}"];
    prop::collection::vec(piece, 0..60).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn tokens_are_in_order_and_never_empty(text in tricky_text()) {
        let mut tokens = Vec::new();
        analyze(&text, |token| tokens.push((token.position, token.term.len())));
        prop_assert!(tokens.is_sorted_by_key(|(position, _)| *position));
        prop_assert!(tokens.iter().all(|(_, length)| *length > 0));
    }

    #[test]
    fn a_word_gives_the_same_terms_in_any_company(before in tricky_text(), word in "[a-zA-Z_]{1,12}|[가-힣]{1,4}") {
        let text = format!("{before} {word}");
        prop_assert!(terms(&text).ends_with(&terms(&word)));
    }

    #[test]
    fn a_token_is_hidden_in_any_company(
        before in tricky_text(),
        body in "([a-z][A-Z][0-9]){12}",
        after in tricky_text(),
    ) {
        let text = format!("{before} ghp_{body}{after}");
        prop_assert!(!redact(&text).contains(&body[24..]));
    }

    #[test]
    fn a_page_is_served_or_names_its_problem(text in tricky_text()) {
        let page = Page::parse("wiki/a.md", text.as_bytes());
        prop_assert!(page.card.hidden.is_none() || !page.card.problems.is_empty());
    }

    #[test]
    fn windows_saves_the_same_page(text in tricky_text()) {
        let clean = text.replace(['\r', '\u{feff}'], "");
        let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
        prop_assert_eq!(Page::parse("wiki/a.md", windows.as_bytes()), Page::parse("wiki/a.md", clean.as_bytes()));
    }

    #[test]
    fn an_excerpt_fits_and_invents_nothing(text in tricky_text(), limit in 20_usize..120) {
        let cut = excerpt(&text, &[("word".into(), 1.0)], limit);
        prop_assert!(cut.chars().count() <= limit);
        let quoted = cut.trim_start_matches("[…]").trim_end_matches("[…]").trim_matches(['`', '\n', ' ']);
        prop_assert!(text.contains(quoted));
    }
}

#[test]
fn an_excerpt_keeps_wrapped_sentences_and_code_fences_whole() {
    let wanted = [("needl".to_owned(), 1.0)];
    let prose =
        "Some filler comes first. The needle is at\nhttp://a.test/x?Y=1 in\nFile two. More filler follows it here.";
    assert_eq!(excerpt(prose, &wanted, 80), "[…] The needle is at\nhttp://a.test/x?Y=1 in\nFile two. […]");
    let code = format!("```\n{}needle\n{}```", "before\n".repeat(9), "after\n".repeat(9));
    assert_eq!(excerpt(&code, &wanted, 30), "[…]\n```\nneedle\nafter\n```\n[…]");
}
