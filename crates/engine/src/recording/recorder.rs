//! A compact recording of what one thread's search reported.
//!
//! A record holds only how its itemset differs from the one before, so most take 8 bytes, however
//! many itemsets their group stands for. Records are cut into stretches that can be replayed alone.

use basketry_base::budget::{Buffer, Work};
use basketry_base::error::{Code, Error, Result};
use basketry_mining::rules::{RuleSink, Split};
use basketry_mining::{Group, Lengths, Prefix, Sink, Stack, Tier};

/// Takes results of any kind.
pub trait Receiver: Sink + RuleSink {}

impl<T: Sink + RuleSink> Receiver for T {}

/// The most rows that a result may have.
pub const MOST_ROWS: u64 = 1 << 32;
/// Roughly how many items the rows of a stretch hold between them.
const STRETCH_ITEMS: u64 = 1 << 15;

const OPTIONAL_CHANGES: u32 = 1;
const SOME_LENGTHS: u32 = 2;
const HAS_RULES: u32 = 4;
const HAS_VALUE: u32 = 8;
const FLAG_BITS: u32 = 4;

pub fn too_many_rows() -> Error {
    Code::TooManyResults.because("There are more than 2^32 results")
}

#[derive(Clone, Copy)]
struct StretchStart {
    start: usize,
    best: Tier,
}

/// A sink that records. Numbers take one 16-bit unit for each 15 of their bits.
pub struct Recorder {
    work: Work,
    units: Buffer<u16>,
    stretches: Buffer<StretchStart>,
    rows: u64,
    worst: Tier,
    /// Items in the rows of the last stretch.
    filled: u64,
    /// How many optional items the last record had.
    optional: usize,
}

impl Recorder {
    pub fn new(work: &Work) -> Self {
        let account = work.account();
        Self {
            work: work.clone(),
            units: Buffer::new(account),
            stretches: Buffer::new(account),
            rows: 0,
            worst: Tier(0),
            filled: STRETCH_ITEMS,
            optional: 0,
        }
    }

    pub fn rows(&self) -> usize {
        self.rows as usize
    }

    /// The tier of the last row in the order of counts.
    pub fn worst(&self) -> Option<Tier> {
        (self.rows > 0).then_some(self.worst)
    }

    pub fn bytes(&self) -> usize {
        self.units.bytes() + self.stretches.bytes()
    }

    pub fn shrink_to_fit(&mut self) {
        self.units.shrink_to_fit();
        self.stretches.shrink_to_fit();
    }

    pub fn stretches(&self) -> usize {
        self.stretches.len()
    }

    pub fn stretch(&self, index: usize) -> Stretch<'_> {
        let StretchStart { start, best } = self.stretches[index];
        let end = self.stretches.get(index + 1).map_or(self.units.len(), |next| next.start);
        Stretch { units: &self.units[start..end], best }
    }

    #[inline(always)]
    fn put(&mut self, mut number: u32) -> Result<()> {
        while number >= 1 << 15 {
            self.units.push(number as u16 | 1 << 15)?;
            number >>= 15;
        }
        self.units.push(number as u16)
    }

    /// Starts a record of `rows` rows, and says whether it is the first of its stretch.
    #[inline(always)]
    fn begin(&mut self, tier: Tier, rows: u64, longest: usize) -> Result<bool> {
        let is_first = self.filled >= STRETCH_ITEMS;
        if is_first {
            self.work.check()?;
            if self.rows > MOST_ROWS {
                return Err(too_many_rows());
            }
            self.stretches.push(StretchStart { start: self.units.len(), best: tier })?;
            self.filled = 0;
        } else if let Some(stretch) = self.stretches.last_mut() {
            stretch.best = stretch.best.min(tier);
        }
        self.rows += rows;
        self.worst = self.worst.max(Tier::new(tier.count(), longest));
        self.filled += rows * longest as u64;
        Ok(is_first)
    }

    #[inline(always)]
    fn put_stack(&mut self, stack: &[u32], unchanged: usize, flags: u32) -> Result<()> {
        self.put(unchanged as u32)?;
        self.put(((stack.len() - unchanged) as u32) << FLAG_BITS | flags)?;
        for &item in &stack[unchanged..] {
            self.put(item)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn record(&mut self, group: Group, rows: u64, value: Option<i64>) -> Result<()> {
        let is_first = self.begin(Tier::new(group.count, group.lengths.least), rows, group.lengths.most)?;
        let Prefix { items, optional } = group.prefix;
        // A giant basket gives each of its items thousands of optional ones, which a short limit may leave no room for.
        let usable = if group.lengths.most == items.len() { 0 } else { optional.len() };
        let is_whole = group.lengths.most - group.lengths.least == usable;
        let unchanged = [items.take_unchanged(), optional.take_unchanged().min(self.optional).min(usable)]
            .map(|len| if is_first { 0 } else { len });
        let optional = &optional[..usable];
        let optional_changes = unchanged[1] != optional.len() || optional.len() != self.optional;
        self.optional = optional.len();
        let flags =
            if optional_changes { OPTIONAL_CHANGES } else { 0 } | if is_whole { 0 } else { SOME_LENGTHS };
        self.put_stack(items, unchanged[0], flags | if value.is_some() { HAS_VALUE } else { 0 })?;
        self.put(group.count)?;
        if optional_changes {
            self.put_stack(optional, unchanged[1], 0)?;
        }
        if !is_whole {
            self.put(group.lengths.least as u32)?;
            self.put(group.lengths.most as u32)?;
        }
        value
            .into_iter()
            .flat_map(|value| [value as u32, (value >> 32) as u32])
            .try_for_each(|half| self.put(half))
    }

    /// Records a large group in pieces, until at least `enough` of its rows are recorded.
    pub fn record_first(&mut self, group: Group, enough: u64) -> Result<()> {
        if self.rows.saturating_add(group.size().min(enough)) > MOST_ROWS {
            return Err(too_many_rows());
        }
        let (before, most) = (self.rows, (STRETCH_ITEMS / group.lengths.most as u64).max(1));
        let mut record = |piece: Group| {
            let rows = piece.size();
            self.record(piece, rows, None).map(|()| self.rows - before < enough)
        };
        group.split(most, &mut record).map(drop)
    }
}

impl Sink for Recorder {
    #[inline(always)]
    fn group(&mut self, group: Group) -> Result<()> {
        match group.size() {
            rows @ ..=256 => self.record(group, rows, None),
            _ => self.record_first(group, u64::MAX),
        }
    }

    fn valued(&mut self, prefix: &mut Prefix, count: u32, value: i64) -> Result<()> {
        self.record(Group { lengths: Lengths::exactly(prefix.items.len()), prefix, count }, 1, Some(value))
    }
}

impl RuleSink for Recorder {
    #[inline]
    fn rules(&mut self, items: &mut Stack, count: u32, splits: &[Split]) -> Result<()> {
        let is_first = self.begin(Tier::new(count, items.len()), splits.len() as u64, items.len())?;
        let unchanged = items.take_unchanged();
        self.put_stack(items, if is_first { 0 } else { unchanged }, HAS_RULES)?;
        self.put(count)?;
        self.put(splits.len() as u32)?;
        for split in splits {
            self.put(split.consequent)?;
            self.put(split.antecedent_count - count)?;
            self.put(split.consequent_count - count)?;
        }
        Ok(())
    }
}

/// Some records, and the best tier among them.
pub struct Stretch<'a> {
    units: &'a [u16],
    pub best: Tier,
}

impl Stretch<'_> {
    /// Reports the stretch's results again.
    #[inline(always)]
    pub fn replay(self, receiver: &mut impl Receiver) -> Result<()> {
        self.decode(receiver, |receiver, items, count, splits| receiver.rules(items, count, splits))
    }

    /// The same, for a stretch that is known to hold itemsets.
    #[inline(always)]
    pub fn replay_itemsets(self, sink: &mut impl Sink) -> Result<()> {
        self.decode(sink, |_, _, _, _| unreachable!("a recording holds itemsets or rules, never both"))
    }

    #[inline(always)]
    fn decode<S: Sink>(
        mut self,
        sink: &mut S,
        rules: impl Fn(&mut S, &mut Stack, u32, &[Split]) -> Result<()>,
    ) -> Result<()> {
        let (mut prefix, mut splits) = (Prefix::default(), Vec::new());
        while !self.units.is_empty() {
            let flags = self.take_stack(&mut prefix.items);
            let count = self.take();
            if flags & HAS_RULES != 0 {
                splits.clear();
                for _ in 0..self.take() {
                    let (consequent, antecedent_count, consequent_count) =
                        (self.take(), self.take() + count, self.take() + count);
                    splits.push(Split { consequent, antecedent_count, consequent_count });
                }
                rules(sink, &mut prefix.items, count, &splits)?;
                continue;
            }
            if flags & OPTIONAL_CHANGES != 0 {
                self.take_stack(&mut prefix.optional);
            }
            let mut lengths =
                Lengths { least: prefix.items.len(), most: prefix.items.len() + prefix.optional.len() };
            if flags & SOME_LENGTHS != 0 {
                lengths = Lengths { least: self.take() as usize, most: self.take() as usize };
            }
            if flags & HAS_VALUE != 0 {
                let (low, high) = (self.take(), self.take());
                sink.valued(&mut prefix, count, i64::from(high) << 32 | i64::from(low))?;
            } else {
                sink.group(Group { prefix: &mut prefix, count, lengths })?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn take(&mut self) -> u32 {
        let (mut number, mut shift) = (0, 0);
        while let Some(&unit) = self.units.split_off_first() {
            number |= u32::from(unit & 0x7fff) << shift;
            if unit < 1 << 15 {
                break;
            }
            shift += 15;
        }
        number
    }

    /// Updates a stack, and gives the record's flags.
    #[inline(always)]
    fn take_stack(&mut self, stack: &mut Stack) -> u32 {
        stack.truncate(self.take() as usize);
        let added_and_flags = self.take();
        (0..added_and_flags >> FLAG_BITS).for_each(|_| stack.push(self.take()));
        added_and_flags % (1 << FLAG_BITS)
    }
}
