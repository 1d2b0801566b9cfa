//! Rules need the counts of their sides, and other shards found some of those.
//!
//! Write an itemset as its rarest item and a *stem*, the rest. Take all the itemsets with one rarest item. Each of
//! their subsets is either one of them or the stem of one of them. So the cluster looks up one count for each
//! itemset, that of its stem, and brings those with the same rarest item together.

use crate::census::ENTRY_BYTES;
use crate::job::Job;
use crate::step::{Step, batch, column};
use arrow_array::builder::{ArrayBuilder, BinaryBuilder, Int32Builder, Int64Builder};
use arrow_array::{BinaryArray, Int32Array, Int64Array, RecordBatch};
use basketry_base::budget::Reservation;
use basketry_base::error::{Code, Result};
use basketry_engine::query::Kind;
use basketry_formats::write::{ArrowSink, BatchOutlet};
use basketry_mining::rules::{Deriver, Split, SubsetCounts};
use basketry_mining::{Group, Item, Prefix, Sink};
use foldhash::HashMap;
use std::sync::Arc;

/// Writes itemsets as rows of `stem`, `item` and `count`: once with the rarest item apart, and once whole and with
/// no item, as the stem of others. The highest count among the rows of a stem is then its own.
pub struct KeyedItemsets<'a> {
    job: &'a Job,
    outlet: BatchOutlet<'a>,
    stems: BinaryBuilder,
    items: Int32Builder,
    counts: Int64Builder,
}

impl<'a> KeyedItemsets<'a> {
    pub fn new(job: &'a Job, outlet: BatchOutlet<'a>) -> Self {
        let (stems, items, counts) = Default::default();
        Self { job, outlet, stems, items, counts }
    }

    fn push(&mut self, stem: &[u8], item: Option<Item>, count: u32) -> Result<()> {
        self.stems.append_value(stem);
        self.items.append_option(item.map(|item| item as i32));
        self.counts.append_value(count.into());
        if self.counts.len() < 1 << 14 { Ok(()) } else { self.flush() }
    }

    pub fn flush(&mut self) -> Result<()> {
        (self.outlet)(batch([
            ("stem", Arc::new(self.stems.finish())),
            ("item", Arc::new(self.items.finish())),
            ("count", Arc::new(self.counts.finish())),
        ]))
    }
}

impl Sink for KeyedItemsets<'_> {
    fn group(&mut self, group: Group) -> Result<()> {
        let (count, job, mut sorted, mut key) = (group.count, self.job, Vec::new(), Vec::new());
        group.expand(|items| {
            items[..].clone_into(&mut sorted);
            sorted.sort_unstable_by_key(|&item| (!job.counts[item as usize], item));
            key.clear();
            key.extend(sorted.iter().flat_map(|item| item.to_le_bytes()));
            if let [_, .., rarest] = sorted[..] {
                self.push(&key[..key.len() - size_of::<Item>()], Some(rarest), count)?;
            }
            if sorted.len() < job.plan.lengths().most { self.push(&key, None, count) } else { Ok(()) }
        })
    }
}

/// The counts of a stem with the rarest item, and without it.
#[derive(Clone, Copy)]
struct StemCounts {
    with: u32,
    without: u32,
}

struct RuleMaker {
    job: Arc<Job>,
    /// The rarest item of the itemsets that are being gathered.
    item: Item,
    stems: HashMap<Box<[Item]>, StemCounts>,
    memory: Reservation,
}

impl Job {
    /// Takes the [miners'](Self::miner) rows that have an `item`, each with the count of its stem as `stem_count`, and
    /// gives the rules. It needs all the rows of each of its items, in the order of the items.
    pub fn rule_maker(self: Arc<Self>) -> impl Step {
        RuleMaker { memory: self.work.account().nothing(), job: self, item: 0, stems: HashMap::default() }
    }
}

impl Step for RuleMaker {
    fn add(&mut self, batch: &RecordBatch, outlet: BatchOutlet) -> Result<()> {
        let (stems, items): (&BinaryArray, &Int32Array) = (column(batch, "stem")?, column(batch, "item")?);
        let (with, without): (&Int64Array, &Int64Array) =
            (column(batch, "count")?, column(batch, "stem_count")?);
        let job = self.job.clone();
        let mut sink = ArrowSink::new(Kind::Rules, &job.names, job.transactions, outlet, &job.work);
        for (row, item) in items.values().iter().map(|&item| item as Item).enumerate() {
            if item < self.item {
                return Err(Code::Internal.because("The itemsets did not come in the order of their items"));
            } else if item > self.item {
                sink = self.derive(sink)?;
                self.item = item;
            }
            let stem = stems.value(row);
            self.memory.grow(ENTRY_BYTES + stem.len()).map_err(|error| {
                let name = job.names.get(item as usize);
                Code::TooManyResults
                    .because(format!(
                        "The itemsets with {name:?} are too many to make rules of. {}",
                        error.detail()
                    ))
                    .hint("Raise the threshold or `memory_limit`, or set `max_length`.")
            })?;
            let stem = stem.as_chunks().0.iter().map(|&bytes| Item::from_le_bytes(bytes)).collect();
            self.stems.insert(
                stem,
                StemCounts { with: with.value(row) as u32, without: without.value(row) as u32 },
            );
        }
        sink.flush()
    }

    fn finish(&mut self, outlet: BatchOutlet) -> Result<()> {
        let job = self.job.clone();
        self.derive(ArrowSink::new(Kind::Rules, &job.names, job.transactions, outlet, &job.work))?.flush()
    }
}

impl RuleMaker {
    /// Reports the rules of the itemsets that have been gathered, and forgets those.
    fn derive<'a>(&mut self, sink: ArrowSink<'a>) -> Result<ArrowSink<'a>> {
        let (job, stems, mut prefix) = (&*self.job, std::mem::take(&mut self.stems), Prefix::default());
        let (shape, criteria) = job.plan.rule_limits();
        let counts = StemTable { stems: &stems, item_counts: &job.counts, stem: Vec::new() };
        let mut deriver = Deriver::new(counts, shape, criteria, job.transactions, &job.work, sink);
        for (stem, counts) in &stems {
            prefix.items.set(stem);
            prefix.items.push(self.item);
            Group::new(&mut prefix, counts.with, job.plan.lengths())
                .map_or(Ok(()), |group| deriver.group(group))?;
        }
        self.memory.shrink_to(0);
        deriver.finish()
    }
}

/// Counts the subsets of itemsets whose last item is the same.
struct StemTable<'a> {
    stems: &'a HashMap<Box<[Item]>, StemCounts>,
    item_counts: &'a [u32],
    stem: Vec<Item>,
}

impl SubsetCounts for StemTable<'_> {
    fn count(&mut self, items: &[Item], part: u32, _: u64) -> Result<u32> {
        let last = 1 << (items.len() - 1);
        if part == last {
            return Ok(self.item_counts[items[items.len() - 1] as usize]);
        }
        self.stem.clear();
        self.stem.extend(Split::side(part & !last, items));
        let counts =
            self.stems.get(&self.stem[..]).ok_or_else(|| Code::Internal.because("An itemset is missing"))?;
        Ok(if part & last == 0 { counts.without } else { counts.with })
    }
}
