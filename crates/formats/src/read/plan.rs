//! Complete options, resolved against the columns. Nothing is guessed from here on.

use super::columns::Columns;
use super::limits;
use super::options::{
    ATTRIBUTE_COLUMN, BINS, CODE_COLUMN, DateOrder, DecimalMark, ITEM_COLUMN, LEVEL_COLUMN, Layout, Options,
    PRICE_COLUMN, Role, SPLIT_COLUMN, TIME_COLUMN, TRANSACTION_COLUMN, VALUE_COLUMN,
};
use basketry_base::error::{Code, Result};

/// What the start of a file shows of its surroundings, which no option sets.
pub struct Frame {
    pub columns: Columns,
    /// How many columns the header names or, with none, the sample fills.
    pub width: usize,
    /// How many lines or rows come before the data.
    pub first_row: usize,
    /// The header's cells, if a row that equals them can only be the header again.
    pub repeated_header: Option<Vec<String>>,
    /// Whether a row that starts with `Total` can only be a sum of others.
    pub drops_totals: bool,
    /// Whether cells are the lists of JSON or Parquet, whose text no spreadsheet has touched.
    pub has_lists: bool,
    /// Whether each basket has its items' utilities in one more cell, as SPMF's do.
    pub has_utilities: bool,
    /// The decimal mark of the quantities.
    pub point: char,
}

/// Where the values of items come from.
#[derive(Clone, Copy, PartialEq)]
pub enum Worth {
    Value(usize),
    Price(usize),
    /// A cell with a number for each item of the basket, between spaces.
    Utilities(usize),
}

impl Worth {
    pub fn column(self) -> usize {
        let (Self::Value(column) | Self::Price(column) | Self::Utilities(column)) = self;
        column
    }
}

pub struct ColumnPlan {
    pub layout: Layout,
    pub columns: Columns,
    pub roles: Vec<Role>,
    /// The columns of the transaction id.
    pub keys: Vec<usize>,
    pub items: Vec<usize>,
    pub attributes: Vec<usize>,
    pub quantity: Option<usize>,
    /// The column that `item_column` names.
    pub item: Option<usize>,
    pub code: Option<usize>,
    /// The columns that say something of products: with a code, the item's and the code's, and then the levels.
    pub voters: Vec<usize>,
    pub worth: Option<Worth>,
    pub decimal_mark: Option<DecimalMark>,
    pub delimiter: Option<u8>,
    /// No column, one, or a date and a time of day.
    pub time: Vec<usize>,
    pub date_order: Option<DateOrder>,
    /// Whether order lines have a time, a value or votes.
    pub has_details: bool,
    /// The decimal mark of the quantities.
    pub point: char,
    pub fills_down: bool,
    pub repeat: Option<usize>,
    /// The cells that leave a row out, each with its column.
    pub drops: Vec<(usize, String)>,
    /// What marks a one-hot item; if empty, the usual marks and numbers above 0 do.
    pub marks: Vec<String>,
    pub item_separator: Option<u8>,
    /// Whether each cell of each row is one item.
    pub has_only_items: bool,
    /// How many cells a row may fill.
    pub width: usize,
    pub first_row: usize,
    pub repeated_header: Option<Vec<String>>,
    pub drops_totals: bool,
    pub missing: Vec<String>,
    /// Whether `7.0` is another name than `7`.
    pub keeps_points: bool,
    pub folds_case: bool,
    pub bins: usize,
    /// Columns with bin edges of their own.
    pub edges: Vec<(usize, Vec<f64>)>,
    /// In a later part, the columns that the first one binned, with the names of their bins.
    pub fixed_bins: Vec<(usize, Vec<String>)>,
    /// How many transactions other parts have. Rare conflicts in an attribute are rare among all of them.
    pub earlier_transactions: usize,
}

impl ColumnPlan {
    pub fn new(layout: Layout, options: &Options, frame: Frame) -> Result<Self> {
        let Frame {
            columns,
            width,
            first_row,
            repeated_header,
            drops_totals,
            has_lists,
            has_utilities,
            point,
        } = frame;
        let unnamed = match layout {
            _ if options.item_column.is_some() => Role::Ignored,
            Layout::Table => Role::Field,
            _ => Role::Item,
        };
        let split = columns.find_all(&options.split_column, &SPLIT_COLUMN)?;
        let complete = |(column, role)| match role {
            // A transaction has one value of a field at most, so a column that is split is none.
            Some(Role::Item) if layout == Layout::Table && !split.contains(&column) => Role::Field,
            role => Option::unwrap_or(role, unnamed),
        };
        let roles: Vec<_> = columns.roles(options)?.into_iter().enumerate().map(complete).collect();
        let items: Vec<_> =
            (0..roles.len()).filter(|&at| matches!(roles[at], Role::Item | Role::Field)).collect();
        let is_ragged = layout == Layout::Baskets && options.item_column.is_none();
        if !is_ragged {
            limits::check_columns(columns.len())?;
            if items.is_empty() {
                return Err(Code::EmptyDataset
                    .because(
                        "No column is left to give items: each is an id, an attribute, free text or ignored",
                    )
                    .hint("Check `layout`, `delimiter` and `header`."));
            }
        }
        let bins = options.bins()?;
        let with_column = |(name, edges): (String, Vec<f64>)| match columns.find(&name, &BINS)? {
            column if roles[column] == Role::Field => Ok((column, edges)),
            _ => Err(BINS.invalid(format!("gives edges for {name:?}, which makes no items"))),
        };
        let item_separator = options.item_separator()?;
        let find =
            |name: &Option<String>, param| name.as_ref().map(|name| columns.find(name, param)).transpose();
        let item = find(&options.item_column, &ITEM_COLUMN)?;
        let code = find(&options.code_column, &CODE_COLUMN)?.filter(|&code| Some(code) != item);
        if code.is_some() && item_separator.is_some() {
            return Err(CODE_COLUMN.invalid("cannot be given with `item_separator`: a code is of one item"));
        }
        let mut levels = columns.find_all(&options.level_column, &LEVEL_COLUMN)?;
        levels.retain(|&level| ![item, code].contains(&Some(level)));
        let voters: Vec<_> = code.and(item).into_iter().chain(code).chain(levels).collect();
        let worth = (find(&options.value_column, &VALUE_COLUMN)?.map(Worth::Value))
            .or(find(&options.price_column, &PRICE_COLUMN)?.map(Worth::Price))
            .or((has_utilities && layout == Layout::Baskets).then_some(Worth::Utilities(width)));
        let width = width + usize::from(matches!(worth, Some(Worth::Utilities(_))));
        let time = columns.find_all(&options.time_column, &TIME_COLUMN)?;
        Ok(Self {
            has_details: !voters.is_empty() || worth.is_some() || !time.is_empty(),
            item,
            code,
            voters,
            worth,
            decimal_mark: options.decimal_mark,
            delimiter: options.delimiter()?,
            time,
            date_order: options.date_order,
            layout,
            keys: columns.find_all(&options.transaction_column, &TRANSACTION_COLUMN)?,
            attributes: columns.find_all(&options.attribute_column, &ATTRIBUTE_COLUMN)?,
            quantity: roles.iter().position(|&role| role == Role::Quantity),
            fills_down: options.fill_down == Some(true),
            repeat: roles.iter().position(|&role| role == Role::Repeat),
            drops: columns.drops(options)?,
            marks: options.mark.clone(),
            has_only_items: is_ragged
                && options.drop.is_empty()
                && items.len() == roles.len()
                && item_separator.is_none()
                && !has_lists
                && !has_utilities
                && repeated_header.is_none()
                && !drops_totals,
            width: if is_ragged { usize::MAX } else { width },
            edges: bins.edges.into_iter().map(with_column).collect::<Result<_>>()?,
            bins: bins.count,
            fixed_bins: Vec::new(),
            earlier_transactions: 0,
            missing: options.missing.clone(),
            keeps_points: has_lists,
            folds_case: options.fold_case == Some(true),
            columns,
            roles,
            items,
            item_separator,
            first_row,
            point,
            repeated_header,
            drops_totals,
        })
    }

    /// For each column, whether it is read.
    pub fn wanted(&self) -> Vec<bool> {
        let mut wanted: Vec<_> = self.roles.iter().map(|&role| role != Role::Ignored).collect();
        self.attributes.iter().chain(&self.time).for_each(|&column| wanted[column] = true);
        self.drops.iter().for_each(|&(column, _)| wanted[column] = true);
        wanted.extend(matches!(self.worth, Some(Worth::Utilities(_))).then_some(true));
        wanted
    }
}
