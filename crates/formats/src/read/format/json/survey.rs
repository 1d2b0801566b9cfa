//! A first pass over a document of objects, for their keys: the last object may bring a new one.

use super::flat::FlatRecord;
use super::keys::KeyTree;
use super::outline::Arrangement;
use super::records::{self, RecordVisitor};
use super::window::JsonRecord;
use crate::read::format::Input;
use crate::read::format::crew::{Chunk, Crew};
use basketry_base::budget::Buffer;
use basketry_base::error::Result;

pub struct KeySurvey {
    pub keys: KeyTree,
    /// For each chunk, how many records come before it.
    pub records_before: Buffer<usize>,
}

impl KeySurvey {
    pub fn new(input: &Input, shape: &Arrangement) -> Result<Self> {
        let (work, account) = (input.work, input.work.account());
        let (mut keys, mut records_before) = (KeyTree::new(account), Buffer::new(account));
        if !shape.has_chunks() {
            let flat = &mut FlatRecord::new(account);
            records::each(input, shape, &mut Surveyor { keys: &mut keys, flat, records: 0 })?;
            return Ok(Self { keys, records_before });
        }
        let (mut crew, mut total) = (Crew::new(work, work.threads()), 0);
        records::each_stretch(input, shape, |cut, shape| {
            let read = |flat: &mut FlatRecord, chunk: &mut Chunk| {
                let mut keys = KeyTree::new(account);
                flat.forget_keys();
                let mut surveyor = Surveyor { keys: &mut keys, flat, records: 0 };
                records::each_in(chunk, shape, work, &mut surveyor)?;
                Ok((surveyor.records, keys))
            };
            let gather = |(records, more): (usize, KeyTree)| {
                records_before.push(total)?;
                total += records;
                keys.merge(&more).map(|()| true)
            };
            crew.run(cut, |_| FlatRecord::new(account), read, gather)
        })?;
        Ok(Self { keys, records_before })
    }
}

struct Surveyor<'a> {
    keys: &'a mut KeyTree,
    flat: &'a mut FlatRecord,
    records: usize,
}

impl RecordVisitor for Surveyor<'_> {
    fn record(&mut self, record: &JsonRecord) -> Result<bool> {
        self.records += 1;
        if record.json.starts_with('{') {
            self.keys.add(record, record.json, 0, 0)?;
        }
        Ok(true)
    }

    #[inline]
    fn flat(&mut self, text: &[u8]) -> Result<Option<(usize, bool)>> {
        let len = self.keys.add_flat(text, self.flat);
        self.records += usize::from(len.is_some());
        Ok(len.map(|len| (len, true)))
    }
}
