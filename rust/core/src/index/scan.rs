//! Finds out what has changed on disk.

use std::hash::{BuildHasher, RandomState};

use rustc_hash::FxHashMap;

use super::files::{self, File, Folder, Stamp};
use super::schema::PATH;
use super::{Address, Index};
use crate::Result;
use crate::page::MAX_BYTES;

/// Indexing a page costs about as much as this many more bytes of text.
const PAGE_OVERHEAD: u64 = 1024;

impl Index {
    /// Looks at every file. Returns the backlog: the work, in bytes of text, that a save would do.
    pub fn scan(&mut self) -> u64 {
        let mut unseen: FxHashMap<Stamp, Address> = FxHashMap::default();
        unseen.reserve(self.page_count());
        for (number, segment) in self.segments.iter().enumerate() {
            unseen.extend(segment.live_docs().map(|doc| (segment.stamp(doc), (number, doc))));
        }
        self.unindexed.clear();
        let folders = files::walk(&self.wiki, |path, stamp, size| {
            if unseen.remove(&stamp).is_none() {
                self.unindexed.push(File { path: path.to_owned(), stamp, size });
            }
        });
        for &(number, doc) in unseen.values() {
            self.segments[number].live[doc as usize] = false;
        }
        // New folder times are worth saving too, or `seems_current` would never hold again.
        let bookkeeping = unseen.len() + usize::from(folders != self.folders);
        self.folders = folders;
        let work = |file: &File| PAGE_OVERHEAD + if file.size > MAX_BYTES { 0 } else { file.size };
        bookkeeping as u64 + self.unindexed.iter().map(work).sum::<u64>()
    }

    /// A quick stand-in for a scan: checks every folder, and about `sample` pages drawn anew each time.
    pub fn seems_current(&self, sample: usize) -> Result<bool> {
        let is_current = |path: &str, stamp| files::current_stamp(&self.wiki, path) == stamp;
        if self.folders.is_empty() || !self.folders.iter().all(|Folder(path, stamp)| is_current(path, *stamp)) {
            return Ok(false);
        }
        let total = self.page_count().max(1);
        for segment in &self.segments {
            let field = segment.field(PATH)?;
            let paths = field.terms();
            let share = (sample * paths.num_terms()).div_ceil(total);
            // Whole slices of the paths take turns, so that each page is as likely to be checked.
            let slices = paths.num_terms().div_ceil(share.max(1)).max(1);
            let mut first = Vec::new();
            paths.ord_to_term(RandomState::new().hash_one(()) % slices as u64 * share as u64, &mut first)?;
            let mut stream = paths.range().ge(first).into_stream()?;
            for _ in 0..share {
                let Some((path, info)) = stream.next() else { break };
                let path = String::from_utf8_lossy(path);
                if !segment.postings_at(&field, info)?.iter().all(|(doc, _)| is_current(&path, segment.stamp(*doc))) {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}
