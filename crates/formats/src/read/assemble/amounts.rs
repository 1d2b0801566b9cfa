//! What each line is worth, the decimal mark that their whole column settles, and the sums by product.

use super::rows::STRIDE;
use super::vocabulary::NOTHING;
use crate::read::money::{self, Notation, Numeral};
use crate::read::notes::{Event, Tally};
use crate::read::options::DecimalMark;
use crate::read::plan::ColumnPlan;
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::{Code, Error, Result};
use basketry_engine::dataset::Money;

/// Reads one worker's amounts.
pub struct Till {
    /// The numbers that `missing` lists.
    missing: Vec<String>,
    /// The mark that doubtful amounts are taken to have.
    mark: DecimalMark,
    /// How many amounts had each [`Notation`].
    spellings: [usize; 5],
    unreadable: usize,
}

impl Till {
    pub fn new(plan: &ColumnPlan, mark: DecimalMark) -> Self {
        let missing = plan.missing.iter().filter(|text| text.contains(char::is_numeric)).cloned().collect();
        Self { missing, mark, spellings: [0; 5], unreadable: 0 }
    }

    /// The amount in `cell` times `factor`, in [`Money`]'s units. One that is too large is the largest there is,
    /// and [`check_size`] refuses it once the decimal mark is settled.
    #[inline]
    pub fn read(&mut self, cell: &[u8], factor: Numeral) -> i64 {
        let is_missing = self.missing.iter().any(|missing| missing.as_bytes() == cell);
        let Some((amount, spelling)) = money::amount(cell, self.mark).filter(|_| !is_missing) else {
            self.unreadable += 1;
            return 0;
        };
        self.spellings[spelling as usize] += 1;
        amount.times(factor).unwrap_or(i64::MIN)
    }
}

/// The decimal mark of amounts like `1.234`, if there are any. The other amounts settle it, or else the file does.
pub fn settle<'a>(
    tills: impl Iterator<Item = &'a Till> + Clone,
    plan: &ColumnPlan,
    tally: &mut Tally,
) -> Result<Option<DecimalMark>> {
    let count =
        |spelling: Notation| tills.clone().map(|till| till.spellings[spelling as usize]).sum::<usize>();
    tally.add(Event::NoValue, tills.clone().map(|till| till.unreadable).sum());
    let (points, commas) = (count(Notation::DoubtfulPoint), count(Notation::DoubtfulComma));
    if points + commas == 0 || plan.decimal_mark.is_some() {
        return Ok(plan.decimal_mark);
    }
    Ok(Some(match (count(Notation::Point) > 0, count(Notation::Comma) > 0) {
        (true, false) => DecimalMark::Point,
        (false, true) => DecimalMark::Comma,
        // Formats with typed numbers give them with a point.
        (false, false) if plan.delimiter.is_none() && commas == 0 => DecimalMark::Point,
        (false, false) if plan.point == ',' => DecimalMark::Comma,
        // Semicolons are the custom where commas are decimal marks, but prove nothing.
        (false, false) if plan.delimiter != Some(b';') => {
            tally.add(Event::DoubtfulValue, points + commas);
            DecimalMark::Point
        }
        _ => return Err(ambiguous()),
    }))
}

fn ambiguous() -> Error {
    Code::AmbiguousData
        .because("Amounts like 1.234 or 1,234 could have a decimal mark or a thousands separator")
        .hint("Add `decimal_mark=point` or `decimal_mark=comma`.")
        .with("readings", ["decimal_mark=point", "decimal_mark=comma"])
}

/// Refuses amounts that some sum of them could overflow.
pub fn check_size(amounts: &[i64]) -> Result<()> {
    if amounts.iter().map(|amount| u128::from(amount.unsigned_abs())).sum::<u128>() <= i64::MAX as u128 {
        return Ok(());
    }
    Err(Code::UnreadableData
        .because(format!("The values, without their signs, add up to more than {}", Money(i64::MAX)))
        .hint("Check `value_column`, `price_column` and `quantity_column`, or give the values in a larger unit."))
}

/// Leaves one amount for each distinct item of each transaction, in the order in which they first come: the sum
/// of its lines. The `items` are below `width`, or gaps.
pub fn sum_by_product(
    amounts: &mut Buffer<i64>,
    starts: &[u32],
    items: &[u32],
    width: usize,
    work: &Work,
) -> Result<()> {
    // For each item, how many sums there were once its latest was begun.
    let (mut ends, mut kept) = (Buffer::filled(work.account(), 0u32, width)?, 0);
    let sums = &mut amounts[..];
    for (row, range) in starts.windows(2).enumerate() {
        let first = kept;
        for at in (range[0] as usize..range[1] as usize).filter(|&at| items[at] != NOTHING) {
            let end = &mut ends[items[at] as usize];
            if *end > first {
                sums[*end as usize - 1] += sums[at];
            } else {
                sums[kept as usize] = sums[at];
                kept += 1;
                *end = kept;
            }
        }
        if row % STRIDE == 0 {
            work.check()?;
        }
    }
    amounts.truncate(kept as usize);
    amounts.shrink_to_fit();
    Ok(())
}
