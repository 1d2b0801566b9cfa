//! A dataset's items.

use super::listing::Listing;
use super::question::Analysis;
use crate::dataset::{Item, Money, normalize};
use crate::view::{Selection, Views};
use crate::{choices, parameters};
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use schemars::JsonSchema;
use serde::Serialize;
use std::cmp::Reverse;
use std::sync::Arc;
use unicode_normalization::UnicodeNormalization;

parameters! {
    /// The items that occur, most frequent first.
    pub struct ListItems {
        /// Part of an item's name, in any letter case, with or without accents. An item of just that name comes first.
        search: Option<String>,
        /// What comes first: the highest `count` (the default) or the highest `value`.
        sort: Option<ItemOrder>,
        /// Which transactions and items count.
        selection: Selection,
    }
}

choices! {
    pub enum ItemOrder {
        Count = "count",
        Value = "value",
    }
}

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct ItemCount {
    pub item: String,
    /// Transactions that hold it.
    pub count: u32,
    /// Their share of all that count.
    pub support: f64,
    /// The sum of its values, when the dataset has them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Money>,
}

/// How well a name answers a search, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    Exact,
    /// The same but for case and accents.
    Folded,
    /// The value of a table's `column=value`.
    Value,
    Part,
}

impl Analysis for ListItems {
    type Answer = Listing<ItemCount>;

    fn run(&self, views: &Arc<Views>, work: &Work) -> Result<Self::Answer> {
        let filter = views.filter(&self.selection, None)?;
        if self.sort == Some(ItemOrder::Value) {
            filter.require_values("sort")?;
        }
        let view = views.view(&filter, work)?;
        let search = self.search.as_deref().map(normalize).map(|search| (fold(&search), search));
        let mut found = Buffer::new(work.account());
        for (item, (name, &count)) in filter.names().iter().zip(view.counts()).enumerate() {
            if item % 4096 == 0 {
                work.check()?;
            }
            let grade =
                search.as_ref().map_or(Some(Match::Part), |(folded, search)| grade(name, search, folded));
            found.extend(grade.filter(|_| count > 0).map(|grade| (grade, Reverse(count), item as Item)))?;
        }
        let totals = |values: &[i64]| {
            let mut totals = Buffer::filled(work.account(), 0, view.counts().len())?;
            view.rows()
                .parts()
                .1
                .iter()
                .zip(values)
                .for_each(|(&item, value)| totals[item as usize] += value);
            Ok(totals)
        };
        let totals = view.with_values(work, |values| values.map(totals).transpose())?;
        let value_of = |item: Item| totals.as_ref().map(|totals| Money(totals[item as usize]));
        if self.sort == Some(ItemOrder::Value) {
            work.sort(&mut found, |a, b| (a.0, value_of(b.2), a).cmp(&(b.0, value_of(a.2), b)))?;
        } else {
            work.sort(&mut found, Ord::cmp)?;
        }
        let transactions = view.rows().len() as f64;
        let blank = ItemCount { value: totals.is_some().then(Money::default), ..ItemCount::default() };
        Ok(Listing::new((), blank, found.len(), move |position| {
            let (_, Reverse(count), item) = found[position];
            let value = totals.as_ref().map(|totals| Money(totals[item as usize]));
            let item = filter.names().get(item as usize).to_owned();
            ItemCount { item, count, support: f64::from(count) / transactions, value }
        }))
    }
}

fn grade(name: &str, search: &str, folded_search: &str) -> Option<Match> {
    let folded = fold(name);
    match folded.strip_suffix(folded_search) {
        Some("") => Some(if name == search { Match::Exact } else { Match::Folded }),
        Some(column) if column.ends_with('=') => Some(Match::Value),
        _ => folded.contains(folded_search).then_some(Match::Part),
    }
}

/// `text` without its letter case and accents. Upper case has one sigma, wherever in a word it stands,
/// and spells ß as SS.
fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_uppercase();
    }
    let unaccented = |letter| match letter {
        // Only the accents of Latin, Greek and Cyrillic: the marks of other scripts are vowels or sounds of their own.
        '\u{300}'..='\u{36f}' => None,
        // Unicode does not take a stroke for an accent.
        'Ø' => Some('O'),
        'Ł' => Some('L'),
        'Đ' => Some('D'),
        _ => Some(letter),
    };
    text.to_uppercase().nfkd().filter_map(unaccented).collect()
}
