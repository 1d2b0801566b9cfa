// Downloads the whole result, not just the page.

import { key, request, served } from "../../api/client.js";
import { altered, findResults, resultsUrl } from "../../api/search.js";
import { h } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { button } from "../../ui/controls.js";
import { openDialog } from "../../ui/dialog.js";
import { loaded, region } from "../../ui/region.js";
import { ordering } from "./results.js";
/** @import { Search } from "../../api/search.js" */

const FORMATS = [
  { format: "xlsx", title: "Excel", about: "A workbook, with the request on its second sheet" },
  { format: "csv", title: "CSV", about: "For any spreadsheet" },
  { format: "parquet", title: "Parquet", about: "For pandas, DuckDB and warehouses" },
  { format: "ndjson", title: "NDJSON", about: "One JSON object a line, for programs" },
  { format: "fimi", title: "FIMI", about: "The plain text that other miners write" },
  { format: "pmml", title: "PMML", about: "For scoring engines", rulesOnly: true },
];

/**
 * @param {"rule" | "itemset"} subject
 * @param {() => Search} search
 */
export function exportButton(subject, search) {
  function open() {
    const lifetime = new AbortController();
    const content = loaded(lifetime.signal, (signal, report) => downloads(subject, search(), signal, report));
    openDialog("modal", "Export", content).addEventListener("close", () => lifetime.abort());
  }
  return button("Export", open, { icon: "download" });
}

/**
 * The count and the links come from one search, which is the table's even if that has not arrived yet.
 * @param {"rule" | "itemset"} subject
 * @param {Search} search
 * @param {AbortSignal} lifetime
 * @param {import("../../ui/region.js").Report} report
 */
async function downloads(subject, search, lifetime, report) {
  const page = await findResults(search, lifetime, (share) => report("Searching", share));
  const status = region(lifetime);
  // A stream assumes nothing: it must be told the cut and the order that the page had by default.
  const { most_frequent, defaults } = page;
  const whole = altered(search, {
    most_frequent,
    ...defaults,
    ...ordering(subject, page),
    limit: null,
    offset: null,
  });

  const links = FORMATS.filter(({ rulesOnly }) => subject === "rule" || !rulesOnly).map(
    ({ format, title, about }) => {
      const url = resultsUrl(altered(whole, { format }));
      const download = `${search.dataset.id}-${search.params.get("kind") ?? search.route}.${format}`;
      // A plain link streams to disk, but cannot carry the key.
      /** @param {Event} event */
      const onclick = (event) => {
        if (!key.get()) return;
        event.preventDefault();
        status.load(async (signal, report) => {
          report("Downloading", null);
          save(await (await request(url, { signal })).blob(), download);
          return null;
        });
      };
      return h(
        "a.choice",
        { href: served(url), download, onclick },
        h("strong", {}, title),
        h("span.muted", {}, about),
      );
    },
  );
  return h("div.choices", {}, h("h3", {}, counted(page.total, subject)), ...links, status.element);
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
