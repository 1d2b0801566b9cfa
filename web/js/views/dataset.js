// The page of one dataset: fetches it, then shows one of its views.

import { datasetUrl, get } from "../api/client.js";
import { h } from "../lib/dom.js";
import { href } from "../lib/route.js";
import { loaded } from "../ui/region.js";
import { emptyState } from "../ui/states.js";
import { cartView } from "./cart.js";
import { watchDetail } from "./detail/drawer.js";
import { itemsetsView, rulesView } from "./explorer/explorer.js";
import { overviewView } from "./overview.js";
import { sourceView } from "./source.js";
/** @import { Dataset } from "../api/types.js" */

/** @typedef {(dataset: Dataset, lifetime: AbortSignal) => HTMLElement} View */

/** @type {Map<string, { title: string, render: View }>} */
export const VIEWS = new Map([
  ["overview", { title: "Overview", render: overviewView }],
  ["rules", { title: "Rules", render: rulesView }],
  ["itemsets", { title: "Itemsets", render: itemsetsView }],
  ["cart", { title: "Cart", render: cartView }],
  ["source", { title: "Source", render: sourceView }],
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
    return view.render(dataset, lifetime);
  });
}
