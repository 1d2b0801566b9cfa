//! The formats, and a request for a result in one of them.

use basketry_base::error::Result;
use basketry_engine::choices;
use basketry_engine::page::PAGE_PARAMS;
use basketry_engine::params::{Param, Params, Shape, Slot};
use basketry_engine::query::Purpose;

choices! {
    pub enum OutputFormat {
        Json = "json",
        Ndjson = "ndjson",
        Csv = "csv",
        Parquet = "parquet",
        Arrow = "arrow",
        Xlsx = "xlsx",
        Fimi = "fimi",
        Pmml = "pmml",
    }
}

/// The `format` of rows that are not mined itemsets or rules.
pub const LISTING_FORMAT: Param = Param::new(
    "format",
    Shape::Choice(OutputFormat::NAMES.split_at(OutputFormat::Fimi as usize).0),
    "`json` (the default) is a page. The others stream the whole list.",
);

impl OutputFormat {
    /// The formats that stream any result.
    pub const TABULAR: &[Self] = &[Self::Ndjson, Self::Csv, Self::Parquet, Self::Arrow, Self::Xlsx];

    pub fn is_binary(self) -> bool {
        matches!(self, Self::Parquet | Self::Arrow | Self::Xlsx)
    }

    /// A workbook is for people, and shows the defaults that were used, so like a page it needs no threshold.
    pub fn purpose(self) -> Purpose {
        if matches!(self, Self::Json | Self::Xlsx) { Purpose::Page } else { Purpose::Stream }
    }

    pub fn content_type(self) -> &'static str {
        self.media().0
    }

    /// The usual ending of a file in this format.
    pub fn extension(self) -> &'static str {
        self.media().1
    }

    fn media(self) -> (&'static str, &'static str) {
        match self {
            Self::Json => ("application/json", "json"),
            Self::Ndjson => ("application/x-ndjson", "ndjson"),
            Self::Csv => ("text/csv; charset=utf-8", "csv"),
            Self::Parquet => ("application/vnd.apache.parquet", "parquet"),
            Self::Arrow => ("application/vnd.apache.arrow.stream", "arrows"),
            Self::Xlsx => ("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "xlsx"),
            Self::Fimi => ("text/plain; charset=utf-8", "txt"),
            Self::Pmml => ("application/xml", "pmml"),
        }
    }
}

/// The format that a result is wanted in.
#[derive(Clone, Debug)]
pub struct Export {
    pub format: OutputFormat,
    /// What a workbook says was asked. It is empty for the other formats.
    pub(super) request: Params,
}

impl Export {
    /// For a listing, whose format is [`LISTING_FORMAT`] in `params`.
    pub fn of_listing(params: &Params) -> Result<Self> {
        Self::new(Slot::read(&LISTING_FORMAT, params)?, params)
    }

    pub(super) fn new(format: Option<OutputFormat>, params: &Params) -> Result<Self> {
        let format = format.unwrap_or(OutputFormat::Json);
        if let Some(param) =
            PAGE_PARAMS.iter().find(|param| format != OutputFormat::Json && params.has(param))
        {
            let complaint =
                format!("applies to pages, and `format={}` streams the whole result", format.name());
            return Err(param.invalid(complaint).hint("Leave it out, or limit a mined result with `top`."));
        }
        Ok(Self { format, request: Params::default() }.noting(params.iter()))
    }

    /// Adds what else was part of the request, such as the dataset's id, unless it is known already.
    #[must_use]
    pub fn noting<'a>(self, more: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        if self.format != OutputFormat::Xlsx {
            return self;
        }
        let is_known = |name: &str| self.request.iter().any(|(known, _)| known == name);
        let new = more.into_iter().filter(|(name, _)| *name != LISTING_FORMAT.name && !is_known(name));
        let mut request: Params = new.collect();
        self.request.iter().for_each(|(name, value)| request.push(name, value));
        Self { request, ..self }
    }
}
