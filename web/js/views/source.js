// Where a dataset came from: how its file was read, and its transactions.

import { datasetUrl } from "../api/client.js";
import { h, named } from "../lib/dom.js";
import { query, withDefaults, withQuery } from "../lib/query.js";
import { apiParams, offsetParam, watchParams } from "../lib/route.js";
import { curlButton } from "../ui/curl.js";
import { card, facts, pageHeader } from "../ui/parts.js";
import { region } from "../ui/region.js";
import { transactionPage } from "./detail/transactions.js";
import { LAYOUTS, readingNotes, roleIn, roleLabel } from "./load/vocabulary.js";

const PAGE_SIZE = 15;

/** @type {import("./dataset.js").View} */
export function sourceView(dataset, lifetime) {
  const { id, read_as, columns } = dataset;
  const params = () => withDefaults(apiParams(), { limit: PAGE_SIZE });
  const list = region(lifetime);
  watchParams(lifetime, () =>
    list.show(`${params()}`, (signal) => transactionPage(dataset, params(), offsetParam, signal)),
  );
  const curl = curlButton(() => [
    { about: "How it was read", url: datasetUrl(id) },
    { about: "Its transactions", url: datasetUrl(id, "transactions", params()) },
    { about: "Read another file the same way", url: withQuery("/v1/datasets", query(read_as)), file: "FILE" },
  ]);
  const roles = facts(
    columns.map((column) => [named(column.name), roleLabel(roleIn(column, query(read_as)))]),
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
      card({ title: "Transactions" }, list.element),
      card(
        { title: "Reading", about: `Each row is ${LAYOUTS[`${read_as.layout}`]}.` },
        readingNotes(dataset),
        roles,
      ),
    ),
  );
}
