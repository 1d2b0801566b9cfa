//! Where a JSON document has its records, judged from an outline of it.

use super::window::JsonWindow;
use crate::read::format::{Input, nesting};
use crate::read::value::is_digits;
use basketry_base::budget::{Account, Buffer, Reservation};
use basketry_base::error::Result;
use std::hash::BuildHasher;

/// Keys under which a document may hold its list of records. The first three name transactions.
const WRAPPERS: [&str; 8] =
    ["transactions", "baskets", "orders", "data", "records", "rows", "results", "value"];
/// How many members of an object are outlined, at each depth.
const OUTLINED: [usize; 3] = [256, 32, 8];
/// An object with more members than this, all of one kind, is keyed by ids.
const FEW_KEYS: usize = 8;
/// Lists that are all this long are columns: baskets would differ in length.
const LONG_LIST: usize = 20;

#[derive(PartialEq)]
pub enum Arrangement {
    /// Records follow each other, as in NDJSON.
    Sequence,
    /// One list of records.
    List,
    /// One document, or a page after another, with a list of records under these keys.
    Wrapped(Vec<String>),
    /// `{"columns": […], "data": [[…], …]}`
    Split,
    /// `{"T1": ["tea"], …}`, or two orders like `{"T1": {"tea": 2}, …}`, which are too few rows for a guess to tell.
    ListsById,
    /// `{"0": {"item": "tea"}, …}`. Keys that are bare numbers are pandas' index, and no ids.
    ObjectsByKey { has_ids: bool },
    /// `{"item": ["tea", …], …}` or `{"item": {"0": "tea", …}, …}`
    Columns,
}

impl Arrangement {
    /// Whether a part of the text can be read without the rest.
    pub fn has_chunks(&self) -> bool {
        !matches!(self, Self::Split | Self::Columns)
    }
}

#[derive(Default)]
struct Outline {
    key: String,
    /// The value's first byte, and that of its first member that is not null.
    start: u8,
    inner_start: u8,
    len: usize,
    /// Whether two of a list's first elements are the same.
    has_repeats: bool,
    /// An object's first members.
    members: Vec<Outline>,
}

pub fn shape(input: &Input) -> Result<Arrangement> {
    // Haste can pass a flaw, and then stumble where there is none.
    outlined_shape(input, true).or_else(|_| outlined_shape(input, false))
}

/// With `is_hasty`, the list under a key that holds records is passed over by its brackets alone.
fn outlined_shape(input: &Input, is_hasty: bool) -> Result<Arrangement> {
    let mut window = JsonWindow::new(input)?;
    if window.peek()? != Some(b'{') {
        return shape_of_list(&mut window);
    }
    let mut memory = input.work.account().nothing();
    let document = Outline::read(&mut window, "", 0, is_hasty.then(|| input.work.account()), &mut memory)?;
    let is_alone = window.peek()?.is_none();
    let members = &document.members[..];
    let named = |key: &str| members.iter().find(|member| member.key.eq_ignore_ascii_case(key));
    let has_id = members.iter().any(|member| nesting::is_id(&member.key) && !b"[{".contains(&member.start));
    let is_wrapper = |member: &&Outline| {
        let is_empty_list = member.start == b'[' && member.len == 0;
        // Documents that follow each other may be orders, with their lines under `rows` or `data`.
        let holds_transactions = WRAPPERS[..3].iter().any(|key| member.key.eq_ignore_ascii_case(key));
        (member.has_records() || is_empty_list && holds_transactions)
            && (is_alone || members.len() == 1 || holds_transactions && !has_id)
    };
    if is_alone
        && named("columns").is_some_and(|columns| columns.start == b'[' && !columns.has_records())
        && named("data").is_some_and(|data| data.inner_start == b'[')
    {
        return Ok(Arrangement::Split);
    }
    if let Some(member) = WRAPPERS.into_iter().filter_map(named).find(is_wrapper) {
        return Ok(Arrangement::Wrapped(vec![member.key.clone()]));
    }
    Ok(if is_alone { shape_of_object(&document, has_id) } else { Arrangement::Sequence })
}

/// A list of items is itself the first record.
fn shape_of_list(window: &mut JsonWindow) -> Result<Arrangement> {
    if window.peek()? != Some(b'[') {
        return Ok(Arrangement::Sequence);
    }
    let mut first = None;
    window.each_member(|window, _| {
        first = window.peek()?.filter(|&start| start != b'n');
        if first.is_some() { Ok(false) } else { window.record().map(|_| true) }
    })?;
    let is_list = if first.is_none() { window.peek()?.is_none() } else { matches!(first, Some(b'[' | b'{')) };
    Ok(if is_list { Arrangement::List } else { Arrangement::Sequence })
}

fn shape_of_object(document: &Outline, has_id: bool) -> Arrangement {
    let members = &document.members[..];
    let Some(first) = members.iter().find(|member| member.start != b'n') else {
        return Arrangement::Sequence;
    };
    let are_all =
        |start| first.start == start && members.iter().all(|member| [start, b'n'].contains(&member.start));
    let are_even = members.len() > 1 && members.iter().all(|member| member.len == first.len);
    let (outer, inner) = (document.numbering(), first.numbering());
    let is_keyed = outer > 0 || document.len > FEW_KEYS;
    let longest = document.longest_list().map(|(_, path)| path);

    if are_all(b'[') {
        let differ_in_type = members.iter().any(|member| kind(member.inner_start) != kind(first.inner_start));
        let has_repeats = outer == 0 && members.iter().any(|member| member.has_repeats);
        if are_even && (first.len >= LONG_LIST || differ_in_type || has_repeats) {
            return Arrangement::Columns;
        }
        if is_keyed || members.len() > 1 && longest.is_none() {
            return Arrangement::ListsById;
        }
    }
    if are_all(b'{') && (is_keyed || inner == 2 || longest.is_none()) {
        let first_key = |member: &Outline| member.members.first().map(|inner| inner.key.clone());
        let share_keys =
            members.iter().all(|member| member.len == first.len && first_key(member) == first_key(first));
        let is_taller = inner > outer || inner == outer && first.len > document.len && members.len() > 1;
        return if share_keys && is_taller {
            Arrangement::Columns
        } else if are_two_orders(members) {
            Arrangement::ListsById
        } else {
            Arrangement::ObjectsByKey { has_ids: outer < 2 }
        };
    }
    // An id beside the list makes this one order with its lines.
    longest.filter(|_| !has_id).map_or(Arrangement::Sequence, Arrangement::Wrapped)
}

/// Whether these are two objects of numbers under different keys. The rows of a table would have the same.
fn are_two_orders(objects: &[Outline]) -> bool {
    let [first, second] = objects else { return false };
    let is_count = |member: &Outline| member.start.is_ascii_digit() && !nesting::is_id(&member.key);
    let is_shared = |member: &Outline| first.members.iter().any(|other| other.key == member.key);
    first.members.iter().chain(&second.members).all(is_count)
        && (first.len != second.len || !second.members.iter().all(is_shared))
}

/// The same byte for all numbers, and for both truths.
fn kind(start: u8) -> u8 {
    match start {
        b'-' | b'0'..=b'9' => b'0',
        b'f' => b't',
        0 => b'"',
        other => other,
    }
}

impl Outline {
    /// With `haste`, it has the account for what [`outlined_shape`] passes over.
    fn read(
        window: &mut JsonWindow,
        key: &str,
        depth: usize,
        haste: Option<&Account>,
        memory: &mut Reservation,
    ) -> Result<Self> {
        memory.grow(2 * (size_of::<Self>() + key.len()))?;
        let mut outline = Self { key: key.to_owned(), start: window.peek()?.unwrap_or(0), ..Self::default() };
        if !b"[{".contains(&outline.start) {
            return window.record().map(|_| outline);
        }
        if let Some(account) = haste
            && depth == 1
            && WRAPPERS.iter().any(|wrapper| key.eq_ignore_ascii_case(wrapper))
            && let [b'[', rest @ ..] = window.rest()?
            && let [inner_start @ (b'[' | b'{'), ..] = *rest.trim_ascii_start()
        {
            // Such a list is taken whatever its length.
            let mut chunk = Buffer::new(account);
            window.cut_members(|cut| {
                while cut(&mut chunk)?.is_some() {}
                Ok(true)
            })?;
            return Ok(Self { inner_start, len: 1, ..outline });
        }
        let outlined = OUTLINED.get(depth).filter(|_| outline.start == b'{').copied().unwrap_or(0);
        let mut hashes = Vec::new();
        window.each_member(|window, key| {
            if outline.inner_start == 0 {
                outline.inner_start = window.peek()?.filter(|&start| start != b'n').unwrap_or(0);
            }
            if outline.len < outlined {
                outline.members.push(Self::read(window, key, depth + 1, haste, memory)?);
            } else if let record = window.record()?
                && outline.len < LONG_LIST
            {
                let hash = foldhash::quality::FixedState::default().hash_one(record.json);
                outline.has_repeats |= hashes.contains(&hash);
                hashes.push(hash);
            }
            outline.len += 1;
            Ok(true)
        })?;
        Ok(outline)
    }

    fn has_records(&self) -> bool {
        self.start == b'[' && b"[{".contains(&self.inner_start)
    }

    /// How much the keys look like ids: 2 if all are numbers, 1 if all have a digit, and else 0.
    fn numbering(&self) -> u8 {
        let rank = |member: &Self| {
            u8::from(is_digits(&member.key)) + u8::from(member.key.bytes().any(|byte| byte.is_ascii_digit()))
        };
        self.members.iter().map(rank).min().unwrap_or(0)
    }

    /// The length of the longest list of records within this value, and the keys that lead to it.
    fn longest_list(&self) -> Option<(usize, Vec<String>)> {
        if self.has_records() {
            return Some((self.len, Vec::new()));
        }
        let lists = self.members.iter().rev().filter_map(|member| Some((member, member.longest_list()?)));
        let (member, (len, mut path)) = lists.max_by_key(|(_, (len, _))| *len)?;
        path.insert(0, member.key.clone());
        Some((len, path))
    }
}
