//! The parameters that choose the data.

use crate::parameters;
use std::collections::BTreeSet;

parameters! {
    /// Which transactions and items count. Every question takes one.
    pub struct Selection {
        /// Count only transactions that meet this: `Country=France`, `Country!=France`, `category=Tea`,
        /// `time=2011-06..2011-08`, `time=last:90d` or `time.weekday=Sat`. An item's name alone chooses the
        /// transactions that hold it, and is then removed. Values of one column are alternatives, and all else must
        /// hold together.
        r#where: BTreeSet<String>,
        /// Remove this item from the data, or with `LEVEL=VALUE` the products that have this value.
        exclude: BTreeSet<String>,
        /// Leave out transactions with more items, counted before `exclude` and `level`.
        max_transaction_length: Option<u32>,
        /// Mine this level of the products, such as their category, in place of their names.
        level: Option<String>,
    }
}
