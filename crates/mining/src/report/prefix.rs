//! The itemset that a search is extending.

use crate::rows::Item;
use std::ops::Deref;

/// A stack of items that remembers how much of it is unchanged, so that a reader which keeps its
/// own form of the stack, such as text, only redoes the top.
#[derive(Clone, Debug, Default)]
pub struct Stack {
    items: Vec<Item>,
    unchanged: usize,
}

impl Stack {
    #[inline]
    pub fn push(&mut self, item: Item) {
        self.items.push(item);
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.items.truncate(len);
        self.unchanged = self.unchanged.min(len);
    }

    /// Replaces the contents, keeping what they start with in common.
    pub fn set(&mut self, items: &[Item]) {
        let shared = self.items.iter().zip(items).take_while(|(old, new)| old == new).count();
        self.truncate(shared);
        self.items.extend_from_slice(&items[shared..]);
    }

    /// How many items at the bottom are as they were at the last call. A stack has one such reader.
    #[inline]
    pub fn take_unchanged(&mut self) -> usize {
        std::mem::replace(&mut self.unchanged, self.items.len())
    }
}

impl Deref for Stack {
    type Target = [Item];

    #[inline]
    fn deref(&self) -> &[Item] {
        &self.items
    }
}

/// An itemset and its perfect extensions: items that are in every row that holds it.
#[derive(Clone, Debug, Default)]
pub struct Prefix {
    pub items: Stack,
    /// Any choice of these may be added to `items` without changing the count.
    pub optional: Stack,
}

impl Prefix {
    /// A copy for another thread, whose reader has seen none of it.
    pub(crate) fn unread_copy(&self) -> Self {
        let copy = |stack: &Stack| Stack { items: stack.items.clone(), unchanged: 0 };
        Self { items: copy(&self.items), optional: copy(&self.optional) }
    }
}
