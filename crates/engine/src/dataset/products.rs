//! What is said about products: by the order lines, which may disagree, and by a table.

use super::names::Texts;
use basketry_base::budget::Buffer;

/// A position among a dataset's `names`.
pub type Product = u32;

/// What one column of the order lines says of each product. The commonest value wins.
pub struct Votes {
    pub column: String,
    /// Its distinct values, in byte order.
    pub values: Texts,
    /// In ascending order of product and then of value, with no pair twice.
    pub cast: Buffer<Vote>,
}

/// How many lines with a quantity above 0 give a product one value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Vote {
    pub product: Product,
    /// An index into [`Votes::values`].
    pub value: u32,
    pub lines: u32,
}

impl Votes {
    pub fn bytes(&self) -> usize {
        self.values.bytes() + self.cast.bytes()
    }

    /// Each product that has votes, with its commonest value. A tie goes to the first in byte order.
    pub(super) fn winners(&self) -> impl Iterator<Item = (Product, &str)> {
        let winner = |votes: &[Vote]| votes.iter().copied().min_by_key(|vote| (!vote.lines, vote.value));
        let winners = self.cast.chunk_by(|a, b| a.product == b.product).filter_map(winner);
        winners.map(|vote| (vote.product, self.values.get(vote.value as usize)))
    }
}

/// A table with a row for each product. It may list products that were never sold.
pub struct ProductTable {
    /// The products, as a dataset's `names` spell them, in byte order and each once.
    pub keys: Texts,
    /// For each key, the product's name, where the table has a column for that. An empty one is no name.
    pub names: Option<Texts>,
    /// Each other column's name, and its cell for each key. An empty one is no value.
    pub columns: Vec<(String, Texts)>,
}

impl ProductTable {
    pub fn bytes(&self) -> usize {
        let cells = self.names.iter().chain(self.columns.iter().map(|(_, cells)| cells));
        self.keys.bytes() + cells.map(Texts::bytes).sum::<usize>()
    }
}
