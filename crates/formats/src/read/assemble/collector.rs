//! What one worker gathers from its rows. A layout says which cells are what; this numbers and stores them.

use super::amounts::Till;
use super::ballots::Ballots;
use super::part::Part;
use super::times::{Clock, earlier};
use super::vocabulary::{MISSING, Meaning, NOTHING, Vocabulary, count};
use crate::read::block::{Block, Cell, LIST_MARK, Row};
use crate::read::notes::{Event, Tally};
use crate::read::options::DecimalMark;
use crate::read::plan::ColumnPlan;
use crate::read::{limits, value};
use basketry_base::budget::{Account, Buffer};
use basketry_base::error::Result;
use basketry_engine::dataset::normalize;

pub struct Collector<'a> {
    plan: &'a ColumnPlan,
    pub part: Part,
    pub items: Vocabulary,
    /// One for each attribute.
    pub values: Vec<Vocabulary>,
    /// One for each of the plan's voters.
    pub ballots: Vec<Ballots>,
    pub till: Till,
    pub clock: Clock,
    pub tally: Tally,
    /// Room for the id that is being read.
    id: String,
    /// Room for a number for each cell of a block.
    numbers: Buffer<u32>,
}

impl<'a> Collector<'a> {
    pub fn new(plan: &'a ColumnPlan, mark: DecimalMark, account: &Account) -> Self {
        Self {
            plan,
            part: Part::new(plan, account),
            items: Vocabulary::new(account),
            values: plan.attributes.iter().map(|_| Vocabulary::new(account)).collect(),
            ballots: plan.voters.iter().map(|_| Ballots::new(account)).collect(),
            till: Till::new(plan, mark),
            clock: Clock::new(),
            tally: Tally::default(),
            id: String::new(),
            numbers: Buffer::new(account),
        }
    }

    /// How many items the part holds, which is where the next group would start.
    #[inline]
    pub fn position(&self) -> usize {
        self.part.items.len()
    }

    /// Adds the item that a cell stands for, if any. `meaning` is asked once for each spelling in each scope.
    #[inline(always)]
    pub fn add<'m>(
        &mut self,
        scope: u32,
        cell: Cell,
        meaning: impl FnOnce() -> Result<Meaning<'m>>,
    ) -> Result<()> {
        if cell.is_empty() {
            return Ok(());
        }
        let number = self.items.number(scope, cell, meaning)?;
        if number < MISSING {
            return self.part.items.push(number);
        }
        self.tally.add(Event::MissingValue, usize::from(number == MISSING));
        Ok(())
    }

    /// Adds the item that a cell names.
    #[inline(always)]
    pub fn add_name(&mut self, scope: u32, row: Row, cell: Cell) -> Result<()> {
        let plan = self.plan;
        self.add(scope, cell, move || meaning(plan, row, cell, plan.folds_case))
    }

    /// Adds the item that a cell names, or the items that it lists.
    #[inline(always)]
    pub fn add_names(&mut self, scope: u32, row: Row, cell: Cell) -> Result<()> {
        if self.plan.item_separator.is_none() && cell.bytes().first() != Some(&LIST_MARK) {
            return self.add_name(scope, row, cell);
        }
        self.add_list(scope, row, cell)
    }

    fn add_list(&mut self, scope: u32, row: Row, cell: Cell) -> Result<()> {
        let is_native = cell.bytes().first() == Some(&LIST_MARK);
        let separator = self.plan.item_separator.filter(|_| !is_native).unwrap_or(LIST_MARK);
        if !is_native
            && matches!(cell.bytes().trim_ascii_end(), [.., b']' | b'}' | b')'])
            && let Some(list) = value::bracketed(row.text(cell)?)
        {
            return value::elements(list, separator.into())
                .try_for_each(|item| self.add_name(scope, row, Cell::of(&item)));
        }
        cell.split(separator).try_for_each(|item| self.add_name(scope, row, item))
    }

    /// Adds the product of an order line, unless it has no item: its code, or its item if it has no code. It gives
    /// the item's number among the first ballots' values, and the code's among the second's.
    #[inline(always)]
    pub fn add_coded(&mut self, row: Row, item: Cell, code: Cell) -> Result<[u32; 2]> {
        let plan = self.plan;
        let name =
            self.ballots[0].vocabulary.number(0, item, || meaning(plan, row, item, plan.folds_case))?;
        if name >= MISSING {
            self.tally.add(Event::MissingValue, usize::from(name == MISSING));
            return Ok([NOTHING; 2]);
        }
        let own = self.ballots[1].vocabulary.number(0, code, || meaning(plan, row, code, plan.folds_case))?;
        self.add_name(0, row, if own < MISSING { code } else { item })?;
        Ok([name, own])
    }

    /// Has an order line vote on the products from `start` on. `known` are the values of its first voters.
    #[inline(always)]
    pub fn vote(&mut self, row: Row, start: usize, known: &[u32]) -> Result<()> {
        let plan = self.plan;
        for (index, (&column, ballots)) in plan.voters.iter().zip(&mut self.ballots).enumerate() {
            let value = match known.get(index) {
                Some(&value) => value,
                None => {
                    let cell = row.cell(column);
                    ballots.vocabulary.number(0, cell, || meaning(plan, row, cell, false))?
                }
            };
            if value < MISSING {
                for &product in &self.part.items[start..] {
                    ballots.cast(product, value)?;
                }
            }
        }
        Ok(())
    }

    /// Gives the last group the time of `row`, if that is earlier than its own.
    #[inline(always)]
    pub fn add_time(&mut self, row: Row) {
        if let Some(earliest) = self.part.times.last_mut() {
            *earliest = earlier(*earliest, self.clock.read(self.plan, row));
        }
    }

    /// Adds each row as a transaction, and each cell as an item. Most large files are so, and loops that
    /// know nothing of rows do it several times faster than [`Self::add_name`].
    pub fn add_transactions(&mut self, block: &Block) -> Result<()> {
        let (plan, Part { items, starts, .. }) = (self.plan, &mut self.part);
        let numbers = self
            .items
            .numbers(block, &mut self.numbers, |row, cell| meaning(plan, row, cell, plan.folds_case))?;

        let before = items.len();
        items.extend_from_slice(numbers)?;
        let has_gaps = numbers.iter().fold(false, |has_gaps, &number| has_gaps | (number >= MISSING));
        if has_gaps {
            let missing: u32 = numbers.iter().map(|&number| u32::from(number == MISSING)).sum();
            self.tally.add(Event::MissingValue, missing as usize);
            let kept = close_gaps(numbers, &mut items[before..]);
            items.truncate(before + kept);
        }
        let mut start = 0;
        for (row, &cells) in block.row_ends.iter().enumerate() {
            let end = if has_gaps && cells > 0 { numbers[cells as usize - 1] } else { cells };
            if end > start || !block.row(row).is_blank() {
                starts.push(before as u32 + start)?;
            }
            start = end;
        }
        Ok(())
    }

    /// Reads the row's transaction id for [`Self::begin_group`], and says whether it has one.
    pub fn read_id(&mut self, row: Row) -> Result<bool> {
        self.id.clear();
        for &column in &self.plan.keys {
            let (Meaning::Name(part) | Meaning::Respelled(part)) =
                meaning(self.plan, row, row.cell(column), false)?
            else {
                return Ok(false);
            };
            if !self.id.is_empty() {
                self.id.push('|');
            }
            // Escaping keeps the keys (`a|b`, `c`) and (`a`, `b|c`) apart.
            if self.plan.keys.len() > 1 && part.contains(['|', '\\']) {
                self.id.push_str(&part.replace('\\', "\\\\").replace('|', "\\|"));
            } else {
                self.id.push_str(&part);
            }
        }
        std::mem::swap(&mut self.id, &mut self.part.last_id);
        Ok(true)
    }

    /// Makes the items from `start` on a group, with the last id read and the time and attributes of `row`.
    pub fn begin_group(&mut self, row: Row, start: usize) -> Result<()> {
        let plan = self.plan;
        self.part.starts.push(count(start)?)?;
        if !plan.keys.is_empty() {
            self.part.ids.push(&self.part.last_id)?;
        }
        if !plan.time.is_empty() {
            self.part.times.push(self.clock.read(plan, row))?;
        }
        for ((&column, vocabulary), values) in
            plan.attributes.iter().zip(&mut self.values).zip(&mut self.part.values)
        {
            let cell = row.cell(column);
            let number = vocabulary.number(0, cell, || meaning(plan, row, cell, false))?;
            values.push(if number < MISSING { number } else { NOTHING })?;
        }
        Ok(())
    }

    /// Begins the transaction of a row that is a whole one.
    #[inline]
    pub fn begin_transaction(&mut self, row: Row) -> Result<()> {
        if self.plan.keys.is_empty() && self.plan.attributes.is_empty() && self.plan.time.is_empty() {
            return self.part.starts.push(self.position() as u32);
        }
        self.part.last_id.clear();
        self.read_id(row)?;
        self.begin_group(row, self.position())
    }
}

/// Moves the `numbers` that are items to the front of `items`, and replaces each number with how many
/// there are so far.
fn close_gaps(numbers: &mut [u32], items: &mut [u32]) -> usize {
    let mut kept = 0;
    for number in numbers {
        items[kept] = *number;
        kept += usize::from(*number < MISSING);
        *number = kept as u32;
    }
    kept
}

/// The one place where a cell's text becomes a name.
fn meaning<'c>(plan: &ColumnPlan, row: Row, cell: Cell<'c>, folds_case: bool) -> Result<Meaning<'c>> {
    let text = row.text(cell)?;
    let trimmed = text.trim();
    if trimmed.len() > limits::NAME_BYTES {
        return Err(row
            .flaw(format!("has a value of more than {} bytes, the limit for a name", limits::NAME_BYTES))
            .hint("Check `delimiter` and `item_separator`, or leave its column out with `ignore_column`."));
    }
    let mut name = normalize(if plan.keeps_points { trimmed } else { value::without_point(trimmed) });
    if name.is_empty() {
        return Ok(Meaning::Nothing);
    }
    if plan.missing.iter().any(|missing| *missing == name || missing == text) {
        return Ok(Meaning::Missing);
    }
    let is_respelled = name.len() != text.len() || !text.is_ascii() && name != text;
    if folds_case {
        name = name.to_lowercase().into();
    }
    Ok(if is_respelled { Meaning::Respelled(name) } else { Meaning::Name(name) })
}
