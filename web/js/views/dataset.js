// The page of one dataset: fetches it, then shows one of its views.

import { datasetUrl, get } from "../api/client.js";
import { h } from "../lib/dom.js";
import { href } from "../lib/route.js";
import { loaded } from "../ui/region.js";
import { emptyState } from "../ui/states.js";
import { cartView } from "./cart.js";
import { compareView } from "./compare/compare.js";
import { watchDetail } from "./detail/drawer.js";
import { itemsetsView, rulesView } from "./explorer/explorer.js";
import { CONTROLLED } from "./explorer/filters.js";
import { mapView } from "./map/map.js";
import { overviewView } from "./overview/overview.js";
import { relatedView } from "./related.js";
import { selectionBar } from "./selection.js";
import { sourceView } from "./source/source.js";
/** @import { Dataset } from "../api/types.js" */

/** @typedef {(dataset: Dataset, lifetime: AbortSignal) => HTMLElement} View */

/**
 * `controlled` are the parameters that a view has controls for.
 * @type {Map<string, { title: string, render: View, controlled: string[] }>}
 */
export const VIEWS = new Map([
  ["overview", { title: "Overview", render: overviewView, controlled: ["include"] }],
  ["rules", { title: "Rules", render: rulesView, controlled: CONTROLLED.rules }],
  ["itemsets", { title: "Itemsets", render: itemsetsView, controlled: CONTROLLED.itemsets }],
  ["map", { title: "Map", render: mapView, controlled: ["limit"] }],
  ["compare", { title: "Compare", render: compareView, controlled: ["a", "b", "kind"] }],
  [
    "related",
    { title: "Related", render: relatedView, controlled: ["from_item", "per_item", "min_count", "across"] },
  ],
  ["cart", { title: "Cart", render: cartView, controlled: ["item"] }],
  ["source", { title: "Source", render: sourceView, controlled: [] }],
]);

/**
 * @param {string} id
 * @param {string} viewName
 * @param {AbortSignal} lifetime
 */
export function datasetPage(id, viewName, lifetime) {
  const view = VIEWS.get(viewName);
  if (!view)
    return emptyState("There is no such view", h("a.button", { href: href(id) }, "Go to the overview"));
  return loaded(lifetime, async (signal) => {
    /** @type {Dataset} */
    const dataset = await get(datasetUrl(id), signal);
    watchDetail(dataset, lifetime);
    return [selectionBar(dataset, view.controlled, lifetime), view.render(dataset, lifetime)];
  });
}
