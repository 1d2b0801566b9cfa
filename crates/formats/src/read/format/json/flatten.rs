//! A JSON object into a row, or into a row for each of its order lines.

use super::flat::FlatRecord;
use super::keys::KeyNode;
use super::token::TokenKind;
use super::values::{each_member, is_object, not_flat, scalar, write_cell};
use super::window::JsonRecord;
use crate::read::block::LIST_MARK;
use crate::read::format::Scan;
use crate::read::format::feeder::Feeder;
use crate::read::format::nesting::Nesting;
use basketry_base::budget::Buffer;
use basketry_base::error::Result;

/// A cell, or one element of a cell that is a list.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Piece {
    /// From 1, or 0 for what belongs to every line of the record.
    line: usize,
    column: usize,
    start: usize,
    end: usize,
}

/// Where in its record a value is.
#[derive(Clone, Copy)]
struct Within {
    line: usize,
    /// Whether it is in a list other than the lines.
    is_listed: bool,
}

pub struct Flattener<'a> {
    nodes: &'a [KeyNode],
    nesting: &'a Nesting,
    scan: &'a Scan<'a>,
    /// For each node, whether a wanted column is at it or below it.
    is_wanted: Vec<bool>,
    text: Buffer<u8>,
    pieces: Buffer<Piece>,
    lines: usize,
    /// How many records come before the next.
    pub records: usize,
}

impl<'a> Flattener<'a> {
    pub fn new(nodes: &'a [KeyNode], nesting: &'a Nesting, scan: &'a Scan) -> Self {
        let mut is_wanted = vec![false; nodes.len()];
        for (index, node) in nodes.iter().enumerate().rev() {
            is_wanted[index] = node.column.is_some_and(|column| scan.wants(column))
                || node.map_column.is_some_and(|column| scan.wants(column) || scan.wants(column + 1))
                || node.children.values().any(|&child| is_wanted[child]);
        }
        let (text, pieces) = (Buffer::new(scan.work.account()), Buffer::new(scan.work.account()));
        Self { nodes, nesting, scan, is_wanted, text, pieces, lines: 0, records: 0 }
    }

    /// Adds the record's rows, and says whether more are wanted.
    pub fn add(&mut self, record: &JsonRecord, rows: &mut Feeder) -> Result<bool> {
        self.text.clear();
        self.pieces.clear();
        self.lines = 0;
        let whole = Within { line: 0, is_listed: false };
        self.collect(record, record.json, 0, whole)?;
        if let Some(column) = self.nesting.position_column {
            self.put_text(column, whole, &self.nesting.position(self.records))?;
        }
        self.records += 1;
        self.pieces.sort_unstable();
        let (shared, mut rest) = self.pieces.split_at(self.pieces.partition_point(|piece| piece.line == 0));
        for line in 1..=self.lines.max(1) {
            let own = rest.split_off(..rest.partition_point(|piece| piece.line == line)).unwrap_or_default();
            for pieces in
                [shared, own].into_iter().flat_map(|pieces| pieces.chunk_by(|a, b| a.column == b.column))
            {
                let text = |piece: &Piece| &self.text[piece.start..piece.end];
                // Of a key that an object has twice, the later value stands.
                let is_list = pieces.iter().all(|piece| text(piece).first() == Some(&LIST_MARK));
                let pieces = if is_list { pieces } else { &pieces[pieces.len() - 1..] };
                rows.write(pieces[0].column, |cell| {
                    pieces.iter().try_for_each(|piece| cell.extend_from_slice(text(piece)))
                })?;
            }
            if !rows.end_row()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The same for the record that `text` starts with, if it is flat. It then returns its length too.
    #[inline]
    pub fn add_flat(
        &mut self,
        text: &[u8],
        flat: &mut FlatRecord,
        rows: &mut Feeder,
    ) -> Result<Option<(usize, bool)>> {
        let is_leaf =
            |&node: &usize| self.nodes[node].children.is_empty() && self.nodes[node].map_column.is_none();
        let node_of = |key: &str| self.nodes[0].children.get(key).copied().filter(is_leaf);
        let Some(len) = self.nesting.list.is_none().then(|| flat.object(text, node_of)).flatten() else {
            return Ok(None);
        };
        for &(node, token) in flat.members.iter() {
            if let Some(column) = self.nodes[node].column
                && self.is_wanted[node]
                && token.kind != TokenKind::Null
            {
                rows.write(column, |cell| flat.write(text, token, cell))?;
            }
        }
        self.records += 1;
        Ok(Some((len, rows.end_row()?)))
    }

    fn collect(&mut self, record: &JsonRecord, json: &str, index: usize, within: Within) -> Result<()> {
        if !self.is_wanted[index] || json == "null" {
            return Ok(());
        }
        let (node, must_be_flat) = (&self.nodes[index], self.scan.wanted.is_some());
        let own_column = node.column.filter(|&column| self.scan.wants(column));
        let has_objects = !node.children.is_empty() || node.map_column.is_some();
        let has_lines =
            within.line == 0 && !within.is_listed && self.nesting.list.as_ref() == Some(&node.name);
        if has_objects && is_object(json) {
            if within.is_listed && must_be_flat && own_column.is_some() {
                return Err(not_flat(record));
            }
            return each_member(record, json, |key, json| match node.map_column {
                Some(column) => {
                    let within = self.enter(within, has_lines);
                    let count = match json {
                        "true" => "1",
                        "false" | "null" => "0",
                        _ => json,
                    };
                    self.put_text(column, within, key)?;
                    self.put_text(column + 1, within, &scalar(record, count)?)
                }
                None => {
                    node.children.get(key).map_or(Ok(()), |&child| self.collect(record, json, child, within))
                }
            });
        }
        if has_objects && json.starts_with('[') {
            return each_member(record, json, |_, element| {
                let within = self.enter(within, has_lines);
                match own_column {
                    // A list within a list may nest to any depth, and is not followed.
                    Some(column) if element.starts_with('[') => {
                        self.put(column, within, |cell| write_cell(record, element, must_be_flat, cell))
                    }
                    None if element.starts_with('[') => Ok(()),
                    _ => self.collect(record, element, index, within),
                }
            });
        }
        match own_column {
            Some(_) if json.starts_with('{') && json[1..].trim_start() == "}" => Ok(()),
            Some(column) => self.put(column, within, |cell| write_cell(record, json, must_be_flat, cell)),
            None => Ok(()),
        }
    }

    /// Moves to the next element of a list.
    fn enter(&mut self, within: Within, has_lines: bool) -> Within {
        self.lines += usize::from(has_lines);
        if has_lines { Within { line: self.lines, ..within } } else { Within { is_listed: true, ..within } }
    }

    fn put(
        &mut self,
        column: usize,
        within: Within,
        write: impl FnOnce(&mut Buffer<u8>) -> Result<()>,
    ) -> Result<()> {
        let start = self.text.len();
        if within.is_listed {
            self.text.push(LIST_MARK)?;
        }
        write(&mut self.text)?;
        self.pieces.push(Piece { line: within.line, column, start, end: self.text.len() })
    }

    fn put_text(&mut self, column: usize, within: Within, text: &str) -> Result<()> {
        self.put(column, within, |cell| cell.extend_from_slice(text.as_bytes()))
    }
}
