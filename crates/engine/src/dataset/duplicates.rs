//! Transaction ids that are in more than one part.

use super::names::Texts;
use crate::params::{Param, Params, Shape};
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::{Code, Result};
use hashbrown::HashMap;
use std::ops::Range;

pub const DUPLICATES: Param = Param::new(
    "duplicates",
    Shape::Choice(&["refuse", "replace", "separate"]),
    "What to do with a transaction id that another part has: `refuse` the part (the default), `replace` the other \
     transaction for as long as this part exists, or count both as `separate`.",
);

/// What a part does about the ids that parts sent before it have too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Duplicates {
    /// They are an error.
    #[default]
    Refuse,
    /// Its transactions stand, and the earlier ones do not count.
    Replace,
    /// Both count.
    Separate,
}

impl Duplicates {
    pub fn new(params: &Params) -> Self {
        match params.text(&DUPLICATES) {
            Some("replace") => Self::Replace,
            Some("separate") => Self::Separate,
            _ => Self::Refuse,
        }
    }
}

/// Where the transactions of a part with ids are among all.
pub(super) struct PartRows {
    pub rows: Range<usize>,
    pub sent: u64,
    pub duplicates: Duplicates,
}

/// The transactions that a later part replaces, in ascending order. Fails if one refuses any.
pub(super) fn replaced(ids: &Texts, parts: &[PartRows], work: &Work) -> Result<Buffer<usize>> {
    const MOST_NAMED: usize = 5;
    let first = parts.iter().map(|part| part.sent).min();
    let mut claiming = Vec::from_iter(
        parts.iter().filter(|part| part.duplicates != Duplicates::Separate && Some(part.sent) > first),
    );
    claiming.sort_by_key(|part| part.sent);
    let claimed = claiming.iter().map(|part| part.rows.len()).sum();
    let _table = work.account().reserve(64 * claimed)?;
    let mut last_claims = HashMap::with_capacity(claimed);
    for &part in &claiming {
        work.check()?;
        last_claims.extend(part.rows.clone().map(|row| (ids.get(row), part)));
    }

    let (mut replaced, mut refused, mut named) = (Buffer::new(work.account()), 0, Vec::new());
    for part in parts.iter().filter(|part| claiming.last().is_some_and(|last| last.sent > part.sent)) {
        work.check()?;
        for row in part.rows.clone() {
            match last_claims.get(ids.get(row)).filter(|claim| claim.sent > part.sent) {
                Some(claim) if claim.duplicates == Duplicates::Replace => replaced.push(row)?,
                Some(_) => {
                    refused += 1;
                    named.extend((refused <= MOST_NAMED).then(|| format!("{:?}", shortened(ids.get(row)))));
                }
                None => (),
            }
        }
    }
    if refused == 0 {
        return Ok(replaced);
    }
    let detail = format!("Transactions that another part has too: {refused}, such as {}", named.join(", "));
    Err(Code::DuplicateTransactions.because(detail).hint(
        "Add `duplicates=replace` if these are corrections, or `duplicates=separate` if ids start again in each file.",
    ))
}

fn shortened(id: &str) -> &str {
    &id[..id.floor_char_boundary(80)]
}
