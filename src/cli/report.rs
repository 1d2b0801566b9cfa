//! The kinds of result that `basketry mine` prints. Each checks its parameters before the file is read.

use super::output::{check_destination, print, print_raw_lines, with_progress};
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_engine::analysis::{Analysis, Compare, FindInsights, ListRelated, Listing};
use basketry_engine::page::Paging;
use basketry_engine::params::{Param, Parameters, Params};
use basketry_engine::query::{Plan, Purpose, Query};
use basketry_engine::view::Views;
use basketry_formats::write::{self, Export, LISTING_FORMAT, Output, OutputFormat, Presentation, Stream};
use serde::Serialize;
use std::io::{self, IsTerminal};
use std::sync::Arc;

/// Works a result out from the data, and prints it.
pub type Printer = Box<dyn FnOnce(&Arc<Views>, &Work) -> Result<()>>;

/// What the command line asks for.
pub struct Wish {
    pub params: Params,
    /// The files that are read.
    pub sources: Params,
    /// Whether only the number of results is wanted.
    pub counts: bool,
}

/// A `--kind` that is neither itemsets nor rules.
pub struct ListingKind {
    pub name: &'static str,
    /// What its rows are called, and how many of them a page has.
    what: &'static str,
    usual_limit: usize,
    /// The `kind` that its route would be given.
    route_kind: Option<&'static str>,
    pub params: fn() -> Vec<Param>,
    pub printer: fn(&Self, Wish) -> Result<Printer>,
}

pub const LISTING_KINDS: &[ListingKind] = &[
    ListingKind { usual_limit: 20, ..ListingKind::of::<FindInsights, _, _>("insights", "insights") },
    ListingKind::of::<ListRelated, _, _>("related", "related items"),
    ListingKind::of::<Compare, _, _>("compare", "rules"),
    ListingKind {
        route_kind: Some("frequent"),
        ..ListingKind::of::<Compare, _, _>("compare-itemsets", "itemsets")
    },
];

impl ListingKind {
    const fn of<A, Row, Summary>(name: &'static str, what: &'static str) -> Self
    where
        A: Analysis<Answer = Listing<Row, Summary>> + 'static,
        Row: Serialize + Send + Sync + 'static,
        Summary: Serialize + Send + Sync + 'static,
    {
        Self {
            name,
            what,
            usual_limit: Paging::USUAL_LIMIT,
            route_kind: None,
            params: A::params,
            printer: Self::listed::<A, Row, Summary>,
        }
    }

    fn listed<A, Row, Summary>(&self, Wish { mut params, sources, counts }: Wish) -> Result<Printer>
    where
        A: Analysis<Answer = Listing<Row, Summary>> + 'static,
        Row: Serialize + Send + Sync + 'static,
        Summary: Serialize + Send + Sync + 'static,
    {
        let export = Export::of_listing(&params)?.noting(sources.iter().chain([("list", self.name)]));
        check_destination(export.format)?;
        self.route_kind.into_iter().for_each(|kind| params.push("kind", kind));
        let (analysis, what) = (A::parse(&params)?, self.what);
        analysis.check_for(if counts { Purpose::Count } else { export.format.purpose() })?;
        let paging = Paging::with_default_limit(&params, self.usual_limit);
        Ok(Box::new(move |views, work| {
            let listing = Arc::new(with_progress(work, || analysis.run(views, work))?);
            match export.format {
                _ if counts => print(format!("{}\n", listing.len()).as_bytes()),
                _ if !params.has(&LISTING_FORMAT) => {
                    print(write::listing_table(listing, paging, what, work)?.as_bytes())
                }
                OutputFormat::Json => {
                    let mut answer = listing.page(paging);
                    answer.page.link(offset_flag);
                    print_raw_lines(
                        (serde_json::to_string(&answer).expect("a page is plain data") + "\n").as_bytes(),
                    )
                }
                _ => Stream::of_listing(listing, export)?.send(&print_raw_lines, work),
            }
        }))
    }
}

/// For itemsets and rules.
pub fn mined(Wish { params, sources, counts }: Wish) -> Result<Printer> {
    let (query, has_format) = (Query::parse(&params)?, Output::parse(&params)?.format.is_some());
    let presentation = Presentation::new(&query, &params)?.noting(sources.iter());
    let purpose = if counts { Purpose::Count } else { presentation.purpose() };
    query.check_for(purpose)?;
    check_destination(presentation.format())?;
    Ok(Box::new(move |views, work| {
        let plan = Plan::new(views, &query, purpose)?;
        let (run, stream) = (|| plan.run(work), || write::write(&plan, &presentation, &print, work));
        match presentation.format() {
            _ if counts => print(format!("{}\n", with_progress(work, || plan.count(work))?.total).as_bytes()),
            _ if !has_format => {
                print(write::table(&Arc::new(with_progress(work, run)?), &presentation, work)?.as_bytes())
            }
            OutputFormat::Json => {
                let page = write::page(&with_progress(work, run)?, &presentation, offset_flag, work)?;
                print(&[&page[..], b"\n"].concat())
            }
            _ if io::stdout().is_terminal() => stream(),
            _ => with_progress(work, stream),
        }
    }))
}

/// How to ask for the next page.
fn offset_flag(offset: usize) -> String {
    format!("--offset {offset}")
}
