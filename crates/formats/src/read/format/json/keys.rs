//! The tree of the keys that records have, and the columns that it makes.

use super::flat::FlatRecord;
use super::token::TokenKind;
use super::values::{each_member, is_count, is_object};
use super::window::JsonRecord;
use crate::read::format::nesting::{self, Leaf};
use crate::read::limits;
use crate::read::options::Options;
use basketry_base::budget::{Account, Reservation};
use basketry_base::error::Result;
use foldhash::HashMap;

/// An object of numbers with this many different keys is a map, and more are not collected.
const MANY_KEYS: usize = 10_000;
/// One with fewer is a map only by its name.
const FEW_KEYS: usize = 5;

/// What the records have at one place.
#[derive(Default)]
pub struct KeyNode {
    pub name: String,
    parent: Option<usize>,
    /// How much of the end of `name` is its own key.
    key_len: usize,
    /// The nodes of its objects' keys, whether the objects are in a list or not.
    pub children: HashMap<String, usize>,
    /// The column of its values that are no objects.
    pub column: Option<usize>,
    /// For objects like `{"tea": 2}`, the column of their keys. The next has their values.
    pub map_column: Option<usize>,
    has_values: bool,
    is_list: bool,
    objects: usize,
    members: usize,
    has_more_than_counts: bool,
}

pub struct KeyTree {
    /// The first is the record itself.
    pub nodes: Vec<KeyNode>,
    memory: Reservation,
}

impl KeyTree {
    pub fn new(account: &Account) -> Self {
        Self {
            nodes: vec![KeyNode { has_more_than_counts: true, ..KeyNode::default() }],
            memory: account.nothing(),
        }
    }

    /// Notes what `json`, a value at `node`, has.
    pub fn add(&mut self, record: &JsonRecord, json: &str, node: usize, depth: usize) -> Result<()> {
        if depth < limits::DEPTH && is_object(json) {
            self.nodes[node].objects += 1;
            return each_member(record, json, |key, json| {
                let parent = &mut self.nodes[node];
                parent.members += 1;
                if !parent.is_large_map() {
                    parent.has_more_than_counts |= !is_count(json);
                    let child = self.child(node, key)?;
                    self.add(record, json, child, depth + 1)?;
                }
                Ok(())
            });
        }
        let Some(elements) = json.strip_prefix('[') else {
            self.nodes[node].has_values |= json != "null";
            return Ok(());
        };
        self.nodes[node].is_list = true;
        if !elements.contains('{') {
            self.nodes[node].has_values |= elements.trim_start() != "]";
            return Ok(());
        }
        each_member(record, json, |_, element| {
            self.nodes[node].has_values |= element.starts_with('[');
            if element.starts_with('[') { Ok(()) } else { self.add(record, element, node, depth) }
        })
    }

    /// Notes what the record that `text` starts with has, if it is flat and its keys are known, and returns its length.
    #[inline]
    pub fn add_flat(&mut self, text: &[u8], flat: &mut FlatRecord) -> Option<usize> {
        let len = flat.object(text, |key| self.nodes[0].children.get(key).copied())?;
        for &(node, token) in flat.members.iter() {
            let (node, is_list) = (&mut self.nodes[node], token.kind == TokenKind::List);
            node.is_list |= is_list;
            node.has_values |= if is_list { token.start < token.end } else { token.kind != TokenKind::Null };
        }
        Some(len)
    }

    /// Adds what some later records have.
    pub fn merge(&mut self, later: &Self) -> Result<()> {
        // Where each of its nodes is in this tree. Parents come first.
        let mut places: Vec<Option<usize>> = Vec::with_capacity(later.nodes.len());
        for more in &later.nodes {
            let place = match more.parent {
                None => Some(0),
                Some(parent) => {
                    let key = &more.name[more.name.len() - more.key_len..];
                    let parent = places[parent].filter(|&parent| !self.nodes[parent].is_large_map());
                    parent.map(|parent| self.child(parent, key)).transpose()?
                }
            };
            places.push(place);
            if let Some(node) = place.map(|place| &mut self.nodes[place]) {
                node.has_more_than_counts |= more.has_more_than_counts && !node.is_large_map();
                (node.has_values, node.is_list) =
                    (node.has_values | more.has_values, node.is_list | more.is_list);
                (node.objects, node.members) = (node.objects + more.objects, node.members + more.members);
            }
        }
        Ok(())
    }

    fn child(&mut self, parent: usize, key: &str) -> Result<usize> {
        if let Some(&child) = self.nodes[parent].children.get(key) {
            return Ok(child);
        }
        let child = self.nodes.len();
        limits::check_columns(child)?;
        self.memory.grow(4 * (self.nodes[parent].name.len() + key.len()) + 2 * size_of::<KeyNode>() + 128)?;
        let name = Leaf::child(&self.nodes[parent].name, key);
        self.nodes.push(KeyNode { name, parent: Some(parent), key_len: key.len(), ..KeyNode::default() });
        self.nodes[parent].children.insert(key.to_owned(), child);
        Ok(child)
    }

    /// Gives the nodes their columns, in the order in which their keys first came.
    pub fn fields(&mut self, options: &Options) -> Vec<Leaf> {
        let mut fields = Vec::new();
        self.add_fields_below(0, None, options, &mut fields);
        fields
    }

    fn add_fields_below(
        &mut self,
        parent: usize,
        list_len: Option<usize>,
        options: &Options,
        fields: &mut Vec<Leaf>,
    ) {
        let mut children: Vec<_> = self.nodes[parent].children.values().copied().collect();
        children.sort_unstable();
        for child in children {
            let node = &mut self.nodes[child];
            let in_list = list_len.or(Some(node.name.len()));
            let list_len = if node.is_list { in_list } else { list_len };
            // Ignoring an object ignores all that it holds.
            if !node.has_values
                && options.ignore_column.iter().any(|name| name.eq_ignore_ascii_case(&node.name))
            {
                node.children.clear();
            }
            if node.has_values || node.children.is_empty() {
                node.column = Some(fields.len());
                fields.push(Leaf { name: node.name.clone(), list_len, is_count: false });
            }
            if node.is_map() {
                node.map_column = Some(fields.len());
                node.children.clear();
                let part =
                    |key, is_count| Leaf { name: Leaf::child(&node.name, key), list_len: in_list, is_count };
                fields.extend([part("key", false), part("value", true)]);
            }
            self.add_fields_below(child, list_len, options, fields);
        }
    }
}

impl KeyNode {
    fn is_large_map(&self) -> bool {
        !self.has_more_than_counts && self.children.len() >= MANY_KEYS
    }

    /// Whether its keys are data, as in `{"tea": 2}`: the usual object has less than half of them.
    fn is_map(&self) -> bool {
        let keys = self.children.len();
        let do_keys_vary = keys >= FEW_KEYS && keys * self.objects > 2 * self.members;
        // PHP writes an empty map as `[]`, so only a list whose keys never vary is one of objects.
        let is_named_so = keys > 0
            && !self.is_list
            && nesting::is_item_list(self.name.rsplit('.').next().unwrap_or_default());
        self.is_large_map() || !self.has_more_than_counts && (do_keys_vary || is_named_so)
    }
}
