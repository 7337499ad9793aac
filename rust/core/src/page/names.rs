//! Page names and link targets, brought to one spelling so that resolving a link is a lookup.

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashSet;
use unicode_normalization::UnicodeNormalization;

use super::markdown::Link;

/// Bounds the card of a page that lists the whole wiki.
const MAX_LINKS: usize = 200;

pub fn is_markdown(name: &str) -> bool {
    without_extension(name).len() < name.len()
}

/// A document of the project, or a personal note.
pub fn is_outside(path: &str) -> bool {
    path.starts_with("../") || std::path::Path::new(path).is_absolute()
}

pub fn stem(path: &str) -> &str {
    without_extension(path.rsplit('/').next().unwrap_or(path))
}

/// Ignores letter case, the extension and a leading `llm-wiki/`.
pub fn normalize(name: &str) -> String {
    let name = without_extension(name.trim()).nfc().collect::<String>().to_lowercase().replace('\\', "/");
    name.trim_start_matches("./").trim_start_matches('/').trim_start_matches("llm-wiki/").to_owned()
}

/// Every ending of the path (`wiki/a/b`, `a/b`, `b`), and the page's title and aliases.
pub fn of_page<'a>(path: &'a str, others: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    if is_outside(path) {
        return distinct([path, path.trim_start_matches("../")].into_iter().map(normalize)).collect();
    }
    let endings = path.match_indices('/').map(|(at, _)| &path[at + 1..]);
    distinct([path].into_iter().chain(endings).chain(others).map(normalize)).collect()
}

pub(super) fn of_links(from: &str, links: &[Link]) -> Vec<String> {
    let targets = links.iter().filter_map(|link| match link {
        Link::Wiki(name) => of_wikilink(from, name),
        Link::Relative(address) => {
            let file = percent_decode_str(address.split('#').next()?).decode_utf8_lossy();
            (is_markdown(&file) && !file.contains(':')).then(|| beside(from, &file))
        }
    });
    distinct(targets).take(MAX_LINKS).collect()
}

/// The target of `name`, `name#heading` or `[[../dir/name|label]]`, as written in the page `from`.
pub fn of_wikilink(from: &str, link: &str) -> Option<String> {
    let name = link.trim_matches(['[', ']']).split(['#', '|']).next()?.trim_end_matches('\\');
    if name.starts_with("./") || name.starts_with("../") {
        return Some(beside(from, name));
    }
    Some(normalize(name)).filter(|name| !name.is_empty())
}

/// Only ever looked up among the names of indexed pages, so it is harmless if it leads out of the project.
fn beside(from: &str, relative: &str) -> String {
    let mut steps: Vec<&str> = from.split('/').collect();
    steps.pop();
    for step in relative.split('/') {
        match step {
            "" | "." => {}
            ".." if steps.last().is_some_and(|last| *last != "..") => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    normalize(&steps.join("/"))
}

fn without_extension(name: &str) -> &str {
    match name.rsplit_once('.') {
        Some((stem, extension)) if ["md", "markdown"].iter().any(|known| extension.eq_ignore_ascii_case(known)) => stem,
        _ => name,
    }
}

fn distinct(names: impl Iterator<Item = String>) -> impl Iterator<Item = String> {
    let mut seen = FxHashSet::default();
    names.filter(move |name| seen.insert(name.clone()))
}
