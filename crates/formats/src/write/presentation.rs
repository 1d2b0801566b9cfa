//! How results are to be shown.

use super::export::{Export, OutputFormat};
use basketry_base::error::Result;
use basketry_engine::columns::{Extras, Figure};
use basketry_engine::page::Paging;
use basketry_engine::params::{Parameters, Params, invalid};
use basketry_engine::query::{Kind, Plan, Purpose, Query, Sort, Sorting};
use basketry_engine::results::Context;
use basketry_engine::{choices, parameters};

parameters! {
    /// The fields and the format of results.
    pub struct Output {
        /// Show every measure of a rule, not only the usual five, and the values of a dataset that has them.
        measures: Option<MeasureSet>,
        /// `json` (the default) is a page. The others stream the whole result, in any order unless `sort` is given.
        /// `xlsx` is always sorted, and `pmml` is for rules.
        format: Option<OutputFormat>,
    }
}

choices! {
    pub enum MeasureSet {
        All = "all",
    }
}

/// An [`Output`] and its paging, checked against the kind of the results.
#[derive(Clone, Debug)]
pub struct Presentation {
    pub(super) kind: Kind,
    pub(super) export: Export,
    pub(super) sort: Sort,
    pub(super) is_sorted: bool,
    pub(super) all_measures: bool,
    pub(super) paging: Paging,
}

impl Presentation {
    pub fn new(query: &Query, params: &Params) -> Result<Self> {
        // A job's results may be read in another order than the one that it was given.
        let sorting = Some(Sorting::parse(params)?)
            .filter(|own| *own != Sorting::default())
            .unwrap_or_else(|| query.sorting.clone());
        let kind = query.kind.unwrap_or_default();
        let Output { measures, format } = Output::parse(params)?;
        let export = Export::new(format, params)?;
        let (format, name, all_measures) = (export.format, export.format.name(), measures.is_some());
        if format == OutputFormat::Pmml && kind != Kind::Rules {
            return Err(invalid("format", "is `pmml`, which applies to rules only"));
        }
        if all_measures && matches!(format, OutputFormat::Fimi | OutputFormat::Pmml) {
            return Err(invalid(
                "measures",
                format!("does not apply to `format={name}`, whose fields are fixed"),
            ));
        }
        let sort = Sort::new(kind, &sorting)?;
        let is_sorted =
            sorting != Sorting::default() || query.top.is_some() || format.purpose() == Purpose::Page;
        Ok(Self { kind, export, sort, is_sorted, all_measures, paging: Paging::new(params) })
    }

    /// See [`Export::noting`].
    #[must_use]
    pub fn noting<'a>(self, more: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        Self { export: self.export.noting(more), ..self }
    }

    pub fn format(&self) -> OutputFormat {
        self.export.format
    }

    pub fn purpose(&self) -> Purpose {
        self.format().purpose()
    }

    /// The figures of `plan` that are shown although they take extra work.
    pub fn extras(&self, plan: &Plan) -> Result<Extras> {
        let has_fixed_fields = matches!(self.format(), OutputFormat::Fimi | OutputFormat::Pmml);
        plan.extras(self.all_measures, self.sort)
            .map(|extras| if has_fixed_fields { Extras::default() } else { extras })
    }

    /// The numbers that follow each result's items.
    pub(super) fn figures(&self, plan: &Plan, context: &Context) -> Result<Vec<Figure>> {
        Ok(match self.kind {
            Kind::Rules => Figure::of_rules(self.extras(plan)?, context.adjustment.is_some()),
            _ => Figure::of_itemsets(self.extras(plan)?),
        })
    }
}

/// The fields that hold each result's items.
pub(super) fn lists(kind: Kind) -> &'static [&'static str] {
    if kind == Kind::Rules { &["antecedent", "consequent"] } else { &["items"] }
}
