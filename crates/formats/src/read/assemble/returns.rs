//! Quantities, and the purchases that a return in the same transaction cancels.

use super::vocabulary::NOTHING;
use basketry_base::budget::{Account, Buffer, Work};
use basketry_base::error::Result;

#[derive(Clone, Copy, PartialEq)]
pub enum Quantity {
    Count(u8),
    /// Whole billionths add up exactly, where 0.1 + 0.2 - 0.3 in floating point does not.
    Billionths(i64),
}

const BILLION: i64 = 1_000_000_000;

impl Quantity {
    pub fn new(number: f64) -> Self {
        if f64::from(number as u8) == number {
            return Self::Count(number as u8);
        }
        let size = (number.abs() * BILLION as f64).round().max(1.0);
        Self::Billionths(size.copysign(number) as i64)
    }
}

/// The quantity of each item in a list. Most take one byte.
pub struct Quantities {
    /// 0 stands for the next of `others`.
    counts: Buffer<u8>,
    others: Buffer<i64>,
}

impl Quantities {
    pub fn new(account: &Account) -> Self {
        Self { counts: Buffer::new(account), others: Buffer::new(account) }
    }

    #[inline(always)]
    pub fn push(&mut self, quantity: Quantity) -> Result<()> {
        match quantity {
            Quantity::Count(0) => {
                self.others.push(0)?;
                self.counts.push(0)
            }
            Quantity::Count(count) => self.counts.push(count),
            Quantity::Billionths(billionths) => {
                self.others.push(billionths)?;
                self.counts.push(0)
            }
        }
    }

    pub fn append(&mut self, more: &Self) -> Result<()> {
        self.counts.extend_from_slice(&more.counts)?;
        self.others.extend_from_slice(&more.others)
    }

    pub fn clear(&mut self) {
        self.counts.clear();
        self.others.clear();
    }

    /// Replaces with [`NOTHING`] the `items` whose quantities in their transaction add up to 0 or less. Each
    /// of the groups that begin at `starts` belongs to one of the `owners`. If there were returns, it
    /// gives the number of purchases that they cancelled. A product that stays keeps the `amounts` of its returns.
    pub fn cancel(
        self,
        items: &mut [u32],
        amounts: &mut [i64],
        starts: &[u32],
        owners: &[u32],
        work: &Work,
    ) -> Result<Option<usize>> {
        if self.others.iter().all(|&billionths| billionths > 0) {
            return Ok(None);
        }
        let groups = || {
            owners
                .iter()
                .zip(starts.windows(2))
                .map(|(&owner, ends)| (owner, ends[0] as usize..ends[1] as usize))
        };
        // Only the transactions with a return need their sums.
        let transactions = owners.iter().max().map_or(0, |&last| last as usize + 1);
        let mut has_return = Buffer::filled(work.account(), false, transactions)?;
        let mut others = &self.others[..];
        let mut others_before = Buffer::with_capacity(work.account(), owners.len())?;
        for (owner, range) in groups() {
            others_before.push((self.others.len() - others.len()) as u32)?;
            let len = self.counts[range].iter().filter(|&&count| count == 0).count();
            has_return[owner as usize] |=
                others.split_off(..len).unwrap_or_default().iter().any(|&it| it <= 0);
        }
        work.check()?;
        let mut lines = Buffer::new(work.account());
        for ((owner, range), &before) in groups().zip(others_before.iter()) {
            let mut others = self.others[before as usize..].iter().copied();
            for at in range.take_while(|_| has_return[owner as usize]) {
                let billionths = match self.counts[at] {
                    0 => others.next().unwrap_or_default(),
                    count => i64::from(count) * BILLION,
                };
                lines.push(Line { product: (owner, items[at]), at: at as u32, billionths })?;
            }
        }
        work.sort(&mut lines, |a, b| a.product.cmp(&b.product))?;
        let mut cancelled = 0;
        for lines in lines.chunk_by(|a, b| a.product == b.product) {
            let is_kept = lines.iter().map(|line| i128::from(line.billionths)).sum::<i128>() > 0;
            let purchase =
                lines.iter().find(|line| line.billionths > 0).filter(|_| is_kept && !amounts.is_empty());
            for line in lines.iter().filter(|line| !is_kept || line.billionths <= 0) {
                if let Some(purchase) = purchase {
                    amounts[purchase.at as usize] += amounts[line.at as usize];
                }
                items[line.at as usize] = NOTHING;
                cancelled += usize::from(line.billionths > 0);
            }
        }
        Ok(Some(cancelled))
    }
}

struct Line {
    /// The transaction and the item.
    product: (u32, u32),
    at: u32,
    billionths: i64,
}
