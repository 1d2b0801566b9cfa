//! A dataset with its recent views.

use super::chosen::View;
use super::filter::{Filter, Prepared};
use super::selection::Selection;
use crate::dataset::{Dataset, Level, Levels, Overview, Period, ProductTable};
use crate::params::Parameters;
use basketry_base::budget::{Reclaim, Work};
use basketry_base::error::Result;
use parking_lot::Mutex;
use std::sync::Arc;

/// Enough for a dashboard's few segments and periods. Memory that is needed elsewhere evicts them sooner.
const MOST_KEPT: usize = 8;

/// What questions are asked of: a dataset, and the views of it that were last used.
pub struct Views {
    data: Arc<Prepared>,
    /// The newest last.
    kept: Mutex<Vec<Arc<View>>>,
}

impl Views {
    /// The products have the names and levels of the order lines, and then those of `table`.
    pub fn new(
        dataset: impl Into<Arc<Dataset>>,
        table: Option<&ProductTable>,
        work: &Work,
    ) -> Result<Arc<Self>> {
        let dataset = dataset.into();
        let (levels, newest) =
            (Levels::new(&dataset, table, work)?, Period::of(&dataset).map(|period| period.to));
        Ok(Arc::new(Self { data: Arc::new(Prepared { dataset, levels, newest }), kept: Mutex::default() }))
    }

    pub fn dataset(&self) -> &Arc<Dataset> {
        &self.data.dataset
    }

    /// What the products are called.
    pub fn item_level(&self) -> &Level {
        &self.data.levels[Levels::ITEMS]
    }

    pub fn overview(&self, work: &Work) -> Result<Overview> {
        Overview::new(&self.data.dataset, &self.data.levels, work)
    }

    /// The memory of the dataset and its levels, without any view.
    pub fn bytes(&self) -> usize {
        self.data.dataset.bytes() + self.data.levels.bytes()
    }

    /// Checks a selection, and the `target` of rules, against the dataset.
    pub fn filter(&self, selection: &Selection, target: Option<&str>) -> Result<Filter> {
        selection.check()?;
        Filter::new(&self.data, selection, target)
    }

    /// The transactions that pass `filter`, which [`Self::filter`] made.
    pub fn view(&self, filter: &Filter, work: &Work) -> Result<Arc<View>> {
        let known = self.kept.lock().iter().find(|view| view.is_of(filter)).cloned();
        let view = known.map_or_else(|| View::new(filter, &work.apart()).map(Arc::new), Ok)?;
        work.account().rely_on(view.bytes());
        let mut kept = self.kept.lock();
        kept.retain(|other| !other.is_of(filter));
        if kept.len() == MOST_KEPT {
            kept.remove(0);
        }
        kept.push(view.clone());
        Ok(view)
    }

    /// Whether dropping `this` would free the dataset, once [`Reclaim`] has dropped the idle views.
    pub fn is_idle(this: &Arc<Self>) -> bool {
        Arc::strong_count(this) == 1 && Arc::strong_count(&this.data) == 1
    }
}

impl Reclaim for Views {
    fn reclaim(&self) -> bool {
        let mut kept = self.kept.lock();
        let idle = kept.iter().position(|view| Arc::strong_count(view) == 1);
        idle.map(|at| kept.remove(at)).is_some() || kept.iter().any(|view| view.shed())
    }
}
