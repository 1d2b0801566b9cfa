//! The reading parameters.

use basketry_base::error::Result;
use basketry_engine::dataset::normalize;
use basketry_engine::params::{Param, Params, Shape};
use encoding_rs::Encoding;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const LAYOUT: Param = Param::new(
    "layout",
    Shape::Choice(&Layout::NAMES),
    "What one row is: a transaction's items (`baskets`), an order line (`lines`), a transaction with a \
     column for each item (`onehot`), or a record whose cells become `column=value` (`table`).",
);
pub const DELIMITER: Param =
    Param::new("delimiter", Shape::Text, "What separates cells: one ASCII character, `tab` or `space`.");
pub const HEADER: Param = Param::new("header", Shape::Boolean, "Whether the first row names the columns.");
pub const SKIP_ROWS: Param = Param::integer(
    "skip_rows",
    0..=1_000_000,
    "Lines, or rows of a sheet, to skip before the header or data.",
);
pub const ENCODING: Param = Param::new(
    "encoding",
    Shape::Text,
    "The encoding of text with no byte-order mark, such as `windows-1252`; UTF-8 by default.",
);
pub const SHEET: Param =
    Param::new("sheet", Shape::Text, "The sheet of a workbook, by name or position from 1.");
pub const TRANSACTION_COLUMN: Param = Param::new(
    "transaction_column",
    Shape::Texts,
    "The column of transaction ids, by name or position from 1. Several make one key.",
);
pub const ITEM_COLUMN: Param =
    Param::new("item_column", Shape::Text, "The column that holds an order line's item, or a basket's list.");
pub const ITEM_SEPARATOR: Param = Param::new(
    "item_separator",
    Shape::Text,
    "What separates the items listed in one cell: one ASCII character, `tab` or `space`.",
);
pub const QUANTITY_COLUMN: Param = Param::new(
    "quantity_column",
    Shape::Text,
    "An order line's quantity. An item is in a transaction when its quantities there add up to more than 0.",
);
pub const FILL_DOWN: Param = Param::new(
    "fill_down",
    Shape::Boolean,
    "Whether an order line with no id belongs to the order above it.",
);
pub const KEEP_COLUMN: Param =
    Param::new("keep_column", Shape::Texts, "A column to mine, whatever would be guessed for it.");
pub const SPLIT_COLUMN: Param = Param::new(
    "split_column",
    Shape::Texts,
    "A table's column whose cells list several values. Each becomes `column=value`.",
);
pub const MARK: Param = Param::new(
    "mark",
    Shape::Texts,
    "What a one-hot cell holds when the item is there. Any other cell means that it is not.",
);
pub const REPEAT_COLUMN: Param = Param::new(
    "repeat_column",
    Shape::Text,
    "How many transactions the row stands for, a whole number from 0. Not for order lines.",
);
pub const DROP: Param = Param::new("drop", Shape::Texts, "`COLUMN=VALUE`: rows with this cell are left out.");
pub const ATTRIBUTE_COLUMN: Param = Param::new(
    "attribute_column",
    Shape::Texts,
    "A column that describes the transaction, for `where` and `by`, and is not mined.",
);
pub const IGNORE_COLUMN: Param = Param::new("ignore_column", Shape::Texts, "A column to leave out.");
pub const MISSING: Param = Param::new(
    "missing",
    Shape::Texts,
    "A cell that means no value, as an empty one does. Replaces `?`, `NaN`, `nan`, `NULL` and `#N/A`.",
);
pub const BINS: Param = Param::new(
    "bins",
    Shape::Texts,
    "How many bins of equal frequency a table's numbers get (4; 0 for none), or one column's edges, \
     as in `age:20,30,65`.",
);
pub const FOLD_CASE: Param = Param::new("fold_case", Shape::Boolean, "Put item names in lower case.");

pub const READING_PARAMS: &[Param] = &[
    LAYOUT,
    DELIMITER,
    HEADER,
    SKIP_ROWS,
    ENCODING,
    SHEET,
    TRANSACTION_COLUMN,
    ITEM_COLUMN,
    ITEM_SEPARATOR,
    QUANTITY_COLUMN,
    FILL_DOWN,
    REPEAT_COLUMN,
    ATTRIBUTE_COLUMN,
    IGNORE_COLUMN,
    KEEP_COLUMN,
    SPLIT_COLUMN,
    MARK,
    DROP,
    MISSING,
    BINS,
    FOLD_CASE,
];

/// What one row of the data is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    Baskets,
    Lines,
    Onehot,
    Table,
}

impl Layout {
    const ALL: [Self; 4] = [Self::Baskets, Self::Lines, Self::Onehot, Self::Table];
    const NAMES: [&str; 4] = ["baskets", "lines", "onehot", "table"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// How to read data. In a dataset's `read_as` these are the parameters as used, and sending back
/// those that are not null repeats the reading.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ReadAs")]
// A stored dataset lacks the parameters that came after it.
#[serde(default)]
pub struct Options {
    pub layout: Option<Layout>,
    pub delimiter: Option<String>,
    pub header: Option<bool>,
    pub skip_rows: Option<usize>,
    pub encoding: Option<String>,
    /// What the sender says the encoding is. Unlike `encoding`, it is passed over where it cannot apply.
    #[serde(skip)]
    pub charset: Option<String>,
    pub sheet: Option<String>,
    pub transaction_column: Vec<String>,
    pub item_column: Option<String>,
    pub item_separator: Option<String>,
    pub quantity_column: Option<String>,
    pub fill_down: Option<bool>,
    pub repeat_column: Option<String>,
    pub attribute_column: Vec<String>,
    pub ignore_column: Vec<String>,
    pub keep_column: Vec<String>,
    pub split_column: Vec<String>,
    pub mark: Vec<String>,
    pub drop: Vec<String>,
    pub missing: Vec<String>,
    pub bins: Vec<String>,
    pub fold_case: bool,
}

impl Options {
    /// Checks all that can be checked without the data.
    pub fn new(params: &Params) -> Result<Self> {
        let text = |param| params.text(param).map(|text| normalize(text).into_owned());
        let texts = |param| params.texts(param).map(|text| normalize(text).into_owned()).collect();
        let separator = |param| params.text(param).map(|text| separator(param, text).map(spell)).transpose();
        let options = Self {
            layout: Layout::ALL.into_iter().find(|layout| params.text(&LAYOUT) == Some(layout.name())),
            delimiter: separator(&DELIMITER)?,
            header: params.value(&HEADER),
            skip_rows: params.value(&SKIP_ROWS),
            encoding: text(&ENCODING),
            charset: None,
            sheet: text(&SHEET),
            transaction_column: texts(&TRANSACTION_COLUMN),
            item_column: text(&ITEM_COLUMN),
            item_separator: separator(&ITEM_SEPARATOR)?,
            quantity_column: text(&QUANTITY_COLUMN),
            attribute_column: texts(&ATTRIBUTE_COLUMN),
            ignore_column: texts(&IGNORE_COLUMN),
            fill_down: params.value(&FILL_DOWN),
            repeat_column: text(&REPEAT_COLUMN),
            keep_column: texts(&KEEP_COLUMN),
            split_column: texts(&SPLIT_COLUMN),
            mark: texts(&MARK),
            drop: texts(&DROP),
            missing: texts(&MISSING),
            bins: texts(&BINS),
            fold_case: params.value(&FOLD_CASE).unwrap_or(false),
        };
        if let Some(text) = options.drop.iter().find(|text| !text.contains('=')) {
            return Err(DROP.invalid(format!("must be like `COLUMN=VALUE`, not {text:?}")));
        }
        if options.mark.iter().any(String::is_empty) {
            return Err(MARK.invalid("cannot be empty: an empty cell means that the item is not there"));
        }
        options.encoding()?;
        options.bins()?;
        options.layouts()?;
        Ok(options)
    }

    /// The parameters that these options set and the `given` ones do not, as in a query.
    pub(super) fn beyond(&self, given: &Self) -> Vec<(&'static str, String)> {
        let [all, given] = [self, given].map(|options| serde_json::to_value(options).unwrap_or_default());
        let mut pairs = Vec::new();
        for name in READING_PARAMS.iter().map(|param| param.name).filter(|name| all[name] != given[name]) {
            let values = all[name].as_array().map_or(std::slice::from_ref(&all[name]), Vec::as_slice);
            pairs.extend(
                values
                    .iter()
                    .map(|value| (name, value.as_str().map_or_else(|| value.to_string(), str::to_owned))),
            );
        }
        pairs
    }

    /// The layouts that every given parameter applies to.
    pub(super) fn layouts(&self) -> Result<Vec<Layout>> {
        let separates_items = self.item_separator.is_some() && self.split_column.is_empty();
        let needs: [(Param, bool, &[Layout]); 8] = [
            (ITEM_SEPARATOR, separates_items, &[Layout::Baskets, Layout::Lines]),
            (ITEM_COLUMN, self.item_column.is_some(), &[Layout::Baskets, Layout::Lines]),
            (QUANTITY_COLUMN, self.quantity_column.is_some(), &[Layout::Lines]),
            (FILL_DOWN, self.fill_down == Some(true), &[Layout::Lines]),
            (REPEAT_COLUMN, self.repeat_column.is_some(), &[Layout::Baskets, Layout::Onehot, Layout::Table]),
            (MARK, !self.mark.is_empty(), &[Layout::Onehot]),
            (SPLIT_COLUMN, !self.split_column.is_empty(), &[Layout::Table]),
            (BINS, !self.bins.is_empty(), &[Layout::Table]),
        ];
        let mut layouts = self.layout.map_or(Layout::ALL.to_vec(), |layout| vec![layout]);
        for (param, _, fitting) in needs.into_iter().filter(|(_, is_given, _)| *is_given) {
            layouts.retain(|layout| fitting.contains(layout));
            if layouts.is_empty() {
                let names: Vec<_> = fitting.iter().map(|layout| layout.name()).collect();
                return Err(param.invalid(format!("applies only when `layout` is {}", names.join(" or "))));
            }
        }
        Ok(layouts)
    }

    pub(super) fn delimiter(&self) -> Result<Option<u8>> {
        self.delimiter.as_deref().map(|text| separator(&DELIMITER, text)).transpose()
    }

    pub(super) fn item_separator(&self) -> Result<Option<u8>> {
        self.item_separator.as_deref().map(|text| separator(&ITEM_SEPARATOR, text)).transpose()
    }

    pub(super) fn encoding(&self) -> Result<Option<&'static Encoding>> {
        let find = |label: &String| {
            Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
                ENCODING
                    .invalid(format!("names {label:?}, which is not a known encoding"))
                    .hint("Use a name such as utf-8, utf-16le, windows-1252, latin1, shift_jis or gbk.")
            })
        };
        self.encoding.as_ref().map(find).or_else(|| find(self.charset.as_ref()?).ok().map(Ok)).transpose()
    }

    pub(super) fn bins(&self) -> Result<Bins> {
        let (mut count, mut edges) = (None, Vec::new());
        for text in &self.bins {
            if let Some((column, list)) = text.rsplit_once(':') {
                let list: Option<Vec<f64>> = list.split(',').map(|edge| edge.trim().parse().ok()).collect();
                let list = list
                    .filter(|list| {
                        list.iter().all(|edge| edge.is_finite()) && list.is_sorted_by(|a, b| a < b)
                    })
                    .ok_or_else(|| BINS.invalid(format!("needs rising numbers as edges, not {text:?}")))?;
                edges.push((column.trim().to_owned(), list));
            } else if count.is_some() {
                return Err(BINS.invalid("gives the number of bins more than once"));
            } else {
                let complaint = format!("must be from 0 to 1000, or edges like `age:20,30,65`, not {text:?}");
                count =
                    Some(text.parse().ok().filter(|&n| n <= 1000).ok_or_else(|| BINS.invalid(complaint))?);
            }
        }
        Ok(Bins { count: count.unwrap_or(Bins::DEFAULT_COUNT), edges })
    }
}

/// How a table's numbers are binned.
pub struct Bins {
    pub count: usize,
    /// Columns that have edges of their own.
    pub edges: Vec<(String, Vec<f64>)>,
}

impl Bins {
    pub const DEFAULT_COUNT: usize = 4;
}

fn separator(param: &Param, text: &str) -> Result<u8> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        b"space" => Ok(b' '),
        &[byte] if !matches!(byte, b'"' | b'\n' | b'\r') => Ok(byte),
        _ => {
            Err(param
                .invalid(format!("must be `tab`, `space` or one ASCII character but a quote, not {text:?}")))
        }
    }
}

/// A separator as a parameter spells it.
pub fn spell(separator: u8) -> String {
    match separator {
        b'\t' => "tab".to_owned(),
        b' ' => "space".to_owned(),
        _ => char::from(separator).to_string(),
    }
}
