//! The columns that may name the products of order lines, and what each says about the other columns.

use super::candidate::points;
use super::clues::{Clues, MANY_ROWS, SEVERAL};
use super::grouping::Grouping;
use super::kind::CellKind;
use super::profile::{HALF, MOST, NEARLY_ALL, share};
use super::separators::CellList;
use super::words::{CATEGORY, LIST};

// The evidence for an item column, and its points. The column's name adds more.
const IN_WORDS: i32 = 2;
const HAS_A_PRICE: i32 = 2;
const HAS_A_CODE_OR_A_LEVEL: i32 = 1;
/// Some products sell far better than others.
const SKEWED: i32 = 1;
/// Another column divides its values, as products divide a category.
const IS_A_LEVEL: i32 = -4;
const FIXES_THE_TIME: i32 = -3;
const NEVER_REPEATS: i32 = -3;

/// A column is skewed if two rows agree this many times as often as they would with even shares.
const SKEW: f64 = 1.3;

pub struct ItemColumn {
    pub item: usize,
    pub score: i32,
    /// The columns that identify the same products, such as a code beside a name.
    pub codes: Vec<usize>,
    /// The columns with one value for many products: a category, a brand.
    pub levels: Vec<usize>,
    /// The numbers that go with the product, if not on every line: its price.
    pub prices: Vec<usize>,
}

impl ItemColumn {
    pub fn explains(&self, at: usize) -> bool {
        at == self.item
            || [&self.codes, &self.levels, &self.prices].iter().any(|columns| columns.contains(&at))
    }
}

/// The columns that may hold the items. Of a name and its codes, only the name is among them.
pub fn products(clues: &Clues, columns: &[usize]) -> Vec<ItemColumn> {
    if let Some(item) = clues.given_item() {
        return vec![weigh(clues, item, columns)];
    }
    let is_open = |&&at: &&usize| clues.roles[at].is_none() && may_be_item(clues, at);
    let mut all: Vec<_> = columns.iter().filter(is_open).map(|&at| weigh(clues, at, columns)).collect();
    let totals: Vec<_> = all.iter().flat_map(|product| product.prices.clone()).collect();
    all.retain(|product| !totals.contains(&product.item) || clues.names[product.item].as_item() > 1);
    let levels: Vec<_> = all.iter().flat_map(|product| product.levels.clone()).collect();
    for product in &mut all {
        product.score +=
            points([(levels.contains(&product.item) && clues.names[product.item].as_item() < 4, IS_A_LEVEL)]);
    }
    all.sort_by_key(|product| {
        let (name, profile) = (clues.names[product.item], &clues.profiles[product.item]);
        let is_name = profile.kind == CellKind::Words && !name.has(CATEGORY) && profile.fill() > NEARLY_ALL;
        (
            !is_name,
            -name.as_item(),
            profile.kind == CellKind::Whole,
            -product.score,
            usize::MAX - profile.distinct(),
        )
    });
    let mut kept: Vec<ItemColumn> = Vec::new();
    for product in all {
        // A product's variants have codes of their own, and its name is still the item.
        let is_same = |name: &&mut ItemColumn| {
            let is_named = clues.names[name.item].as_item() >= clues.names[product.item].as_item().max(4);
            name.codes.contains(&product.item)
                || product.codes.contains(&name.item)
                || is_named && product.levels.contains(&name.item)
        };
        match kept.iter_mut().find(is_same) {
            Some(name) => name.score = name.score.max(product.score),
            None => kept.push(product),
        }
    }
    kept
}

fn may_be_item(clues: &Clues, at: usize) -> bool {
    let (name, profile) = (clues.names[at], &clues.profiles[at]);
    let is_list = || CellList::of(profile, false).is_some_and(|listing| listing.is_plain);
    match profile.kind {
        CellKind::Decimal | CellKind::Date | CellKind::Timestamp | CellKind::Time | CellKind::List => false,
        _ if clues.given.layout.is_some() && clues.free.len() <= 2 => true,
        _ if profile.has_marks() && (name.as_item() < 2 || profile.distinct() > 1 && clues.rows > 2) => false,
        _ if name.as_item() > 1 => !(name.has(LIST) && is_list()),
        _ => {
            let is_varied = profile.distinct() >= (clues.rows / SEVERAL).clamp(2, SEVERAL / 2);
            let is_other = clues.profiles[at].is_tally()
                || clues.is_personal(at)
                || profile.counts_rows() && clues.rows >= SEVERAL;
            is_varied && profile.fill() > MOST && !is_other && !is_list()
        }
    }
}

fn weigh(clues: &Clues, item: usize, columns: &[usize]) -> ItemColumn {
    let (name, profile) = (clues.names[item], &clues.profiles[item]);
    let (grouping, mut fixes_time) = (Grouping::by(profile), false);
    // In a currency with no cents, a line's total looks like a code, but goes with the product and its quantity.
    let counts = columns.iter().filter(|&&at| !profile.is_coded() && clues.profiles[at].is_tally()).take(3);
    let by_count: Vec<_> = counts.map(|&at| grouping.and(&clues.profiles[at])).collect();
    let is_total = |other| by_count.iter().any(|lines| lines.agreement(other).is_fixed());
    let [mut codes, mut levels, mut prices] = [const { Vec::new() }; 3];
    for &at in columns.iter().filter(|&&at| at != item) {
        let (other, agreement) = (&clues.profiles[at], grouping.agreement(&clues.profiles[at]));
        let is_as_varied = share(other.distinct(), profile.distinct()) > MOST;
        // In a few rows nothing is telling, and two columns that are named for the item have to do.
        let is_twin = agreement.holds() && name.as_item() > 1 && clues.names[at].as_item() > 1;
        match other.kind {
            kind if kind.is_moment() => fixes_time |= agreement.is_fixed(),
            CellKind::Decimal if agreement.is_at_least(HALF) => prices.push(at),
            CellKind::Whole if !agreement.holds() && !clues.profiles[at].is_tally() && is_total(other) => {
                prices.push(at)
            }
            _ if !agreement.is_at_least(NEARLY_ALL) && !is_twin => {}
            _ if is_as_varied => codes.push(at),
            _ => levels.push(at),
        }
    }
    let score = name.as_item()
        + points([
            (!profile.is_coded() && !profile.cells.is_empty(), IN_WORDS),
            (!prices.is_empty(), HAS_A_PRICE),
            (!codes.is_empty() || !levels.is_empty(), HAS_A_CODE_OR_A_LEVEL),
            (profile.chance() * profile.distinct() as f64 > SKEW, SKEWED),
            (fixes_time, FIXES_THE_TIME),
            (profile.is_unique() && (clues.rows >= MANY_ROWS || profile.counts_rows()), NEVER_REPEATS),
        ]);
    ItemColumn { item, score, codes, levels, prices }
}
