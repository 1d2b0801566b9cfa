//! The reading as a table, which any rows with named columns allow. Other readings must do better.

use super::candidate::{Candidate, points};
use super::clues::{Clues, MANY_ROWS, SEVERAL};
use super::kind::CellKind;
use super::profile::{HALF, MOST};
use super::separators::CellList;
use super::sides::{id_column, with_repeats};
use super::words::ID;
use crate::read::options::{Layout, SPLIT_COLUMN};
use crate::read::value;
use basketry_base::error::Result;

const ANY_ROWS: i32 = 4;
/// Rules between two columns are not worth mining.
const TWO_COLUMNS: i32 = -1;

pub fn candidates(clues: &Clues) -> Result<Vec<Candidate>> {
    let key = id_column(clues, |_| false, &[]);
    let given = clues.columns.find_all(&clues.given.split_column, &SPLIT_COLUMN)?;
    let listing = |at: usize| CellList::of(&clues.profiles[at], given.contains(&at));
    // One who names the layout gets each cell as it is.
    let may_split = given.is_empty() && clues.given.layout.is_none();
    let mut split =
        clues.free_where(|at| may_split && !key.contains(&at) && listing(at).is_some_and(|it| it.is_plain));
    let separator = given.iter().chain(&split).find_map(|&at| listing(at)).map(|it| it.separator);
    split.retain(|&at| listing(at).map(|it| it.separator) == separator);

    let edges = clues.given.bins()?.edges;
    let is_open_ended = |at: usize| {
        let (name, profile) = (clues.names[at], &clues.profiles[at]);
        match profile.kind {
            CellKind::List => true,
            _ if edges
                .iter()
                .any(|(name, _)| name.to_lowercase() == clues.columns.name(at).to_lowercase()) =>
            {
                false
            }
            _ if clues.rows > 2 && clues.is_personal(at) => true,
            _ if clues.rows < MANY_ROWS => false,
            _ if name.is_order() && name.has(ID) && profile.distinct() > SEVERAL => true,
            _ if profile.distinct() < MANY_ROWS / 2 => false,
            CellKind::Whole => profile.counts_rows() || name.as_id() > 0 && profile.variety() > HALF,
            _ => profile.variety() > HALF && profile.share(|text| value::any_number(text).is_some()) < MOST,
        }
    };
    let sides = clues.free_where(|at| !key.contains(&at) && !split.contains(&at) && is_open_ended(at));
    let has_fields = clues.free.len() > key.len() + sides.len() || !clues.given.keep_column.is_empty();
    let score = points([(has_fields, ANY_ROWS), (clues.free.len() <= 2, TWO_COLUMNS)]);
    let separator = separator.or((!given.is_empty()).then_some(b','));
    Ok(with_repeats(
        clues,
        Candidate { key, split, separator, sides, ..Candidate::new(Layout::Table, score) },
    ))
}
