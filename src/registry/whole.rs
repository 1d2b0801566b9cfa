//! A dataset's part files, read as one.

use crate::store::{Contents, Snapshots};
use basketry_base::budget::{Account, Work};
use basketry_base::error::Result;
use basketry_engine::dataset::{Dataset, Duplicates, Merger, SentPart};

/// A snapshot is renewed once this many parts have come after it.
pub const SNAPSHOT_PARTS: usize = 64;
/// Parts that are in memory at once. Each has its own names, so together they take more than their whole.
const BATCH: usize = 64;

pub struct Whole {
    pub dataset: Dataset,
    /// How many parts were read from their own files, and not from a snapshot.
    pub files_read: usize,
}

impl Whole {
    /// Reads the parts of the dataset `id` into `account`. No other may share an id with the file `exclusive`.
    pub fn read(
        id: &str,
        contents: &Contents,
        exclusive: Option<u64>,
        snapshots: &Snapshots,
        account: &Account,
        work: &Work,
    ) -> Result<Self> {
        let snapshot = snapshots.read(id, &contents.parts, account, work)?;
        let rest = &contents.parts[snapshot.as_ref().map_or(0, |(_, covered)| *covered)..];
        let whole = |dataset| Self { dataset, files_read: rest.len() };
        let mut earlier = match (snapshot, rest) {
            (Some((dataset, _)), []) => return Ok(whole(dataset)),
            (None, [only]) => return only.read(id, account, work).map(whole),
            (snapshot, _) => snapshot.map(|(dataset, _)| dataset),
        };
        let mut merger = Merger::new(account, work)?;
        for parts in rest.chunks(BATCH) {
            let (earlier, datasets) = (earlier.take(), work.map(parts, |part| part.read(id, account, work))?);
            let sent = parts.iter().zip(&datasets).map(|(part, dataset)| {
                // A stored part that would refuse duplicates was checked when it came.
                let duplicates = match part.record.replaces {
                    true => Duplicates::Replace,
                    false if exclusive == Some(part.number) => Duplicates::Refuse,
                    false => Duplicates::Separate,
                };
                SentPart { dataset, sent: part.number, duplicates }
            });
            merger.add(&Vec::from_iter(earlier.iter().map(SentPart::merged).chain(sent)))?;
        }
        merger.finish().map(whole)
    }
}
