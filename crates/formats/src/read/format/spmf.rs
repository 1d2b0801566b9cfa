//! SPMF's files: FIMI with `@ITEM=id=name` lines and comments, and sometimes utilities, times or sequence marks.

use super::chunks::Chunks;
use super::feeder::Feeder;
use super::{Input, Scan, Source, flaw, nesting};
use crate::read::block::LIST_MARK;
use crate::read::columns::Columns;
use crate::read::options::{Layout, Options};
use crate::read::value::is_digits;
use basketry_base::budget::Reservation;
use basketry_base::error::Result;
use basketry_engine::page::Note;
use foldhash::HashMap;

/// The columns when the file is read as order lines.
const LINE_COLUMNS: [&str; 4] = ["transaction", "item", "utility", "timestamp"];

pub fn is_spmf(head: &[u8], options: &Options) -> bool {
    let head = String::from_utf8_lossy(head);
    let mut lines: Vec<_> =
        head.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty()).take(200).collect();
    let count = lines.len();
    lines.retain(|line| !line.starts_with(['#', '%']));
    let has_comments = lines.len() < count;
    let Some(&first) = lines.first() else { return false };
    // One item and its utility may as well be a time of day, so that takes more lines to tell.
    let is_telling = |line: Line| {
        let is_sequence = line.words.ends_with(" -1 -2");
        (is_sequence || line.utilities.is_some_and(|each| each.contains(' '))) && line.has_only_ids()
    };
    if first.starts_with("@CONVERTED_FROM")
        || first.starts_with("@ITEM=")
        || Line::parse(first).is_some_and(is_telling)
    {
        return true;
    }
    // The last line of the head may be cut short.
    let whole = &lines[..(lines.len() - usize::from(!head.ends_with(['\r', '\n']))).max(1)];
    let parsed = whole.iter().map(|line| Line::parse(line).filter(Line::has_only_ids));
    let Some(parsed) = parsed.collect::<Option<Vec<_>>>() else { return false };
    let is_ragged = parsed.iter().any(|line| line.items().count() != parsed[0].items().count());
    let is_spaced = options.delimiter.as_ref().is_none_or(|delimiter| delimiter == "space");
    let is_plain = options.skip_rows.unwrap_or(0) == 0 && options.header != Some(true);
    parsed.iter().all(|line| line.utilities.is_some())
        // `1|40` may be two columns, and so may `1 5` under a comment.
        || is_ragged && is_spaced && is_plain && (has_comments || parsed.iter().all(|line| line.timestamp.is_some()))
}

/// A transaction in one of these notations:
///
/// - `1 3`, or `1 3|40` with a timestamp
/// - `1 3:12:5 7`, with the total utility and that of each item, or `1 3:12:5 7:40` with a timestamp too
/// - `1 -1 3 -1 -2`, a sequence. `<0> 1 -1` gives a time to one of its itemsets, and `1[5]` a utility to an item.
struct Line<'a> {
    words: &'a str,
    utilities: Option<&'a str>,
    timestamp: Option<&'a str>,
}

impl<'a> Line<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let line = line.split_once("SUtility:").map_or(line, |(sequence, _)| sequence);
        let mut parts = line.split(':').map(str::trim);
        let (words, total, utilities) = (parts.next()?, parts.next(), parts.next());
        let (words, timestamp) =
            words.split_once('|').map_or((words, parts.next()), |(words, time)| (words, Some(time.trim())));
        let is_number = |word: &str| word.parse::<f64>().is_ok();
        let is_sound = total.is_none_or(is_number)
            && total.is_some() == utilities.is_some()
            && timestamp.is_none_or(is_digits)
            && parts.next().is_none()
            && utilities.is_none_or(|each| {
                let each = each.split_ascii_whitespace();
                each.clone().all(is_number) && each.count() == words.split_ascii_whitespace().count()
            });
        is_sound.then_some(Self { words, utilities, timestamp })
    }

    /// Each item's id and its utility, which may be empty, or `None` for a word that is no item.
    fn items(&self) -> impl Iterator<Item = Option<(&'a str, &'a str)>> {
        let mut utilities = self.utilities.unwrap_or_default().split_ascii_whitespace();
        let is_mark =
            |word: &&str| matches!(*word, "-1" | "-2") || word.starts_with('<') && word.ends_with('>');
        self.words.split_ascii_whitespace().filter(move |word| !is_mark(word)).map(move |word| {
            let own = word.strip_suffix(']').and_then(|word| word.split_once('['));
            Some(own.unwrap_or((word, utilities.next().unwrap_or_default()))).filter(|(id, _)| is_digits(id))
        })
    }

    fn has_only_ids(&self) -> bool {
        self.items().all(|item| item.is_some())
    }

    fn has_times_or_marks(&self) -> bool {
        self.timestamp.is_some() || self.words.contains('-')
    }
}

/// The items and the utilities of a line like `1 3:12:5 7`, with whole numbers between single spaces. Large files
/// are so, and their lines need not be taken apart.
fn plain_utilities(line: &str) -> Option<(&str, &str)> {
    let (words, rest) = line.split_once(':')?;
    let (total, utilities) = rest.split_once(':')?;
    let spaces = |text: &str| {
        let is_plain =
            text.bytes().fold(true, |is_plain, byte| is_plain & (byte.is_ascii_digit() | (byte == b' ')));
        (is_plain && !text.is_empty() && text.trim_ascii().len() == text.len() && !text.contains("  "))
            .then(|| text.bytes().filter(|&byte| byte == b' ').count())
    };
    (is_digits(total) && spaces(words)? == spaces(utilities)?).then_some((words, utilities))
}

pub struct Spmf<'a> {
    input: Input<'a>,
    names: HashMap<String, String>,
    /// Whether each item gets a row, with its utility and its time.
    has_lines: bool,
    has_utilities: bool,
    /// How many lines had times or sequence marks.
    stripped: usize,
    _memory: Reservation,
}

impl<'a> Spmf<'a> {
    pub fn open(input: Input<'a>, options: &mut Options) -> Result<Self> {
        let (mut names, mut memory) = (HashMap::default(), input.work.account().nothing());
        let mut has_utilities = false;
        Chunks::each_line(&input, |before, line| {
            has_utilities = has_utilities || !line.starts_with(['@', '#', '%']) && line.contains([':', '[']);
            if let Some(definition) = line.strip_prefix("@ITEM=") {
                let (id, name) =
                    definition.split_once('=').ok_or_else(|| flaw(before, "is not like `@ITEM=7=tea`"))?;
                memory.grow(line.len() + 192)?;
                names.insert(id.trim().to_owned(), if name.is_empty() { id } else { name }.to_owned());
            }
            Ok(true)
        })?;
        let has_lines = options.layout == Some(Layout::Lines);
        if has_lines && options.transaction_column.is_empty() {
            options.transaction_column.push(LINE_COLUMNS[0].to_owned());
            options.item_column.get_or_insert_with(|| LINE_COLUMNS[1].to_owned());
        }
        if has_lines && has_utilities && options.price_column.is_none() {
            let columns = Columns::new(LINE_COLUMNS.map(str::to_owned).to_vec(), 0)?;
            if columns.roles(options)?[2].is_none() {
                options.value_column.get_or_insert_with(|| LINE_COLUMNS[2].to_owned());
            }
        }
        Ok(Self { input, names, has_lines, has_utilities, stripped: 0, _memory: memory })
    }
}

impl Source for Spmf<'_> {
    fn names(&self) -> Option<Vec<String>> {
        Some(
            if self.has_lines { &LINE_COLUMNS[..] } else { &["items"] }
                .iter()
                .map(|&name| name.to_owned())
                .collect(),
        )
    }

    fn layout(&self) -> Option<Layout> {
        Some(if self.has_lines { Layout::Lines } else { Layout::Baskets })
    }

    fn has_utilities(&self) -> bool {
        self.has_utilities && !self.has_lines
    }

    fn notes(&self) -> Vec<Note> {
        let message = format!("The times or sequence marks of {} lines were passed over.", self.stripped);
        (self.stripped > 0 && !self.has_lines).then(|| Note::new("items_only", message)).into_iter().collect()
    }

    fn scan(&mut self, scan: &Scan) -> Result<()> {
        let (mut rows, mut transactions) = (Feeder::of_records(scan, self.input.max_bytes), 0);
        let wants_utilities = scan.wanted.is_some_and(|wanted| wanted.len() > 1);
        self.stripped = 0;
        Chunks::each_line(&self.input, |before, line| {
            if line.is_empty() || line.starts_with(['@', '#', '%']) {
                return Ok(true);
            }
            if wants_utilities
                && !self.has_lines
                && self.names.is_empty()
                && let Some((words, utilities)) = plain_utilities(line)
            {
                rows.write(0, |cell| {
                    cell.extend(words.bytes().map(|it| if it == b' ' { LIST_MARK } else { it }))
                })?;
                rows.set(1, utilities)?;
                return rows.end_row();
            }
            let line = Line::parse(line)
                .ok_or_else(|| flaw(before, "is not like `1 3`, `1 3|40` or `1 3:12:5 7`"))?;
            self.stripped += usize::from(line.has_times_or_marks());
            let mut items = line.items().map(|item| {
                let (id, utility) = item
                    .ok_or_else(|| flaw(before, "has an item that is not a whole number, as SPMF's are"))?;
                Result::<_>::Ok((self.names.get(id).map_or(id, String::as_str), utility))
            });
            if !self.has_lines {
                rows.write(0, |cell| {
                    cell.push(LIST_MARK)?;
                    items.try_for_each(|item| {
                        cell.extend_from_slice(item?.0.as_bytes())?;
                        cell.push(LIST_MARK)
                    })
                })?;
                if wants_utilities {
                    let utilities =
                        line.items().flatten().flat_map(|(_, utility)| utility.bytes().chain([b' ']));
                    rows.write(1, |cell| cell.extend(utilities))?;
                }
                return rows.end_row();
            }
            let id = nesting::position(self.input.member, transactions);
            transactions += 1;
            for item in items {
                let (name, utility) = item?;
                let cells = [&id, name, utility, line.timestamp.unwrap_or_default()];
                cells.into_iter().enumerate().try_for_each(|(column, text)| rows.set(column, text))?;
                if !rows.end_row()? {
                    return Ok(false);
                }
            }
            Ok(true)
        })?;
        rows.flush()
    }
}
