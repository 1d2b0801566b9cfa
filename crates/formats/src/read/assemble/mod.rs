//! Rows into a dataset. Each worker numbers names on its own, so that none waits for another; the
//! numbers become positions in byte order at the end, in place.

mod amounts;
mod ballots;
mod collector;
mod groups;
mod ids;
mod interner;
mod numerals;
mod part;
mod returns;
mod rows;
mod times;
mod vocabulary;

pub use collector::Collector;
pub use returns::Quantity;
pub use vocabulary::{Meaning, Words};

use super::block::Block;
use super::format::{BlockSink, Scan, Source};
use super::layout::{self, table};
use super::notes::{Conflict, Event, Tally};
use super::options::{DecimalMark, Layout, Role};
use super::plan::ColumnPlan;
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use basketry_engine::dataset::{Attribute, Dataset, Field, Votes};
use groups::Groups;
use parking_lot::{Mutex, MutexGuard};
use part::Part;
use std::collections::BTreeMap;
use vocabulary::{Merged, drop_unused, merge};

/// In how many of 100 transactions the lines may differ in an attribute.
const MOST_CONFLICTS_PERCENT: usize = 1;

/// Reads all of `source` as `plan` says, and counts what was dropped or merged on the way.
pub fn assemble(source: &mut dyn Source, plan: &ColumnPlan, work: &Work) -> Result<(Dataset, Tally)> {
    let (account, mut tally) = (work.account(), Tally::default());
    let likely = if plan.point == ',' { DecimalMark::Comma } else { DecimalMark::Point };
    let mark = plan.decimal_mark.unwrap_or(likely);
    let (mut groups, mut collectors) = collect(source, plan, mark, work)?;
    tally.decimal_mark = amounts::settle(collectors.iter().map(|it| &it.till), plan, &mut tally)?;
    // Only amounts far down the column may show its decimal mark.
    if let Some(settled) = tally.decimal_mark.filter(|&settled| settled != mark) {
        drop((groups, collectors));
        (groups, collectors) = collect(source, plan, settled, work)?;
    }
    amounts::check_size(&groups.amounts)?;

    let (mut items, mut values, mut ballots, mut clocks) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for collector in collectors {
        tally.merge(&collector.tally);
        items.push(collector.items.words);
        values
            .push(collector.values.into_iter().map(|vocabulary| vocabulary.words.names).collect::<Vec<_>>());
        ballots.push(collector.ballots);
        clocks.push(collector.clock);
    }
    let mut ids = groups.take_ids(work);
    // Starting a thread takes longer than finishing a small dataset.
    let work = &if groups.is_small() { work.alone() } else { work.clone() };
    if plan.layout == Layout::Table {
        let zeros = items.iter().map(|words| Buffer::filled(account, 0, words.names.len()));
        let mut uses = zeros.collect::<Result<Vec<_>>>()?;
        groups.count_uses(&mut uses, work)?;
        table::name_items(plan, &mut items, &uses, &mut tally, work)?;
    }
    let merged = merge(&items.iter().map(|words| &words.names).collect::<Vec<_>>(), work)?;
    groups.renumber(None, &merged.positions, work)?;
    let mut respelled = count_respelled(items.iter(), &merged, work)?;
    let mut votes = Vec::new();
    for (index, &column) in plan.voters.iter().enumerate() {
        let ballots = Vec::from_iter(ballots.iter().map(|ballots| &ballots[index]));
        let words = || ballots.iter().map(|ballots| &ballots.vocabulary.words);
        let values = merge(&Vec::from_iter(words().map(|words| &words.names)), work)?;
        let cast = ballots::count(&ballots, &merged.positions, &values.positions, work)?;
        if Some(column) == plan.item {
            respelled = count_respelled(words(), &values, work)?;
            let products = cast.chunk_by(|a, b| a.product == b.product);
            tally.add(Event::Renamed, products.filter(|names| names.len() > 1).count());
        }
        votes.push(Votes { column: plan.columns.name(column).to_owned(), values: values.names, cast });
    }
    tally.add(Event::RespelledName, respelled);
    let fields = if plan.layout == Layout::Table { fields(plan, &items, &merged, work)? } else { Vec::new() };
    drop((items, ballots, merged.positions));

    let mut value_names = Vec::new();
    for index in 0..plan.attributes.len() {
        let merged = merge(&values.iter().map(|values| &values[index]).collect::<Vec<_>>(), work)?;
        groups.renumber(Some(index), &merged.positions, work)?;
        value_names.push(merged.names);
    }
    let mut names = merged.names;
    let has_gaps = groups.take_out_lines(&mut tally, work)?;
    let transactions = ids.as_ref().map_or(0, |ids| ids.len());
    let is_common =
        |count: usize| count * 100 > (transactions + plan.earlier_transactions) * MOST_CONFLICTS_PERCENT;
    tally.are_lines_apart = is_common(groups.runs().saturating_sub(transactions));
    let conflicts = groups.join(transactions, work)?;
    if plan.worth.is_some() {
        amounts::sum_by_product(&mut groups.amounts, &groups.starts, &groups.items, names.len(), work)?;
    }
    if let (true, Some(ids)) = (has_gaps, &mut ids) {
        groups.close_gaps(ids, work)?;
        // A product that was only returned here may be sold in another part, and its votes count there.
        if votes.is_empty() {
            drop_unused(&mut names, &mut groups.items, account)?;
        }
    }
    let times = times::settle(&groups.times, &clocks, plan, &mut tally, account)?;
    let item_column = plan.item.filter(|_| plan.items.len() == 1 || plan.code.is_some());

    let mut attributes = Vec::new();
    let columns = plan.attributes.iter().zip(conflicts).zip(value_names).zip(groups.values);
    for (((&column, conflicts), mut values), mut of_row) in columns {
        let is_common = is_common(conflicts);
        tally.conflicts.extend((conflicts > 0).then_some(Conflict {
            column,
            transactions: conflicts,
            is_common,
        }));
        if !is_common {
            drop_unused(&mut values, &mut of_row, account)?;
            of_row.shrink_to_fit();
            attributes.push(Attribute { name: plan.columns.name(column).to_owned(), values, of_row });
        }
    }
    let (rows, counts) = rows::into_rows(groups.starts, groups.items, names.len(), &mut tally, work)?;
    Ok((
        Dataset {
            names,
            rows,
            counts,
            ids,
            attributes,
            fields,
            folds_case: plan.folds_case,
            times,
            values: plan.worth.map(|_| groups.amounts),
            item_column: item_column.map(|column| plan.columns.name(column).to_owned()),
            votes,
        },
        tally,
    ))
}

/// One pass over `source`, in which amounts like `1.234` have the decimal `mark`.
fn collect<'a>(
    source: &mut dyn Source,
    plan: &'a ColumnPlan,
    mark: DecimalMark,
    work: &'a Work,
) -> Result<(Groups, Vec<Collector<'a>>)> {
    let threads = work.threads();
    let collectors = (0..threads).map(|_| Mutex::new(Collector::new(plan, mark, work.account()))).collect();
    let queue = Mutex::new(Queue { groups: Groups::new(plan, work)?, next_task: 0, early: BTreeMap::new() });
    let sink = Assembly { plan, work, collectors, queue };
    let (wanted, is_positional) = (Some(&*plan.wanted()), !plan.has_only_items);
    source.scan(&Scan { skip: plan.first_row, wanted, is_positional, threads, sink: &sink, work })?;
    Ok((sink.queue.into_inner().groups, sink.collectors.into_iter().map(Mutex::into_inner).collect()))
}

struct Assembly<'a> {
    plan: &'a ColumnPlan,
    work: &'a Work,
    collectors: Vec<Mutex<Collector<'a>>>,
    queue: Mutex<Queue>,
}

/// Puts the parts of tasks, which end in any order, into the file's.
struct Queue {
    groups: Groups,
    next_task: usize,
    /// Parts that wait for an earlier one, with their workers.
    early: BTreeMap<usize, (usize, Part)>,
}

impl BlockSink for Assembly<'_> {
    fn add(&self, worker: usize, block: &Block) -> Result<()> {
        layout::read(self.plan, block, &mut lock(&self.collectors[worker]))
    }

    fn close(&self, worker: usize, task: usize) -> Result<()> {
        let part = &mut lock(&self.collectors[worker]).part;
        let Queue { groups, next_task, early } = &mut *lock(&self.queue);
        if task != *next_task {
            early.insert(task, (worker, std::mem::replace(part, Part::new(self.plan, self.work.account()))));
            return Ok(());
        }
        groups.append(worker, part, self.work)?;
        part.clear();
        *next_task += 1;
        while let Some((worker, part)) = early.remove(next_task) {
            groups.append(worker, &part, self.work)?;
            *next_task += 1;
        }
        Ok(())
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock()
}

/// How many names were spelled another way somewhere.
fn count_respelled<'a>(
    items: impl Iterator<Item = &'a Words>,
    merged: &Merged,
    work: &Work,
) -> Result<usize> {
    let mut is_respelled = Buffer::filled(work.account(), false, merged.names.len())?;
    for (words, positions) in items.zip(&merged.positions) {
        words.respelled.iter().for_each(|&number| is_respelled[positions[number as usize] as usize] = true);
    }
    Ok(is_respelled.iter().filter(|&&is_respelled| is_respelled).count())
}

/// A table's columns with their items. A word's scope is its column.
fn fields(plan: &ColumnPlan, items: &[Words], merged: &Merged, work: &Work) -> Result<Vec<Field>> {
    let pairs =
        items.iter().zip(&merged.positions).flat_map(|(words, at)| words.scopes.iter().zip(at.iter()));
    let mut pairs = Buffer::collect(work.account(), pairs.map(|(&column, &item)| (column, item)))?;
    pairs.sort_unstable();
    let field = |pairs: &[(u32, u32)]| {
        let mut items = Buffer::collect(work.account(), pairs.chunk_by(|a, b| a == b).map(|same| same[0].1))?;
        items.shrink_to_fit();
        Ok(Field { name: plan.columns.name(pairs[0].0 as usize).to_owned(), items })
    };
    pairs
        .chunk_by(|a, b| a.0 == b.0)
        .filter(|pairs| plan.roles[pairs[0].0 as usize] == Role::Field)
        .map(field)
        .collect()
}
