//! Nested records as rows. A field is a column, named with dots. If the records are orders that each hold
//! a list of objects, each object is a row, beside its order's other fields. Any other list is one cell.

use crate::read::options::{Layout, Options};

/// The column that numbers orders which have no id.
const POSITION: &str = "record";

/// Names are compared as [`word`] spells them.
const ITEM_LISTS: [&str; 12] = [
    "lineitems",
    "orderitems",
    "orderlines",
    "cartitems",
    "items",
    "lines",
    "products",
    "articles",
    "positions",
    "basket",
    "cart",
    "purchases",
];
const ITEMS: [&str; 7] = ["title", "name", "productname", "itemname", "product", "item", "sku"];
const IDS: [&str; 5] = ["orderid", "transactionid", "id", "entityid", "ordernumber"];

/// A value that records may have, at any depth.
pub struct Leaf {
    pub name: String,
    /// How much of `name` names the outermost list that the field is in, or is.
    pub list_len: Option<usize>,
    /// Whether it is the number in a map like `{"tea": 2}`, whose keys are the field before.
    pub is_count: bool,
}

impl Leaf {
    /// The list of objects that the field is in.
    fn list(&self) -> Option<&str> {
        self.list_len.filter(|&len| len < self.name.len()).map(|len| &self.name[..len])
    }

    /// The name of a field of this one.
    pub fn child(parent: &str, key: &str) -> String {
        if parent.is_empty() { key.to_owned() } else { format!("{parent}.{key}") }
    }
}

pub struct Nesting {
    /// The fields' names, and then that of [`Self::position_column`].
    pub names: Vec<String>,
    /// The list whose objects are the rows.
    pub list: Option<String>,
    /// For each field, whether it is in that list.
    pub is_in_line: Vec<bool>,
    pub position_column: Option<usize>,
    /// Which of an archive's files this is, from 0.
    member: usize,
}

impl Nesting {
    /// Chooses the list of lines. If it is plainly that, this names its id and its item in `options`.
    pub fn new(fields: Vec<Leaf>, member: usize, options: &mut Options) -> Self {
        let list = lines(&fields, options).map(str::to_owned);
        let is_in_line: Vec<_> =
            fields.iter().map(|field| list.is_some() && field.list() == list.as_deref()).collect();
        let mut position_name = None;
        if let Some(list) = &list {
            let outside = fields.iter().filter(|field| field.list_len.is_none());
            let id = first_named(&IDS, outside.map(|field| (&field.name[..], &field.name[..])), options);
            position_name = id.is_none().then(|| unused(POSITION, &fields));
            settle(list, id.or(position_name.as_deref()), &fields, options);
        }
        let position_column = position_name.as_ref().map(|_| fields.len());
        let names = fields.into_iter().map(|field| field.name).chain(position_name).collect();
        Self { names, list, is_in_line, position_column, member }
    }

    pub fn layout(&self) -> Option<Layout> {
        self.list.as_ref().map(|_| Layout::Lines)
    }

    /// The cell in [`Self::position_column`] of the record that follows `before` others.
    pub fn position(&self, before: usize) -> String {
        position(self.member, before)
    }
}

/// An id for the record that follows `before` others. No two files of an archive have the same.
pub fn position(member: usize, before: usize) -> String {
    let number = before.wrapping_add(1);
    if member == 0 { number.to_string() } else { format!("{}-{number}", member + 1) }
}

pub fn is_item_list(name: &str) -> bool {
    name.rsplit('.').take(2).any(|part| ITEM_LISTS.contains(&&*word(part)))
}

pub fn is_id(name: &str) -> bool {
    IDS.contains(&&*word(name))
}

/// `line_items` and `LineItems` as `lineitems`.
fn word(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).take(32).collect()
}

/// The list of objects that holds the order lines, if one does.
fn lines<'a>(fields: &'a [Leaf], options: &Options) -> Option<&'a str> {
    if options.layout.is_some_and(|layout| layout != Layout::Lines) || !options.bins.is_empty() {
        return None;
    }
    if let Some(item) = options.item_column.as_ref().and_then(|name| find(fields, name)) {
        return fields[item].list();
    }
    let lists = fields.chunk_by(|a, b| a.list() == b.list()).filter_map(|all| Some((all[0].list()?, all)));
    let rank =
        |list: &str| list.rsplit('.').find_map(|part| ITEM_LISTS.iter().position(|it| *it == word(part)));
    if let Some((_, list)) = lists.clone().filter_map(|(list, _)| Some((rank(list)?, list))).min() {
        return Some(list);
    }
    let names_items = |field: &Leaf| {
        let first = word(field.name.split('.').next().unwrap_or_default());
        field.list().is_none() && (ITEM_LISTS.contains(&&*first) || ITEMS[2..].contains(&&*first))
    };
    let widest = lists.max_by_key(|(_, fields)| fields.len()).map(|(list, _)| list);
    widest.filter(|_| !fields.iter().any(names_items))
}

/// Each record is an order, which the rows no longer show, so it is not left to a guess.
fn settle(list: &str, id: Option<&str>, fields: &[Leaf], options: &mut Options) {
    let inside = || fields.iter().filter(|field| field.list() == Some(list));
    let map = fields.windows(2).find(|pair| pair[1].is_count && pair[1].name == Leaf::child(list, "value"));
    // In a list of a customer's orders, the items lie deeper.
    let is_of_orders = inside().any(|field| is_item_list(&field.name[list.len()..]));
    if is_of_orders || !is_item_list(list) && map.is_none() && options.item_column.is_none() {
        return;
    }
    if options.transaction_column.is_empty() && (is_item_list(list) || map.is_some()) {
        options.transaction_column.extend(id.map(str::to_owned));
    }
    if options.item_column.is_none() {
        let keys = inside().map(|field| (&field.name[list.len()..], &field.name[..]));
        let named = first_named(&ITEMS, keys, options);
        options.item_column = map.map(|pair| &pair[0].name[..]).or(named).map(str::to_owned);
    }
    if let Some([_, count]) = map.filter(|pair| is_free(&pair[1].name, options)) {
        options.quantity_column.get_or_insert_with(|| count.name.clone());
    }
}

/// Of `(key, column)` pairs, the column whose key comes first in `words`.
fn first_named<'a>(
    words: &[&str],
    pairs: impl Iterator<Item = (&'a str, &'a str)>,
    options: &Options,
) -> Option<&'a str> {
    let ranked = pairs.filter_map(|(key, name)| Some((words.iter().position(|it| *it == word(key))?, name)));
    ranked.filter(|(_, name)| is_free(name, options)).min().map(|(_, name)| name)
}

fn is_free(name: &str, options: &Options) -> bool {
    let others = options.ignore_column.iter().chain(&options.code_column).chain(&options.level_column);
    !others
        .chain(&options.value_column)
        .chain(&options.price_column)
        .any(|other| other.eq_ignore_ascii_case(name))
}

/// The field with this name, in any letter case, or else at this position from 1.
fn find(fields: &[Leaf], name: &str) -> Option<usize> {
    let folded = name.to_lowercase();
    let by_position = || name.parse::<usize>().ok()?.checked_sub(1).filter(|&at| at < fields.len());
    fields.iter().position(|field| field.name.to_lowercase() == folded).or_else(by_position)
}

fn unused(name: &str, fields: &[Leaf]) -> String {
    if find(fields, name).is_some() { format!("{name} number") } else { name.to_owned() }
}
