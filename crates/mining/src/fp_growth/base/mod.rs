//! A conditional base: the rows that hold the search's path, cut down to the items still frequent in them.
//!
//! The search asks two things of a base: to [`survey`](Base::survey) what is frequent in the rows of
//! one item, and to [`project`](Base::project) those rows into the next base. Each [`Form`] does that
//! in its own way, and each new base takes the form that suits its shape.

mod choice;
mod columns;
mod lists;
mod paths;
mod survey;
mod tree;
mod words;

pub use choice::{Choice, Form};
pub use survey::{Entry, Survey};

use super::{Goal, Search, Vector};
use crate::Rows;
use basketry_base::budget::{Account, Buffer, Work};
use basketry_base::error::Result;
use columns::Columns;
use lists::Lists;
use paths::{Paths, Ranks};
use std::ops::Range;
use tree::Tree;
use words::Words;

/// Only the storage of the current form means anything; the others keep their memory for reuse.
pub struct Base {
    /// Candidates, most frequent first, and then witnesses. An entry's position is its rank.
    entries: Buffer<Entry>,
    candidates: usize,
    lead: usize,
    form: Form,
    tree: Tree,
    lists: Lists,
    columns: Columns,
    words: Words,
}

/// One thread's working space. A survey leaves the rows that it chose here, for the projection.
pub struct Scratch<'a> {
    vector: Vector,
    work: &'a Work,
    needs_witnesses: bool,
    /// The ranks that the last survey was about.
    ranks: Range<usize>,
    tally: survey::Tally,
    new_ranks: Ranks,
    paths: Paths,
    /// The chosen rows of [`Lists`], [`Columns`] and [`Words`].
    cells: Buffer<u32>,
    cells_used: usize,
    keep: Buffer<u64>,
    words: Words,
    slots: Buffer<u32>,
}

impl<'a> Scratch<'a> {
    pub fn new(search: &Search, work: &'a Work) -> Self {
        let account = work.account();
        Self {
            vector: search.tuning.vector,
            work,
            needs_witnesses: search.goal.needs_witnesses(),
            ranks: 0..0,
            tally: survey::Tally::new(account),
            new_ranks: Ranks::new(account),
            paths: Paths::new(account),
            cells: Buffer::new(account),
            cells_used: 0,
            keep: Buffer::new(account),
            words: Words::new(account),
            slots: Buffer::new(account),
        }
    }
}

impl Base {
    pub fn new(account: &Account) -> Self {
        Self {
            entries: Buffer::new(account),
            candidates: 0,
            lead: 0,
            form: Form::Words,
            tree: Tree::new(account),
            lists: Lists::default(),
            columns: Columns::new(account),
            words: Words::new(account),
        }
    }

    /// The first base, built on every thread from rows whose items are the `rank`s of `survey`.
    pub fn root(rows: &Rows, survey: &mut Survey, choice: Choice, work: &Work) -> Result<Self> {
        let mut base = Self::new(work.account());
        let mut scratch = Scratch::new(choice.search, work);
        base.adopt(survey)?;
        let (width, ranks) = (base.entries.len(), &mut scratch.new_ranks);
        ranks.assign(choice.search.counts.len(), &base.entries)?;
        base.form = choice.for_root(&base, || tree::is_repetitive(rows, ranks, work.account()))?;
        match base.form {
            Form::Tree => base.tree = Tree::of_rows(rows, ranks, width, work)?,
            Form::Lists => base.lists = Lists::of_rows(rows, ranks, width, work)?,
            Form::Columns => base.columns = Columns::of_rows(rows, ranks, width, work)?,
            Form::Words => base.words = Words::of_rows(rows, ranks, work)?,
        }
        base.find_lead(choice, &mut scratch)?;
        Ok(base)
    }

    #[inline(always)]
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// How many entries the search may still add to the path. The rest are witnesses: items that it
    /// has passed, kept only to prove that an itemset is not closed or not maximal.
    #[inline(always)]
    pub fn candidates(&self) -> usize {
        self.candidates
    }

    /// How many of the first candidates are settled in one step: for maximal sets, those that are
    /// frequent all together; otherwise those that a [`SubsetTable`](super::SubsetTable) covers.
    #[inline(always)]
    pub fn lead(&self) -> usize {
        self.lead
    }

    /// How many steps it takes to search this base: one for the lead, and one for each other candidate.
    #[inline(always)]
    pub fn turns(&self) -> usize {
        self.candidates - self.lead.saturating_sub(1)
    }

    /// The rows of a base that has a lattice.
    #[inline(always)]
    pub fn words(&self) -> &Words {
        &self.words
    }

    /// Roughly the most that one survey can cost.
    #[inline(always)]
    pub fn effort(&self) -> usize {
        match self.form {
            Form::Words => 32 + 4 * self.words.len(),
            Form::Columns => 32 + self.columns.len() * self.entries.len(),
            Form::Tree | Form::Lists => self.entries.len() + 16 * self.entries[0].count as usize,
        }
    }

    /// Fills `survey` with the other entries that reach `min_count` in the rows that hold all of
    /// `ranks`, and counts those rows. `ranks` is one rank, or the whole lead.
    #[inline(always)]
    pub fn survey(
        &self,
        ranks: Range<usize>,
        min_count: u32,
        scratch: &mut Scratch,
        survey: &mut Survey,
    ) -> Result<u32> {
        scratch.ranks = ranks.clone();
        let end = if scratch.needs_witnesses { self.entries.len() } else { ranks.end };
        let sieve = survey.sieve(&self.entries[..end], ranks.clone(), min_count)?;
        let together = match self.form {
            Form::Tree => self.tree.survey(scratch, sieve)?,
            Form::Lists => self.lists.survey(scratch, sieve)?,
            Form::Columns => self.columns.survey(scratch, sieve)?,
            Form::Words => self.words.survey(scratch, sieve)?,
        };
        Ok(together.unwrap_or(self.entries[ranks.start].count))
    }

    /// Becomes the base of the rows that the last survey of `parent` chose, and the entries left in `survey`.
    #[inline(always)]
    pub fn project(
        &mut self,
        parent: &Self,
        survey: &mut Survey,
        choice: Choice,
        scratch: &mut Scratch,
    ) -> Result<()> {
        self.adopt(survey)?;
        self.form = choice.for_child(self, parent.form);
        match (parent.form, self.form) {
            (Form::Words, _) => self.words.project(&self.entries, scratch)?,
            (Form::Columns, Form::Words) => {
                parent.columns.transpose(&self.entries, scratch, &mut self.words)?
            }
            (Form::Columns, _) => {
                self.columns.project(&parent.columns, &self.entries, choice.count, scratch)?
            }
            (Form::Tree | Form::Lists, _) => self.project_paths(parent, scratch)?,
        }
        if self.form == Form::Words && choice.lattice_width(self) < self.candidates {
            self.words.merge(choice.distinguishing(self), &mut scratch.slots)?;
        }
        self.find_lead(choice, scratch)
    }

    fn project_paths(&mut self, parent: &Self, scratch: &mut Scratch) -> Result<()> {
        scratch.new_ranks.assign(parent.entries.len(), &self.entries)?;
        match parent.form {
            Form::Tree => parent.tree.trace(scratch)?,
            _ => scratch.paths.rerank(
                &scratch.cells[..scratch.cells_used],
                &scratch.new_ranks,
                scratch.vector,
            )?,
        }
        scratch.new_ranks.forget(&self.entries);
        let (paths, width) = (&mut scratch.paths, self.entries.len());
        match self.form {
            Form::Tree => self.tree.fill(paths, width, scratch.work),
            Form::Lists => self.lists.fill(paths, width, scratch.work),
            Form::Columns => self.columns.fill(paths, width),
            Form::Words => self.words.fill(paths),
        }
    }

    #[inline(always)]
    fn adopt(&mut self, survey: &mut Survey) -> Result<()> {
        self.candidates = survey.candidates().len();
        self.entries.clear();
        self.entries.extend_from_slice(survey.ranked())
    }

    #[inline(always)]
    fn find_lead(&mut self, choice: Choice, scratch: &mut Scratch) -> Result<()> {
        let Search { goal, min_count, .. } = *choice.search;
        self.lead = match (goal, self.form) {
            (Goal::Maximal, Form::Tree) => self.tree.frequent_prefix(min_count).min(self.candidates),
            (Goal::Maximal, Form::Columns) => {
                self.columns.frequent_prefix(self.candidates, min_count, scratch)?
            }
            (Goal::Maximal, Form::Words) => self.words.frequent_prefix(min_count).min(self.candidates),
            (_, Form::Words) => choice.lattice_width(self),
            _ => 0,
        };
        Ok(())
    }
}
