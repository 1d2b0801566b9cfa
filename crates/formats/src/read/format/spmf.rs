//! SPMF's files: FIMI with `@ITEM=id=name` lines and comments, and sometimes utilities or sequence marks.

use super::chunks::Chunks;
use super::feeder::Feeder;
use super::{Input, Scan, Source, flaw};
use crate::read::block::LIST_MARK;
use crate::read::options::Layout;
use crate::read::value::is_digits;
use basketry_base::budget::Reservation;
use basketry_base::error::Result;
use basketry_engine::page::Note;
use foldhash::HashMap;

pub fn is_spmf(head: &[u8]) -> bool {
    let mut lines = head.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii);
    let Some(line) = lines.find(|line| !matches!(line, [] | [b'#' | b'%', ..])) else { return false };
    let are_numbers = |part: &[u8]| part.iter().all(|byte| b"0123456789 .-".contains(byte));
    // `1 3:12:5 7` is items, their total utility, and the utility of each. A time of day is not.
    let has_utilities = || {
        let parts: Vec<_> = line.splitn(4, |&byte| byte == b':').collect();
        let words = |part: &[u8]| part.trim_ascii().split(|&byte| byte == b' ').count();
        matches!(parts[..], [items, total, each] if words(total) == 1 && words(items) == words(each))
            && parts.into_iter().all(are_numbers)
    };
    line.starts_with(b"@CONVERTED_FROM")
        || line.starts_with(b"@ITEM=")
        || line.ends_with(b" -1 -2") && are_numbers(line)
        || has_utilities()
}

pub struct Spmf<'a> {
    input: Input<'a>,
    names: HashMap<String, String>,
    /// How many lines had more than items.
    stripped: usize,
    _memory: Reservation,
}

impl<'a> Spmf<'a> {
    pub fn open(input: Input<'a>) -> Result<Self> {
        let (mut names, mut memory) = (HashMap::default(), input.work.account().nothing());
        Chunks::each_line(&input, |before, line| {
            if let Some(definition) = line.strip_prefix("@ITEM=") {
                let (id, name) =
                    definition.split_once('=').ok_or_else(|| flaw(before, "is not like `@ITEM=7=tea`"))?;
                memory.grow(line.len() + 192)?;
                names.insert(id.trim().to_owned(), if name.is_empty() { id } else { name }.to_owned());
            }
            Ok(true)
        })?;
        Ok(Self { input, names, stripped: 0, _memory: memory })
    }
}

impl Source for Spmf<'_> {
    fn names(&self) -> Option<Vec<String>> {
        Some(vec!["items".to_owned()])
    }

    fn layout(&self) -> Option<Layout> {
        Some(Layout::Baskets)
    }

    fn notes(&self) -> Vec<Note> {
        let message = format!(
            "Only the items were read from {} lines with utilities or sequence marks.",
            self.stripped
        );
        (self.stripped > 0).then(|| Note::new("items_only", message)).into_iter().collect()
    }

    fn scan(&mut self, scan: &Scan) -> Result<()> {
        let mut rows = Feeder::new(scan);
        self.stripped = 0;
        Chunks::each_line(&self.input, |before, line| {
            if line.is_empty() || line.starts_with(['@', '#', '%']) {
                return Ok(true);
            }
            let items = line.split_once(':').map_or(line, |(items, _)| items);
            self.stripped += usize::from(items.len() < line.len() || line.ends_with("-2"));
            rows.write(0, |cell| {
                cell.push(LIST_MARK)?;
                for id in items.split_ascii_whitespace().filter(|id| !matches!(*id, "-1" | "-2")) {
                    if !is_digits(id) {
                        return Err(flaw(before, "has an item that is not a whole number, as SPMF's are"));
                    }
                    cell.extend_from_slice(self.names.get(id).map_or(id, String::as_str).as_bytes())?;
                    cell.push(LIST_MARK)?;
                }
                Ok(())
            })?;
            rows.end_row()
        })?;
        rows.flush()
    }
}
