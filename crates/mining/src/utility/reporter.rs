//! One thread's prefix and sink, and the test of what is a result.

use super::extensions::ValuedExtension;
use super::search::{Demands, UtilitySearch};
use crate::report::{Lengths, Prefix, Sink};
use basketry_base::error::Result;

pub struct Reporter<'a> {
    search: &'a UtilitySearch<'a>,
    sink: &'a mut dyn Sink,
    pub prefix: Prefix,
}

impl<'a> Reporter<'a> {
    pub fn new(search: &'a UtilitySearch<'a>, sink: &'a mut dyn Sink) -> Self {
        Self { search, sink, prefix: Prefix::default() }
    }

    /// The search's threshold, or the sink's floor if that is higher.
    #[inline]
    pub fn min_value(&self) -> i64 {
        self.search.min_value.unwrap_or(i64::MIN).max(self.sink.value_floor())
    }

    #[inline]
    pub fn min_count(&self) -> u32 {
        self.search.min_count.max(1)
    }

    /// Reports the prefix, if it is a result.
    #[inline]
    pub fn report(&mut self, count: u32, value: i64) -> Result<()> {
        let is_result = value >= self.min_value()
            && count >= self.min_count()
            && self.search.lengths.range().contains(&self.prefix.items.len());
        if is_result { self.sink.valued(&mut self.prefix, count, value) } else { Ok(()) }
    }

    /// Reports the prefix with each one of `extensions`, where that is a result.
    pub fn report_each(&mut self, extensions: &[ValuedExtension]) -> Result<()> {
        let length = self.prefix.items.len();
        for extension in extensions {
            self.prefix.items.push(extension.item);
            self.report(extension.totals.count, extension.totals.value)?;
            self.prefix.items.truncate(length);
        }
        Ok(())
    }

    /// What is left to find once [`Self::report_each`] is done: results that add two items or more.
    pub fn demands(&self) -> Demands {
        let (Lengths { least, most }, length) = (self.search.lengths, self.prefix.items.len());
        let added = Lengths { least: least.saturating_sub(length).max(2), most: most.saturating_sub(length) };
        let best_first = self.search.min_value != Some(self.min_value());
        Demands { min_value: self.min_value(), min_count: self.min_count(), added, best_first }
    }
}
