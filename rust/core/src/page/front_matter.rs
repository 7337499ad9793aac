//! The YAML block at the top of a page.
//!
//! Every scalar stays text, so `title: 1.10` and `title: no` mean what they say. Aliases, tags and
//! repeated keys are refused, as llm-wiki-kit refuses them.

use std::collections::BTreeMap;

use saphyr_parser::{Event, Parser, ScalarStyle};

use crate::redact::redact;

/// The top-level fields, redacted. Keys are in lower snake case.
#[derive(Default)]
pub struct Fields(BTreeMap<String, Field>);

#[derive(Default)]
struct Field {
    values: Vec<String>,
    is_list: bool,
}

impl Fields {
    pub fn text(&self, key: &str) -> Option<&str> {
        self.0.get(key)?.values.first().map(String::as_str)
    }

    /// A list or, as people also type them, one name or several with commas between.
    pub fn list(&self, key: &str) -> Vec<&str> {
        let Some(field) = self.0.get(key) else { return Vec::new() };
        let values = field.values.iter().map(String::as_str);
        match values.clone().next() {
            Some(only) if !field.is_list && only.contains(',') => {
                values.chain(only.split(',').map(str::trim)).collect()
            }
            _ => values.collect(),
        }
    }

    /// The field's value as `known` spells it.
    pub fn choice(&self, key: &str, known: &[&'static str]) -> Result<Option<&'static str>, String> {
        let Some(value) = self.text(key) else { return Ok(None) };
        let found = known.iter().copied().find(|name| *name == snake_case(value));
        found.map(Some).ok_or_else(|| format!("`{key}: {value}` is not one of: {}", known.join(", ")))
    }
}

/// A page's fields and its body. Plain Markdown has no fields.
pub fn split(text: &str) -> Result<(Fields, &str), String> {
    let start = text.trim_start();
    let mut lines = start.split_inclusive('\n');
    let Some(opening) = lines.next().filter(|line| line.trim_end() == "---") else {
        return Ok((Fields::default(), text));
    };
    // Without a field, the dashes are a horizontal rule.
    let is_field = |line: &str| line.split_once(':').is_some_and(|(key, _)| key.split_whitespace().count() <= 2);
    let block = lines.take_while(|line| !matches!(line.trim_end(), "---" | "..."));
    let (yaml, closing) = start[opening.len()..].split_at(block.map(str::len).sum());
    if !yaml.trim().is_empty() && !yaml.lines().take(8).any(is_field) {
        return Ok((Fields::default(), text));
    }
    if closing.is_empty() {
        return Err("its front matter has no closing `---` line".into());
    }
    let lines_before = text[..text.len() - start.len()].matches('\n').count() + 1;
    let fields = parse(yaml).map_err(|(line, cause)| format!("front matter, line {}: {cause}", line + lines_before))?;
    Ok((fields, closing.split_once('\n').map_or("", |(_, body)| body)))
}

/// Nested maps, such as `extensions`, are checked but not kept. An error carries its line.
fn parse(yaml: &str) -> Result<Fields, (usize, String)> {
    let mut fields = Fields::default();
    let mut open: Option<(String, Field)> = None;
    let (mut maps, mut lists) = (0, 0);
    for event in Parser::new_from_str(yaml) {
        let (event, span) = event.map_err(|error| (error.marker().line(), error.info().to_owned()))?;
        let refuse = |cause: &str| Err((span.start.line(), cause.to_owned()));
        match event {
            Event::Alias(_) => return refuse("YAML aliases are not allowed; quote a value that starts with *"),
            Event::Scalar(.., Some(_)) | Event::SequenceStart(_, Some(_)) | Event::MappingStart(_, Some(_)) => {
                return refuse("YAML tags are not allowed; quote a value that starts with !");
            }
            Event::Scalar(..) | Event::SequenceStart(..) if maps == 0 => return refuse("expected `name: value`"),
            Event::Scalar(key, ..) if open.is_none() => {
                open = Some((snake_case(&key), Field::default()));
                continue;
            }
            Event::Scalar(value, style, ..) => {
                let is_null = style == ScalarStyle::Plain && ["~", "null", "none"].contains(&&*value.to_lowercase());
                if let Some((_, field)) = open.as_mut().filter(|_| maps == 1 && !is_null && !value.trim().is_empty()) {
                    field.values.push(redact(value.trim()).into_owned());
                    field.is_list = lists > 0;
                }
            }
            Event::MappingStart(..) => maps += 1,
            Event::MappingEnd => maps -= 1,
            Event::SequenceStart(..) => lists += 1,
            Event::SequenceEnd => lists -= 1,
            _ => {}
        }
        if (maps, lists) == (1, 0)
            && let Some((key, field)) = open.take()
            && fields.0.insert(key.clone(), field).is_some()
        {
            return refuse(&format!("`{key}` is given twice"));
        }
    }
    Ok(fields)
}

fn snake_case(name: &str) -> String {
    name.trim().to_lowercase().replace(['-', ' '], "_")
}
