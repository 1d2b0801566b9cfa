//! The first reading: how many transactions hold each item.

use crate::baskets::{Checksum, each_basket};
use crate::request::Request;
use crate::step::{Step, batch};
use arrow_array::{BooleanArray, Int64Array, RecordBatch, StringArray};
use basketry_base::budget::{Reservation, Work};
use basketry_base::error::{Code, Result};
use basketry_formats::write::BatchOutlet;
use foldhash::HashMap;
use std::iter::once;
use std::sync::Arc;

/// About what an entry of a hash table of names takes beside the name, in a table that is growing.
pub const ENTRY_BYTES: usize = 128;

#[derive(Clone, Copy)]
struct ItemTally {
    count: u32,
    /// The last transaction that held it, from 1.
    last: u32,
}

struct ItemCounter {
    request: Request,
    tallies: HashMap<Box<[u8]>, ItemTally>,
    transactions: u32,
    checksum: Checksum,
    memory: Reservation,
    /// Past this many bytes the counts so far are sent on, and counting starts again.
    room: usize,
}

impl Request {
    /// Gives rows of `item`, `count`, `may_be_frequent` and `checksum`, to be summed for each item. A row with no
    /// item counts transactions, and has their checksum.
    ///
    /// An item can only have a support in all the data if it has it in some part, so the cluster may drop those
    /// that no part says `may_be_frequent` of, before it knows the number of transactions.
    pub fn counter(&self, work: &Work) -> impl Step + use<> {
        let (tallies, transactions, checksum) = Default::default();
        let (memory, room) = (work.account().nothing(), work.account().most() / 4);
        ItemCounter { request: self.clone(), tallies, transactions, checksum, memory, room }
    }
}

impl Step for ItemCounter {
    fn add(&mut self, baskets: &RecordBatch, outlet: BatchOutlet) -> Result<()> {
        let Self { tallies, transactions, checksum, memory, .. } = self;
        each_basket(baskets, checksum, |names| {
            *transactions += 1;
            for &name in names {
                if let Some(tally) = tallies.get_mut(name) {
                    tally.count +=
                        u32::from(std::mem::replace(&mut tally.last, *transactions) != *transactions);
                } else {
                    memory.grow(ENTRY_BYTES + 2 * name.len())?;
                    tallies.insert(name.into(), ItemTally { count: 1, last: *transactions });
                }
            }
            Ok(())
        })?;
        if self.memory.bytes() > self.room || self.transactions > 1 << 31 {
            self.finish(outlet)
        } else {
            Ok(())
        }
    }

    fn finish(&mut self, outlet: BatchOutlet) -> Result<()> {
        let (tallies, transactions) =
            (std::mem::take(&mut self.tallies), std::mem::take(&mut self.transactions));
        let counts = || tallies.values().map(|tally| tally.count).chain([transactions]);
        let names = tallies.keys().map(|name| text(name).map(Some)).chain(once(Ok(None)));
        let least = self.request.plan.min_count(transactions);
        // A threshold that is a count can be met by parts that each fall short of it.
        let is_share = least != self.request.least_count();
        let candidates = tallies.values().map(|tally| !is_share || tally.count >= least).chain([true]);
        let checksums = tallies.keys().map(|_| None).chain([Some(std::mem::take(&mut self.checksum).0)]);
        outlet(batch([
            ("item", Arc::new(names.collect::<Result<StringArray>>()?)),
            ("count", Arc::new(Int64Array::from_iter_values(counts().map(i64::from)))),
            ("may_be_frequent", Arc::new(BooleanArray::from(Vec::from_iter(candidates)))),
            ("checksum", Arc::new(Int64Array::from_iter(checksums))),
        ]))?;
        self.memory.resize(0)
    }
}

/// Spark does not check that its strings are text.
fn text(name: &[u8]) -> Result<&str> {
    str::from_utf8(name).map_err(|_| {
        Code::UnreadableData.because(format!("An item is not UTF-8: {:.80}", name.escape_ascii()))
    })
}
