//! What order lines say of their products, counted as votes.

use super::vocabulary::Vocabulary;
use basketry_base::budget::{Account, Buffer, Work};
use basketry_base::error::Result;
use basketry_engine::dataset::Vote;

/// One worker's votes in one column, in its own numbers for products and values.
pub struct Ballots {
    pub vocabulary: Vocabulary,
    /// For each product, the value of its latest lines. Nearly every line only adds to that.
    latest: Buffer<Vote>,
    earlier: Buffer<Vote>,
    /// The length at which `earlier` is next rid of its repeats.
    limit: usize,
}

impl Ballots {
    pub fn new(account: &Account) -> Self {
        let (latest, earlier) = (Buffer::new(account), Buffer::new(account));
        Self { vocabulary: Vocabulary::new(account), latest, earlier, limit: 0 }
    }

    #[inline(always)]
    pub fn cast(&mut self, product: u32, value: u32) -> Result<()> {
        match self.latest.get_mut(product as usize) {
            Some(vote) if vote.value == value && vote.lines > 0 => {
                vote.lines += 1;
                Ok(())
            }
            _ => self.change(Vote { product, value, lines: 1 }),
        }
    }

    #[inline(never)]
    fn change(&mut self, vote: Vote) -> Result<()> {
        let product = vote.product as usize;
        self.latest.resize(self.latest.len().max(product + 1), Vote::default())?;
        let before = std::mem::replace(&mut self.latest[product], vote);
        self.earlier.extend((before.lines > 0).then_some(before))?;
        if self.earlier.len() > self.limit {
            self.earlier.sort_unstable();
            add_up(&mut self.earlier);
            self.limit = 4 * self.earlier.len() + 4096;
        }
        Ok(())
    }
}

/// Joins the workers' ballots for one column. `products` and `values` have, for each worker, where its numbers are
/// among all.
pub fn count(
    ballots: &[&Ballots],
    products: &[Buffer<u32>],
    values: &[Buffer<u32>],
    work: &Work,
) -> Result<Buffer<Vote>> {
    let mut cast = Buffer::new(work.account());
    for ((ballots, products), values) in ballots.iter().zip(products).zip(values) {
        let votes = ballots.latest.iter().chain(ballots.earlier.iter()).filter(|vote| vote.lines > 0);
        cast.extend(votes.map(|vote| Vote {
            product: products[vote.product as usize],
            value: values[vote.value as usize],
            lines: vote.lines,
        }))?;
    }
    work.sort(&mut cast, Ord::cmp)?;
    add_up(&mut cast);
    cast.shrink_to_fit();
    Ok(cast)
}

/// Makes one of the sorted `votes` that give the same product the same value.
fn add_up(votes: &mut Buffer<Vote>) {
    let mut kept = 0usize;
    for at in 0..votes.len() {
        let vote = votes[at];
        match kept.checked_sub(1).map(|last| &mut votes[last]) {
            Some(last) if (last.product, last.value) == (vote.product, vote.value) => {
                last.lines += vote.lines
            }
            _ => {
                votes[kept] = vote;
                kept += 1;
            }
        }
    }
    votes.truncate(kept);
}
