// Downloads the whole result, not just the page.

import { key, request, served } from "../api/client.js";
import { h } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { button } from "./controls.js";
import { openDialog } from "./dialog.js";
import { loaded, region } from "./region.js";

/**
 * What there is to download. Its size and its links come from one answer, so they cannot disagree.
 * @typedef {object} Exportable
 * @property {string} name The file's, without an extension.
 * @property {number} total
 * @property {string} noun What it has `total` of.
 * @property {(format: string) => string} url
 * @property {string[]} [more] The formats that it has besides those of any table.
 */

/** @type {Record<string, [title: string, about: string]>} */
const FORMATS = {
  xlsx: ["Excel", "A workbook, with the request on its second sheet"],
  csv: ["CSV", "For any spreadsheet"],
  parquet: ["Parquet", "For pandas, DuckDB and warehouses"],
  ndjson: ["NDJSON", "One JSON object a line, for programs"],
  fimi: ["FIMI", "The plain text that other miners write"],
  pmml: ["PMML", "For scoring engines"],
};
const TABULAR = ["xlsx", "csv", "parquet", "ndjson"];
/** The rows of an Excel sheet, less the header. */
const SHEET_ROWS = 1_048_575;

/** @param {(signal: AbortSignal, report: import("./region.js").Report) => Promise<Exportable>} find */
export function exportButton(find) {
  function open() {
    const lifetime = new AbortController();
    const content = loaded(lifetime.signal, async (signal, report) =>
      downloads(await find(signal, report), signal),
    );
    openDialog("modal", "Export", content).addEventListener("close", () => lifetime.abort());
  }
  return button("Export", open, { icon: "download" });
}

/**
 * @param {Exportable} exportable
 * @param {AbortSignal} lifetime
 */
function downloads({ name, total, noun, url, more = [] }, lifetime) {
  const status = region(lifetime);
  const links = [...TABULAR, ...more].map((format) => {
    const [[title, about], download] = [FORMATS[format], `${name}.${format}`];
    if (format === "xlsx" && total > SHEET_ROWS)
      return h("p.muted", {}, "That is more rows than an Excel sheet holds.");
    // A plain link streams to disk, but cannot carry the key.
    /** @param {Event} event */
    const onclick = (event) => {
      if (!key.get()) return;
      event.preventDefault();
      status.load(async (signal, report) => {
        report("Downloading", null);
        save(await (await request(url(format), { signal })).blob(), download);
        return null;
      });
    };
    return h(
      "a.choice",
      { href: served(url(format)), download, onclick },
      h("strong", {}, title),
      h("span.muted", {}, about),
    );
  });
  return h("div.choices", {}, h("h3", {}, counted(total, noun)), ...links, status.element);
}

/**
 * @param {Blob} content
 * @param {string} download
 */
function save(content, download) {
  const href = URL.createObjectURL(content);
  h("a", { href, download }).click();
  URL.revokeObjectURL(href);
}
