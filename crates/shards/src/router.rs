//! The second reading: each transaction goes to the shards that own one of its items.

use crate::baskets::{Checksum, each_basket};
use crate::census::ENTRY_BYTES;
use crate::dealer::Dealer;
use crate::job::Job;
use crate::step::{Step, batch};
use arrow_array::builder::BinaryBuilder;
use arrow_array::{Int32Array, Int64Array, RecordBatch};
use basketry_base::budget::Reservation;
use basketry_base::error::Result;
use basketry_formats::write::BatchOutlet;
use foldhash::HashMap;
use std::sync::Arc;

struct Router {
    shards: usize,
    ranks: HashMap<Box<[u8]>, u32>,
    /// None when the counts of the items alone gave every result.
    dealer: Option<Dealer>,
    checksum: Checksum,
    /// How many bytes of rows are sent at once. One cell for many rows shuffles far quicker than a cell for each.
    load: usize,
    _memory: Reservation,
}

impl Job {
    /// Gives rows of `shard`, `rows` and `checksum`, to be brought together by `shard`, which is below `shards`.
    pub fn router(&self, shards: usize) -> Result<impl Step + use<>> {
        let (root, account) = (self.root(None)?, self.work.account());
        let memory = account.reserve(ENTRY_BYTES * self.names.len() + self.names.bytes())?;
        let items = root.iter().flat_map(|root| root.old_ranks());
        let ranks = items.map(|item| self.names.get(item as usize).as_bytes().into()).zip(0..).collect();
        let dealer =
            root.map(|root| Dealer::new(&root, 0..root.candidates(), shards, account)).transpose()?;
        let load = (account.most() / 16).min(8 << 20);
        Ok(Router { shards, ranks, dealer, checksum: Checksum::default(), load, _memory: memory })
    }
}

impl Step for Router {
    fn add(&mut self, baskets: &RecordBatch, outlet: BatchOutlet) -> Result<()> {
        let (Self { shards, ranks, dealer, checksum, load, .. }, mut row) = (self, Vec::new());
        each_basket(baskets, checksum, |names| {
            let Some(dealer) = dealer else { return Ok(()) };
            row.clear();
            row.extend(names.iter().filter_map(|&name| ranks.get(name)));
            dealer.deal(&mut row)?;
            if dealer.bytes() > *load {
                send(*shards, Some(dealer), Checksum::default(), outlet)
            } else {
                Ok(())
            }
        })
    }

    fn finish(&mut self, outlet: BatchOutlet) -> Result<()> {
        send(self.shards, self.dealer.as_mut(), self.checksum, outlet)
    }
}

/// Every shard gets the checksum, so that each can tell for itself whether it has seen the same data as the census.
fn send(shards: usize, dealer: Option<&mut Dealer>, checksum: Checksum, outlet: BatchOutlet) -> Result<()> {
    let mut rows = BinaryBuilder::new();
    match dealer {
        Some(dealer) => dealer.hand_out(|_, pack| {
            rows.append_value(pack);
            Ok(())
        })?,
        None => rows.append_nulls(shards),
    }
    outlet(batch([
        ("shard", Arc::new(Int32Array::from_iter_values(0..shards as i32))),
        ("rows", Arc::new(rows.finish())),
        ("checksum", Arc::new(Int64Array::from_value(checksum.0, shards))),
    ]))
}
