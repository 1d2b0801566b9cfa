//! The results of a plan, held in memory.

use crate::columns::Extras;
use crate::page::Note;
use crate::query::{Defaults, Kind, Plan, Sort};
use crate::recording::{self, Context, Receiver, ResultSet, Sorter, Sources, SubsetSource, Window};
use crate::search::Run;
use crate::view::{Filter, View};
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_mining::{Tier, Vector};
use parking_lot::Mutex;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// The complete results of a plan. Dropping them frees all that they hold.
pub struct Results {
    pub(super) plan: Plan,
    held: ResultSet,
    context: Context,
    min_count: u32,
    /// About what a table of them takes, if the plan is for one.
    pub(super) table_bytes: usize,
    /// Under `most_frequent`, the tier of the last result.
    pub(super) floor: Tier,
    /// What was added to the request to give the plan.
    pub(super) defaults: Defaults,
    pub(super) notes: Vec<Note>,
    /// The windows that were last sorted, the newest last.
    windows: Mutex<Vec<(Sort, Arc<Window>)>>,
    subset_tables: OnceLock<SubsetSource>,
}

impl Results {
    pub(super) fn mine(plan: &Plan, view: &View, work: &Work) -> Result<Self> {
        let mut run = Run::new(plan, view, work)?;
        let held = run.hold(&work.stage(0.0, 0.99))?;
        let table_bytes = if plan.is_tabulated { run.table_bytes(&held, work)? } else { 0 };
        work.account().reserve(table_bytes)?;
        let floor = if plan.most_frequent.is_some() { held.worst() } else { Tier::WORST };
        let (plan, context, min_count) = (plan.clone(), run.context, run.min_count);
        let (windows, subset_tables, notes, defaults) = Default::default();
        Ok(Self {
            plan,
            held,
            context,
            min_count,
            table_bytes,
            floor,
            defaults,
            notes,
            windows,
            subset_tables,
        })
    }

    /// The results of a `plan` that differs only in a lower `most_frequent`.
    pub(super) fn cut_to(self, plan: Plan, work: &Work) -> Result<Self> {
        let held = recording::most_frequent(
            self.held,
            plan.most_frequent.unwrap_or(usize::MAX),
            &self.context,
            work,
        )?;
        Ok(Self { plan, floor: held.worst(), held, ..self })
    }

    pub fn kind(&self) -> Kind {
        self.plan.kind
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn filter(&self) -> &Filter {
        &self.plan.filter
    }

    pub fn context(&self) -> &Context {
        &self.context
    }

    pub fn total(&self) -> usize {
        self.held.total()
    }

    /// The memory that the results and their sorted windows hold.
    pub fn bytes(&self) -> usize {
        self.held.bytes() + self.windows.lock().iter().map(|(_, window)| window.bytes()).sum::<usize>()
    }

    /// The user's threshold as a count or, if there was none, the count that the search ended on.
    pub fn min_count(&self) -> u32 {
        if self.plan.threshold.is_some() { self.min_count } else { self.floor.count().max(1) }
    }

    pub fn min_confidence(&self) -> f64 {
        self.plan.criteria.min_confidence.nearest()
    }

    pub fn most_frequent(&self) -> Option<usize> {
        self.plan.most_frequent.filter(|_| self.plan.query.top.is_none())
    }

    pub fn defaults(&self) -> &Defaults {
        &self.defaults
    }

    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// How many stretches the results lie in, in no particular order.
    pub fn stretches(&self) -> usize {
        self.held.stretches()
    }

    /// Reports the results of one stretch.
    pub fn replay(&self, stretch: usize, receiver: &mut impl Receiver) -> Result<()> {
        Vector::default().run(
            #[inline(always)]
            || self.held.stretch(stretch).replay(receiver),
        )
    }

    /// A window that covers the non-empty `range`. It is kept, as the next page is likely to be in it.
    pub fn page(&self, sort: Sort, range: Range<usize>, work: &Work) -> Result<Arc<Window>> {
        if let Some((_, window)) =
            self.windows.lock().iter().find(|(own, window)| *own == sort && window.covers(&range))
        {
            return Ok(window.clone());
        }
        // Large windows go first, so that they do not crowd out the one to be made.
        self.windows.lock().retain(|(own, window)| *own != sort && window.bytes() < 1 << 20);
        let window = Arc::new(self.window(sort, range, work)?);
        self.windows.lock().push((sort, window.clone()));
        Ok(window)
    }

    /// A window from `position` on, of `wanted` rows or as many as memory allows.
    pub fn window_from(&self, sort: Sort, position: usize, wanted: usize, work: &Work) -> Result<Window> {
        let rows = wanted.min((work.account().most() / 1024).clamp(1 << 10, 1 << 22));
        self.window(sort, position..self.total().min(position + rows), work)
    }

    fn window(&self, sort: Sort, range: Range<usize>, work: &Work) -> Result<Window> {
        let Sources { subsets, values, .. } = self.sources(sort.extras(), work)?;
        Sorter {
            held: &self.held,
            sort,
            sources: &Sources::for_ranking(&self.context, subsets, values),
            work,
        }
        .window(range)
    }

    /// What works out the `extras` of these results. The counts of subsets take more memory than the rules do,
    /// so they are mined again only when `improvement` is first asked for.
    pub fn sources(&self, extras: Extras, work: &Work) -> Result<Sources> {
        let view = || self.plan.views.view(&self.plan.filter, work);
        let subsets = || match self.subset_tables.get() {
            Some(tables) => Ok(tables.clone()),
            None => Run::new(&self.plan, &*view()?, work)?.subset_source(self.floor, work),
        };
        let subsets = extras.all_measures.then(subsets).transpose()?;
        if let Some(tables @ SubsetSource::Tables(_)) = &subsets {
            self.subset_tables.get_or_init(|| tables.clone());
        }
        let values = extras.values.then(|| view()?.value_index(work)).transpose()?.flatten();
        Ok(Sources { context: self.context.clone(), subsets, values })
    }
}
