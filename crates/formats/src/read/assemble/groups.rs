//! The workers' parts, joined in the file's order, and their turning into transactions.

use super::collector::Part;
use super::ids::Ids;
use super::vocabulary::{NOTHING, count};
use crate::read::notes::{Event, Tally};
use crate::read::options::Layout;
use crate::read::plan::Plan;
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use basketry_engine::dataset::{Rows, Texts};

/// How many groups or items are handled between two checks of the stop signal.
const STRIDE: usize = 1 << 17;

pub struct Groups {
    /// Where each group starts in `items`, and then where the last one ends.
    starts: Buffer<u32>,
    items: Buffer<u32>,
    /// For each attribute, each group's value.
    pub values: Vec<Buffer<u32>>,
    ids: Ids,
    /// Each group's transaction, where several groups may have one.
    owners: Option<Buffer<u32>>,
    stretches: Buffer<Stretch>,
}

/// Consecutive groups whose numbers come from one worker's vocabularies.
struct Stretch {
    worker: usize,
    groups: usize,
    items: usize,
}

impl Groups {
    pub fn new(plan: &Plan, work: &Work) -> Result<Self> {
        let account = work.account();
        Ok(Self {
            starts: Buffer::filled(account, 0, 1)?,
            items: Buffer::new(account),
            values: plan.attributes.iter().map(|_| Buffer::new(account)).collect(),
            ids: Ids::new(work),
            owners: (plan.layout == Layout::Lines).then(|| Buffer::new(account)),
            stretches: Buffer::new(account),
        })
    }

    pub fn append(&mut self, worker: usize, part: &Part, work: &Work) -> Result<()> {
        let (offset, end) = (self.items.len() as u32, count(self.items.len() + part.items.len())?);
        count(self.starts.len() + part.starts.len())?;
        self.starts.pop();
        self.starts.extend(part.starts.iter().map(|start| start + offset))?;
        self.starts.push(end)?;
        self.items.extend_from_slice(&part.items)?;
        for (all, values) in self.values.iter_mut().zip(&part.values) {
            all.extend_from_slice(values)?;
        }
        for id in part.ids.iter() {
            match &mut self.owners {
                Some(owners) => owners.push(self.ids.position(id, work)?)?,
                None => self.ids.push(id)?,
            }
        }
        self.stretches.push(Stretch { worker, groups: part.starts.len(), items: part.items.len() })
    }

    pub fn is_small(&self) -> bool {
        self.items.len() < 2 * STRIDE
    }

    /// The ids, if the data has them. Call it after the last part, to free their index.
    pub fn take_ids(&mut self, work: &Work) -> Option<Texts> {
        let mut ids = std::mem::replace(&mut self.ids, Ids::new(work)).texts;
        ids.shrink_to_fit();
        (!ids.is_empty()).then_some(ids)
    }

    /// Adds to `uses[worker][number]` how often each worker's numbers occur.
    pub fn count_uses(&self, uses: &mut [Buffer<u32>], work: &Work) -> Result<()> {
        let mut rest = &self.items[..];
        for stretch in self.stretches.iter() {
            work.check()?;
            let (items, uses) =
                (rest.split_off(..stretch.items).unwrap_or_default(), &mut *uses[stretch.worker]);
            items.iter().for_each(|&number| uses[number as usize] += 1);
        }
        Ok(())
    }

    /// Replaces the workers' numbers, of items or else of one attribute, with their `positions`.
    pub fn renumber(
        &mut self,
        attribute: Option<usize>,
        positions: &[Buffer<u32>],
        work: &Work,
    ) -> Result<()> {
        let mut rest = &mut **attribute.map_or(&mut self.items, |index| &mut self.values[index]);
        let mut tasks = Vec::new();
        for stretch in self.stretches.iter() {
            let len = if attribute.is_some() { stretch.groups } else { stretch.items };
            tasks.push((rest.split_off_mut(..len).unwrap_or_default(), &*positions[stretch.worker]));
        }
        let renumber = |(numbers, positions): (&mut [u32], &[u32])| {
            numbers
                .iter_mut()
                .for_each(|number| *number = *positions.get(*number as usize).unwrap_or(&NOTHING));
            Ok(())
        };
        work.map(tasks, renumber).map(drop)
    }

    /// Joins the groups that belong to one of the `transactions`.
    pub fn join(&mut self, transactions: usize, tally: &mut Tally, work: &Work) -> Result<()> {
        let Some(owners) = self.owners.take().filter(|owners| owners.len() > transactions) else {
            return Ok(());
        };
        let account = work.account();
        for values in &mut self.values {
            work.check()?;
            let mut first = Buffer::filled(account, NOTHING, transactions)?;
            for (&owner, &value) in owners.iter().zip(values.iter()).filter(|(_, value)| **value != NOTHING) {
                let first = &mut first[owner as usize];
                *first = if *first == NOTHING { value } else { *first };
                tally.add(Event::AttributeConflict, usize::from(*first != value));
            }
            *values = first;
        }
        let groups = || {
            owners.iter().zip(self.starts.windows(2)).map(|(&owner, ends)| (owner as usize, ends[0], ends[1]))
        };
        // Each transaction's size, then its start, one place late: filling it in moves that to its end.
        let mut starts = Buffer::filled(account, 0, transactions + 2)?;
        groups().for_each(|(owner, start, end)| starts[owner + 2] += end - start);
        (2..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        if owners.is_sorted() {
            starts.copy_within(1.., 0);
        } else {
            let mut items = Buffer::filled(account, 0, self.items.len())?;
            for (index, (owner, start, end)) in groups().enumerate() {
                let next = &mut starts[owner + 1];
                for &item in &self.items[start as usize..end as usize] {
                    items[*next as usize] = item;
                    *next += 1;
                }
                if index % STRIDE == 0 {
                    work.check()?;
                }
            }
            self.items = items;
        }
        starts.pop();
        self.starts = starts;
        Ok(())
    }

    /// The rows, each item once in each, and for each of the `width` items how many rows hold it.
    pub fn into_rows(mut self, width: usize, tally: &mut Tally, work: &Work) -> Result<(Rows, Buffer<u32>)> {
        let (mut ends, mut items) = (&mut self.starts[1..], &mut self.items[..]);
        let (mut batches, mut start, mut row) = (Vec::new(), 0, 0);
        while !ends.is_empty() {
            let rows = ends.partition_point(|&end| ((end - start) as usize) < STRIDE).clamp(1, STRIDE);
            let ends = ends.split_off_mut(..rows).unwrap_or_default();
            let end = ends[rows - 1];
            let items = items.split_off_mut(..(end - start) as usize).unwrap_or_default();
            batches.push(Batch { ends, items, start, first_row: row, kept: 0 });
            (start, row) = (end, row + rows as u32);
        }
        let unseen = || Buffer::filled(work.account(), Seen::default(), width);
        let seen = work.share(&mut batches, unseen, |seen, batch| {
            batch.drop_repeats(seen);
            Ok(())
        })?;
        let total = |item: usize| seen.iter().map(|seen| seen[item].rows).sum();
        let mut counts = Buffer::collect(work.account(), (0..width).map(total))?;
        // Closes the gaps that repeats have left at the end of their batches.
        let (mut moves, mut kept) = (Vec::new(), 0);
        for batch in batches {
            if batch.start > kept {
                batch.ends.iter_mut().for_each(|end| *end -= batch.start - kept);
                moves.push((batch.start as usize..(batch.start + batch.kept) as usize, kept as usize));
            }
            kept += batch.kept;
        }
        moves.into_iter().for_each(|(from, to)| self.items.copy_within(from, to));
        tally.add(Event::RepeatedItem, self.items.len() - kept as usize);
        self.items.truncate(kept as usize);
        [&mut self.starts, &mut self.items, &mut counts].into_iter().for_each(Buffer::shrink_to_fit);
        Ok((Rows::from_parts(self.starts, self.items), counts))
    }
}

#[derive(Clone, Copy, Default)]
struct Seen {
    /// The last row, from 1, that held the item.
    last_row: u32,
    rows: u32,
}

struct Batch<'a> {
    ends: &'a mut [u32],
    items: &'a mut [u32],
    /// Where `items` is among all items.
    start: u32,
    first_row: u32,
    kept: u32,
}

impl Batch<'_> {
    fn drop_repeats(&mut self, seen: &mut [Seen]) {
        let (mut rest, mut row_start, mut repeats) = (&mut *self.items, self.start, 0);
        for (end, row) in self.ends.iter_mut().zip(self.first_row + 1..) {
            for item in rest.split_off_mut(..(*end - row_start) as usize).unwrap_or_default() {
                let seen = &mut seen[*item as usize];
                if seen.last_row == row {
                    std::hint::cold_path();
                    (*item, repeats) = (NOTHING, repeats + 1);
                } else {
                    *seen = Seen { last_row: row, rows: seen.rows + 1 };
                }
            }
            row_start = std::mem::replace(end, *end - repeats);
        }
        self.kept = self.items.len() as u32 - repeats;
        if repeats > 0 {
            let mut kept = 0;
            for at in 0..self.items.len() {
                self.items[kept] = self.items[at];
                kept += usize::from(self.items[at] != NOTHING);
            }
        }
    }
}
