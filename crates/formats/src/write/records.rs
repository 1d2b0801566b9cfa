//! Results as JSON objects or as CSV rows, which have the same fields.

use super::csv;
use super::export::OutputFormat;
use super::presentation::{Presentation, lists};
use super::text::{Labels, Memo, Pen, Spelling, Text, quoted};
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_engine::columns::{Amount, Figure, Measures};
use basketry_engine::dataset::Item;
use basketry_engine::query::{Kind, Plan};
use basketry_engine::results::{Context, Measurer};
use basketry_mining::rules::Split;
use basketry_mining::{Group, Stack};

pub fn csv_header(presentation: &Presentation, plan: &Plan, context: &Context) -> Result<String> {
    let figures = presentation.figures(plan, context)?.into_iter().map(Figure::name);
    Ok(csv::header(lists(presentation.kind).iter().copied().chain(figures)))
}

/// The text around and between the values.
struct Syntax {
    text: Text,
    /// Where each of these starts in `text`: the opening, between the sides, after the items, the
    /// closing, no value, and then what goes before each field.
    starts: Vec<usize>,
}

impl Syntax {
    const OPEN: usize = 0;
    const BETWEEN: usize = 1;
    const AFTER_ITEMS: usize = 2;
    const CLOSE: usize = 3;
    const NULL: usize = 4;
    const FIELDS: usize = 5;

    fn new(presentation: &Presentation, figures: &[Figure], work: &Work) -> Result<Self> {
        let open = if presentation.kind == Kind::Rules { r#"{"antecedent":["# } else { r#"{"items":["# };
        let fixed = match presentation.format() {
            OutputFormat::Csv => ["\"[", "]\",\"[", "]\"", "\r\n", ""],
            OutputFormat::Ndjson => [open, r#"],"consequent":["#, "]", "}\n", "null"],
            _ => [open, r#"],"consequent":["#, "]", "},", "null"],
        };
        let key = |figure: &Figure| {
            if presentation.format() == OutputFormat::Csv {
                ",".to_owned()
            } else {
                format!(",\"{}\":", figure.name())
            }
        };
        let (mut text, mut starts) = (Text::new(work.account()), vec![0]);
        for part in fixed.into_iter().map(str::to_owned).chain(figures.iter().map(key)) {
            text.push(part)?;
            starts.push(text.len());
        }
        Ok(Self { text, starts })
    }

    #[inline(always)]
    fn put(&self, pen: &mut Pen, part: usize) {
        pen.paste::<32>(self.text.piece(self.starts[part], self.starts[part + 1] - self.starts[part]));
    }
}

/// Writes the numbers of a result.
struct Numbers {
    syntax: Syntax,
    figures: Vec<Figure>,
}

impl Numbers {
    /// The most that a result's numbers and syntax can take.
    fn room(&self) -> usize {
        self.syntax.text.len() + 32 * self.figures.len()
    }

    #[inline(always)]
    fn write(&self, pen: &mut Pen, measures: &Measures) {
        self.syntax.put(pen, Syntax::AFTER_ITEMS);
        for (at, figure) in self.figures.iter().enumerate() {
            self.syntax.put(pen, Syntax::FIELDS + at);
            match figure.of(measures) {
                Amount::Count(count) => pen.put(itoa::Buffer::new().format(count)),
                Amount::Money(money) => pen.put(money.to_string()),
                Amount::Real(real) if real.is_finite() => pen.put(zmij::Buffer::new().format_finite(real)),
                Amount::Real(_) => self.syntax.put(pen, Syntax::NULL),
            }
        }
        self.syntax.put(pen, Syntax::CLOSE);
    }
}

pub struct Records<'a> {
    labels: Labels<'a>,
    numbers: Numbers,
    measurer: Measurer<'a>,
    /// The items of the last result: as the search has them, in order, and in order as text.
    stack: Vec<Item>,
    sorted: Vec<Item>,
    spelling: Spelling,
    /// For each count, what follows the items of an itemset that is shown with no value.
    endings: Memo,
}

impl<'a> Records<'a> {
    pub fn new(
        presentation: &Presentation,
        plan: &'a Plan,
        measurer: Measurer<'a>,
        rows: usize,
        work: &'a Work,
    ) -> Result<Self> {
        let (account, figures) = (work.account(), presentation.figures(plan, measurer.context())?);
        let spell = if presentation.format() == OutputFormat::Csv {
            csv::listed
        } else {
            |name: &str| quoted(name) + ","
        };
        Ok(Self {
            labels: Labels::new(plan.filter().names(), spell, rows, account)?,
            numbers: Numbers { syntax: Syntax::new(presentation, &figures, work)?, figures },
            measurer,
            stack: Vec::new(),
            sorted: Vec::new(),
            spelling: Spelling::new(account)?,
            endings: Memo::new(rows.min(1 << 15), account)?,
        })
    }

    /// Brings the sorted items up to date, redoing only what changed.
    #[inline(always)]
    fn follow(&mut self, items: &mut Stack) -> Result<()> {
        let unchanged = items.take_unchanged();
        let place = |sorted: &[Item], item: Item| sorted.iter().filter(|&&other| other < item).count();
        let mut first_change = self.sorted.len();
        if self.stack.len() + items.len() - 2 * unchanged > 6 {
            self.sorted.clear();
            self.sorted.extend_from_slice(items);
            self.sorted.sort_unstable();
            first_change = 0;
        } else {
            for &item in &self.stack[unchanged..] {
                let at = place(&self.sorted, item);
                self.sorted.remove(at);
                first_change = first_change.min(at);
            }
            for &item in &items[unchanged..] {
                let at = place(&self.sorted, item);
                self.sorted.insert(at, item);
                first_change = first_change.min(at);
            }
        }
        self.stack.truncate(unchanged);
        self.stack.extend(items[unchanged..].iter().copied());
        self.spelling.update(&self.sorted, first_change, &mut self.labels)
    }

    pub fn group(&mut self, group: Group, out: &mut Text) -> Result<()> {
        let count = group.count;
        group.expand(|items| self.itemset(items, count, None, out))
    }

    /// `value` is the itemset's, if the search knew it.
    #[inline(always)]
    pub fn itemset(
        &mut self,
        items: &mut Stack,
        count: u32,
        value: Option<i64>,
        out: &mut Text,
    ) -> Result<()> {
        self.follow(items)?;
        let (numbers, measures) = (&self.numbers, self.measurer.itemset(items, count, value)?);
        let write_ending = |text: &mut Text| text.write(numbers.room(), |pen| numbers.write(pen, &measures));
        let ending = measures.values.is_none().then(|| self.endings.get(count, write_ending)).transpose()?;
        let items = self.spelling.whole();
        out.write(items.len + numbers.room(), |pen| {
            numbers.syntax.put(pen, Syntax::OPEN);
            pen.paste::<128>(items);
            pen.erase(1);
            match ending {
                Some(ending) => pen.paste::<64>(ending),
                None => numbers.write(pen, &measures),
            }
        })
    }

    pub fn rules(&mut self, items: &mut Stack, count: u32, splits: &[Split], out: &mut Text) -> Result<()> {
        self.follow(items)?;
        let Self { numbers, spelling, sorted, measurer, .. } = self;
        for &split in splits {
            let measures = measurer.rule(items, count, split)?;
            let (mut positions, mut right) = (split.consequent, 0);
            while positions != 0 {
                let item = items[positions.trailing_zeros() as usize];
                right |= 1 << sorted.iter().filter(|&&other| other < item).count();
                positions &= positions - 1;
            }
            let left = Split { consequent: right, ..split }.antecedent(items.len());
            out.write(spelling.whole().len + numbers.room(), |pen| {
                numbers.syntax.put(pen, Syntax::OPEN);
                spelling.write_sides(pen, left, right, |pen| {
                    pen.erase(1);
                    numbers.syntax.put(pen, Syntax::BETWEEN);
                });
                pen.erase(1);
                numbers.write(pen, &measures);
            })?;
        }
        Ok(())
    }
}
