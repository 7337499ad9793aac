//! One tantivy segment, less the pages that have changed on disk since it was written.
//!
//! Segments are opened directly: tantivy's own reader takes a lock file, and a sandbox cannot.

use std::sync::{Arc, OnceLock};

use tantivy::columnar::ColumnValues;
use tantivy::postings::{SegmentPostings, TermInfo};
use tantivy::schema::{Field, IndexRecordOption, Value};
use tantivy::store::StoreReader;
use tantivy::{DocId, InvertedIndexReader, SegmentReader, TantivyDocument};

use super::files::Stamp;
use super::schema::{CARD, STAMP_COLUMN, TEXT};
use crate::page::Card;
use crate::{Error, Result};

#[derive(Clone)]
pub struct Segment {
    pub reader: SegmentReader,
    /// By document: whether it still stands for a file.
    pub live: Vec<bool>,
    stamps: Arc<dyn ColumnValues<Stamp>>,
    store: Arc<OnceLock<StoreReader>>,
}

impl Segment {
    pub fn open_all(index: &tantivy::Index, metas: Vec<tantivy::SegmentMeta>) -> Result<Vec<Self>> {
        metas.into_iter().map(|meta| Self::open(&index.segment(meta))).collect()
    }

    fn open(segment: &tantivy::Segment) -> Result<Self> {
        let reader = SegmentReader::open(segment)?;
        let live = (0..reader.max_doc()).map(|doc| !reader.is_deleted(doc)).collect();
        let stamps = reader.fast_fields().u64(STAMP_COLUMN)?.first_or_default_col(0);
        Ok(Self { reader, live, stamps, store: Arc::default() })
    }

    pub fn live_docs(&self) -> impl Iterator<Item = DocId> {
        (0..).zip(&self.live).filter_map(|(doc, live)| live.then_some(doc))
    }

    pub fn mask(&mut self, is_outdated: impl Fn(Stamp) -> bool) {
        for (doc, live) in (0..).zip(&mut self.live) {
            *live &= !is_outdated(self.stamps.get_val(doc));
        }
    }

    pub fn stamp(&self, doc: DocId) -> Stamp {
        self.stamps.get_val(doc)
    }

    pub fn card(&self, doc: DocId) -> Result<Card> {
        let store = match self.store.get() {
            Some(store) => store,
            None => {
                let store = self.reader.get_store_reader(4)?;
                self.store.get_or_init(|| store)
            }
        };
        let document: TantivyDocument = store.get(doc)?;
        let bytes = document.get_first(CARD).and_then(|value| value.as_bytes()).unwrap_or_default();
        serde_json::from_slice(bytes).map_err(|error| Error::Damaged(format!("search index: {error}")))
    }

    pub fn field(&self, field: Field) -> Result<Arc<InvertedIndexReader>> {
        Ok(self.reader.inverted_index(field)?)
    }

    /// The live documents that have `term`, each with how often.
    pub fn postings(&self, field: Field, term: &str) -> Result<Vec<(DocId, u32)>> {
        let field = self.field(field)?;
        field.terms().get(term)?.map_or(Ok(Vec::new()), |info| self.postings_at(&field, &info))
    }

    pub fn postings_at(&self, field: &InvertedIndexReader, info: &TermInfo) -> Result<Vec<(DocId, u32)>> {
        let mut blocks = field.read_block_postings_from_terminfo(info, IndexRecordOption::WithFreqs)?;
        let mut found = Vec::with_capacity(self.live.len().min(info.doc_freq as usize));
        while !blocks.docs().is_empty() {
            let docs = blocks.docs().iter().enumerate().filter(|(_, doc)| self.live[**doc as usize]);
            found.extend(docs.map(|(at, doc)| (*doc, blocks.freq(at))));
            blocks.advance();
        }
        Ok(found)
    }

    pub fn positions(&self, term: &str) -> Result<Option<SegmentPostings>> {
        let field = self.field(TEXT)?;
        let read = |info| field.read_postings_from_terminfo(&info, IndexRecordOption::WithFreqsAndPositions);
        Ok(field.terms().get(term)?.map(read).transpose()?)
    }
}
