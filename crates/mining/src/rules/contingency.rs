//! The 2×2 table of a rule.

/// The four counts that every measure of A → C follows from.
#[derive(Clone, Copy, Debug)]
pub struct Contingency {
    pub transactions: u32,
    /// Transactions that hold both sides.
    pub count: u32,
    pub antecedent: u32,
    pub consequent: u32,
}

impl Contingency {
    /// An itemset has the count and the support of any rule that it is split into.
    #[inline]
    pub fn of_itemset(count: u32, transactions: u32) -> Self {
        Self { transactions, count, antecedent: count, consequent: count }
    }

    /// The transactions that hold both sides, only A, only C, and neither.
    #[inline]
    pub fn cells(self) -> [u32; 4] {
        let (only_a, only_c) = (self.antecedent - self.count, self.consequent - self.count);
        [self.count, only_a, only_c, self.transactions - self.antecedent - only_c]
    }

    /// `transactions` times how far `count` is above what independence predicts. It is within ±n²/4.
    #[inline]
    pub(super) fn excess(self) -> i128 {
        times(self.count, self.transactions) - times(self.antecedent, self.consequent)
    }
}

/// A product of two counts, in a type that can hold sums and differences of such products.
#[inline]
pub(super) fn times(a: u32, b: u32) -> i128 {
    (u64::from(a) * u64::from(b)).into()
}
