//! All that is known of the columns: their names, their values, and the roles that the user gave them.

use super::kind::{self, CellKind};
use super::profile::{HALF, NEARLY_ALL, Profile, Spread};
use super::words::{
    CONTACT, CONTEXT, DATE, ID, INDEX, LINE, NAME, NUMBER, Name, ORDER, PERSON, PLACE, UNKNOWN, WHOSE,
};
use crate::read::columns::Columns;
use crate::read::options::Role;
use crate::read::options::{ITEM_COLUMN, Options};
use basketry_base::error::Result;

/// With fewer rows, a column may well have no value twice, or only a few values, whatever it is.
pub const MANY_ROWS: usize = 50;
/// With fewer rows, or fewer groups, a pattern in them may be chance.
pub const SEVERAL: usize = 10;

pub struct Clues<'a> {
    pub columns: &'a Columns,
    pub profiles: &'a [Profile<'a>],
    pub names: Vec<Name>,
    pub given: &'a Options,
    pub roles: Vec<Option<Role>>,
    /// The columns that hold something and have no role.
    pub free: Vec<usize>,
    /// The row numbers that pandas and R write. They are not among the free columns.
    pub indexes: Vec<usize>,
    pub rows: usize,
    pub has_header: bool,
    /// Whether the sample is all of the data.
    pub is_whole: bool,
}

impl<'a> Clues<'a> {
    pub fn new(
        columns: &'a Columns,
        profiles: &'a [Profile<'a>],
        given: &'a Options,
        is_whole: bool,
    ) -> Result<Self> {
        let names: Vec<_> = (0..columns.len()).map(|at| Name::new(columns.written(at))).collect();
        let has_header = (0..columns.len()).any(|at| !columns.written(at).is_empty());
        let roles = columns.roles(given)?;
        let has_ids = !given.transaction_column.is_empty() || names.iter().any(|name| name.as_id() > 0);
        let is_index = |&at: &usize| {
            let is_unnamed =
                has_header && at == 0 && columns.written(at).is_empty() && profiles[at].counts_rows();
            let is_named = names[at].is(INDEX, NUMBER | UNKNOWN) && profiles[at].kind == CellKind::Whole;
            // Numbers from 1 may be ids, unless another column is.
            (is_unnamed || is_named && profiles[at].is_unique())
                && (has_ids || profiles[at].values[0].0 == "0")
        };
        let free = (0..columns.len()).filter(|&at| roles[at].is_none() && !profiles[at].cells.is_empty());
        let (indexes, free) = free.partition(is_index);
        let rows = profiles.first().map_or(0, |profile| profile.rows);
        Ok(Self { columns, profiles, names, given, roles, free, indexes, rows, has_header, is_whole })
    }

    pub fn free_where(&self, test: impl Fn(usize) -> bool) -> Vec<usize> {
        self.free.iter().copied().filter(|&at| test(at)).collect()
    }

    pub fn with_role(&self, role: Role) -> Vec<usize> {
        (0..self.roles.len()).filter(|&at| self.roles[at] == Some(role)).collect()
    }

    /// The column that `item_column` names.
    pub fn given_item(&self) -> Option<usize> {
        self.columns.find(self.given.item_column.as_ref()?, &ITEM_COLUMN).ok()
    }

    pub fn spread(&self, columns: &[usize]) -> Spread {
        Spread::of(columns.iter().map(|&at| &self.profiles[at]), self.rows)
    }

    /// Whether a column says on which day: it holds dates, or is called so and holds the numbers of days.
    pub fn is_date(&self, at: usize) -> bool {
        let profile = &self.profiles[at];
        let counts_days = profile.is_coded() && profile.variety() <= HALF && !profile.has_marks();
        matches!(profile.kind, CellKind::Date | CellKind::Timestamp)
            || counts_days && self.names[at].is(DATE, ORDER | ID)
    }

    /// Whether a column is named for something that transactions are commonly compared by.
    pub fn is_context(&self, at: usize) -> bool {
        let name = self.names[at];
        name.is(PLACE | CONTEXT, ID | NAME | ORDER | DATE | WHOSE | PERSON)
            || name.has(PLACE | CONTEXT) && name.has(DATE)
    }

    /// Whether a column holds people's names, phone numbers, emails or addresses.
    pub fn is_personal(&self, at: usize) -> bool {
        let (name, profile) = (self.names[at], &self.profiles[at]);
        let is_named_so = name.has(NAME) && name.is(PERSON | WHOSE, NAME | UNKNOWN)
            || name.is(PERSON, 0) && profile.distinct() > 2
            || name.is(NAME, 0) && profile.variety() > NEARLY_ALL && profile.rows >= SEVERAL;
        // `Phone service` is a yes or a no, and `mobile` may be a product.
        let is_contact = name.is(CONTACT, PERSON | WHOSE | ID | NAME | NUMBER | LINE | ORDER | PLACE)
            || name.has(CONTACT) && profile.distinct() >= SEVERAL && profile.kind != CellKind::Decimal;
        let looks_so = profile.kind != CellKind::Whole
            && !profile.kind.is_moment()
            && profile.share(kind::is_contact) > HALF;
        looks_so || !profile.has_marks() && (is_contact || is_named_so && profile.kind == CellKind::Words)
    }
}
