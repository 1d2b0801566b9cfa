// The controls that correct a reading. Each change yields the reading parameters to try next.

import { h } from "../../lib/dom.js";
import { capitalized } from "../../lib/format.js";
import { merge, pick } from "../../lib/query.js";
import { field, input, select } from "../../ui/controls.js";
import { LAYOUTS, ROLES, ROLE_PARAMS } from "./vocabulary.js";
/** @import { DataColumn } from "../../api/types.js" */

/** @typedef {(reading: URLSearchParams) => void} OnChange */

/** The parameters that cut a file into rows. When one changes, the columns are guessed afresh. */
const FILE_PARAMS = ["delimiter", "header", "skip_rows", "encoding", "sheet"];

/** @type {[string, string]} */
const GUESS = ["", "Guess"];

/**
 * @param {URLSearchParams} reading
 * @param {DataColumn[]} columns
 * @param {OnChange} onChange
 */
export function readingForm(reading, columns, onChange) {
  const layouts = Object.entries(LAYOUTS).map(
    ([name, about]) => /** @type {[string, string]} */ ([name, capitalized(about)]),
  );
  const layout = select([GUESS, ...layouts], reading.get("layout") ?? "", (layout) =>
    // Whether the first row is a header depends on the layout, so that is guessed again too.
    onChange(merge(pick(reading, FILE_PARAMS), { layout, header: null })),
  );
  layout.name = "layout";
  const roles = columns.map((column) => roleField(column, reading, onChange));
  return [
    field("Each row is", layout),
    roles.length > 0 && h("div.roles", { role: "group", ariaLabel: "Columns" }, ...roles),
  ];
}

/**
 * @param {DataColumn} column
 * @param {URLSearchParams} reading
 * @param {OnChange} onChange
 */
function roleField({ name, role }, reading, onChange) {
  const layout = reading.get("layout");
  const unfit = [layout === "table" ? "item" : "field", layout === "lines" ? "repeat" : "quantity"];
  const choices = Object.entries(ROLES).filter(([choice]) => choice === role || !unfit.includes(choice));
  // After a failed reading, the parameters are newer than the columns.
  const asked = [...ROLE_PARAMS].find(([, param]) => reading.getAll(param).includes(name))?.[0];
  const control = select(choices, asked ?? role, (chosen) => onChange(withRole(reading, name, chosen)));
  control.name = `role-${name}`;
  return field(name, control);
}

/**
 * @param {URLSearchParams} reading
 * @param {string} column
 * @param {string} role
 */
function withRole(reading, column, role) {
  const next = new URLSearchParams(reading);
  for (const param of [...ROLE_PARAMS.values(), "keep_column", "split_column"]) next.delete(param, column);
  if (reading.get("layout") === "table" && !next.has("split_column")) next.delete("item_separator");
  const param = ROLE_PARAMS.get(role);
  // Where items are spread over columns, every column with no other role holds them.
  const spread = reading.get("layout") !== "lines" && !reading.has("item_column");
  if (!param || (role === "item" && spread)) next.append("keep_column", column);
  else if (["item", "quantity", "repeat"].includes(role)) next.set(param, column);
  else next.append(param, column);
  return next;
}

/**
 * The parameters that still make sense once the one called `name` changes.
 * @param {URLSearchParams} reading
 * @param {string} name
 */
function keptOnChange(reading, name) {
  if (name === "sheet") return undefined;
  return FILE_PARAMS.includes(name) ? pick(reading, [...FILE_PARAMS, "layout"]) : reading;
}

/**
 * The settings that few files need.
 * @param {URLSearchParams} reading
 * @param {OnChange} onChange
 */
export function fileSettings(reading, onChange) {
  const layout = reading.get("layout");
  /** @param {string} name */
  const setter = (name) => (/** @type {string} */ value) =>
    onChange(merge(keptOnChange(reading, name), { [name]: value }));
  /** @type {(name: string, label: string, placeholder?: string) => HTMLElement} */
  const text = (name, label, placeholder = "Guess") =>
    field(label, input({ name, placeholder, value: reading.get(name) ?? "" }, setter(name)));
  /** @type {(name: string, label: string, choices: [string, string][]) => HTMLElement} */
  const choice = (name, label, choices) =>
    field(label, Object.assign(select(choices, reading.get(name) ?? choices[0][0], setter(name)), { name }));
  return [
    choice("header", "First row", [GUESS, ["true", "Column names"], ["false", "Data"]]),
    text("skip_rows", "Rows to skip"),
    text("delimiter", "Delimiter"),
    text("encoding", "Encoding", "utf-8"),
    text("sheet", "Sheet"),
    choice("fold_case", "Letter case", [
      ["false", "Keep"],
      ["true", "Lower"],
    ]),
    layout === "table" && text("bins", "Bins for numbers", "4"),
    (layout === "baskets" || layout === "lines") && text("item_separator", "Separator in a cell", "None"),
  ];
}
