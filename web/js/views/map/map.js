// Which categories are bought together: a grid of lifts, in which a cell opens the products behind it.

import { datasetUrl, get } from "../../api/client.js";
import { findResults, resultsUrl } from "../../api/search.js";
import { h } from "../../lib/dom.js";
import { counted, integer, isolated } from "../../lib/format.js";
import { atLevel, groupingLevels, itemLevel } from "../../lib/levels.js";
import { merge, pick, withDefaults } from "../../lib/query.js";
import { detailHref, unit } from "../../lib/results.js";
import {
  SELECTION,
  apiParams,
  freshHref,
  hrefWith,
  leadingTo,
  selection,
  watchParams,
} from "../../lib/route.js";
import { curlButton } from "../../ui/curl.js";
import { choiceField } from "../../ui/params.js";
import { card, pageHeader } from "../../ui/parts.js";
import { region } from "../../ui/region.js";
import { emptyState } from "../../ui/states.js";
import { watchCell } from "./cell.js";
import { grid } from "./grid.js";
/** @import { Search } from "../../api/search.js" */
/** @import { Dataset, ItemCount, Page, Rule } from "../../api/types.js" */

const USUAL_SIZE = 15;
const SIZES = [10, 20, 30, 40];
/** The number of values of the level that makes the best map. */
const IDEAL_DISTINCT = 30;

/**
 * The selection at the level of the map: the bar's, or else the one that looks most like categories.
 * @param {Dataset} dataset
 */
function mapped(dataset) {
  /** @param {{ distinct: number }} level */
  const distance = ({ distinct }) => Math.abs(Math.log(distinct / IDEAL_DISTINCT));
  const [best] = groupingLevels(dataset)
    .filter(({ distinct }) => distinct > 2)
    .sort((a, b) => distance(a) - distance(b));
  const level = selection().get("level") ?? best?.name ?? null;
  return merge(apiParams(), atLevel(dataset, selection(), level) ?? {});
}

const isReordered = () => ["sort", "offset"].some((name) => apiParams().has(name));

/** @type {import("../dataset.js").View} */
export function mapView(dataset, lifetime) {
  const [content, summary, noun] = [region(lifetime), h("span", { role: "status" }), unit(dataset)];
  const itemsUrl = () =>
    datasetUrl(dataset.id, "items", withDefaults(mapped(dataset), { limit: USUAL_SIZE }));
  /** The search behind the map on show. @type {Search | undefined} */
  let pairs;

  /** @type {import("../../ui/region.js").Loader} */
  async function load(signal, report) {
    const selected = pick(mapped(dataset), SELECTION);
    const level = selected.get("level");
    [pairs, summary.textContent] = [undefined, ""];
    /** @type {Page<ItemCount>} */
    const page = await get(itemsUrl(), signal);
    const items = page.data.slice(0, Math.max(...SIZES));
    if (items.length < 2) return emptyState("A map needs two items or more");
    const names = items.map(({ item }) => item);
    const among = { antecedent_in: names, consequent_in: names, limit: names.length ** 2 };
    const params = merge(selected, { min_count: 1, max_length: 2, prune: "mirrored", ...among });
    pairs = { dataset, route: "rules", params };
    const { data, transactions } = await findResults(pairs, signal, (share) => report("Searching", share));
    signal.throwIfAborted();
    const kind = level ? `values of ${isolated(level)}` : "items";
    const part =
      items.length < page.total
        ? `${isReordered() ? items.length : `The ${items.length} most frequent`} of ${integer(page.total)}`
        : `All ${items.length}`;
    summary.textContent = `${part} ${kind}, in ${counted(transactions, noun)}.${level && !selection().has("level") ? " The Level above chooses another." : ""}`;
    const hasProducts = level && level !== itemLevel(dataset) && atLevel(dataset, selection(), null);
    /** @type {(row: string, column: string) => string} */
    const address = (row, column) =>
      hasProducts ? hrefWith({ row, column }) : detailHref({ antecedent: [row], consequent: [column] });
    return grid({ items, pairs: /** @type {Rule[]} */ (data), transactions, noun }, address);
  }

  watchParams(lifetime, () => content.show(itemsUrl(), load));
  watchCell(dataset, () => pick(mapped(dataset), SELECTION), lifetime);
  const curl = curlButton(() => [
    { about: "The rows and columns", url: itemsUrl() },
    ...(pairs ? [{ about: "The cells", url: resultsUrl(pairs) }] : []),
  ]);
  /** @type {[string, string][]} */
  const sizes = [USUAL_SIZE, ...SIZES]
    .sort((a, b) => a - b)
    .map((size) => [size === USUAL_SIZE ? "" : `${size}`, `${size}`]);
  const needsCategories =
    groupingLevels(dataset).length === 0 &&
    noun === "basket" &&
    h(
      "p.offer",
      {},
      "This dataset has no categories, so these are its items.",
      leadingTo(() => freshHref("source"), h("a.button", {}, "Add a table of products")),
    );
  const about = `Each number is a lift: 2 means that twice as many ${noun}s have both as if they were unrelated. Choose a cell to see what is behind it.`;
  return h(
    "div",
    {},
    pageHeader("Map", summary, choiceField("limit", sizes, lifetime, "Rows"), curl),
    card({ title: "What goes together", about }, needsCategories, content.element),
  );
}
