//! What a page's Markdown holds: a title, links, and the text that is worth showing.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};

pub enum Link {
    /// `[[name]]`
    Wiki(String),
    /// `[label](file.md)`
    Relative(String),
}

pub struct Outline {
    /// The first-level heading that opens the page.
    pub title: Option<String>,
    pub links: Vec<Link>,
    pub body: String,
}

pub fn parser(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, Options::ENABLE_WIKILINKS | Options::ENABLE_TABLES)
}

/// The opening heading leaves the body, unless it says something other than `stated_title`.
pub fn outline(markdown: &str, stated_title: Option<&str>) -> Outline {
    let mut title: Option<String> = None;
    let mut links = Vec::new();
    let mut dropped: Vec<Range<usize>> = Vec::new();
    let (mut in_title, mut at_top) = (false, true);
    let mut generated_from = None;
    for (event, range) in parser(markdown).into_offset_iter() {
        let source = &markdown[range.clone()];
        match event {
            Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }) if at_top => in_title = true,
            Event::Text(text) | Event::Code(text) if in_title => title.get_or_insert_default().push_str(&text),
            Event::End(TagEnd::Heading(_)) if in_title => {
                (in_title, at_top) = (false, false);
                if stated_title.is_none_or(|stated| title.as_deref() == Some(stated)) {
                    dropped.push(range);
                }
            }
            Event::Start(Tag::Link { link_type, dest_url, .. }) => links.push(match link_type {
                LinkType::WikiLink { .. } => Link::Wiki(dest_url.into_string()),
                _ => Link::Relative(dest_url.into_string()),
            }),
            // A reviewer does not see comments in rendered Markdown, so the model does not either.
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                for comment in comments(source) {
                    let (start, end) = (range.start + comment.start, range.start + comment.end);
                    let marker = source[comment].strip_prefix("<!-- llm-wiki-kit:").unwrap_or_default();
                    if marker.ends_with("-start -->") {
                        generated_from = Some(start);
                    }
                    let block_start = generated_from.take_if(|_| marker.ends_with("-end -->"));
                    dropped.push(block_start.unwrap_or(start)..end);
                }
            }
            Event::Start(_) if !in_title => at_top = false,
            _ => {}
        }
    }
    Outline { title, links, body: without(markdown, dropped) }
}

fn comments(html: &str) -> impl Iterator<Item = Range<usize>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let start = from + html[from..].find("<!--")?;
        from = html[start..].find("-->").map_or(html.len(), |end| start + end + "-->".len());
        Some(start..from)
    })
}

fn without(text: &str, mut ranges: Vec<Range<usize>>) -> String {
    ranges.sort_by_key(|range| range.start);
    let mut kept = String::with_capacity(text.len());
    let mut from = 0;
    for range in ranges {
        kept.push_str(&text[from..range.start.max(from)]);
        from = from.max(range.end);
    }
    kept.push_str(&text[from..]);
    kept.trim_start_matches('\n').trim_end().to_owned()
}

/// Half-merged text states two things at once. Markers inside a code fence are an example.
pub fn refuse_conflicts(text: &str) -> Result<(), String> {
    if !text.contains("\n>>>>>>>") {
        return Ok(());
    }
    let code: Vec<Range<usize>> = (parser(text).into_offset_iter())
        .filter_map(|(event, range)| matches!(event, Event::Start(Tag::CodeBlock(_))).then_some(range))
        .collect();
    let in_code =
        |at: usize| code.get(code.partition_point(|block| block.end <= at)).is_some_and(|block| block.start <= at);
    let marker = (text.match_indices("<<<<<<< ").map(|(at, _)| at))
        .find(|&at| (at == 0 || text[..at].ends_with('\n')) && !in_code(at));
    marker.map_or(Ok(()), |at| Err(format!("has a merge conflict at line {}", text[..at].matches('\n').count() + 1)))
}
