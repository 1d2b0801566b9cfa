//! What a worker hands on after each task.

use super::returns::Quantities;
use crate::read::plan::ColumnPlan;
use basketry_base::budget::{Account, Buffer};
use basketry_engine::dataset::{Texts, Time};

/// The groups of items in one task's rows. A group is a transaction or, of order lines, a run of one's lines.
pub struct Part {
    /// Where each group starts in `items`.
    pub starts: Buffer<u32>,
    pub items: Buffer<u32>,
    /// Each item's quantity, if the data has them.
    pub quantities: Quantities,
    /// Each item's value, if the data has them.
    pub amounts: Buffer<i64>,
    /// Each group's earliest time, with the day first and with the month first, if the data has times.
    pub times: Buffer<[Time; 2]>,
    /// How many transactions each group stands for, if the data says so.
    pub repeats: Buffer<u32>,
    /// Each group's id, if the data has them. An empty one, when filling down, is the last of earlier parts.
    pub ids: Texts,
    /// The id that was read last, even in a row that made no group.
    pub last_id: String,
    /// For each attribute, each group's value.
    pub values: Vec<Buffer<u32>>,
}

impl Part {
    pub fn new(plan: &ColumnPlan, account: &Account) -> Self {
        let values = plan.attributes.iter().map(|_| Buffer::new(account)).collect();
        Self {
            starts: Buffer::new(account),
            items: Buffer::new(account),
            quantities: Quantities::new(account),
            amounts: Buffer::new(account),
            times: Buffer::new(account),
            repeats: Buffer::new(account),
            ids: Texts::new(account),
            last_id: String::new(),
            values,
        }
    }

    pub fn clear(&mut self) {
        self.starts.clear();
        self.items.clear();
        self.quantities.clear();
        self.amounts.clear();
        self.times.clear();
        self.repeats.clear();
        self.ids.clear();
        self.last_id.clear();
        self.values.iter_mut().for_each(Buffer::clear);
    }
}
