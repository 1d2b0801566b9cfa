//! Complete options, resolved against the columns. Nothing is guessed from here on.

use super::columns::Columns;
use super::limits;
use super::options::{ATTRIBUTE_COLUMN, BINS, Layout, Options, SPLIT_COLUMN, TRANSACTION_COLUMN};
use super::report::Role;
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
    /// The decimal mark of the quantities.
    pub point: char,
}

pub struct Plan {
    pub layout: Layout,
    pub columns: Columns,
    pub roles: Vec<Role>,
    /// The columns of the transaction id.
    pub keys: Vec<usize>,
    pub items: Vec<usize>,
    pub attributes: Vec<usize>,
    pub quantity: Option<usize>,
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

impl Plan {
    pub fn new(layout: Layout, options: &Options, frame: Frame) -> Result<Self> {
        let Frame { columns, width, first_row, repeated_header, drops_totals, has_lists, point } = frame;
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
        Ok(Self {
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
                && repeated_header.is_none()
                && !drops_totals,
            width: if is_ragged { usize::MAX } else { width },
            edges: bins.edges.into_iter().map(with_column).collect::<Result<_>>()?,
            bins: bins.count,
            fixed_bins: Vec::new(),
            earlier_transactions: 0,
            missing: options.missing.clone(),
            keeps_points: has_lists,
            folds_case: options.fold_case,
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
        self.attributes.iter().for_each(|&column| wanted[column] = true);
        self.drops.iter().for_each(|&(column, _)| wanted[column] = true);
        wanted
    }
}
