//! Where a search sends its itemsets.

use super::group::{Group, Lengths, Tier};
use super::prefix::Prefix;
use super::subset_table::SubsetTable;
use basketry_base::error::Result;

/// Takes the results of one thread. The search knows nothing else about reporting.
pub trait Sink: Send {
    /// Whether common items should be tried first, which raises a floor soonest. Otherwise rare ones
    /// are: the largest groups lie there, so a result that is far too large shows at once.
    const COMMON_FIRST: bool = false;

    fn group(&mut self, group: Group) -> Result<()>;

    /// Takes many groups at once. A sink that need not see each one can do better than this.
    #[inline(always)]
    fn table(&mut self, prefix: &mut Prefix, table: &SubsetTable, lengths: Lengths) -> Result<()> {
        table.each(
            prefix,
            lengths,
            #[inline(always)]
            |group| self.group(group),
        )
    }

    /// The sink no longer wants anything worse than this, so the search may skip it.
    #[inline]
    fn floor(&self) -> Tier {
        Tier::WORST
    }
}

impl<F: FnMut(Group) -> Result<()> + Send> Sink for F {
    #[inline]
    fn group(&mut self, group: Group) -> Result<()> {
        self(group)
    }
}
