//! A row is a record, and each cell becomes the item `column=value`.

use super::bins::Scale;
use crate::read::assemble::{Collector, Words};
use crate::read::block::Row;
use crate::read::notes::Tally;
use crate::read::options::BINS;
use crate::read::options::Role;
use crate::read::plan::ColumnPlan;
use crate::read::value;
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use basketry_engine::dataset::Texts;

/// A column with no more distinct numbers than this keeps them as they are.
const FEW_NUMBERS: usize = 10;

/// Collects bare values, with their column as the scope. [`name_items`] names them once all are known.
#[inline]
pub fn read(plan: &ColumnPlan, row: Row, out: &mut Collector) -> Result<()> {
    row.filled().try_for_each(|(column, cell)| match plan.roles.get(column) {
        Some(Role::Field) => out.add_name(column as u32, row, cell),
        Some(Role::Item) => out.add_names(column as u32, row, cell),
        _ => Ok(()),
    })
}

/// Turns each worker's values into item names. `uses` counts how often each value occurred.
pub fn name_items(
    plan: &ColumnPlan,
    items: &mut [Words],
    uses: &[Buffer<u32>],
    tally: &mut Tally,
    work: &Work,
) -> Result<()> {
    let scales = scales(plan, items, uses, work)?;
    tally.binned = (0..scales.len()).filter(|&column| scales[column].is_some()).collect();
    let rename = |words: &mut Words| {
        let mut names = Texts::new(work.account());
        for (value, &column) in words.names.iter().zip(words.scopes.iter()) {
            let bin = scales[column as usize]
                .as_ref()
                .and_then(|(point, scale)| Some(scale.bin(value::number(value, *point)?)));
            let name = format!("{}={}", plan.columns.name(column as usize), bin.unwrap_or(value));
            names.push(&if plan.folds_case { name.to_lowercase() } else { name })?;
            if names.len().is_multiple_of(1 << 14) {
                work.check()?;
            }
        }
        words.names = names;
        Ok(())
    };
    work.map(items, rename).map(drop)
}

/// For each column that is binned, its decimal mark and its bins.
fn scales(
    plan: &ColumnPlan,
    items: &[Words],
    uses: &[Buffer<u32>],
    work: &Work,
) -> Result<Vec<Option<(char, Scale)>>> {
    let values = items
        .iter()
        .zip(uses)
        .flat_map(|(words, uses)| words.scopes.iter().zip(words.names.iter()).zip(uses.iter()));
    let mut values = Buffer::collect(
        work.account(),
        values.map(|((&column, value), &uses)| (column as usize, value, uses)),
    )?;
    values.sort_unstable_by_key(|&(column, ..)| column);
    let mut scales: Vec<_> = plan.roles.iter().map(|_| None).collect();
    for values in values.chunk_by(|a, b| a.0 == b.0) {
        work.check()?;
        let column = values[0].0;
        let rows_with = |point| -> u64 {
            values
                .iter()
                .filter(|(_, value, _)| value::number(value, point).is_some())
                .map(|it| u64::from(it.2))
                .sum()
        };
        let has_commas = values.iter().any(|(_, value, _)| value.contains(','));
        let point = if has_commas && rows_with(',') > rows_with('.') { ',' } else { '.' };
        let numbers = values
            .iter()
            .filter_map(|&(_, value, uses)| Some((value::number(value, point)?, u64::from(uses))));
        let mut numbers = Buffer::collect(work.account(), numbers)?;
        numbers.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let distinct = numbers
            .chunk_by(|a, b| a.0 == b.0)
            .map(|same| (same[0].0, same.iter().map(|it| it.1).sum::<u64>()));
        let distinct = Buffer::collect(work.account(), distinct)?;
        // A few words among the numbers, such as `n/a`, stay values of their own.
        let rows: u64 = values.iter().map(|it| u64::from(it.2)).sum();
        let mut words = values.iter().map(|it| it.1).filter(|value| value::number(value, point).is_none());
        let has_one_word = words.next().is_none_or(|first| words.all(|word| word == first));
        let is_numeric = has_one_word || distinct.iter().map(|it| it.1).sum::<u64>() * 10 >= rows * 9;
        if let Some((_, names)) = plan.fixed_bins.iter().find(|(binned, _)| *binned == column) {
            scales[column] = Some((point, Scale::named(names)));
            continue;
        }
        let scale = match plan.edges.iter().find(|(with_edges, _)| *with_edges == column) {
            Some(_) if distinct.is_empty() && plan.earlier_transactions == 0 => {
                return Err(BINS.invalid(format!(
                    "gives edges for {:?}, which holds no numbers",
                    plan.columns.name(column)
                )));
            }
            Some((_, edges)) => Some(Scale::with_edges(edges)),
            None => (is_numeric
                && plan.roles[column] == Role::Field
                && plan.bins > 0
                && distinct.len() > FEW_NUMBERS)
                .then(|| Scale::equal_frequency(&distinct, plan.bins)),
        };
        scales[column] = scale.map(|scale| (point, scale));
    }
    Ok(scales)
}
