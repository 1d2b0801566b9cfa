//! Weka's ARFF, dense and sparse.

mod syntax;

use super::chunks::{Chunks, each_line};
use super::crew::Chunk;
use super::feeder::{Feeder, append};
use super::{Input, Scan, Source, flaw};
use crate::read::options::{Layout, Options};
use crate::read::{limits, value};
use basketry_base::budget::Reservation;
use basketry_base::error::{Code, Result};
use syntax::{AttributeType, Declaration, keyword, without_comment, word};

/// With more attributes than this, sparse numbers are counts of items, and what says no is not written out.
const WIDE: usize = 100;

pub fn is_arff(head: &[u8]) -> bool {
    let mut lines = head.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii);
    // Its licence and description may fill the whole head.
    lines
        .find(|line| !line.is_empty() && !line.starts_with(b"%"))
        .map_or(head.starts_with(b"%"), |line| keyword(&String::from_utf8_lossy(line), "@relation").is_some())
}

pub struct Arff<'a> {
    input: Input<'a>,
    attributes: Vec<Declaration>,
    /// The attributes whose default a sparse row needs in its cells.
    defaulted: Vec<usize>,
    /// The line, from 0, of `@data`.
    data_line: usize,
    has_dates: bool,
    layout: Option<Layout>,
    _memory: Reservation,
}

impl<'a> Arff<'a> {
    pub fn open(input: Input<'a>, options: &Options) -> Result<Self> {
        let (mut attributes, mut memory) = (Vec::new(), input.work.account().nothing());
        let (mut data_line, mut is_sparse) = (None, false);
        let mut declare = |before: usize, line: &str| {
            let line = without_comment(line);
            if line.is_empty() || keyword(line, "@relation").is_some() {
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
            let declaration = keyword(line, "@attribute").ok_or("is not `@attribute` or `@data`");
            let attribute =
                declaration.and_then(Declaration::parse).map_err(|complaint| flaw(before, complaint))?;
            memory.grow(2 * (attribute.name.len() + attribute.default.len()) + 256)?;
            attributes.push(attribute);
            Ok(true)
        };
        let (mut chunks, mut chunk) = (Chunks::new(&input, None, 0)?, Chunk::new(input.work));
        while let Some(lines) = chunks.next(&mut chunk.text)? {
            chunk.lines = lines;
            if !each_line(&chunk, &mut declare)? {
                break;
            }
        }
        let data_line =
            data_line.ok_or_else(|| Code::UnreadableData.because("The ARFF file has no `@data` line"))?;
        let layout = layout(&attributes, is_sparse);
        let is_onehot = options.layout.or(layout.filter(|_| options.bins.is_empty())) == Some(Layout::Onehot);
        let is_needed = |attribute: &Declaration| {
            let says_no = value::mark(&attribute.default).is_some_and(|(_, is_yes)| !is_yes);
            let is_described =
                options.attribute_column.iter().any(|name| name.eq_ignore_ascii_case(&attribute.name));
            !attribute.default.is_empty()
                && (!is_onehot || attributes.len() <= WIDE || !says_no || is_described)
        };
        let defaulted = (0..attributes.len()).filter(|&column| is_needed(&attributes[column])).collect();
        let has_dates = attributes.iter().any(|attribute| matches!(attribute.kind, AttributeType::Date(_)));
        Ok(Self { input, attributes, defaulted, data_line, has_dates, layout, _memory: memory })
    }

    /// Adds the rows that a line stands for, and says whether more are wanted.
    fn add(&self, before: usize, line: &str, rows: &mut Feeder) -> Result<bool> {
        let line = without_comment(line);
        if before <= self.data_line || line.is_empty() {
            return Ok(true);
        }
        let (line, weight) = weighed(before, line)?;
        for copy in 0..weight {
            if copy > 0 {
                self.input.work.check()?;
            }
            if line.starts_with('{') {
                self.sparse(before, line, rows)?
            } else {
                self.dense(before, line, rows)?
            }
            if !rows.end_row()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn dense(&self, before: usize, line: &str, rows: &mut Feeder) -> Result<()> {
        if self.dense_and_plain(line.as_bytes(), rows)? {
            return Ok(());
        }
        let separator = [',', '\t'].into_iter().find(|&separator| line.contains(separator)).unwrap_or(' ');
        let mut values = value::elements(line, separator);
        for (column, attribute) in self.attributes.iter().enumerate() {
            let value =
                values.next().ok_or_else(|| flaw(before, "has fewer values than there are attributes"))?;
            rows.set(column, &attribute.text(&value))?;
        }
        values.next().map_or(Ok(()), |_| Err(flaw(before, "has more values than there are attributes")))
    }

    /// Reads a row that is no more than bare values between commas, as those of large files are, and says whether it was.
    fn dense_and_plain(&self, line: &[u8], rows: &mut Feeder) -> Result<bool> {
        let is_bare = |byte: u8| (b' '..=b'~').contains(&byte) & (byte != b'"') & (byte != b'\'');
        if self.has_dates
            || self.attributes.len() < 2
            || line.ends_with(b",")
            || !line.iter().fold(true, |are_bare, &byte| are_bare & is_bare(byte))
            || memchr::memchr_iter(b',', line).count() + 1 != self.attributes.len()
        {
            return Ok(false);
        }
        let mut next = 0;
        for (column, value) in line.split(|&byte| byte == b',').enumerate() {
            let start = next + value.len() - value.trim_ascii_start().len();
            rows.write(column, |cell| append(cell, line, start..start + value.trim_ascii().len()))?;
            next += value.len() + 1;
        }
        Ok(true)
    }

    fn sparse(&self, before: usize, line: &str, rows: &mut Feeder) -> Result<()> {
        let malformed =
            || flaw(before, "is not a sparse row like `{0 a, 3 b}` within the declared attributes");
        self.defaulted.iter().try_for_each(|&column| rows.set(column, &self.attributes[column].default))?;
        let mut rest = line[1..].trim_start();
        while !rest.starts_with('}') {
            let (column, after) = rest.split_once(char::is_whitespace).ok_or_else(malformed)?;
            let column: usize =
                column.parse().ok().filter(|&at| at < self.attributes.len()).ok_or_else(malformed)?;
            let (value, after) = word(after, |c| c == ',' || c == '}');
            rows.set(column, &self.attributes[column].text(&value))?;
            rest = after.strip_prefix(',').unwrap_or(after).trim_start();
        }
        if rest == "}" { Ok(()) } else { Err(malformed()) }
    }
}

/// The layout that the declarations show. Numbers may be marks, and text may be ids, so those need a look.
fn layout(attributes: &[Declaration], is_sparse: bool) -> Option<Layout> {
    let count = |kind| attributes.iter().filter(|attribute| attribute.kind == kind).count();
    let (all, marks, numbers) = (attributes.len(), count(AttributeType::Mark), count(AttributeType::Number));
    let sparse_marks = marks + if all > WIDE { numbers } else { 0 };
    if marks == all || is_sparse && sparse_marks * 2 > all {
        return Some(Layout::Onehot);
    }
    (!is_sparse && marks + numbers < all && count(AttributeType::Text) == 0).then_some(Layout::Table)
}

/// Splits off the `, {3}` with which a row says how many instances it stands for.
fn weighed(before: usize, line: &str) -> Result<(&str, u32)> {
    let split = line.strip_suffix('}').and_then(|line| line.rsplit_once('{'));
    let Some((row, weight)) = split.filter(|(row, _)| row.trim_end().ends_with([',', '}'])) else {
        return Ok((line, 1));
    };
    let weight = value::without_point(weight.trim()).parse();
    let weight = weight
        .map_err(|_| flaw(before, "gives its row a weight that is not a whole number of transactions"))?;
    Ok((row.trim_end().strip_suffix(',').unwrap_or(row).trim_end(), weight))
}

impl Source for Arff<'_> {
    fn names(&self) -> Option<Vec<String>> {
        Some(self.attributes.iter().map(|attribute| attribute.name.clone()).collect())
    }

    fn layout(&self) -> Option<Layout> {
        self.layout
    }

    fn scan(&mut self, scan: &Scan) -> Result<()> {
        let mut chunks = Chunks::new(&self.input, None, 0)?;
        let read = |(): &mut (), chunk: &mut Chunk, rows: &mut Feeder| {
            each_line(chunk, |before, line| self.add(before, line, rows)).map(drop)
        };
        Feeder::of_records(scan, self.input.max_bytes)
            .share(&mut |text| chunks.next(text), || (), read)
            .map(drop)
    }
}
