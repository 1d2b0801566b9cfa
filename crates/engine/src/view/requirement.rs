//! Reads a condition like those of `where`.

use super::conditions::{Conditions, Subject};
use super::filter::{Filter, cuts, unknown};
use crate::dataset::{Calendar, Item, Time, normalize};
use crate::params::invalid;
use basketry_base::error::Result;
use std::collections::BTreeSet;

impl Filter {
    /// What `param` requires by `conditions` alone, at the level that this filter mines.
    pub(super) fn conditions_of(
        &self,
        conditions: &BTreeSet<String>,
        param: &'static str,
    ) -> Result<Conditions> {
        let mut other = self.clone();
        other.conditions = Conditions { level: self.conditions.level, ..Conditions::default() };
        conditions.iter().try_for_each(|condition| other.require(condition, param))?;
        Ok(other.conditions)
    }

    /// Tells which positions in the dataset meet `conditions`, which `param` gives as `where` would.
    pub(crate) fn meeting(
        &self,
        conditions: &BTreeSet<String>,
        param: &'static str,
    ) -> Result<impl Fn(usize) -> bool + use<>> {
        let (conditions, data) = (self.conditions_of(conditions, param)?, self.data.clone());
        Ok(move |position| conditions.admit(&data.dataset, &data.levels, position))
    }

    pub(super) fn require(&mut self, condition: &str, param: &'static str) -> Result<()> {
        let is_item = self.find(condition).is_some();
        for (column, value) in cuts(condition) {
            let readings = [(Some(column), false), (column.strip_suffix('!').filter(|_| !is_item), true)];
            for (column, is_negated) in
                readings.into_iter().filter_map(|(column, is_negated)| Some((column?, is_negated)))
            {
                let Some((subject, range)) = self.comparison(column, value, is_item, param)? else {
                    continue;
                };
                let Conditions { wanted, unwanted, removed, level, .. } = &mut self.conditions;
                if is_negated { unwanted } else { wanted }.entry(subject).or_default().insert(range);
                if matches!(subject, Subject::Field(_))
                    && !is_negated
                    && self.data.levels[*level].is_products()
                {
                    removed.insert((*level, range.0 as Item), param);
                }
                return Ok(());
            }
        }
        let item = self.item(condition, param)?;
        self.conditions.wanted.insert(Subject::Item(item), [(item.into(), item.into())].into());
        self.conditions.removed.insert((self.conditions.level, item), param);
        Ok(())
    }

    /// What `column=value` tests, if there is such a column. An item of that very name wins over a level or a time.
    fn comparison(
        &self,
        column: &str,
        value: &str,
        is_item: bool,
        param: &str,
    ) -> Result<Option<(Subject, (i64, i64))>> {
        let (dataset, value) = (self.dataset(), value.trim());
        let one = |subject, value: Item| Some((subject, (value.into(), value.into())));
        let time = (!is_item).then(|| self.time_comparison(column, value, param)).flatten();
        if let Some(Ok(comparison)) = time {
            return Ok(Some(comparison));
        }
        if let Some(at) = dataset.attribute(column) {
            let attribute = &dataset.attributes[at];
            let missing =
                || unknown(value, param, &format!("a value of {:?}", attribute.name), &attribute.values);
            return Ok(one(
                Subject::Attribute(at),
                attribute.values.position(&normalize(value)).ok_or_else(missing)?,
            ));
        }
        if let Some(at) = dataset.field(column) {
            let product = self.find_in(&dataset.names, &format!("{}={value}", dataset.fields[at].name));
            return Ok(product.and_then(|product| one(Subject::Field(at), product)));
        }
        match self.data.levels.position(column).filter(|_| !is_item) {
            Some(level) => Ok(one(Subject::Level(level), self.value_at(level, value, param)?)),
            None => time.transpose(),
        }
    }

    /// The same, if `column` is the time or one of its attributes.
    fn time_comparison(
        &self,
        column: &str,
        value: &str,
        param: &str,
    ) -> Option<Result<(Subject, (i64, i64))>> {
        let attribute = Calendar::named(column);
        if attribute.is_none() && !column.trim().eq_ignore_ascii_case("time") {
            return None;
        }
        Some(self.newest(param).and_then(|newest| {
            let (comparison, examples) = match attribute {
                Some(attribute) => (
                    attribute.parse(value).map(|it| (Subject::Calendar(attribute), (it, it))),
                    Calendar::ALL[attribute as usize].2,
                ),
                None => (
                    window(value, newest).map(|days| (Subject::Time, days)),
                    "2011-06, 2011-06-01..2011-08, 2011.., ..2011 or last:90d",
                ),
            };
            comparison.ok_or_else(|| {
                invalid(param, format!("gives {value:?}, which is not a value of `{column}`"))
                    .hint(format!("Write it like {examples}."))
            })
        }))
    }
}

/// The first and the last day of a period.
fn window(text: &str, newest: Time) -> Option<(i64, i64)> {
    if let Some(days) = text.strip_prefix("last:") {
        let days: u32 = days.strip_suffix('d')?.parse().ok().filter(|&days| days > 0)?;
        return Some((newest.day() + 1 - i64::from(days), newest.day()));
    }
    let (from, to) = text.split_once("..").unwrap_or((text, text));
    let days = |end: &str, open| {
        if end.trim().is_empty() { Some((open, open)) } else { Calendar::days_of(end.trim()) }
    };
    Some((days(from, i64::MIN)?.0, days(to, i64::MAX)?.1)).filter(|_| !text.is_empty())
}
