// Where a dataset came from: how its file was read, and its transactions.

import { datasetUrl } from "../api/client.js";
import { h } from "../lib/dom.js";
import { pick, query, withQuery } from "../lib/query.js";
import { currentRoute } from "../lib/route.js";
import { curlButton } from "../ui/curl.js";
import { card, pageHeader } from "../ui/parts.js";
import { transactionList } from "./detail/transactions.js";
import { LAYOUTS, ROLES, readingNotes } from "./load/vocabulary.js";

/** @type {import("./dataset.js").View} */
export function sourceView(dataset, lifetime) {
  const { id, read_as, columns } = dataset;
  const segment = pick(currentRoute().params, ["where"]);
  const curl = curlButton(() => [
    { about: "How it was read", url: datasetUrl(id) },
    { about: "Its transactions", url: datasetUrl(id, "transactions", segment) },
    { about: "Read another file the same way", url: withQuery("/v1/datasets", query(read_as)), file: "FILE" },
  ]);
  const roles = columns.map(({ name, role }) =>
    h("div", {}, h("dt", {}, name), h("dd", {}, ROLES[role] ?? role)),
  );
  return h(
    "div",
    {},
    pageHeader(
      "Source",
      "How the file was read. To read it another way, load it again under the same name.",
      curl,
    ),
    h(
      "div.split",
      {},
      card(
        { title: "Transactions", about: segment.getAll("where").join(", ") },
        transactionList(dataset, segment, 15, lifetime),
      ),
      card(
        { title: "Reading", about: `Each row is ${LAYOUTS[`${read_as.layout}`]}.` },
        readingNotes(dataset),
        h("dl.facts", {}, ...roles),
      ),
    ),
  );
}
