// Where a dataset comes from: its files, its table of products, how they were read, and its transactions.

import { datasetUrl } from "../../api/client.js";
import { h, named } from "../../lib/dom.js";
import { query, withDefaults, withQuery } from "../../lib/query.js";
import { apiParams, offsetParam, watchParams } from "../../lib/route.js";
import { curlButton } from "../../ui/curl.js";
import { watchDrops } from "../../ui/files.js";
import { card, facts, pageHeader } from "../../ui/parts.js";
import { region } from "../../ui/region.js";
import { transactionPage } from "../detail/transactions.js";
import { LAYOUTS, readingNotes, roleIn, roleLabel } from "../load/vocabulary.js";
import { addParts } from "./adding.js";
import { partsCard } from "./parts.js";
import { productsCard, setProducts } from "./products.js";

const PAGE_SIZE = 15;

/** @type {import("../dataset.js").View} */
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
    { about: "Add a part", url: datasetUrl(id, "parts/NAME"), file: "FILE", method: "PUT" },
    { about: "Set its table of products", url: datasetUrl(id, "products"), file: "FILE", method: "PUT" },
    { about: "Read another file the same way", url: withQuery("/v1/datasets", query(read_as)), file: "FILE" },
  ]);
  const roles = facts(
    columns.map((column) => [named(column.name), roleLabel(roleIn(column, query(read_as)))]),
  );
  const products = read_as.layout !== "table" && productsCard(dataset, lifetime);
  const reading = card(
    {
      title: "Reading",
      about: `Each row is ${LAYOUTS[`${read_as.layout}`]}. To read it another way, load it again under the same name, which replaces all its files.`,
    },
    readingNotes(dataset),
    roles,
  );
  const page = h(
    "div",
    {},
    pageHeader("Source", "What the dataset is made of. Drop files here to add them.", curl),
    h(
      "div.split",
      {},
      h("div.stack", {}, partsCard(dataset, lifetime), card({ title: "Transactions" }, list.element)),
      h("div.stack", {}, products, reading),
    ),
  );
  watchDrops(
    page,
    (files, target) => {
      if (document.querySelector("dialog")) return;
      if (products && target instanceof Node && products.contains(target))
        setProducts(dataset, files[0], lifetime);
      else addParts(dataset, files, lifetime);
    },
    lifetime,
  );
  return page;
}
