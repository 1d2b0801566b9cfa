//! Where a search sends its itemsets.

use super::group::{Group, Lengths, Tier};
use super::prefix::Prefix;
use super::subset_table::SubsetTable;
use crate::vector::Vector;
use basketry_base::error::Result;

/// Takes the results of one thread. The search knows nothing else about reporting.
pub trait Sink: Send {
    /// Whether common items should be tried first, which raises a floor soonest. Otherwise rare ones
    /// are: the largest groups lie there, so a result that is far too large shows at once.
    fn wants_common_first(&self) -> bool {
        false
    }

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

    /// Takes one itemset whose value the search knows. The prefix has no optional items.
    #[inline]
    fn valued(&mut self, prefix: &mut Prefix, count: u32, _value: i64) -> Result<()> {
        self.group(Group { lengths: Lengths::exactly(prefix.items.len()), prefix, count })
    }

    /// The sink no longer wants values below this, so a search by value may skip them. It must never fall.
    #[inline]
    fn value_floor(&self) -> i64 {
        i64::MIN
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

/// A sink for a search that takes any, as `dyn Sink`. The search is then compiled once and not once for each sink,
/// and this keeps the sink's own code compiled for the vector level.
pub(crate) struct Vectored<S> {
    pub sink: S,
    pub vector: Vector,
}

impl<S: Sink> Sink for Vectored<S> {
    fn wants_common_first(&self) -> bool {
        self.sink.wants_common_first()
    }

    fn group(&mut self, mut group: Group) -> Result<()> {
        // Reading the group field by field, as it was just written, is far quicker than moving it whole.
        let group = &mut group;
        self.vector.run(
            #[inline(always)]
            || {
                let lengths = Lengths { least: group.lengths.least, most: group.lengths.most };
                self.sink.group(Group { prefix: group.prefix, count: group.count, lengths })
            },
        )
    }

    fn table(&mut self, prefix: &mut Prefix, table: &SubsetTable, lengths: Lengths) -> Result<()> {
        self.vector.run(
            #[inline(always)]
            || self.sink.table(prefix, table, lengths),
        )
    }

    fn floor(&self) -> Tier {
        self.sink.floor()
    }
}
