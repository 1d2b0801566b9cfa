//! The workers' parts, joined in the file's order, and their turning into transactions.

use super::ids::Ids;
use super::part::Part;
use super::returns::Quantities;
use super::rows::STRIDE;
use super::times::earlier;
use super::vocabulary::{NOTHING, count};
use crate::read::notes::{Event, Tally};
use crate::read::options::Layout;
use crate::read::plan::ColumnPlan;
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use basketry_engine::dataset::{Texts, Time};

pub struct Groups {
    /// Where each group starts in `items`, and then where the last one ends.
    pub starts: Buffer<u32>,
    pub items: Buffer<u32>,
    quantities: Quantities,
    /// Each item's value, if the data has them.
    pub amounts: Buffer<i64>,
    /// Each group's time with the day first and with the month first, if the data has times.
    pub times: Buffer<[Time; 2]>,
    /// For each attribute, each group's value.
    pub values: Vec<Buffer<u32>>,
    ids: Ids,
    /// The last id of the parts so far, for lines that fill down.
    last_id: String,
    /// How many items come before the first id.
    orphans: usize,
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
    pub fn new(plan: &ColumnPlan, work: &Work) -> Result<Self> {
        let account = work.account();
        Ok(Self {
            starts: Buffer::filled(account, 0, 1)?,
            items: Buffer::new(account),
            values: plan.attributes.iter().map(|_| Buffer::new(account)).collect(),
            quantities: Quantities::new(account),
            amounts: Buffer::new(account),
            times: Buffer::new(account),
            ids: Ids::new(work),
            last_id: String::new(),
            orphans: 0,
            owners: (plan.layout == Layout::Lines).then(|| Buffer::new(account)),
            stretches: Buffer::new(account),
        })
    }

    pub fn append(&mut self, worker: usize, part: &Part, work: &Work) -> Result<()> {
        let (groups, items) = (self.starts.len(), self.items.len());
        if part.repeats.is_empty() {
            self.append_once(part, work)?
        } else {
            self.append_copies(part, work)?
        }
        let (groups, items) = (self.starts.len() - groups, self.items.len() - items);
        self.stretches.push(Stretch { worker, groups, items })
    }

    fn append_once(&mut self, part: &Part, work: &Work) -> Result<()> {
        let (offset, end) = (self.items.len() as u32, count(self.items.len() + part.items.len())?);
        count(self.starts.len() + part.starts.len())?;
        self.starts.pop();
        self.starts.extend(part.starts.iter().map(|start| start + offset))?;
        self.starts.push(end)?;
        self.items.extend_from_slice(&part.items)?;
        self.quantities.append(&part.quantities)?;
        self.amounts.extend_from_slice(&part.amounts)?;
        self.times.extend_from_slice(&part.times)?;
        for (all, values) in self.values.iter_mut().zip(&part.values) {
            all.extend_from_slice(values)?;
        }
        let Some(owners) = &mut self.owners else {
            return part.ids.iter().try_for_each(|id| self.ids.push(id));
        };
        for (at, id) in part.ids.iter().enumerate() {
            self.ids.look_ahead(&part.ids, at);
            let id = if id.is_empty() { &self.last_id } else { id };
            // Lines that fill down from no order are the file's first.
            if id.is_empty() {
                self.orphans = self.starts[owners.len() + 1] as usize;
            }
            owners.push(self.ids.position(id, work)?)?;
        }
        if !part.last_id.is_empty() {
            self.last_id.clone_from(&part.last_id);
        }
        Ok(())
    }

    /// Adds each group as often as it repeats. Room is asked for first, so that too many are refused at once.
    fn append_copies(&mut self, part: &Part, work: &Work) -> Result<()> {
        let end = |group: usize| part.starts.get(group + 1).map_or(part.items.len(), |&end| end as usize);
        let items = |group: usize| &part.items[part.starts[group] as usize..end(group)];
        let groups = || part.repeats.iter().map(|&repeats| repeats as usize).enumerate();
        let more_groups: usize = groups().map(|(_, repeats)| repeats).sum();
        count(self.starts.len() + more_groups)?;
        let more_items: usize = groups().map(|(group, repeats)| repeats * items(group).len()).sum();
        count(self.items.len() + more_items)?;
        self.starts.reserve(more_groups)?;
        self.items.reserve(more_items)?;
        self.times.reserve(if part.times.is_empty() { 0 } else { more_groups })?;
        self.values.iter_mut().try_for_each(|values| values.reserve(more_groups))?;
        for group in groups().flat_map(|(group, repeats)| std::iter::repeat_n(group, repeats)) {
            self.items.extend_from_slice(items(group))?;
            self.starts.push(self.items.len() as u32)?;
            for (all, values) in self.values.iter_mut().zip(&part.values) {
                all.push(values[group])?;
            }
            self.times.extend(part.times.get(group).copied())?;
            if !part.ids.is_empty() {
                self.ids.push(part.ids.get(group))?;
            }
            if self.starts.len().is_multiple_of(STRIDE) {
                work.check()?;
            }
        }
        Ok(())
    }

    /// How many runs of order lines with one id there are.
    pub fn runs(&self) -> usize {
        self.owners.as_ref().map_or(0, |owners| owners.chunk_by(|a, b| a == b).count())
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

    /// Takes out the order lines that have no order, and the items that were returned. It leaves gaps,
    /// and says whether there are any.
    pub fn take_out_lines(&mut self, tally: &mut Tally, work: &Work) -> Result<bool> {
        let quantities = std::mem::replace(&mut self.quantities, Quantities::new(work.account()));
        let Some(owners) = &self.owners else { return Ok(false) };
        let cancelled = quantities.cancel(&mut self.items, &mut self.amounts, &self.starts, owners, work)?;
        self.items[..self.orphans].fill(NOTHING);
        tally.add(Event::Voided, cancelled.unwrap_or(0));
        tally.add(Event::NoId, self.orphans);
        Ok(cancelled.is_some() || self.orphans > 0)
    }

    /// Joins the groups that belong to one of the `transactions`. An attribute keeps its first value; the
    /// result says for each in how many transactions it had another.
    pub fn join(&mut self, transactions: usize, work: &Work) -> Result<Vec<usize>> {
        let Some(owners) = self.owners.take().filter(|owners| owners.len() > transactions) else {
            return Ok(vec![0; self.values.len()]);
        };
        let (account, mut conflicts) = (work.account(), Vec::new());
        for values in &mut self.values {
            work.check()?;
            let mut first = Buffer::filled(account, NOTHING, transactions)?;
            let mut differs = Buffer::filled(account, false, transactions)?;
            for (&owner, &value) in owners.iter().zip(values.iter()).filter(|(_, value)| **value != NOTHING) {
                let first = &mut first[owner as usize];
                *first = if *first == NOTHING { value } else { *first };
                differs[owner as usize] |= *first != value;
            }
            conflicts.push(differs.iter().filter(|&&differs| differs).count());
            *values = first;
        }
        if !self.times.is_empty() {
            let mut earliest = Buffer::filled(account, [Time::UNDATED; 2], transactions)?;
            for (&owner, times) in owners.iter().zip(self.times.iter()) {
                earliest[owner as usize] = earlier(earliest[owner as usize], *times);
            }
            self.times = earliest;
        }
        let groups = || {
            owners.iter().zip(self.starts.windows(2)).map(|(&owner, ends)| (owner as usize, ends[0], ends[1]))
        };
        // A counting sort. `starts[owner + 1]` is where the transaction's next item goes, so it ends up as
        // the start of the one after.
        let mut starts = Buffer::filled(account, 0, transactions + 2)?;
        groups().for_each(|(owner, start, end)| starts[owner + 2] += end - start);
        (2..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        if owners.is_sorted() {
            starts.copy_within(1.., 0);
        } else {
            let mut items = Buffer::filled(account, 0, self.items.len())?;
            let mut amounts = Buffer::filled(account, 0, self.amounts.len())?;
            for (index, (owner, start, end)) in groups().enumerate() {
                let next = &mut starts[owner + 1];
                if let Some(own) = self.amounts.get(start as usize..end as usize) {
                    amounts[*next as usize..][..own.len()].copy_from_slice(own);
                }
                for &item in &self.items[start as usize..end as usize] {
                    items[*next as usize] = item;
                    *next += 1;
                }
                if index % STRIDE == 0 {
                    work.check()?;
                }
            }
            (self.items, self.amounts) = (items, amounts);
        }
        starts.pop();
        self.starts = starts;
        Ok(conflicts)
    }

    /// Closes the gaps of items that were taken out, and drops the transactions that have no other.
    /// Call it after [`Self::join`].
    pub fn close_gaps(&mut self, ids: &mut Texts, work: &Work) -> Result<()> {
        let (mut kept_ids, mut kept, mut start) = (Texts::new(work.account()), 0, 0);
        for (position, id) in ids.iter().enumerate() {
            let (before, end) = (kept, self.starts[position + 1] as usize);
            for at in std::mem::replace(&mut start, end)..end {
                self.items[kept] = self.items[at];
                kept += usize::from(self.items[at] != NOTHING);
            }
            if kept > before {
                self.values.iter_mut().for_each(|values| values[kept_ids.len()] = values[position]);
                if let Some(&times) = self.times.get(position) {
                    self.times[kept_ids.len()] = times;
                }
                kept_ids.push(id)?;
                self.starts[kept_ids.len()] = kept as u32;
            }
            if position % STRIDE == 0 {
                work.check()?;
            }
        }
        self.items.truncate(kept);
        self.starts.truncate(kept_ids.len() + 1);
        self.values.iter_mut().for_each(|values| values.truncate(kept_ids.len()));
        self.times.truncate(kept_ids.len());
        kept_ids.shrink_to_fit();
        *ids = kept_ids;
        Ok(())
    }
}
