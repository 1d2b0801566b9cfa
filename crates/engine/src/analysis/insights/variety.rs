//! Keeps a few items from filling the list.

use super::focus::{Focus, sorted};
use crate::dataset::{Field, Item};
use hashbrown::{HashMap, HashSet};

/// What the list holds so far.
pub struct Variety<'a> {
    focus: &'a Focus,
    /// In a column of two values, a rule about one mirrors a rule about the other. This maps the
    /// second value to the first.
    mirrors: HashMap<Item, Item>,
    /// The listed itemsets, with mirrored items replaced.
    topics: HashSet<Vec<Item>>,
    /// The items that each item is listed in a pair with.
    partners: HashMap<Item, Vec<Item>>,
    in_longer_rules: HashSet<Item>,
}

impl<'a> Variety<'a> {
    pub fn new(fields: &[Field], focus: &'a Focus) -> Self {
        let two_valued = fields.iter().filter(|field| field.items.len() == 2);
        let mirrors = two_valued.map(|field| (field.items[1], field.items[0])).collect();
        let (topics, partners, in_longer_rules) = Default::default();
        Self { focus, mirrors, topics, partners, in_longer_rules }
    }

    /// An item may be in two pairs and one longer rule, and two partners of one item may not pair
    /// up themselves. Items that the request asks for are free to repeat.
    pub fn allows(&self, items: &[Item]) -> bool {
        let has_room = match items {
            [a, b] => {
                let [a, b] = [a, b].map(|item| self.partners.get(item).map_or(&[][..], Vec::as_slice));
                a.len() < 2 && b.len() < 2 && !a.iter().any(|partner| b.contains(partner))
            }
            _ => !items.iter().any(|item| self.in_longer_rules.contains(item)),
        };
        has_room && !self.topics.contains(&self.topic(items))
    }

    pub fn record(&mut self, items: &[Item]) {
        self.topics.insert(self.topic(items));
        for &item in items.iter().filter(|&&item| !self.focus.asks_for(item)) {
            if let &[a, b] = items {
                self.partners.entry(item).or_default().push(if item == a { b } else { a });
            } else {
                self.in_longer_rules.insert(item);
            }
        }
    }

    fn topic(&self, items: &[Item]) -> Vec<Item> {
        sorted(items.iter().map(|item| self.mirrors.get(item).unwrap_or(item)))
    }
}
