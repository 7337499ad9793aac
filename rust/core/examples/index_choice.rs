//! The measurement behind the choice of tantivy: open an index and answer one query, in a new
//! process, with tantivy and with SQLite FTS5 fed by the same analyzer.
//!
//! `cargo run --release --example index_choice -- PATH/llm-wiki SCRATCH_FOLDER`

#![expect(clippy::print_stdout, reason = "it is a program, and no hook")]

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use lorehook_core::index::{Index, Save, Search, Source};
use lorehook_core::page::Page;
use lorehook_core::text::{Register, register, terms};
use rusqlite::Connection;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [wiki, scratch] => compare(wiki, scratch),
        [wiki, scratch, library, query] => answer(wiki.as_ref(), scratch.as_ref(), library, query),
        _ => Err("give a wiki with its pages in wiki/concepts, and an empty folder".into()),
    }
}

fn pages(wiki: &Path) -> Source {
    Source::Files { wiki: wiki.into(), others: Vec::new() }
}

fn compare(wiki: &str, scratch: &str) -> Result<()> {
    let start = Instant::now();
    Index::open(pages(wiki.as_ref()), None)
        .save(&Path::new(scratch).join("tantivy"), Save::Rebuild, &mut |_, _| Ok(()))?;
    println!("tantivy: built in {:.1?}", start.elapsed());

    let start = Instant::now();
    let database = Connection::open(Path::new(scratch).join("fts5"))?;
    database.execute_batch(
        "BEGIN; CREATE VIRTUAL TABLE pages USING fts5(head, body, content='', tokenize=\"ascii tokenchars './'\")",
    )?;
    let mut titles = Vec::new();
    for file in std::fs::read_dir(Path::new(wiki).join("wiki/concepts"))? {
        let page = Page::parse("page.md", &std::fs::read(file?.path())?);
        database
            .execute("INSERT INTO pages VALUES (?, ?)", [&page.head, &page.body].map(|text| terms(text).join(" ")))?;
        titles.push(page.card.title);
    }
    database.execute_batch("INSERT INTO pages(pages) VALUES ('optimize'); COMMIT")?;
    println!("fts5: built in {:.1?}", start.elapsed());

    for library in ["tantivy", "fts5"] {
        let mut times = Vec::new();
        for title in titles.iter().take(200) {
            let query = format!("fix the failing check around {title}");
            let output = Command::new(std::env::current_exe()?).args([wiki, scratch, library, &query]).output()?;
            times.push(String::from_utf8(output.stdout)?.trim().parse::<f64>()?);
        }
        times.sort_by(f64::total_cmp);
        println!(
            "{library}: median {:.2} ms, 95% within {:.2} ms",
            times[times.len() / 2],
            times[times.len() * 95 / 100]
        );
    }
    Ok(())
}

fn answer(wiki: &Path, scratch: &Path, library: &str, query: &str) -> Result<()> {
    let start = Instant::now();
    if library == "tantivy" {
        Index::open(pages(wiki), Some(&scratch.join(library))).rank(query, Search { limit: 6, ..Search::default() })?;
    } else {
        let telling = terms(query).into_iter().filter(|term| register(term) != Register::Filler);
        let any = telling.map(|term| format!("\"{term}\"")).collect::<Vec<_>>().join(" OR ");
        let database = Connection::open(scratch.join(library))?;
        let mut best = database.prepare("SELECT rowid FROM pages WHERE pages MATCH ? ORDER BY rank LIMIT 6")?;
        best.query_map([any], |row| row.get(0))?.collect::<rusqlite::Result<Vec<i64>>>()?;
    }
    println!("{}", start.elapsed().as_secs_f64() * 1000.0);
    Ok(())
}
