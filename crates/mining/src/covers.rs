//! Which rows hold which items: counts any itemset, frequent or not, without a search.

use super::{Item, Rows};
use basketry_base::budget::{Account, Buffer, Work};
use basketry_base::error::Result;
use hashbrown::HashMap;
use std::ops::Range;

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
        // Items that are not indexed share the first slot.
        let (mut slots, mut indexed) = (Buffer::filled(account, 0, width)?, Buffer::new(account));
        for item in items {
            if slots[item as usize] == 0 {
                indexed.push(item)?;
                slots[item as usize] = indexed.len() as u32;
            }
        }
        let all = rows.len().div_ceil(64);
        let each = all.div_ceil(work.threads()).max(64);
        let stretches = (0..all.max(1)).step_by(each).map(|first| first..all.min(first + each));
        let mut parts = work.map(stretches, |words| list_words(rows, words, &slots, indexed.len(), work))?;
        let mut of_item = HashMap::new();
        while let Some(item) = indexed.pop() {
            let mut words = Buffer::new(account);
            parts.iter_mut().filter_map(Buffer::pop).try_for_each(|part| words.extend_from_slice(&part))?;
            of_item.insert(item, Cover::new(words, all, account)?);
        }
        Ok(Self { of_item, rows: rows.len() as u32 })
    }

    /// A counter for one thread.
    pub fn intersection(&self, account: &Account) -> Intersection<'_> {
        Intersection { covers: self, steps: Vec::new(), words: Buffer::new(account) }
    }
}

/// For each of the `items` slots after the first, its non-empty words among `words`.
fn list_words(
    rows: &Rows,
    words: Range<usize>,
    slots: &[u32],
    items: usize,
    work: &Work,
) -> Result<Buffer<Buffer<Word>>> {
    let account = work.account();
    let mut lists = Buffer::collect(account, (0..items).map(|_| Buffer::new(account)))?;
    let (mut bits, mut touched) =
        (Buffer::filled(account, 0u64, items + 1)?, Buffer::filled(account, 0, items + 1)?);
    bits[0] = 1;
    for index in words {
        work.check()?;
        let mut len = 0;
        for (at, row) in rows.range(index * 64..rows.len().min(index * 64 + 64)).enumerate() {
            for &item in row {
                let slot = slots[item as usize] as usize;
                touched[len] = slot;
                len += usize::from(bits[slot] == 0);
                bits[slot] |= 1 << at;
            }
        }
        for &slot in &touched[..len] {
            lists[slot - 1].push(Word { index: index as u32, bits: std::mem::take(&mut bits[slot]) })?;
        }
    }
    Ok(lists)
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
