//! Which rows hold which items: counts any itemset, frequent or not, without a search.

use super::{Item, Rows};
use crate::budget::{Account, Buffer, Work};
use crate::error::Result;
use hashbrown::HashMap;

/// Sixty-four rows: which run of 64 they are, and a bit for each.
#[derive(Clone, Copy)]
struct Word {
    index: u32,
    bits: u64,
}

/// For some items, the set of rows that hold each, with the empty words left out.
pub struct Covers {
    of_item: HashMap<Item, Cover>,
    rows: u32,
}

struct Cover {
    words: Buffer<Word>,
    /// Every word, for an item so common that this takes no more room than `words` does.
    dense: Option<Buffer<u64>>,
}

impl Covers {
    /// Indexes `items`, out of the `width` that `rows` may hold.
    pub fn new(
        rows: &Rows,
        width: usize,
        items: impl IntoIterator<Item = Item>,
        work: &Work,
    ) -> Result<Self> {
        let account = work.account();
        let mut slots = Buffer::filled(account, u32::MAX, width)?;
        let mut lists: Buffer<(Item, Buffer<Word>)> = Buffer::new(account);
        for item in items {
            if slots[item as usize] == u32::MAX {
                slots[item as usize] = lists.len() as u32;
                lists.push((item, Buffer::new(account)))?;
            }
        }
        for batch in rows.batches() {
            work.check()?;
            for (position, row) in batch.clone().zip(rows.range(batch)) {
                let (index, bits) = ((position / 64) as u32, 1 << (position % 64));
                for &item in row {
                    let Some((_, words)) = lists.get_mut(slots[item as usize] as usize) else { continue };
                    match words.last_mut() {
                        Some(last) if last.index == index => last.bits |= bits,
                        _ => words.push(Word { index, bits })?,
                    }
                }
            }
        }
        let mut of_item = HashMap::new();
        while let Some((item, words)) = lists.pop() {
            of_item.insert(item, Cover::new(words, rows.len().div_ceil(64), account)?);
        }
        Ok(Self { of_item, rows: rows.len() as u32 })
    }

    /// A counter for one thread.
    pub fn intersection(&self, account: &Account) -> Intersection<'_> {
        Intersection { covers: self, steps: Vec::new(), words: Buffer::new(account) }
    }
}

impl Cover {
    fn new(words: Buffer<Word>, all: usize, account: &Account) -> Result<Self> {
        if words.len() * 2 < all {
            return Ok(Self { words, dense: None });
        }
        let mut dense = Buffer::filled(account, 0, all)?;
        words.iter().for_each(|word| dense[word.index as usize] = word.bits);
        Ok(Self { words, dense: Some(dense) })
    }

    /// Writes the non-empty words of the intersection with `from` to `into`, and says how many there are.
    fn intersect(&self, from: &[Word], into: &mut [Word]) -> usize {
        let mut kept = 0;
        let mut keep = |word: &Word, bits: u64| {
            into[kept] = Word { index: word.index, bits: word.bits & bits };
            kept += usize::from(word.bits & bits != 0);
        };
        if let Some(dense) = &self.dense {
            from.iter().for_each(|word| keep(word, dense[word.index as usize]));
            return kept;
        }
        let (few, mut many) =
            if from.len() < self.words.len() { (from, &*self.words) } else { (&*self.words, from) };
        for word in few {
            // Galloping: the next match is usually near.
            let mut reach = 2;
            while many.get(reach).is_some_and(|far| far.index < word.index) {
                reach *= 2;
            }
            many = &many[many[..reach.min(many.len())].partition_point(|other| other.index < word.index)..];
            keep(word, many.first().filter(|other| other.index == word.index).map_or(0, |other| other.bits));
        }
        kept
    }
}

/// Counts itemsets. It keeps the rows of each prefix of the last one, so itemsets that start alike are cheap.
pub struct Intersection<'a> {
    covers: &'a Covers,
    steps: Vec<Step>,
    words: Buffer<Word>,
}

#[derive(Clone, Copy)]
struct Step {
    item: Item,
    count: u32,
    start: usize,
    end: usize,
}

impl Intersection<'_> {
    /// The number of rows that hold all of `items`, each of which must have been indexed.
    pub fn count(&mut self, items: &[Item]) -> Result<u32> {
        let shared = self.steps.iter().zip(items).take_while(|(step, item)| step.item == **item).count();
        self.steps.truncate(shared);
        items[shared..].iter().try_for_each(|&item| self.narrow(item))?;
        Ok(self.steps.last().map_or(self.covers.rows, |step| step.count))
    }

    /// The positions of the rows that hold the non-empty itemset last counted, in ascending order.
    pub fn rows(&self) -> impl Iterator<Item = usize> {
        let words = self.steps.last().map_or(&[][..], |step| &self.words[step.start..step.end]);
        words.iter().flat_map(|word| {
            let rests = std::iter::successors(Some(word.bits), |bits| {
                Some(bits & (bits - 1)).filter(|&rest| rest != 0)
            });
            rests.map(|bits| word.index as usize * 64 + bits.trailing_zeros() as usize)
        })
    }

    fn narrow(&mut self, item: Item) -> Result<()> {
        let cover = &self.covers.of_item[&item];
        let (start, end) = match self.steps.last() {
            None => {
                self.words.clear();
                self.words.extend_from_slice(&cover.words)?;
                (0, cover.words.len())
            }
            Some(&Step { start, end, .. }) => {
                self.words
                    .resize(self.words.len().max(end + (end - start) + 1), Word { index: 0, bits: 0 })?;
                let (done, free) = self.words.split_at_mut(end);
                (end, end + cover.intersect(&done[start..], free))
            }
        };
        let count = self.words[start..end].iter().map(|word| word.bits.count_ones()).sum();
        self.steps.push(Step { item, count, start, end });
        Ok(())
    }
}
