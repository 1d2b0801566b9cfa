//! Two sets of transactions, to be compared.

use super::chosen::View;
use super::conditions::{Conditions, Subject};
use super::filter::Filter;
use crate::params::invalid;
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use std::collections::BTreeSet;

/// The sets `a` and `b`, within the transactions that a filter chose.
pub(crate) struct Contrast {
    /// Both sets together, without the items that tell them apart.
    pub both: Filter,
    a: Conditions,
    /// None for all that are not in `a`.
    b: Option<Conditions>,
}

impl Contrast {
    pub fn new(chosen: &Filter, a: &BTreeSet<String>, b: &BTreeSet<String>) -> Result<Self> {
        if a.is_empty() {
            let hint =
                "Say which transactions to compare, as in `a=Country=France` or `a=time=2011-11..2011-12`.";
            return Err(invalid("a", "is needed").hint(hint));
        }
        let (mut both, level) = (chosen.clone(), chosen.conditions.level);
        let mut set = |conditions: &BTreeSet<String>, param| {
            let set = chosen.conditions_of(conditions, param)?;
            let Conditions { wanted, unwanted, removed, .. } = &set;
            both.conditions.removed.extend(removed);
            // The other values of a table's column would tell the sets apart just as well.
            for (at, field) in chosen.fields().iter().enumerate() {
                if wanted.contains_key(&Subject::Field(at)) || unwanted.contains_key(&Subject::Field(at)) {
                    both.conditions.removed.extend(field.items.iter().map(|&item| ((level, item), param)));
                }
            }
            Result::<_>::Ok(set)
        };
        let (a, b) = (set(a, "a")?, (!b.is_empty()).then(|| set(b, "b")).transpose()?);
        both.conditions.any_of = b.iter().flat_map(|b| [a.clone(), b.clone()]).collect();
        Ok(Self { both, a, b })
    }

    /// The rows of each set in a view of [`Self::both`], unless the sets overlap or one is empty.
    pub fn rows(&self, both: &View, work: &Work) -> Result<[Buffer<u32>; 2]> {
        let (dataset, levels) = (self.both.dataset(), self.both.levels());
        let (mut sets, mut shared) = ([Buffer::new(work.account()), Buffer::new(work.account())], 0);
        for batch in both.rows().batches() {
            work.check()?;
            for row in batch {
                let admits = |set: &Conditions| set.admit(dataset, levels, both.position(row));
                let is_in_a = admits(&self.a);
                shared += usize::from(is_in_a && self.b.as_ref().is_some_and(admits));
                sets[usize::from(!is_in_a)].push(row as u32)?;
            }
        }
        let error = match sets.each_ref().map(|set| set.is_empty()) {
            _ if shared > 0 => invalid("a", format!("and `b` overlap, in {shared} of the transactions"))
                .hint("Leave out `b` to compare `a` with all the rest."),
            [true, _] => invalid("a", "matches none of the transactions that count"),
            [_, true] if self.b.is_some() => invalid("b", "matches none of the transactions that count"),
            [_, true] => {
                invalid("a", "matches every transaction that counts, so there is nothing to compare it with")
            }
            _ => return Ok(sets),
        };
        Err(error)
    }
}
