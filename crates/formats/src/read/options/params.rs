//! The reading parameters, as the interface describes them.

use basketry_engine::params::{Param, Shape};

pub(super) const LAYOUTS: [&str; 4] = ["baskets", "lines", "onehot", "table"];

pub const LAYOUT: Param = Param::new(
    "layout",
    Shape::Choice(&LAYOUTS),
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
pub const CODE_COLUMN: Param = Param::new(
    "code_column",
    Shape::Text,
    "In order lines, what identifies the product that `item_column` names, so that a renamed one stays one item.",
);
pub const LEVEL_COLUMN: Param = Param::new(
    "level_column",
    Shape::Texts,
    "In order lines, a column that describes the product, such as its category or its brand.",
);
pub const VALUE_COLUMN: Param =
    Param::new("value_column", Shape::Text, "An order line's revenue or margin. Not with `price_column`.");
pub const PRICE_COLUMN: Param = Param::new(
    "price_column",
    Shape::Text,
    "An order line's unit price. Its value is this times its quantity.",
);
pub const DECIMAL_MARK: Param = Param::new(
    "decimal_mark",
    Shape::Choice(&["point", "comma"]),
    "The decimal mark of values and prices like `1.234` or `1,234`. Other amounts show their own.",
);
pub const TIME_COLUMN: Param = Param::new(
    "time_column",
    Shape::Texts,
    "When the transaction happened: one column, or a date and a time of day.",
);
pub const DATE_ORDER: Param = Param::new(
    "date_order",
    Shape::Choice(&["dmy", "mdy"]),
    "Whether dates like `3/4/2011` have the day or the month first.",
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
    CODE_COLUMN,
    LEVEL_COLUMN,
    VALUE_COLUMN,
    PRICE_COLUMN,
    DECIMAL_MARK,
    TIME_COLUMN,
    DATE_ORDER,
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
