//! The figures of a result that do not follow from its own counts. They are worked out only when it is read.

use crate::columns::{Measures, Values};
use crate::dataset::{Item, Money};
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_mining::rules::{Adjustment, Contingency, Recounter, Split, Subsets, fisher, improvement_of};
use basketry_mining::{Appraiser, ItemIndex, ValueIndex};
use std::sync::Arc;

/// What holds for all the results of a search.
#[derive(Clone)]
pub struct Context {
    /// How many transactions count.
    pub transactions: u32,
    pub adjustment: Option<Arc<Adjustment>>,
}

/// Where `improvement` gets the counts of a rule's subsets from.
#[derive(Clone)]
pub enum SubsetSource {
    /// A table for each value of a `target` in ascending order, or else just one.
    Tables(Arc<[(Option<Item>, Subsets)]>),
    Index(Arc<ItemIndex>),
}

/// What the threads that measure one result share. A figure whose source is none is not worked out.
#[derive(Clone)]
pub struct Sources {
    pub(crate) context: Context,
    pub(crate) subsets: Option<SubsetSource>,
    pub(crate) values: Option<Arc<ValueIndex>>,
}

impl Sources {
    /// No order goes by `p_adjusted`, so that is not worked out.
    pub(crate) fn for_ranking(
        context: &Context,
        subsets: Option<SubsetSource>,
        values: Option<Arc<ValueIndex>>,
    ) -> Self {
        Self { context: Context { adjustment: None, ..context.clone() }, subsets, values }
    }

    pub fn measurer<'a>(&'a self, work: &'a Work) -> Measurer<'a> {
        let mut measurer = Measurer::new(&self.context, work);
        match &self.subsets {
            Some(SubsetSource::Tables(tables)) => measurer.tables = tables,
            Some(SubsetSource::Index(index)) => measurer.recounter = Some(Recounter::new(index, work)),
            None => (),
        }
        Measurer { appraiser: self.values.as_ref().map(|values| values.appraiser(work)), ..measurer }
    }
}

/// Measures results on one thread.
pub struct Measurer<'a> {
    context: Context,
    tables: &'a [(Option<Item>, Subsets)],
    recounter: Option<Recounter<'a>>,
    appraiser: Option<Appraiser<'a>>,
    work: &'a Work,
}

impl<'a> Measurer<'a> {
    /// One with no sources: it gives no `improvement`, and only the values that it is told.
    pub fn new(context: &Context, work: &'a Work) -> Self {
        Self { context: context.clone(), tables: &[], recounter: None, appraiser: None, work }
    }

    pub fn context(&self) -> &Context {
        &self.context
    }

    /// `value` is the itemset's, if the search knew it.
    #[inline(always)]
    pub fn itemset(&mut self, items: &[Item], count: u32, value: Option<i64>) -> Result<Measures> {
        let value = match (value, &mut self.appraiser) {
            (None, Some(appraiser)) => Some(appraiser.totals(items)?.iter().sum()),
            _ => value,
        };
        let values = value.map(|value| Values { whole: Money(value), ..Values::default() });
        Ok(Measures { values, ..Contingency::of_itemset(count, self.context.transactions).into() })
    }

    #[inline(always)]
    pub fn rule(&mut self, items: &[Item], count: u32, split: Split) -> Result<Measures> {
        let counts = split.contingency(count, self.context.transactions);
        let values = |totals: &[i64]| {
            let consequent =
                totals.iter().enumerate().map(|(at, total)| total * i64::from(split.consequent >> at & 1));
            Values { whole: Money(totals.iter().sum()), consequent: Money(consequent.sum()) }
        };
        Ok(Measures {
            counts,
            improvement: self.improvement(items, split, counts)?,
            p_adjusted: self.context.adjustment.as_ref().map(|known| known.adjusted(fisher::p_value(counts))),
            values: self
                .appraiser
                .as_mut()
                .map(|appraiser| appraiser.totals(items).map(values))
                .transpose()?,
        })
    }

    #[inline(always)]
    fn improvement(&mut self, items: &[Item], split: Split, rule: Contingency) -> Result<Option<f64>> {
        if let Some(recounter) = &mut self.recounter {
            return improvement_of(recounter, items, split, rule, self.work).map(Some);
        }
        let consequent = items[split.consequent.trailing_zeros() as usize];
        let table =
            self.tables.partition_point(|(target, _)| target.is_some_and(|target| target < consequent));
        self.tables
            .get(table)
            .map(|(_, table)| improvement_of(&mut &*table, items, split, rule, self.work))
            .transpose()
    }
}
