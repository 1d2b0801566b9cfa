//! `a b (12)` and `a b => c (12, 0.857143)`, with the items in any order.

use super::text::{Labels, Pen, Spelling, Text, quoted};
use basketry_base::budget::Account;
use basketry_base::error::Result;
use basketry_engine::dataset::Texts;
use basketry_mining::rules::Split;
use basketry_mining::{Group, Prefix, Stack, SubsetTable};

pub struct Fimi<'a> {
    labels: Labels<'a>,
    spelling: Spelling,
    /// The length of each line of the group or the run that is being written.
    lengths: Vec<u32>,
    /// The text of each cell in a run of a table, and where each starts.
    cells: Text,
    cell_starts: [usize; 65],
}

fn spell(name: &str) -> String {
    let is_special = |c: char| c.is_whitespace() || c.is_control() || matches!(c, '"' | '\'' | '(' | ')');
    if name == "=>" || name.contains(is_special) { quoted(name) + " " } else { format!("{name} ") }
}

/// The most bytes that [`end_line`] writes.
const ENDING: usize = 13;

#[inline(always)]
fn end_line(pen: &mut Pen, count: u32) {
    pen.put("(");
    pen.count(count);
    pen.put(")\n");
}

impl<'a> Fimi<'a> {
    /// The most itemsets that [`Self::group`] takes at once.
    pub const GROUP: usize = 256;
    /// The most optional items that [`Self::run`] takes.
    pub const RUN_OPTIONAL: usize = 4;

    pub fn new(names: &'a Texts, rows: usize, account: &Account) -> Result<Self> {
        let labels = Labels::new(names, spell, rows, account)?;
        Ok(Self {
            labels,
            spelling: Spelling::new(account)?,
            lengths: vec![0; Self::GROUP.max(64 << Self::RUN_OPTIONAL)],
            cells: Text::new(account),
            cell_starts: [0; 65],
        })
    }

    #[inline(always)]
    fn line(&mut self, items: &mut Stack, count: u32, out: &mut Text) -> Result<()> {
        let unchanged = items.take_unchanged();
        self.spelling.update(items, unchanged, &mut self.labels)?;
        let items = self.spelling.whole();
        out.write(
            items.len + ENDING,
            #[inline(always)]
            |pen| {
                pen.paste::<64>(items);
                end_line(pen, count);
            },
        )
    }

    #[inline(always)]
    pub fn group(&mut self, group: Group, out: &mut Text) -> Result<()> {
        let count = group.count;
        if !group.is_whole() {
            return self.each_line(group, out);
        }
        let first = out.len();
        self.line(&mut group.prefix.items, count, out)?;
        self.lengths[0] = (out.len() - first) as u32;
        self.double(&group.prefix.optional, 1, first, out)
    }

    #[inline(never)]
    fn each_line(&mut self, group: Group, out: &mut Text) -> Result<()> {
        let count = group.count;
        group.expand(|items| self.line(items, count, out))
    }

    /// Spells each choice of the items that vary within the runs of `table`.
    #[inline(always)]
    pub fn prepare_runs(&mut self, table: &SubsetTable) -> Result<()> {
        self.cells.truncate(0);
        for (bit, &item) in table.items().iter().take(SubsetTable::LOW).enumerate() {
            let (label, starts) = (self.labels.get(item)?, &mut self.cell_starts);
            self.cells.write(
                self.cells.len() + (label.len << bit),
                #[inline(always)]
                |pen| {
                    for without in 0..1 << bit {
                        pen.paste::<16>(label);
                        pen.repeat::<32>(starts[without], starts[without + 1] - starts[without]);
                        starts[(1 << bit) + without + 1] = pen.at;
                    }
                },
            )?;
        }
        Ok(())
    }

    /// Writes the results of one run: each is the prefix, its own cell and its count.
    #[inline(always)]
    pub fn run(
        &mut self,
        prefix: &mut Prefix,
        mut results: u64,
        counts: &[u32; 64],
        out: &mut Text,
    ) -> Result<()> {
        let unchanged = prefix.items.take_unchanged();
        self.spelling.update(&prefix.items, unchanged, &mut self.labels)?;
        let (shared, first, lines) = (self.spelling.whole(), out.len(), results.count_ones() as usize);
        let (cells, starts, lengths) = (&self.cells, &self.cell_starts, &mut self.lengths[..lines]);
        out.write(
            lines * (shared.len + ENDING) + cells.len(),
            #[inline(always)]
            |pen| {
                for length in lengths {
                    let (cell, start) = (results.trailing_zeros() as usize % 64, pen.at);
                    results &= results - 1;
                    pen.paste::<64>(shared);
                    pen.paste::<32>(cells.piece(starts[cell], starts[cell + 1] - starts[cell]));
                    end_line(pen, counts[cell]);
                    *length = (pen.at - start) as u32;
                }
            },
        )?;
        self.double(&prefix.optional, lines, first, out)
    }

    /// Each optional item doubles the `lines` from `first` on: it goes before a copy of every one of them.
    #[inline(always)]
    fn double(&mut self, optional: &[u32], lines: usize, first: usize, out: &mut Text) -> Result<()> {
        for (done, &item) in optional.iter().enumerate() {
            let label = self.labels.get(item)?;
            let (old, new) = self.lengths.split_at_mut(lines << done);
            out.write(
                out.len() - first + label.len * old.len(),
                #[inline(always)]
                |pen| {
                    let mut start = first;
                    for (&old, new) in old.iter().zip(new) {
                        pen.paste::<16>(label);
                        pen.repeat::<64>(start, old as usize);
                        (start, *new) = (start + old as usize, old + label.len as u32);
                    }
                },
            )?;
        }
        Ok(())
    }

    #[inline(always)]
    pub fn rules(&mut self, items: &mut Stack, count: u32, splits: &[Split], out: &mut Text) -> Result<()> {
        let unchanged = items.take_unchanged();
        self.spelling.update(items, unchanged, &mut self.labels)?;
        let spelling = &self.spelling;
        out.write(
            splits.len() * (spelling.whole().len + ENDING + 16),
            #[inline(always)]
            |pen| {
                for split in splits {
                    spelling.write_sides(
                        pen,
                        split.antecedent(items.len()),
                        split.consequent,
                        #[inline(always)]
                        |pen| pen.put("=> "),
                    );
                    pen.put("(");
                    pen.count(count);
                    pen.put(", ");
                    six_places(pen, count, split.antecedent_count);
                    pen.put(")\n");
                }
            },
        )
    }
}

/// Writes a ratio of at most 1, rounded half to even.
#[inline(always)]
fn six_places(pen: &mut Pen, numerator: u32, denominator: u32) {
    static TRIPLES: [[u8; 3]; 1000] = {
        let (mut triples, mut n) = ([[0; 3]; 1000], 0);
        while n < 1000 {
            triples[n] = [b'0' + (n / 100) as u8, b'0' + (n / 10 % 10) as u8, b'0' + (n % 10) as u8];
            n += 1;
        }
        triples
    };
    let (scaled, denominator) = (u64::from(numerator) * 1_000_000, u64::from(denominator));
    let (down, rest) = (scaled / denominator, scaled % denominator);
    let millionths = (down + u64::from(2 * rest + down % 2 > denominator)) as usize;
    let ([a, b, c], [d, e, f]) = (TRIPLES[millionths / 1000 % 1000], TRIPLES[millionths % 1000]);
    pen.put([b'0' + u8::from(millionths == 1_000_000), b'.', a, b, c, d, e, f]);
}
