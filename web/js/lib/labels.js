// What the dashboard calls the API's parameters: on their controls, and in the service's messages.

/** @type {Map<string, string>} */
const LABELS = new Map(
  Object.entries({
    where: "Segment",
    exclude: "Leave out",
    max_transaction_length: "Size limit",

    kind: "Kind",
    min_support: "Minimum support",
    min_count: "Minimum support",
    min_confidence: "Minimum confidence",
    min_lift: "Minimum lift",
    antecedent: "If (left side)",
    consequent: "Then (right side)",
    include: "Contains",
    target: "Predict a column",
    min_length: "Fewest items",
    max_length: "Most items",
    max_antecedent: "Most on the left",
    max_consequent: "Most on the right",
    prune: "Redundant rules",
    item: "In the cart",

    layout: "Each row is",
    header: "First row",
    skip_rows: "Rows to skip",
    delimiter: "Delimiter",
    encoding: "Encoding",
    sheet: "Sheet",
    fold_case: "Letter case",
    fill_down: "A row with no id",
    item_separator: "Separator in a cell",
    mark: "An item is marked by",
    bins: "Bins for numbers",
    drop: "Leave out rows with",
    missing: "Cells that mean no value",
    transaction_column: "Transaction id",
    item_column: "Item",
    quantity_column: "Quantity",
    code_column: "Product code",
    level_column: "Product level",
    price_column: "Unit price",
    value_column: "Value of the line",
    time_column: "Date or time",
    date_order: "Order in dates",
    decimal_mark: "Decimal mark",
    repeat_column: "Number of baskets",
    attribute_column: "Segment",
    ignore_column: "Left out",
    keep_column: "Values as items",
    split_column: "Lists of values",
  }),
);

/** A parameter with no control keeps its own name. @param {string} name */
export const labelOf = (name) => LABELS.get(name) ?? name;
