//! Complete options, resolved against the columns. Nothing is guessed from here on.

use super::columns::Columns;
use super::limits;
use super::options::{ATTRIBUTE_COLUMN, BINS, Layout, Options, TRANSACTION_COLUMN};
use super::report::Role;
use basketry_base::error::{Code, Result};
use basketry_engine::params::Param;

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
}

impl Plan {
    pub fn new(layout: Layout, options: &Options, frame: Frame) -> Result<Self> {
        let Frame { columns, width, first_row, repeated_header, drops_totals, has_lists } = frame;
        let unnamed = match layout {
            _ if options.item_column.is_some() => Role::Ignored,
            Layout::Table => Role::Field,
            _ => Role::Item,
        };
        let roles: Vec<_> = columns.roles(options)?.into_iter().map(|role| role.unwrap_or(unnamed)).collect();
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
        let find_all = |names: &[String], param: &Param| -> Result<Vec<usize>> {
            let mut seen = vec![false; columns.len()];
            let mut found = names.iter().map(|name| columns.find(name, param)).collect::<Result<Vec<_>>>()?;
            found.retain(|&column| !std::mem::replace(&mut seen[column], true));
            Ok(found)
        };
        let bins = options.bins()?;
        let with_column = |(name, edges): (String, Vec<f64>)| match columns.find(&name, &BINS)? {
            column if roles[column] == Role::Field => Ok((column, edges)),
            _ => Err(BINS.invalid(format!("gives edges for {name:?}, which makes no items"))),
        };
        let item_separator = options.item_separator()?;
        Ok(Self {
            layout,
            keys: find_all(&options.transaction_column, &TRANSACTION_COLUMN)?,
            attributes: find_all(&options.attribute_column, &ATTRIBUTE_COLUMN)?,
            quantity: roles.iter().position(|&role| role == Role::Quantity),
            has_only_items: is_ragged
                && items.len() == roles.len()
                && item_separator.is_none()
                && !has_lists
                && repeated_header.is_none()
                && !drops_totals,
            width: if is_ragged { usize::MAX } else { width },
            edges: bins.edges.into_iter().map(with_column).collect::<Result<_>>()?,
            bins: bins.count,
            missing: options.missing.clone(),
            keeps_points: has_lists,
            folds_case: options.fold_case,
            columns,
            roles,
            items,
            item_separator,
            first_row,
            repeated_header,
            drops_totals,
        })
    }

    /// For each column, whether it is read.
    pub fn wanted(&self) -> Vec<bool> {
        self.roles.iter().map(|&role| role != Role::Ignored).collect()
    }
}
