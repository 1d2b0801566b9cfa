//! Counting any itemset, frequent or not, by intersecting the covers of its items.

use crate::index::{Cover, ItemIndex};
use crate::rows::Item;
use crate::vector::Vector;
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;

/// Sixty-four rows: which run of 64 they are, and a bit for each.
#[derive(Clone, Copy, Default)]
pub(crate) struct Word {
    pub index: u32,
    pub bits: u64,
}

/// One thread's counter. It keeps the rows of each prefix of the last itemset, so itemsets that start alike are cheap.
pub struct Intersection<'a> {
    index: &'a ItemIndex,
    work: &'a Work,
    steps: Vec<Step>,
    /// The non-empty words of each step, one step after another.
    words: Buffer<Word>,
    mask: Buffer<u64>,
    /// Words handled since the stop signal was last read.
    effort: usize,
}

#[derive(Clone, Copy)]
struct Step {
    item: Item,
    start: usize,
    end: usize,
}

impl ItemIndex {
    pub fn intersection<'a>(&'a self, work: &'a Work) -> Intersection<'a> {
        let (words, mask) = (Buffer::new(work.account()), Buffer::new(work.account()));
        Intersection { index: self, work, steps: Vec::new(), words, mask, effort: 0 }
    }

    /// The positions of the rows that hold all of `items`, in ascending order. There is at least one item.
    pub fn rows_holding(&self, items: &[Item], work: &Work) -> Result<Buffer<u32>> {
        let mut rows = Buffer::new(work.account());
        self.intersection(work).each_run(items, |run| rows.extend_from_slice(run))?;
        Ok(rows)
    }
}

impl Intersection<'_> {
    /// The most rows that [`Self::each_run`] shows at once.
    pub const RUN: usize = 64;

    /// The number of rows that hold all of `items`.
    pub fn count(&mut self, items: &[Item]) -> Result<u32> {
        let words = match *items {
            [] => return Ok(self.index.rows() as u32),
            [item] => return Ok(self.index.counts()[item as usize]),
            _ => self.intersect(items)?,
        };
        Ok(Vector::default().run(
            #[inline(always)]
            || words.iter().map(|word| word.bits.count_ones()).sum(),
        ))
    }

    /// Shows `visit` the positions of the rows that hold all of `items`, in ascending order. There is at least one item.
    #[inline]
    pub fn each_run(&mut self, items: &[Item], mut visit: impl FnMut(&[u32]) -> Result<()>) -> Result<()> {
        if let &[item] = items
            && let Cover::List(rows) = self.index.cover(item)
        {
            self.spend(rows.len())?;
            return rows.chunks(Self::RUN).try_for_each(visit);
        }
        let (work, mut run, mut len) = (self.work, [0; 2 * Self::RUN], 0);
        for (at, &Word { index, mut bits }) in self.intersect_rarest_first(items)?.iter().enumerate() {
            if at % 1024 == 1023 {
                work.check()?;
            }
            while bits != 0 {
                run[len] = index * 64 + bits.trailing_zeros();
                (len, bits) = (len + 1, bits & (bits - 1));
            }
            if len >= Self::RUN {
                visit(&run[..Self::RUN])?;
                run.copy_within(Self::RUN..len, 0);
                len -= Self::RUN;
            }
        }
        visit(&run[..len])
    }

    /// Counts the rows in the bit set `among` that hold all of `items`, and shows `visit` how many of them hold each item.
    pub fn overlaps(
        &mut self,
        items: &[Item],
        among: &[u64],
        mut visit: impl FnMut(Item, u32),
    ) -> Result<u32> {
        self.intersect_rarest_first(items)?;
        self.spend(self.index.overlaps_cost())?;
        let (mask, last) = (self.mask.scratch(among.len())?, self.steps[self.steps.len() - 1]);
        mask.fill(0);
        for &Word { index, bits } in &self.words[last.start..last.end] {
            mask[index as usize] = bits & among[index as usize];
        }
        let vector = Vector::default();
        for item in 0..self.index.counts().len() as Item {
            let count = match self.index.cover(item) {
                Cover::Bits(bits) => vector.overlap(mask, bits),
                Cover::List(rows) => {
                    rows.iter().map(|&row| (mask[row as usize / 64] >> (row % 64)) as u32 & 1).sum()
                }
            };
            visit(item, count);
        }
        Ok(vector.overlap(mask, mask))
    }

    /// For an itemset that is unlike the last, starting from the smallest cover costs least.
    fn intersect_rarest_first(&mut self, items: &[Item]) -> Result<&[Word]> {
        let mut items = items.to_vec();
        items.sort_by_key(|&item| self.index.counts()[item as usize]);
        self.intersect(&items)
    }

    /// The non-empty words of the rows that hold all of `items`.
    pub(crate) fn intersect(&mut self, items: &[Item]) -> Result<&[Word]> {
        let shared = self.steps.iter().zip(items).take_while(|(step, item)| step.item == **item).count();
        self.steps.truncate(shared);
        items[shared..].iter().try_for_each(|&item| self.narrow(item))?;
        Ok(self.steps.last().map_or(&[], |step| &self.words[step.start..step.end]))
    }

    #[inline]
    fn narrow(&mut self, item: Item) -> Result<()> {
        let (cover, last) = (self.index.cover(item), self.steps.last().copied());
        let (start, most) = match (last, cover) {
            (Some(last), _) => (last.end, last.end - last.start),
            (None, Cover::List(rows)) => (0, rows.len()),
            (None, Cover::Bits(bits)) => (0, bits.len()),
        };
        self.spend(most)?;
        let (done, free) = self.words.scratch(start + most + 1)?.split_at_mut(start);
        let mut len = 0;
        // No branch: whether a word is empty cannot be predicted.
        let mut keep = |index: u32, bits: u64| {
            free[len] = Word { index, bits };
            len += usize::from(bits != 0);
        };
        match (last.map(|last| &done[last.start..]), cover) {
            (None, Cover::Bits(set)) => set.iter().zip(0..).for_each(|(&bits, index)| keep(index, bits)),
            (None, Cover::List(rows)) => {
                rows.chunk_by(|a, b| a / 64 == b / 64).for_each(|rows| keep(rows[0] / 64, bits_of(rows)));
            }
            (Some(words), Cover::Bits(set)) => {
                words.iter().for_each(|word| keep(word.index, word.bits & set[word.index as usize]));
            }
            (Some(mut words), Cover::List(mut rows)) => {
                while let Some(first) = rows.first() {
                    gallop(&mut words, |word| word.index < first / 64);
                    let Some(word) = words.split_off_first() else { break };
                    gallop(&mut rows, |row| row / 64 < word.index);
                    keep(word.index, word.bits & bits_of(gallop(&mut rows, |row| row / 64 == word.index)));
                }
            }
        }
        self.steps.push(Step { item, start, end: start + len });
        Ok(())
    }

    #[inline]
    fn spend(&mut self, words: usize) -> Result<()> {
        self.effort += words + 8;
        if self.effort < 1 << 18 {
            return Ok(());
        }
        self.effort = 0;
        self.work.check()
    }
}

/// The bits of rows that lie in one word.
#[inline]
fn bits_of(rows: &[u32]) -> u64 {
    rows.iter().fold(0, |bits, row| bits | 1 << (row % 64))
}

/// Takes the values that are `passed` off the front of a sorted list. It looks nearby first, as they are usually few.
#[inline]
pub(crate) fn gallop<'a, T>(list: &mut &'a [T], is_passed: impl Fn(&T) -> bool) -> &'a [T] {
    let mut reach = 0;
    while list.get(reach).is_some_and(&is_passed) {
        reach = 2 * reach + 1;
    }
    let passed;
    (passed, *list) =
        list.split_at(reach / 2 + list[reach / 2..reach.min(list.len())].partition_point(is_passed));
    passed
}
