//! How to read data.

mod params;

pub use params::*;

use basketry_base::error::Result;
use basketry_engine::dataset::normalize;
use basketry_engine::params::{Param, Params};
use encoding_rs::Encoding;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// What a column is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// Transaction ids.
    Transaction,
    /// Items, the marks of one item, or a table's column with several values in a cell.
    Item,
    /// A table's column, whose items are `column=value`. It serves `where`, `by` and `target`.
    Field,
    Quantity,
    /// How many transactions the row stands for.
    Repeat,
    /// It describes the transaction, and serves `where` and `by`.
    Attribute,
    /// When the transaction happened.
    Time,
    /// An order line's revenue or margin.
    Value,
    /// An order line's unit price.
    Price,
    /// It identifies the product.
    Code,
    /// It describes the product, and serves `level`, `across`, `where` and `exclude`.
    Level,
    Ignored,
}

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

    pub fn name(self) -> &'static str {
        LAYOUTS[self as usize]
    }
}

/// Whether a date like `3/4/2011` has the day or the month first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DateOrder {
    Dmy,
    Mdy,
}

/// What comes before the cents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DecimalMark {
    Point,
    Comma,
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
    pub code_column: Option<String>,
    pub level_column: Vec<String>,
    pub value_column: Option<String>,
    pub price_column: Option<String>,
    pub decimal_mark: Option<DecimalMark>,
    pub time_column: Vec<String>,
    pub date_order: Option<DateOrder>,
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
    pub fold_case: Option<bool>,
}

impl Options {
    /// Checks all that can be checked without the data.
    pub fn new(params: &Params) -> Result<Self> {
        let text = |param| params.text(param).map(|text| normalize(text).into_owned());
        let texts = |param| params.texts(param).map(|text| normalize(text).into_owned()).collect();
        let separator = |param| params.text(param).map(|text| separator(param, text).map(spell)).transpose();
        let options = Self {
            layout: choice(params, &LAYOUT),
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
            code_column: text(&CODE_COLUMN),
            level_column: texts(&LEVEL_COLUMN),
            value_column: text(&VALUE_COLUMN),
            price_column: text(&PRICE_COLUMN),
            decimal_mark: choice(params, &DECIMAL_MARK),
            time_column: texts(&TIME_COLUMN),
            date_order: choice(params, &DATE_ORDER),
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
            fold_case: params.value(&FOLD_CASE),
        };
        if let Some(text) = options.drop.iter().find(|text| !text.contains('=')) {
            return Err(DROP.invalid(format!("must be like `COLUMN=VALUE`, not {text:?}")));
        }
        if options.mark.iter().any(String::is_empty) {
            return Err(MARK.invalid("cannot be empty: an empty cell means that the item is not there"));
        }
        if options.value_column.is_some() && options.price_column.is_some() {
            return Err(PRICE_COLUMN.invalid("cannot be given with `value_column`: a line has one value"));
        }
        if options.time_column.len() > 2 {
            return Err(TIME_COLUMN.invalid("takes one column, or two: a date and a time of day"));
        }
        options.encoding()?;
        options.bins()?;
        options.layouts()?;
        Ok(options)
    }

    /// Each parameter that gives columns a role, with the columns that it names. A column that can have two
    /// roles is reported by the first.
    pub(super) fn roles(&self) -> [(Param, Role, &[String]); 13] {
        [
            (TRANSACTION_COLUMN, Role::Transaction, &self.transaction_column),
            (ITEM_COLUMN, Role::Item, self.item_column.as_slice()),
            (QUANTITY_COLUMN, Role::Quantity, self.quantity_column.as_slice()),
            (REPEAT_COLUMN, Role::Repeat, self.repeat_column.as_slice()),
            (KEEP_COLUMN, Role::Item, &self.keep_column),
            (SPLIT_COLUMN, Role::Item, &self.split_column),
            (ATTRIBUTE_COLUMN, Role::Attribute, &self.attribute_column),
            (CODE_COLUMN, Role::Code, self.code_column.as_slice()),
            (LEVEL_COLUMN, Role::Level, &self.level_column),
            (VALUE_COLUMN, Role::Value, self.value_column.as_slice()),
            (PRICE_COLUMN, Role::Price, self.price_column.as_slice()),
            (TIME_COLUMN, Role::Time, &self.time_column),
            (IGNORE_COLUMN, Role::Ignored, &self.ignore_column),
        ]
    }

    /// The columns that have a role, as the parameters spell them.
    pub(super) fn named_columns(&self) -> impl Iterator<Item = &str> {
        self.roles().into_iter().flat_map(|(_, _, names)| names).map(String::as_str)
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
        let needs: [(Param, bool, &[Layout]); 12] = [
            (ITEM_SEPARATOR, separates_items, &[Layout::Baskets, Layout::Lines]),
            (ITEM_COLUMN, self.item_column.is_some(), &[Layout::Baskets, Layout::Lines]),
            (QUANTITY_COLUMN, self.quantity_column.is_some(), &[Layout::Lines]),
            (CODE_COLUMN, self.code_column.is_some(), &[Layout::Lines]),
            (LEVEL_COLUMN, !self.level_column.is_empty(), &[Layout::Lines]),
            (VALUE_COLUMN, self.value_column.is_some(), &[Layout::Lines]),
            (PRICE_COLUMN, self.price_column.is_some(), &[Layout::Lines]),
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

/// The variant that a parameter with a few choices names.
fn choice<T: DeserializeOwned>(params: &Params, param: &Param) -> Option<T> {
    serde_json::from_value(params.text(param)?.into()).ok()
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
