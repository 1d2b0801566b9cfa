// The first page: load a file or the example, or open a stored dataset.

import { datasetUrl, get, hasCode, request, send } from "../api/client.js";
import { fill, h } from "../lib/dom.js";
import { date, integer } from "../lib/format.js";
import { query, withQuery } from "../lib/query.js";
import { href, watchParams } from "../lib/route.js";
import { latestOnly } from "../lib/tasks.js";
import { confirmDelete } from "../ui/confirm.js";
import { button, iconButton } from "../ui/controls.js";
import { curlButton } from "../ui/curl.js";
import { fileChooser, watchDrops } from "../ui/files.js";
import { icon } from "../ui/icons.js";
import { card } from "../ui/parts.js";
import { loaded, region } from "../ui/region.js";
import { emptyState, noteList } from "../ui/states.js";
import { pager, position, table } from "../ui/table.js";
import { reviewPage } from "./load/review.js";
/** @import { Dataset, Page } from "../api/types.js" */
/** @import { Column } from "../ui/table.js" */

const PAGE_SIZE = 20;
const CONSEQUENCE = "The dataset and its jobs are removed for everyone who uses this service.";

/** @param {AbortSignal} lifetime */
export function homePage(lifetime) {
  const page = h("div.narrow");
  const nextStep = latestOnly(lifetime);
  let isReviewing = false;

  /** The review has an address of its own, so that Back and the logo leave it. @param {File[]} files */
  function review([file, ...others]) {
    isReviewing = true;
    location.hash = "#/?review";
    const remark = "This is the first of your files. Once it is saved, add the others in Source.";
    fill(
      page,
      noteList(others.length ? [{ code: "others", message: remark }] : []),
      reviewPage(file, nextStep()),
    );
  }

  watchParams(lifetime, (params) => {
    if (isReviewing && params.has("review")) return;
    isReviewing = false;
    // After a reload the file is gone.
    if (params.has("review")) location.replace("#/");
    else fill(page, startPage(review, nextStep()));
  });

  watchDrops(page, review, lifetime);
  return page;
}

/**
 * @param {(files: File[]) => void} onFiles
 * @param {AbortSignal} lifetime
 */
function startPage(onFiles, lifetime) {
  const content = region(lifetime);

  const at = position(() => {
    const url = withQuery("/v1/datasets", query({ limit: PAGE_SIZE, offset: at.get() }));
    content.load(async (signal) => {
      /** @type {Page<Dataset>} */
      const page = await get(url, signal);
      const rows = page.total
        ? table(
            "Datasets",
            datasetColumns(() => at.set(0)),
            page.data,
          )
        : emptyState("No datasets yet", h("p", {}, "The files that you load are kept here."));
      const action = curlButton(() => [
        { about: "List the datasets", url: "/v1/datasets" },
        { about: "Load a file", url: "/v1/datasets?id=shop", file: "orders.csv" },
      ]);
      return h(
        "div.stack",
        {},
        dropZone(onFiles, lifetime),
        card({ title: "Datasets", action }, rows, pager(page, at)),
      );
    });
  });

  at.set(0);
  const about = "Load orders, baskets or any table, and get the patterns that are too strong to be chance.";
  return h(
    "div",
    {},
    h("header.hero", {}, h("h1", {}, "Find what goes together"), h("p", {}, about)),
    content.element,
  );
}

/**
 * @param {(files: File[]) => void} onFiles
 * @param {AbortSignal} lifetime
 */
function dropZone(onFiles, lifetime) {
  const chooser = fileChooser({}, onFiles);
  const status = h("div");
  return h(
    "section.drop-zone",
    {},
    icon("upload"),
    h("h2", {}, "Drop a file here"),
    h("p.muted", {}, "CSV, Excel, Parquet, JSON, ARFF or SPMF, compressed or not. It needs no preparation."),
    h(
      "div.actions",
      {},
      button("Choose a file", () => chooser.click(), { tone: "primary" }),
      button("Try the example", () => fill(status, loaded(lifetime, openExample))),
    ),
    chooser,
    status,
  );
}

/** @type {import("../ui/region.js").Loader} */
async function openExample(signal, report) {
  report("Loading the example", null);
  const file = await (await request("/orders.csv", { signal })).blob();
  await send({ method: "POST", url: "/v1/datasets?id=example", file }, signal, () => {}).catch((error) => {
    if (!hasCode(error, "already_exists")) throw error;
  });
  location.hash = href("example");
  return null;
}

/**
 * @param {() => void} onDeleted
 * @returns {Column<Dataset>[]}
 */
const datasetColumns = (onDeleted) => [
  { title: "Name", cell: ({ id }) => h("a.name", { href: href(id) }, id) },
  { title: "Transactions", numeric: true, cell: ({ transactions }) => integer(transactions) },
  { title: "Items", numeric: true, cell: ({ items }) => integer(items) },
  { title: "Loaded", numeric: true, minor: true, cell: ({ created_at }) => date(created_at) },
  {
    title: "",
    numeric: true,
    cell: ({ id }) =>
      iconButton("trash", `Delete ${id}`, () =>
        confirmDelete({ name: id, url: datasetUrl(id), consequence: CONSEQUENCE }, onDeleted),
      ),
  },
];
