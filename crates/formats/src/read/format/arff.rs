//! Weka's ARFF, dense and sparse.

use super::chunks::Chunks;
use super::feeder::Feeder;
use super::{Input, Scan, Source, flaw};
use crate::read::options::Layout;
use crate::read::{limits, value};
use basketry_base::budget::Reservation;
use basketry_base::error::{Code, Result};
use std::borrow::Cow;

pub fn is_arff(head: &[u8]) -> bool {
    let mut lines = head.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii);
    // Its licence and description may fill the whole head.
    lines
        .find(|line| !line.is_empty() && !line.starts_with(b"%"))
        .map_or(head.starts_with(b"%"), |line| keyword(&String::from_utf8_lossy(line), "@relation").is_some())
}

struct Attribute {
    name: String,
    /// What a sparse row means by leaving it out: the first declared value, or 0.
    default: String,
    /// Whether its values say no more than that an item is there or not.
    is_mark: bool,
}

pub struct Arff<'a> {
    input: Input<'a>,
    attributes: Vec<Attribute>,
    /// The line, from 0, of `@data`.
    data_line: usize,
    layout: Option<Layout>,
    _memory: Reservation,
}

impl<'a> Arff<'a> {
    pub fn open(input: Input<'a>) -> Result<Self> {
        let (mut attributes, mut memory) = (Vec::new(), input.work.account().nothing());
        let (mut data_line, mut is_sparse) = (None, false);
        Chunks::each_line(&input, |before, line| {
            if is_comment(line) || keyword(line, "@relation").is_some() {
                return Ok(true);
            }
            if data_line.is_some() {
                is_sparse = line.starts_with('{');
                return Ok(false);
            }
            if keyword(line, "@data").is_some() {
                data_line = Some(before);
                return Ok(true);
            }
            limits::check_columns(attributes.len() + 1)?;
            let attribute = keyword(line, "@attribute").and_then(attribute).ok_or_else(|| {
                flaw(before, "is not `@data`, or `@attribute` with a name and a type other than `relational`")
            })?;
            memory.grow(2 * (attribute.name.len() + attribute.default.len()) + 256)?;
            attributes.push(attribute);
            Ok(true)
        })?;
        let data_line =
            data_line.ok_or_else(|| Code::UnreadableData.because("The ARFF file has no `@data` line"))?;
        let marks = attributes.iter().filter(|attribute| attribute.is_mark).count();
        // Only numbers can hold more than the declarations show.
        let layout = match marks {
            _ if marks == attributes.len() || is_sparse && marks * 2 > attributes.len() => {
                Some(Layout::Onehot)
            }
            _ if is_sparse => None,
            _ => Some(Layout::Table),
        };
        Ok(Self { input, attributes, data_line, layout, _memory: memory })
    }

    fn dense(&self, before: usize, line: &str, rows: &mut Feeder) -> Result<()> {
        let separator = if line.contains(',') {
            ','
        } else if line.contains('\t') {
            '\t'
        } else {
            ' '
        };
        let mut values = value::elements(line, separator);
        for column in 0..self.attributes.len() {
            let value =
                values.next().ok_or_else(|| flaw(before, "has fewer values than there are attributes"))?;
            rows.set(column, &value)?;
        }
        match values.next() {
            Some(extra) if extra.starts_with('{') => Err(flaw(before, WEIGHT)),
            Some(extra) if !is_comment(&extra) => {
                Err(flaw(before, "has more values than there are attributes"))
            }
            _ => Ok(()),
        }
    }

    fn sparse(&self, before: usize, line: &str, rows: &mut Feeder) -> Result<()> {
        let malformed =
            || flaw(before, "is not a sparse row like `{0 a, 3 b}` within the declared attributes");
        // A false mark needs no text, but the row must not be blank.
        let is_needed = |column, attribute: &Attribute| {
            column == 0
                || self.layout != Some(Layout::Onehot)
                || !attribute.is_mark
                || is_yes(&attribute.default)
        };
        for (column, attribute) in self.attributes.iter().enumerate().filter(|(at, it)| is_needed(*at, it)) {
            rows.set(column, &attribute.default)?;
        }
        let mut rest = line[1..].trim_start();
        while !rest.starts_with('}') {
            let (column, after) = rest.split_once(char::is_whitespace).ok_or_else(malformed)?;
            let column =
                column.parse().ok().filter(|&at| at < self.attributes.len()).ok_or_else(malformed)?;
            let (value, after) = word(after, |c| c == ',' || c == '}');
            rows.set(column, &value)?;
            rest = after.strip_prefix(',').unwrap_or(after).trim_start();
        }
        if is_comment(rest[1..].trim_start()) { Ok(()) } else { Err(flaw(before, WEIGHT)) }
    }
}

const WEIGHT: &str = "gives its row a weight, but every transaction counts once";

impl Source for Arff<'_> {
    fn names(&self) -> Option<Vec<String>> {
        Some(self.attributes.iter().map(|attribute| attribute.name.clone()).collect())
    }

    fn layout(&self) -> Option<Layout> {
        self.layout
    }

    fn scan(&mut self, scan: &Scan) -> Result<()> {
        let mut rows = Feeder::new(scan);
        Chunks::each_line(&self.input, |before, line| {
            if before <= self.data_line || is_comment(line) {
                return Ok(true);
            }
            let line = without_comment(line);
            if line.starts_with('{') {
                self.sparse(before, line, &mut rows)?
            } else {
                self.dense(before, line, &mut rows)?
            }
            rows.end_row()
        })?;
        rows.flush()
    }
}

fn is_comment(line: &str) -> bool {
    line.is_empty() || line.starts_with('%')
}

/// Cuts a comment off a line's end, where no quote follows to suggest that it is part of a value.
fn without_comment(line: &str) -> &str {
    let unquoted = line.rfind(['\'', '"']).unwrap_or(0);
    line[unquoted..].find(" %").map_or(line, |at| line[..unquoted + at].trim_end())
}

fn is_yes(text: &str) -> bool {
    value::mark(text).is_some_and(|(_, is_yes)| is_yes)
}

/// What follows a keyword in any letter case.
fn keyword<'a>(line: &'a str, keyword: &str) -> Option<&'a str> {
    let (start, rest) = line.split_at_checked(keyword.len())?;
    (start.eq_ignore_ascii_case(keyword) && !rest.starts_with(char::is_alphanumeric)).then_some(rest)
}

/// The quoted or bare word that `text` starts with, and what follows it.
fn word(text: &str, ends_word: impl Fn(char) -> bool) -> (Cow<'_, str>, &str) {
    let text = text.trim_start();
    let (word, rest) = value::quoted(text).unwrap_or_else(|| {
        let (word, rest) = text.split_at(text.find(ends_word).unwrap_or(text.len()));
        (word.into(), rest)
    });
    (word, rest.trim_start())
}

fn attribute(declaration: &str) -> Option<Attribute> {
    let (name, kind) = word(declaration, |c| c.is_whitespace() || c == '{');
    let name = name.into_owned();
    if let Some(list) = kind.strip_prefix('{') {
        let values: Vec<_> = value::elements(list.rsplit_once('}')?.0, ',').take(3).collect();
        let is_mark = values.len() <= 2 && values.iter().all(|value| value::mark(value).is_some());
        return Some(Attribute { name, default: values.first()?.to_string(), is_mark });
    }
    let is_any = |kinds: &[&str]| kinds.iter().any(|known| keyword(kind, known).is_some());
    let default = if is_any(&["numeric", "real", "integer"]) {
        "0"
    } else {
        is_any(&["string", "date"]).then_some("")?
    };
    Some(Attribute { name, default: default.to_owned(), is_mark: false })
}
