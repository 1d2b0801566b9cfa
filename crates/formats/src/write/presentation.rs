//! How results are to be shown.

use basketry_base::error::Result;
use basketry_engine::columns::{Extras, Figure};
use basketry_engine::page::{PAGE_PARAMS, Paging};
use basketry_engine::params::{Parameters, Params, invalid};
use basketry_engine::query::{Kind, Plan, Purpose, Query, Sort, Sorting};
use basketry_engine::results::Context;
use basketry_engine::{choices, parameters};

parameters! {
    /// The fields and the format of results.
    pub struct Output {
        /// Show every measure of a rule, not only the usual five, and the values of a dataset that has them.
        measures: Option<MeasureSet>,
        /// `json` (the default) is a page. The others stream the whole result, in any order unless `sort` is given;
        /// `pmml` is for rules.
        format: Option<OutputFormat>,
    }
}

choices! {
    pub enum MeasureSet {
        All = "all",
    }
}

choices! {
    pub enum OutputFormat {
        Json = "json",
        Ndjson = "ndjson",
        Csv = "csv",
        Fimi = "fimi",
        Pmml = "pmml",
    }
}

/// An [`Output`] and its paging, checked against the kind of the results.
#[derive(Clone, Debug)]
pub struct Presentation {
    pub(super) kind: Kind,
    pub(super) format: OutputFormat,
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
        let (format, all_measures) = (format.unwrap_or(OutputFormat::Json), measures.is_some());
        let name = format.name();
        if format == OutputFormat::Pmml && kind != Kind::Rules {
            return Err(invalid("format", "is `pmml`, which applies to rules only"));
        }
        if let Some(param) =
            PAGE_PARAMS.iter().find(|param| format != OutputFormat::Json && params.has(param))
        {
            let error =
                param.invalid(format!("applies to pages, and `format={name}` streams the whole result"));
            return Err(error.hint("Leave it out, or limit the result with `top`."));
        }
        if all_measures && matches!(format, OutputFormat::Fimi | OutputFormat::Pmml) {
            return Err(invalid(
                "measures",
                format!("does not apply to `format={name}`, whose fields are fixed"),
            ));
        }
        let (sort, is_sorted) =
            (Sort::new(kind, &sorting)?, sorting != Sorting::default() || query.top.is_some());
        Ok(Self { kind, format, sort, is_sorted, all_measures, paging: Paging::new(params) })
    }

    pub fn purpose(&self) -> Purpose {
        if self.format == OutputFormat::Json { Purpose::Page } else { Purpose::Stream }
    }

    /// The figures of `plan` that are shown although they take extra work.
    pub fn extras(&self, plan: &Plan) -> Result<Extras> {
        let has_fixed_fields = matches!(self.format, OutputFormat::Fimi | OutputFormat::Pmml);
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

    pub fn content_type(&self) -> &'static str {
        self.media().0
    }

    /// The usual ending of a file in this format.
    pub fn extension(&self) -> &'static str {
        self.media().1
    }

    fn media(&self) -> (&'static str, &'static str) {
        match self.format {
            OutputFormat::Json => ("application/json", "json"),
            OutputFormat::Ndjson => ("application/x-ndjson", "ndjson"),
            OutputFormat::Csv => ("text/csv; charset=utf-8", "csv"),
            OutputFormat::Fimi => ("text/plain; charset=utf-8", "txt"),
            OutputFormat::Pmml => ("application/xml", "pmml"),
        }
    }
}
