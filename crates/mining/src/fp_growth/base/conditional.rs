//! A conditional base in any of its forms, and the steps from one form to the next.

use super::bitmask_rows::BitmaskRows;
use super::cost_model::CostModel;
use super::extensions::{Extension, Extensions, FrequentExtensions};
use super::filter::FrequencyFilter;
use super::fp_tree::{FpTree, is_repetitive};
use super::occurrence_lists::OccurrenceLists;
use super::scratch::Scratch;
use super::square::Square;
use super::tidsets::Tidsets;
use crate::fp_growth::search::{Form, Goal, Search};
use crate::rows::Rows;
use basketry_base::budget::{Account, Buffer, Work};
use basketry_base::error::Result;
use std::ops::Range;

/// Only the storage of the current form means anything; the others keep their memory for reuse.
pub struct ConditionalBase {
    /// The header table: candidates, most frequent first, and then eliminated items. An item's
    /// position here is its rank.
    extensions: Buffer<Extension>,
    candidates: usize,
    leading: usize,
    form: Form,
    tree: FpTree,
    lists: OccurrenceLists,
    tidsets: Tidsets,
    bitmasks: BitmaskRows,
}

impl ConditionalBase {
    pub fn new(account: &Account) -> Self {
        Self {
            extensions: Buffer::new(account),
            candidates: 0,
            leading: 0,
            form: Form::BitmaskRows,
            tree: FpTree::new(account),
            lists: OccurrenceLists::default(),
            tidsets: Tidsets::new(account),
            bitmasks: BitmaskRows::new(account),
        }
    }

    /// The first base, built on every thread from a dataset's rows. In `frequent`, each `rank` is
    /// the item itself.
    pub fn root(
        rows: &Rows,
        frequent: &mut FrequentExtensions,
        cost: CostModel,
        work: &Work,
    ) -> Result<Self> {
        let mut base = Self::new(work.account());
        let mut scratch = Scratch::new(cost.search, work);
        base.adopt(frequent)?;
        let (width, ranks) = (base.extensions.len(), &mut scratch.new_ranks);
        ranks.assign(cost.search.counts.len(), base.old_ranks())?;
        base.form =
            cost.for_root(&base.extensions, base.candidates, || is_repetitive(rows, ranks, work.account()))?;
        match base.form {
            Form::FpTree => base.tree = FpTree::of_rows(rows, ranks, width, work)?,
            Form::OccurrenceLists => base.lists = OccurrenceLists::of_rows(rows, ranks, width, work)?,
            Form::Tidsets => base.tidsets = Tidsets::of_rows(rows, ranks, width, work)?,
            Form::BitmaskRows => base.bitmasks = BitmaskRows::of_rows(rows, ranks, work)?,
        }
        base.find_leading(cost, &mut scratch)?;
        Ok(base)
    }

    /// Leaves only the branches of the candidates at `ranks`, which are in ascending order. The others can
    /// still be added below those, but are made to look infrequent here.
    pub fn keep_branches(&mut self, ranks: &[u32]) {
        self.leading = 0;
        for (rank, extension) in (0..).zip(&mut self.extensions[..self.candidates]) {
            if ranks.binary_search(&rank).is_err() {
                extension.count = 0;
            }
        }
    }

    #[inline(always)]
    pub fn extensions(&self) -> &[Extension] {
        &self.extensions
    }

    /// How many extensions the search may still add to the prefix. The rest are eliminated: other
    /// branches add them, and they are kept only to prove that an itemset is not closed or not maximal.
    #[inline(always)]
    pub fn candidates(&self) -> usize {
        self.candidates
    }

    /// How many of the first candidates share one branch: for maximal sets, those that are
    /// frequent all together; otherwise those that a [`SubsetTable`](crate::SubsetTable) covers.
    #[inline(always)]
    pub fn leading(&self) -> usize {
        self.leading
    }

    /// One branch for all the leading candidates, and one for each other candidate.
    #[inline(always)]
    pub fn branches(&self) -> usize {
        self.candidates - self.leading.saturating_sub(1)
    }

    /// The masks and weights of a base whose form is [`Form::BitmaskRows`].
    #[inline(always)]
    pub fn bitmask_rows(&self) -> (&[u64], &[u32]) {
        self.bitmasks.rows()
    }

    /// The base as a square, if it is one. The first base never is, since it may have left rows out.
    #[inline(always)]
    pub fn square(&self) -> Option<Square<'_>> {
        let is_square = self.form == Form::Tidsets && self.tidsets.len() == 1 && self.extensions.len() <= 64;
        is_square.then(|| {
            Square::new(&self.extensions, self.candidates, self.tidsets.words(self.extensions.len()))
        })
    }

    /// Roughly the most that counting one branch's extensions can cost.
    #[inline(always)]
    pub fn effort(&self) -> usize {
        match self.form {
            Form::BitmaskRows => 32 + 4 * self.bitmasks.len(),
            Form::Tidsets => 32 + self.tidsets.len() * self.extensions.len(),
            Form::FpTree | Form::OccurrenceLists => {
                self.extensions.len() + 16 * self.extensions[0].count as usize
            }
        }
    }

    /// Fills `frequent` with the other items that reach `min_count` in the rows that hold all of
    /// `ranks`, and counts those rows. `ranks` is one rank, or all the leading ones.
    #[inline(always)]
    pub fn count_extensions(
        &self,
        ranks: Range<usize>,
        min_count: u32,
        scratch: &mut Scratch,
        frequent: &mut FrequentExtensions,
    ) -> Result<u32> {
        scratch.ranks = ranks.clone();
        let end = if scratch.keeps_eliminated { self.extensions.len() } else { ranks.end };
        let filter = FrequencyFilter::new(frequent, &self.extensions[..end], ranks.clone(), min_count)?;
        let together = match self.form {
            Form::FpTree => self.tree.count_extensions(scratch, filter)?,
            Form::OccurrenceLists => self.lists.count_extensions(scratch, filter)?,
            Form::Tidsets => self.tidsets.count_extensions(scratch, filter)?,
            Form::BitmaskRows => self.bitmasks.count_extensions(
                ranks.clone(),
                &mut scratch.bitmasks,
                filter,
                scratch.vector,
            )?,
        };
        Ok(together.unwrap_or(self.extensions[ranks.start].count))
    }

    /// Becomes the base of the branch of `parent` that was counted last, with the items left in `frequent`.
    #[inline(always)]
    pub fn project(
        &mut self,
        parent: &Self,
        frequent: &mut FrequentExtensions,
        cost: CostModel,
        scratch: &mut Scratch,
    ) -> Result<()> {
        self.adopt(frequent)?;
        let is_in_words = parent.form == Form::OccurrenceLists && scratch.is_in_words;
        self.form = if is_in_words {
            Form::Tidsets
        } else {
            cost.for_child(&self.extensions, self.candidates, parent.form)
        };
        match (parent.form, self.form) {
            _ if is_in_words => self.tidsets.adopt_words(&self.extensions, &scratch.words)?,
            (Form::BitmaskRows, _) => {
                self.bitmasks.project(&mut scratch.bitmasks, &self.extensions, scratch.vector)
            }
            (Form::Tidsets, Form::BitmaskRows) => {
                parent.tidsets.transpose(&self.extensions, scratch, &mut self.bitmasks)?
            }
            (Form::Tidsets, _) => {
                self.tidsets.project(&parent.tidsets, &self.extensions, cost.count, scratch)?
            }
            (Form::FpTree | Form::OccurrenceLists, _) => self.project_ranked_rows(parent, scratch)?,
        }
        if self.form == Form::BitmaskRows && cost.is_worth_merging(self.bitmasks.len(), self.candidates) {
            self.bitmasks.merge(cost.merge_key(self.candidates), &mut scratch.slots)?;
        }
        self.find_leading(cost, scratch)
    }

    fn project_ranked_rows(&mut self, parent: &Self, scratch: &mut Scratch) -> Result<()> {
        scratch.new_ranks.assign(parent.extensions.len(), self.old_ranks())?;
        match parent.form {
            Form::FpTree => parent.tree.prefix_paths(scratch)?,
            _ => scratch.ranked.rerank(
                &scratch.cells[..scratch.cells_used],
                &scratch.new_ranks,
                scratch.vector,
            )?,
        }
        scratch.new_ranks.forget(self.old_ranks());
        let (ranked, width) = (&mut scratch.ranked, self.extensions.len());
        match self.form {
            Form::FpTree => self.tree.fill(ranked, width, scratch.work),
            Form::OccurrenceLists => self.lists.fill(ranked, width, scratch.work),
            Form::Tidsets => self.tidsets.fill(ranked, width),
            Form::BitmaskRows => self.bitmasks.fill(ranked),
        }
    }

    /// The rank that each item had in the parent base.
    fn old_ranks(&self) -> impl Iterator<Item = u32> {
        self.extensions.iter().map(|extension| extension.rank)
    }

    #[inline(always)]
    fn adopt(&mut self, frequent: &mut FrequentExtensions) -> Result<()> {
        self.candidates = frequent.candidate_count();
        frequent.by_rank(&mut self.extensions)
    }

    #[inline(always)]
    fn find_leading(&mut self, cost: CostModel, scratch: &mut Scratch) -> Result<()> {
        let Search { goal, min_count, .. } = *cost.search;
        self.leading = match (goal, self.form) {
            (Goal::Maximal, Form::FpTree) => self.tree.frequent_prefix(min_count).min(self.candidates),
            (Goal::Maximal, Form::Tidsets) => {
                self.tidsets.frequent_prefix(self.candidates, min_count, scratch)?
            }
            (Goal::Maximal, Form::BitmaskRows) => {
                self.bitmasks.frequent_prefix(min_count).min(self.candidates)
            }
            (_, Form::BitmaskRows) => cost.table_width(self.bitmasks.len(), self.candidates),
            _ => 0,
        };
        Ok(())
    }
}
