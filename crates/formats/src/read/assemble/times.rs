//! The times of rows, and the order of day and month that their whole column settles.

use crate::read::block::Row;
use crate::read::notes::{Event, Tally};
use crate::read::options::DateOrder;
use crate::read::plan::ColumnPlan;
use crate::read::time::{Shows, Stamp};
use basketry_base::budget::{Account, Buffer};
use basketry_base::error::Result;
use basketry_engine::dataset::Time;

/// An order stands if it has this many times the rows of the other, whose dates are then typing errors.
const OVERWHELMING: usize = 100;

/// Reads one worker's times. The lines of an order mostly have the same cells, which are parsed once.
pub struct Clock {
    cells: [Vec<u8>; 2],
    stamp: Stamp,
    /// How many rows showed each of [`Shows`].
    shown: [usize; 6],
}

impl Clock {
    pub fn new() -> Self {
        Self { cells: Default::default(), stamp: Stamp::UNREADABLE, shown: [0; 6] }
    }

    /// The row's time with the day first, and with the month first.
    #[inline]
    pub fn read(&mut self, plan: &ColumnPlan, row: Row) -> [Time; 2] {
        if plan.time.iter().zip(&self.cells).any(|(&column, last)| row.cell(column).bytes() != last) {
            self.parse(plan, row);
        }
        self.shown[self.stamp.shows as usize] += 1;
        self.stamp.times
    }

    #[inline(never)]
    fn parse(&mut self, plan: &ColumnPlan, row: Row) {
        /// A longer cell is no time, and is not worth keeping whole.
        const MOST_BYTES: usize = 256;
        for (&column, last) in plan.time.iter().zip(&mut self.cells) {
            let cell = row.cell(column).bytes();
            last.clear();
            last.extend_from_slice(&cell[..cell.len().min(MOST_BYTES)]);
        }
        let [first, second] = self.cells.each_ref().map(|cell| {
            let text = str::from_utf8(cell).unwrap_or_default().trim();
            if plan.missing.iter().any(|missing| missing == text) { "" } else { text }
        });
        self.stamp = if plan.time.len() == 1 { Stamp::of(first) } else { Stamp::of_two(first, second) };
    }
}

/// The earlier of two times, for each order of day and month.
#[inline]
pub fn earlier(a: [Time; 2], b: [Time; 2]) -> [Time; 2] {
    [a[0].min(b[0]), a[1].min(b[1])]
}

/// Each transaction's time, from its two `readings`. There are none if the order of day and month stays in doubt.
pub fn settle(
    readings: &[[Time; 2]],
    clocks: &[Clock],
    plan: &ColumnPlan,
    tally: &mut Tally,
    account: &Account,
) -> Result<Option<Buffer<Time>>> {
    let rows = |shows: Shows| clocks.iter().map(|clock| clock.shown[shows as usize]).sum::<usize>();
    let (day_first, month_first) = (rows(Shows::DayFirst) + rows(Shows::Dots), rows(Shows::MonthFirst));
    tally.date_order = plan.date_order.or(match () {
        _ if day_first > OVERWHELMING * month_first => Some(DateOrder::Dmy),
        _ if month_first > OVERWHELMING * day_first => Some(DateOrder::Mdy),
        _ => None,
    });
    let (reading, misfits) = match tally.date_order {
        Some(DateOrder::Dmy) => (0, month_first),
        Some(DateOrder::Mdy) => (1, rows(Shows::DayFirst)),
        None if rows(Shows::Doubt) + day_first + month_first == 0 => (0, 0),
        None => {
            tally.are_dates_ambiguous = true;
            return Ok(None);
        }
    };
    tally.add(Event::NoTime, rows(Shows::Unreadable) + misfits);
    let mut times = Buffer::collect(account, readings.iter().map(|times| times[reading]))?;
    times.shrink_to_fit();
    Ok(times.iter().any(|time| time.is_dated()).then_some(times))
}
