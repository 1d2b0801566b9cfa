//! One thread's receiver of results, in any text format.

use super::export::OutputFormat;
use super::fimi::Fimi;
use super::pmml::SideList;
use super::presentation::Presentation;
use super::records::Records;
use super::text::Text;
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_engine::query::Plan;
use basketry_engine::results::Measurer;
use basketry_mining::rules::{RuleSink, Split};
use basketry_mining::{Group, Lengths, Prefix, Sink, Stack, SubsetTable, Vector};

/// Takes whole lines from any thread.
pub type Outlet<'a> = &'a (dyn Fn(&[u8]) -> Result<()> + Sync);

enum Style<'a> {
    Fimi(Box<Fimi<'a>>),
    Records(Box<Records<'a>>),
    Pmml(&'a SideList, u32),
}

pub struct Writer<'a> {
    style: Style<'a>,
    pub text: Text,
    /// Without one, the text only grows.
    outlet: Option<Outlet<'a>>,
}

impl<'a> Writer<'a> {
    /// Small enough to stay in the processor's cache, and large enough to make the call rare.
    const BATCH: usize = 1 << 17;

    /// For about `rows` results of `plan`.
    pub fn new(
        plan: &'a Plan,
        presentation: &Presentation,
        measurer: Measurer<'a>,
        rows: usize,
        work: &'a Work,
    ) -> Result<Self> {
        let style = match presentation.format() {
            OutputFormat::Fimi => {
                Style::Fimi(Box::new(Fimi::new(plan.filter().names(), rows, work.account())?))
            }
            _ => Style::Records(Box::new(Records::new(presentation, plan, measurer, rows, work)?)),
        };
        Ok(Self { style, text: Text::new(work.account()), outlet: None })
    }

    /// For PMML's rules, which refer to the sides in `side_list`.
    pub fn pmml(side_list: &'a SideList, transactions: u32, work: &Work) -> Self {
        Self { style: Style::Pmml(side_list, transactions), text: Text::new(work.account()), outlet: None }
    }

    /// Passes the text on to `outlet` as it grows.
    pub fn sending_to(self, outlet: Outlet<'a>) -> Self {
        Self { outlet: Some(outlet), ..self }
    }

    /// Passes on what is left.
    pub fn finish(mut self) -> Result<()> {
        flush(&mut self.text, self.outlet, 1)
    }

    #[inline(always)]
    fn small_group(&mut self, group: Group) -> Result<()> {
        match &mut self.style {
            Style::Fimi(fimi) => fimi.group(group, &mut self.text)?,
            Style::Records(records) => records.group(group, &mut self.text)?,
            Style::Pmml(..) => unreachable!("PMML is refused for itemsets"),
        }
        flush(&mut self.text, self.outlet, Self::BATCH)
    }

    #[inline(never)]
    fn large_group(&mut self, group: Group) -> Result<()> {
        let vector = Vector::default();
        let mut write = |piece: Group| {
            vector
                .run(
                    #[inline(always)]
                    || self.small_group(piece),
                )
                .map(|()| true)
        };
        group.split(Fimi::GROUP as u64, &mut write).map(drop)
    }
}

/// Passes the text on if there are at least `least` bytes of it.
#[inline(always)]
fn flush(text: &mut Text, outlet: Option<Outlet>, least: usize) -> Result<()> {
    if let Some(outlet) = outlet.filter(|_| text.len() >= least) {
        outlet(text.as_bytes())?;
        text.truncate(0);
    }
    Ok(())
}

impl Sink for Writer<'_> {
    #[inline(always)]
    fn table(&mut self, prefix: &mut Prefix, table: &SubsetTable, lengths: Lengths) -> Result<()> {
        // Spelling the runs' items pays only for more than a few results.
        let is_plain = prefix.optional.len() <= Fimi::RUN_OPTIONAL
            && table.whole_size(prefix, lengths).is_some_and(|rows| rows > 32);
        let (Style::Fimi(fimi), true) = (&mut self.style, is_plain) else {
            return table.each(
                prefix,
                lengths,
                #[inline(always)]
                |group| self.group(group),
            );
        };
        fimi.prepare_runs(table)?;
        table.each_run(
            prefix,
            #[inline(always)]
            |prefix, results, counts| {
                fimi.run(prefix, results, counts, &mut self.text)?;
                flush(&mut self.text, self.outlet, Self::BATCH)
            },
        )
    }

    fn valued(&mut self, prefix: &mut Prefix, count: u32, value: i64) -> Result<()> {
        let Style::Records(records) = &mut self.style else {
            return self.group(Group { lengths: Lengths::exactly(prefix.items.len()), prefix, count });
        };
        records.itemset(&mut prefix.items, count, Some(value), &mut self.text)?;
        flush(&mut self.text, self.outlet, Self::BATCH)
    }

    #[inline(always)]
    fn group(&mut self, group: Group) -> Result<()> {
        if group.prefix.optional.len() <= Fimi::GROUP.ilog2() as usize {
            self.small_group(group)
        } else {
            self.large_group(group)
        }
    }
}

impl RuleSink for Writer<'_> {
    #[inline(always)]
    fn rules(&mut self, items: &mut Stack, count: u32, splits: &[Split]) -> Result<()> {
        match &mut self.style {
            Style::Fimi(fimi) => fimi.rules(items, count, splits, &mut self.text)?,
            Style::Records(records) => records.rules(items, count, splits, &mut self.text)?,
            Style::Pmml(side_list, transactions) => {
                side_list.write_rules(items, count, splits, *transactions, &mut self.text)?
            }
        }
        flush(&mut self.text, self.outlet, Self::BATCH)
    }
}
