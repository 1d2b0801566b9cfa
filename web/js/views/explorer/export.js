// Downloads the whole result, not just the page.

import { key, request, served } from "../../api/client.js";
import { resultsUrl } from "../../api/search.js";
import { h } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { merge } from "../../lib/query.js";
import { button } from "../../ui/controls.js";
import { openDialog } from "../../ui/dialog.js";
import { region } from "../../ui/region.js";
/** @import { Search } from "../../api/search.js" */
/** @import { ResultPage } from "../../api/types.js" */

/** @typedef {{ search: Search, ordering: URLSearchParams, page: ResultPage }} Shown */

const FORMATS = [
  { format: "csv", title: "CSV", about: "For spreadsheets" },
  { format: "ndjson", title: "NDJSON", about: "One JSON object a line, for programs" },
  { format: "fimi", title: "FIMI", about: "The plain text that other miners write" },
  { format: "pmml", title: "PMML", about: "For scoring engines", rulesOnly: true },
];

/** @param {() => Shown | undefined} shown */
export const exportButton = (shown) => button("Export", () => openExport(shown()), { icon: "download" });

/** @param {Shown} [shown] */
function openExport(shown) {
  if (!shown) return openDialog("modal", "Export", h("p", {}, "There are no results to export yet."));
  const { search, ordering, page } = shown;
  const ofRules = search.kind === "rules";
  const lifetime = new AbortController();
  const status = region(lifetime.signal);
  // A stream assumes nothing: it must be told the cut and the order that the page had by default.
  const sort = ordering.get("sort") ?? (ofRules ? "leverage" : "count");
  const viewing = merge(ordering, { sort, most_frequent: page.most_frequent });

  const links = FORMATS.filter(({ rulesOnly }) => ofRules || !rulesOnly).map(({ format, title, about }) => {
    const url = resultsUrl(search, merge(viewing, { format }));
    const download = `${search.dataset}-${search.kind}.${format}`;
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
  });
  const title = `Export ${counted(page.total, ofRules ? "rule" : "itemset")}`;
  return openDialog("modal", title, h("div.choices", {}, ...links), status.element).addEventListener(
    "close",
    () => lifetime.abort(),
  );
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
