//! A request, with the frequent items of its data. Every task makes the same job from the same counts.

use crate::baskets::Checksum;
use crate::request::Request;
use crate::step::column;
use arrow_array::{Array, Int64Array, RecordBatch, StringArray};
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::{Code, Result};
use basketry_engine::dataset::Texts;
use basketry_engine::query::{Kind, Plan};
use basketry_mining::{Aim, Group, Lengths, OuterNode, Sink};
use std::sync::Arc;

pub struct Job {
    pub(crate) plan: Plan,
    /// The frequent items, in byte order.
    pub(crate) names: Texts,
    pub(crate) counts: Buffer<u32>,
    pub(crate) transactions: u32,
    pub(crate) checksum: Checksum,
    pub(crate) work: Work,
}

impl Job {
    /// `census` is what the [counters](Request::counter) gave, with one row for each item that may be frequent.
    pub fn new(request: &Request, census: &[RecordBatch], work: &Work) -> Result<Arc<Self>> {
        let (mut items, mut transactions, mut checksum) =
            (Buffer::new(work.account()), 0, Checksum::default());
        for batch in census {
            let (names, counts): (&StringArray, &Int64Array) =
                (column(batch, "item")?, column(batch, "count")?);
            let checksums: &Int64Array = column(batch, "checksum")?;
            for (row, &count) in counts.values().iter().enumerate() {
                if names.is_valid(row) {
                    items.push((names.value(row), count as u32))?;
                } else {
                    transactions += count;
                    checksum.add(checksums.value(row));
                }
            }
        }
        let transactions = u32::try_from(transactions).map_err(|_| {
            Code::TooLarge
                .because(format!("There are {transactions} transactions, and the most is {}", u32::MAX))
        })?;
        let plan = request.plan.clone();
        let min_count = plan.min_count(transactions);
        items.retain(|&(_, count)| count >= min_count);
        items.sort_unstable();
        let names = Texts::collect(work.account(), items.iter().map(|(name, _)| name))?;
        let counts = Buffer::collect(work.account(), items.iter().map(|&(_, count)| count))?;
        Ok(Arc::new(Self { plan, names, counts, transactions, checksum, work: work.clone() }))
    }

    /// How many shards suit a cluster with so many `cores`. Each further shard gets copies of rows, so there is
    /// one for each core, unless that would give one more than a billion of the frequent items' occurrences.
    pub fn usual_shards(&self, cores: u32) -> u32 {
        let occurrences: u64 = self.counts.iter().map(|&count| u64::from(count)).sum();
        cores.max((occurrences >> 30) as u32 + 1).min(self.counts.len() as u32).max(1)
    }

    /// The top of the search, the same in every task. Only one of them may give a `sink` for what it reports.
    pub(crate) fn root(&self, sink: Option<&mut dyn Sink>) -> Result<Option<OuterNode>> {
        let mut lengths = self.plan.lengths();
        if self.plan.kind() == Kind::Rules {
            // The sides of a rule may be shorter than it must be.
            lengths = Lengths { least: 1, ..lengths };
        }
        let aim =
            Aim { goal: self.plan.goal(), min_count: self.plan.min_count(self.transactions).max(1), lengths };
        OuterNode::root(
            aim,
            &self.counts,
            self.transactions,
            sink.unwrap_or(&mut |_: Group| Ok(())),
            &self.work,
        )
    }
}
