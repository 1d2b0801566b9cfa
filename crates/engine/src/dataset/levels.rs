//! The levels that products can be mined at: their names, their codes, their categories.

use super::names::{Texts, position_of};
use super::products::{Product, ProductTable};
use super::transactions::Dataset;
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use basketry_mining::Item;
use hashbrown::HashMap;

/// One way to group products. Mining a level takes its values for items.
pub struct Level {
    /// The column that it came from. Items that came from no one column have none.
    pub name: Option<String>,
    /// None where each product is its own value.
    grouping: Option<Grouping>,
}

struct Grouping {
    /// The values of the products that were sold, in byte order, so that comparing items compares their names.
    values: Texts,
    /// For each product, an index into `values`, or [`Level::NO_VALUE`].
    of_product: Buffer<Item>,
}

impl Level {
    pub const NO_VALUE: Item = Item::MAX;

    /// Groups the products of `dataset` that were sold. A later value of a product replaces an earlier one.
    fn new<'a>(
        name: Option<&str>,
        described: impl Iterator<Item = (Product, &'a str)>,
        dataset: &Dataset,
        work: &Work,
    ) -> Result<Self> {
        let account = work.account();
        let mut texts = Buffer::filled(account, "", dataset.names.len())?;
        for (product, value) in
            described.filter(|(product, value)| dataset.counts[*product as usize] > 0 && !value.is_empty())
        {
            texts[product as usize] = value;
        }
        let name = name.map(str::to_owned);
        if texts.iter().copied().eq(dataset.names.iter()) {
            return Ok(Self { name, grouping: None });
        }
        work.check()?;
        let _table = account.reserve(64 * texts.len())?;
        let mut numbers: HashMap<&str, Item> = texts.iter().map(|&text| (text, Self::NO_VALUE)).collect();
        let mut distinct = Buffer::collect(account, numbers.keys().copied().filter(|text| !text.is_empty()))?;
        work.sort(&mut distinct, Ord::cmp)?;
        numbers.extend(distinct.iter().copied().zip(0..));
        let of_product = Buffer::collect(account, texts.iter().map(|text| numbers[text]))?;
        Ok(Self {
            name,
            grouping: Some(Grouping { values: Texts::collect(account, distinct.iter())?, of_product }),
        })
    }

    /// Its values in byte order. `dataset` is the one that it was made from.
    pub fn values<'a>(&'a self, dataset: &'a Dataset) -> &'a Texts {
        self.grouping.as_ref().map_or(&dataset.names, |grouping| &grouping.values)
    }

    /// The index of a product's value, or [`Self::NO_VALUE`].
    #[inline]
    pub fn of(&self, product: Product) -> Item {
        self.grouping.as_ref().map_or(product, |grouping| grouping.of_product[product as usize])
    }

    /// Whether each product is its own value.
    pub fn is_products(&self) -> bool {
        self.grouping.is_none()
    }
}

/// The levels of a dataset. The first is that of its items, which are the products' names.
pub struct Levels(Vec<Level>);

impl Levels {
    /// The position of the items' level.
    pub const ITEMS: usize = 0;

    pub fn new(dataset: &Dataset, table: Option<&ProductTable>, work: &Work) -> Result<Self> {
        let rows = table.iter().flat_map(|table| {
            (0..)
                .zip(dataset.names.iter())
                .filter_map(|(product, key)| Some((product, table.keys.position(key)?)))
        });
        let rows: Buffer<(Product, u32)> = Buffer::collect(work.account(), rows)?;
        let listed =
            |cells| rows.iter().map(move |&(product, row)| (product, Texts::get(cells, row as usize)));

        let item_column = dataset.item_column.as_deref();
        let (naming, describing): (Vec<_>, Vec<_>) =
            dataset.votes.iter().partition(|votes| Some(&*votes.column) == item_column);
        let given_names = table.and_then(|table| table.names.as_ref());
        let items = if naming.is_empty()
            && given_names.is_none()
            && (dataset.votes.is_empty() || !dataset.counts.contains(&0))
        {
            Level { name: dataset.item_column.clone(), grouping: None }
        } else {
            let names =
                (0..).zip(dataset.names.iter()).chain(naming.iter().flat_map(|votes| votes.winners()));
            Level::new(item_column, names.chain(given_names.into_iter().flat_map(listed)), dataset, work)?
        };

        let (mut levels, columns) = (vec![items], table.map_or(&[][..], |table| &table.columns));
        for votes in describing.iter().filter(|votes| columns.iter().all(|(name, _)| *name != votes.column)) {
            levels.push(Level::new(Some(&votes.column), votes.winners(), dataset, work)?);
        }
        for (name, cells) in columns {
            levels.push(Level::new(Some(name), listed(cells), dataset, work)?);
        }
        Ok(Self(levels))
    }

    /// The position of the level that a user means by `name`. A table's column wins over the item column.
    pub fn position(&self, name: &str) -> Option<usize> {
        let named =
            || self.0.iter().enumerate().rev().filter_map(|(at, level)| Some((at, level.name.as_ref()?)));
        named().nth(position_of(named().map(|(_, name)| name), name)?).map(|(at, _)| at)
    }

    /// The memory that they hold.
    pub fn bytes(&self) -> usize {
        self.0
            .iter()
            .filter_map(|level| level.grouping.as_ref())
            .map(|it| it.values.bytes() + it.of_product.bytes())
            .sum()
    }
}

impl std::ops::Deref for Levels {
    type Target = [Level];

    fn deref(&self) -> &[Level] {
        &self.0
    }
}
