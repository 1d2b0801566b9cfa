// How a file was read, in plain words.

import { capitalized, isolated } from "../../lib/format.js";
import { labelOf } from "../../lib/labels.js";
import { noteList } from "../../ui/states.js";
/** @import { DataColumn, Dataset } from "../../api/types.js" */

/** What one row of the file is. @type {Record<string, string>} */
export const LAYOUTS = {
  lines: "an order line, with one item",
  baskets: "a basket, listing its items",
  onehot: "a basket, with a column per item",
  table: "a record, with a value per column",
};

/** The parameters that cut a file into rows. */
export const FILE_PARAMS = ["delimiter", "header", "skip_rows", "encoding", "sheet"];

/** The layouts that a setting is for, unless it is for all. @type {Record<string, string[]>} */
const ONLY_FOR = {
  item_separator: ["baskets", "lines", "table"],
  fill_down: ["lines"],
  decimal_mark: ["lines"],
  mark: ["onehot"],
  bins: ["table"],
};

/**
 * @param {string} name
 * @param {string | null} layout
 */
export const appliesTo = (name, layout) => ONLY_FOR[name]?.includes(layout ?? "") ?? true;

/** The roles that a column can take in each layout. @type {Record<string, string[]>} */
export const ROLES = {
  lines: [
    "transaction",
    "item",
    "code",
    "level",
    "quantity",
    "price",
    "value",
    "time",
    "attribute",
    "ignored",
  ],
  baskets: ["transaction", "item", "repeat", "time", "attribute", "ignored"],
  onehot: ["transaction", "item", "repeat", "time", "attribute", "ignored"],
  table: ["transaction", "field", "split", "repeat", "time", "attribute", "ignored"],
};

/** @param {string} name */
export const isColumnParam = (name) => name.endsWith("_column");

/** The parameter that gives a column a role. @param {string} role */
export const roleParam = (role) => `${{ ignored: "ignore", field: "keep" }[role] ?? role}_column`;

/** @param {string} role */
export const roleLabel = (role) => capitalized(labelOf(roleParam(role)).replace(/_column$/, ""));

/**
 * A column's role. The parameters come first, as they may be newer than the columns.
 * @param {DataColumn} column
 * @param {URLSearchParams} reading
 */
export function roleIn({ name, role }, reading) {
  /** @param {string} candidate */
  const isGiven = (candidate) => reading.getAll(roleParam(candidate)).includes(name);
  const roles = ROLES[reading.get("layout") ?? ""] ?? [];
  if (isGiven("split")) return "split";
  return roles.find(isGiven) ?? (isGiven("field") ? "item" : role);
}

/** The settings that are a choice between a few values. @type {Record<string, Record<string, string>>} */
export const CHOICES = {
  header: { "": "Guess", true: "Column names", false: "Data" },
  fold_case: { false: "Keep", true: "Lower" },
  fill_down: { "": "Guess", true: "Joins the order above", false: "Is left out" },
  date_order: { "": "Guess", dmy: "Day first", mdy: "Month first" },
  decimal_mark: { "": "Guess", point: "Point", comma: "Comma" },
  encoding: {
    "": "Guess",
    "utf-8": "UTF-8",
    "windows-1252": "Western European",
    "windows-1250": "Central European",
    "windows-1251": "Cyrillic",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1255": "Hebrew",
    "windows-1256": "Arabic",
    "windows-1257": "Baltic",
    "windows-1258": "Vietnamese",
    "windows-874": "Thai",
    "iso-8859-2": "Central European (ISO)",
    "koi8-r": "Cyrillic (KOI8-R)",
    macintosh: "Western European (Mac)",
    shift_jis: "Japanese (Shift JIS)",
    "euc-jp": "Japanese (EUC)",
    gb18030: "Chinese, simplified",
    big5: "Chinese, traditional",
    "euc-kr": "Korean",
    "utf-16le": "UTF-16",
    "utf-16be": "UTF-16, big-endian",
  },
};

/** "Each row is an order line, with one item. Item: name." @param {URLSearchParams} reading */
export function inWords(reading) {
  const sentences = [...new Set(reading.keys())].map((name) => {
    if (name === "layout") return `Each row is ${LAYOUTS[`${reading.get(name)}`]}.`;
    const values = reading.getAll(name).map((value) => CHOICES[name]?.[value] ?? isolated(value));
    return `${labelOf(name)}: ${values.join(", ")}.`;
  });
  return sentences.join(" ");
}

/** The sheet that was read, and any others that the answer names. @param {Dataset} dataset */
export const sheetNames = ({ notes, read_as }) =>
  [read_as.sheet ?? [], notes.flatMap(({ sheets = [] }) => sheets)].flat().map(String);

/**
 * All but the list of guessed parameters, which the page shows in its own way.
 * @param {Pick<Dataset, "notes">} answer
 */
export const readingNotes = ({ notes }) => noteList(notes.filter(({ code }) => code !== "guessed"));
