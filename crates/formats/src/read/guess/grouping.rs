//! The rows of the sample grouped by some columns, and how other columns behave within the groups.

use super::profile::{FEW, NEARLY_ALL, Profile, share};
use foldhash::{HashMap, HashSet};

/// A column that differs in fewer rows of a group than this is still fixed by it: exports have typos.
const STRAYS: f64 = 0.02;
/// A coincidence tells something if chance alone would have broken it this many times.
const TELLING: f64 = 3.0;
/// Baskets of up to this many items may all have one size, as meals do.
const SMALL_BASKET: usize = 3;

#[derive(Clone)]
pub struct Grouping {
    /// Each row's group, if it has one.
    of_row: Vec<Option<usize>>,
    pub groups: usize,
    /// How many rows are not the first of their group. Only they are evidence.
    pub later: usize,
}

/// How often a later row of a group has the same value as the first.
#[derive(Clone, Copy)]
pub struct Agreement {
    pub later: usize,
    same: usize,
    chance: f64,
}

impl Agreement {
    /// Whether the sample shows nothing against each group's having one value.
    pub fn holds(self) -> bool {
        share(self.later - self.same, self.later) <= STRAYS
    }

    /// Whether each group has one value, and not by chance.
    pub fn is_fixed(self) -> bool {
        self.holds() && self.is_telling()
    }

    /// Whether rows agree at least this far on the way from chance to always.
    pub fn is_at_least(self, level: f64) -> bool {
        self.is_telling() && share(self.same, self.later) >= self.chance + level * (1.0 - self.chance)
    }

    /// Whether rows never agree, though by chance they would.
    pub fn is_avoided(self) -> bool {
        self.same == 0 && self.later as f64 * self.chance >= TELLING
    }

    fn is_telling(self) -> bool {
        self.later as f64 * (1.0 - self.chance) >= TELLING
    }
}

impl Grouping {
    pub fn by(column: &Profile) -> Self {
        let mut of_row = vec![None; column.rows];
        column.cells.iter().for_each(|&(row, place)| of_row[row] = Some(place));
        Self::new(of_row, column.distinct())
    }

    fn new(of_row: Vec<Option<usize>>, groups: usize) -> Self {
        Self { groups, later: of_row.iter().flatten().count() - groups, of_row }
    }

    /// The groups, divided by another column.
    pub fn and(&self, column: &Profile) -> Self {
        let (mut of_row, mut groups) = (vec![None; column.rows], HashMap::default());
        for (row, group, place) in self.cells(column) {
            let next = groups.len();
            of_row[row] = Some(*groups.entry((group, place)).or_insert(next));
        }
        Self::new(of_row, groups.len())
    }

    /// Rows with no group join that of the row above.
    pub fn filled_down(&self) -> Self {
        let fill = |above: &mut Option<usize>, &group: &Option<usize>| {
            *above = group.or(*above);
            Some(*above)
        };
        Self::new(self.of_row.iter().scan(None, fill).collect(), self.groups)
    }

    /// How many rows come right after another of their group.
    pub fn adjacent(&self) -> usize {
        self.of_row.windows(2).filter(|pair| pair[0].is_some() && pair[0] == pair[1]).count()
    }

    /// What `of_row` gives for each row, after what it gave last in the same group.
    pub fn neighbours<T: Copy>(&self, of_row: impl Fn(usize) -> Option<T>) -> Vec<(T, T)> {
        let mut last = vec![None; self.groups];
        let pair = |(row, group): (usize, &Option<usize>)| {
            let (group, own) = ((*group)?, of_row(row)?);
            Some((last[group].replace(own)?, own))
        };
        self.of_row.iter().enumerate().filter_map(pair).collect()
    }

    pub fn is_in_runs(&self) -> bool {
        share(self.adjacent(), self.later) >= NEARLY_ALL
    }

    /// Whether the groups are large and of one size, as the years of each country in a panel do, and baskets do not.
    pub fn is_even(&self) -> bool {
        let mut sizes = vec![0; self.groups];
        self.of_row.iter().flatten().for_each(|&group| sizes[group] += 1);
        let usual =
            sizes.iter().filter(|&&size: &&usize| share(size.abs_diff(sizes[0]), sizes[0]) < FEW).count();
        self.later > SMALL_BASKET * self.groups && share(usual, self.groups) >= NEARLY_ALL
    }

    pub fn agreement(&self, column: &Profile) -> Agreement {
        self.agreement_of(column.cells.iter().copied(), column.chance())
    }

    /// Whether each of these groups lies within one of the `other`'s.
    pub fn is_within(&self, other: &Self) -> bool {
        let cells = other.of_row.iter().enumerate().filter_map(|(row, &group)| Some((row, group?)));
        let agreement = self.agreement_of(cells, 0.0);
        agreement.holds() && agreement.later * 2 >= self.later
    }

    fn agreement_of(&self, cells: impl Iterator<Item = (usize, usize)>, chance: f64) -> Agreement {
        let (mut firsts, mut later, mut same) = (vec![None; self.groups], 0, 0);
        for (group, value) in cells.filter_map(|(row, value)| Some((self.of_row[row]?, value))) {
            match firsts[group] {
                None => firsts[group] = Some(value),
                Some(first) => (later, same) = (later + 1, same + usize::from(first == value)),
            }
        }
        Agreement { later, same, chance }
    }

    /// The share of later rows whose value their group has already, and whether chance would give twice that.
    pub fn repeats(&self, column: &Profile) -> (f64, bool) {
        let (mut seen, mut covered) = (HashSet::default(), vec![0; self.groups]);
        let (mut repeats, mut expected) = (0, 0.0);
        for (_, group, place) in self.cells(column) {
            expected += share(covered[group], column.cells.len());
            if seen.insert((group, place)) {
                covered[group] += column.values[place].1 - 1;
            } else {
                repeats += 1;
            }
        }
        (share(repeats, self.later), expected >= TELLING + 2.0 * repeats as f64)
    }

    /// The row, the group and the value's place, of each of a column's cells that is in a group.
    fn cells(&self, column: &Profile) -> impl Iterator<Item = (usize, usize, usize)> {
        column.cells.iter().filter_map(|&(row, place)| Some((row, self.of_row[row]?, place)))
    }
}
