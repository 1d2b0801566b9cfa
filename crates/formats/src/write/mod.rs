//! Results as text: pages, streams and the terminal's table.

mod fimi;
mod page;
mod pmml;
mod records;
mod stream;
mod table;
mod text;
mod writer;

pub use page::{Itemset, ItemsetPage, RulePage, page};
pub use stream::{Stream, write};
pub use table::table;

use basketry_base::error::Result;
use basketry_engine::page::{PAGE_PARAMS, Paging};
use basketry_engine::params::{Param, Params, Shape};
use basketry_engine::query::{Kind, ORDER, Purpose, SORT, Sort};

const MEASURES: Param =
    Param::new("measures", Shape::Choice(&["all"]), "Show every measure of a rule, not only the usual five.");
pub const FORMAT: Param = Param::new(
    "format",
    Shape::Choice(&["json", "ndjson", "csv", "fimi", "pmml"]),
    "`json` (the default) is a page. The others stream the whole result, in any order unless `sort` is given; `pmml` is for rules.",
);

/// How to show results. A page also takes [`PAGE_PARAMS`].
pub const VIEW_PARAMS: &[Param] = &[SORT, ORDER, MEASURES, FORMAT];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Format {
    Json,
    Ndjson,
    Csv,
    Fimi,
    Pmml,
}

/// The viewing parameters of a request, checked.
#[derive(Clone, Debug)]
pub struct Presentation {
    kind: Kind,
    format: Format,
    sort: Sort,
    is_sorted: bool,
    all_measures: bool,
    paging: Paging,
}

impl Presentation {
    pub fn new(kind: Kind, params: &Params) -> Result<Self> {
        let name = params.text(&FORMAT).unwrap_or("json");
        let format = match name {
            "ndjson" => Format::Ndjson,
            "csv" => Format::Csv,
            "fimi" => Format::Fimi,
            "pmml" if kind != Kind::Rules => {
                return Err(FORMAT.invalid("is `pmml`, which applies to rules only"));
            }
            "pmml" => Format::Pmml,
            _ => Format::Json,
        };
        if let Some(param) = PAGE_PARAMS.iter().find(|param| format != Format::Json && params.has(param)) {
            let error =
                param.invalid(format!("applies to pages, and `format={name}` streams the whole result"));
            return Err(error.hint("Leave it out, or limit the result with `most_frequent`."));
        }
        let all_measures = params.has(&MEASURES);
        if all_measures && kind != Kind::Rules {
            return Err(MEASURES.invalid("applies to rules only"));
        }
        if all_measures && matches!(format, Format::Fimi | Format::Pmml) {
            return Err(
                MEASURES.invalid(format!("does not apply to `format={name}`, whose fields are fixed"))
            );
        }
        let is_sorted = params.has(&SORT) || params.has(&ORDER);
        Ok(Self {
            kind,
            format,
            sort: Sort::new(kind, params)?,
            is_sorted,
            all_measures,
            paging: Paging::new(params),
        })
    }

    pub fn purpose(&self) -> Purpose {
        if self.format == Format::Json { Purpose::Page } else { Purpose::Stream }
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
            Format::Json => ("application/json", "json"),
            Format::Ndjson => ("application/x-ndjson", "ndjson"),
            Format::Csv => ("text/csv; charset=utf-8", "csv"),
            Format::Fimi => ("text/plain; charset=utf-8", "txt"),
            Format::Pmml => ("application/xml", "pmml"),
        }
    }
}
