//! Results as JSON objects or as CSV rows, which have the same fields.

use super::text::{Labels, Memo, Pen, Spelling, Text, quoted};
use super::{Format, Presentation};
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_engine::dataset::{Item, Texts};
use basketry_engine::query::{Context, Improvements, Kind};
use basketry_mining::rules::measures::{Contingency, Measure};
use basketry_mining::rules::{Split, fisher};
use basketry_mining::{Group, Stack};

#[derive(Clone, Copy)]
enum Field {
    Count,
    AntecedentCount,
    ConsequentCount,
    Measure(Measure),
    Improvement,
    AdjustedP,
}

impl Field {
    /// The fields that follow a result's items.
    fn all(presentation: &Presentation, context: &Context) -> Vec<Self> {
        if presentation.kind != Kind::Rules {
            return vec![Self::Count, Self::Measure(Measure::Support)];
        }
        let measures = if presentation.all_measures { Measure::ALL } else { Measure::BASIC };
        let mut fields = vec![Self::Count, Self::AntecedentCount, Self::ConsequentCount];
        fields.extend(measures.iter().map(|&measure| Self::Measure(measure)));
        fields.extend(presentation.all_measures.then_some(Self::Improvement));
        fields.extend(context.adjustment.is_some().then_some(Self::AdjustedP));
        fields
    }

    fn name(self) -> &'static str {
        match self {
            Self::Count => "count",
            Self::AntecedentCount => "antecedent_count",
            Self::ConsequentCount => "consequent_count",
            Self::Measure(measure) => measure.name(),
            Self::Improvement => "improvement",
            Self::AdjustedP => "p_adjusted",
        }
    }
}

/// The first line of a CSV file. Without the byte-order mark, Excel garbles accents.
pub fn csv_header(presentation: &Presentation, context: &Context) -> String {
    let items = if presentation.kind == Kind::Rules { "antecedent,consequent" } else { "items" };
    let fields: Vec<_> = Field::all(presentation, context).into_iter().map(Field::name).collect();
    format!("\u{feff}{items},{}\r\n", fields.join(","))
}

/// A list's cell starts with `[`, so it is never a formula. A spreadsheet that splits at semicolons
/// could start a cell inside a name, so those are escaped too.
fn spell_for_csv(name: &str) -> String {
    quoted(name).replace(';', "\\u003b").replace('"', "\"\"") + ","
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

    fn new(presentation: &Presentation, fields: &[Field], work: &Work) -> Result<Self> {
        let open = if presentation.kind == Kind::Rules { r#"{"antecedent":["# } else { r#"{"items":["# };
        let fixed = match presentation.format {
            Format::Csv => ["\"[", "]\",\"[", "]\"", "\r\n", ""],
            Format::Ndjson => [open, r#"],"consequent":["#, "]", "}\n", "null"],
            _ => [open, r#"],"consequent":["#, "]", "},", "null"],
        };
        let key = |field: &Field| {
            if presentation.format == Format::Csv {
                ",".to_owned()
            } else {
                format!(",\"{}\":", field.name())
            }
        };
        let (mut text, mut starts) = (Text::new(work.account()), vec![0]);
        for part in fixed.into_iter().map(str::to_owned).chain(fields.iter().map(key)) {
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
struct Numbers<'a> {
    syntax: Syntax,
    fields: Vec<Field>,
    context: Context,
    improvements: Option<&'a Improvements>,
}

impl Numbers<'_> {
    /// The most that a result's numbers and syntax can take.
    fn room(&self) -> usize {
        self.syntax.text.len() + 32 * self.fields.len()
    }

    #[inline(always)]
    fn write(&self, pen: &mut Pen, rule: Contingency, improvement: f64) {
        self.syntax.put(pen, Syntax::AFTER_ITEMS);
        for (at, field) in self.fields.iter().enumerate() {
            self.syntax.put(pen, Syntax::FIELDS + at);
            match *field {
                Field::Count => pen.put(itoa::Buffer::new().format(rule.count)),
                Field::AntecedentCount => pen.put(itoa::Buffer::new().format(rule.antecedent)),
                Field::ConsequentCount => pen.put(itoa::Buffer::new().format(rule.consequent)),
                Field::Measure(measure) => self.put_measure(pen, measure.of(rule)),
                Field::Improvement => self.put_measure(pen, improvement),
                Field::AdjustedP => {
                    let adjusted =
                        self.context.adjustment.as_ref().map(|known| known.adjusted(fisher::p_value(rule)));
                    self.put_measure(pen, adjusted.unwrap_or(f64::NAN));
                }
            }
        }
        self.syntax.put(pen, Syntax::CLOSE);
    }

    #[inline(always)]
    fn put_measure(&self, pen: &mut Pen, value: f64) {
        if value.is_finite() {
            pen.put(zmij::Buffer::new().format_finite(value))
        } else {
            self.syntax.put(pen, Syntax::NULL)
        }
    }
}

pub struct Records<'a> {
    labels: Labels<'a>,
    numbers: Numbers<'a>,
    work: &'a Work,
    /// The items of the last result: as the search has them, in order, and in order as text.
    stack: Vec<Item>,
    sorted: Vec<Item>,
    spelling: Spelling,
    /// For each count, what follows an itemset's items.
    endings: Memo,
}

impl<'a> Records<'a> {
    pub fn new(
        presentation: &Presentation,
        names: &'a Texts,
        context: &Context,
        improvements: Option<&'a Improvements>,
        rows: usize,
        work: &'a Work,
    ) -> Result<Self> {
        let (account, fields) = (work.account(), Field::all(presentation, context));
        let spell =
            if presentation.format == Format::Csv { spell_for_csv } else { |name: &str| quoted(name) + "," };
        Ok(Self {
            labels: Labels::new(names, spell, rows, account)?,
            numbers: Numbers {
                syntax: Syntax::new(presentation, &fields, work)?,
                fields,
                context: context.clone(),
                improvements,
            },
            work,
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
        let (count, transactions) = (group.count, self.numbers.context.transactions);
        group.expand(|items| {
            self.follow(items)?;
            let (numbers, items) = (&self.numbers, self.spelling.whole());
            // An itemset has the support of any rule that it is split into.
            let counts = Contingency { transactions, count, antecedent: count, consequent: count };
            let ending = self
                .endings
                .get(count, |text| text.write(numbers.room(), |pen| numbers.write(pen, counts, 0.0)))?;
            out.write(items.len + numbers.room(), |pen| {
                numbers.syntax.put(pen, Syntax::OPEN);
                pen.paste::<128>(items);
                pen.erase(1);
                pen.paste::<64>(ending);
            })
        })
    }

    pub fn rules(&mut self, items: &mut Stack, count: u32, splits: &[Split], out: &mut Text) -> Result<()> {
        self.follow(items)?;
        let Self { numbers, spelling, sorted, work, .. } = self;
        for &split in splits {
            let rule = split.contingency(count, numbers.context.transactions);
            let improvement =
                numbers.improvements.map_or(Ok(0.0), |known| known.of(items, split, rule, work))?;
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
                numbers.write(pen, rule, improvement);
            })?;
        }
        Ok(())
    }
}
