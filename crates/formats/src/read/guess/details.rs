//! What the side columns add to a reading: its time and, in order lines, its money, codes and levels.

use super::candidate::Candidate;
use super::clues::{Clues, SEVERAL};
use super::grouping::Grouping;
use super::kind::CellKind;
use super::profile::{FEW, HALF, MOST, NEARLY_ALL, share};
use super::words::{CATEGORY, CODE, ID, ITEM, LINE, UNKNOWN, mentions};
use super::{moments, worth};
use crate::read::options::Options;
use crate::read::plan::Worth;
use foldhash::HashSet;

const MOST_LEVELS: usize = 8;
/// A code with more names stands for "miscellaneous", and is no product that was renamed.
const MOST_NAMES: usize = 3;
const CODE_WORDS: &str = "code codigo código код";
const LEVEL_WORDS: &str = "category categ subcategory department dept brand aisle family subclass vendor manufacturer \
    kategorie warengruppe marke catégorie rayon marque famille categoría categoria marca категория 类别 品类 品牌";

/// Sets the options that the user has not, and gives the side columns that have a role by them. Order lines
/// come with their `orders`.
pub fn settle(
    clues: &Clues,
    reading: &Candidate,
    orders: Option<&Grouping>,
    options: &mut Options,
) -> Vec<usize> {
    let name = |&at: &usize| clues.columns.name(at).to_owned();
    let mut taken = Vec::new();
    if options.time_column.is_empty() {
        taken = moments::time(clues, reading, orders);
        options.time_column = taken.iter().map(name).collect();
    }
    let is_single =
        |&item: &usize| options.item_separator.is_none() && clues.profiles[item].kind != CellKind::List;
    let (Some(orders), Some(item)) = (orders, reading.item.filter(is_single)) else { return taken };
    let spare = |taken: &[usize]| {
        let is_spare = |at: &&usize| {
            !taken.contains(at) && !clues.is_personal(**at) && !options.attribute_column.contains(&name(at))
        };
        Vec::from_iter(reading.sides.iter().filter(is_spare).copied())
    };
    let lines = Lines { clues, orders, item, products: Grouping::by(&clues.profiles[item]) };
    if options.value_column.is_none() && options.price_column.is_none() {
        let found = worth::find(clues, reading, orders, &lines.products, &spare(&taken));
        taken.extend(found.map(Worth::column));
        match found {
            Some(Worth::Price(at)) => options.price_column = Some(name(&at)),
            found => options.value_column = found.map(|worth| name(&worth.column())),
        }
    }
    if options.code_column.is_none() {
        let codes = spare(&taken).into_iter().filter(|&at| lines.is_code(at));
        let code =
            codes.min_by_key(|&at| (!clues.names[at].has(CODE | ITEM), !clues.profiles[at].cells.len()));
        options.code_column = code.as_ref().map(name);
        taken.extend(code);
    }
    if options.level_column.is_empty() {
        let levels =
            Vec::from_iter(spare(&taken).into_iter().filter(|&at| lines.is_level(at)).take(MOST_LEVELS));
        options.level_column = levels.iter().map(name).collect();
        taken.extend(levels);
    }
    taken
}

struct Lines<'a> {
    clues: &'a Clues<'a>,
    orders: &'a Grouping,
    item: usize,
    products: Grouping,
}

impl Lines<'_> {
    /// Whether a column identifies the products. A wrong one would merge items, so the names of a code may
    /// change only as they do in a renaming: seldom, and not within an order.
    fn is_code(&self, at: usize) -> bool {
        let (name, codes, items) =
            (self.clues.names[at], &self.clues.profiles[at], &self.clues.profiles[self.item]);
        let written = self.clues.columns.written(at);
        let is_named = name.is(CODE, ITEM | LINE | ID | UNKNOWN) && !mentions(written, "url")
            || name.has(ID) && name.is(ITEM, ID | LINE)
            || mentions(written, CODE_WORDS) && (name.is(ID, 0) || mentions(written, "stock"));
        let may_be = is_named || name.is(ID, 0) || codes.kind == CellKind::Code && !name.is_known();
        if !may_be || items.kind != CellKind::Words || codes.fill() < HALF {
            return false;
        }
        let changes = |grouping: &Grouping, cells: &[Option<&str>]| {
            let pairs = grouping.neighbours(|row| cells[row]);
            (pairs.iter().filter(|(a, b)| a != b).count(), pairs.len())
        };
        let (by_code, names) = (Grouping::by(codes), items.by_row());
        let ((renamed, repeats), (recoded, sales)) =
            (changes(&by_code, &names), changes(&self.products, &codes.by_row()));
        if !is_named {
            return renamed + recoded == 0 && codes.distinct() >= SEVERAL && repeats >= SEVERAL;
        }
        let mut names_of_code = vec![HashSet::default(); codes.distinct()];
        codes.cells.iter().for_each(|&(row, code)| names_of_code[code].extend(names[row]));
        // An id for each line is no code, although the sizes of one shirt may have codes of their own.
        let is_of_lines = share(recoded, sales) > HALF && codes.variety() > MOST;
        (share(renamed, repeats) <= FEW || renamed == 1 && repeats > 1)
            && !is_of_lines
            && names_of_code.iter().all(|names| names.len() <= MOST_NAMES)
            && self.orders.and(codes).agreement(items).holds()
    }

    /// Whether a column puts the products into groups.
    fn is_level(&self, at: usize) -> bool {
        let (name, profile) = (self.clues.names[at], &self.clues.profiles[at]);
        let (agreement, is_named) =
            (self.products.agreement(profile), mentions(self.clues.columns.written(at), LEVEL_WORDS));
        let is_label = matches!(profile.kind, CellKind::Words | CellKind::Code) && !profile.has_marks()
            || profile.kind == CellKind::Whole && (is_named || name.has(CATEGORY));
        let is_coarser = share(profile.distinct(), self.clues.profiles[self.item].distinct()) <= MOST;
        is_label
            && !profile.is_prose()
            && profile.share(worth::has_currency) < HALF
            && (is_named && agreement.holds()
                || (is_named || is_coarser) && agreement.is_at_least(NEARLY_ALL))
    }
}
