// Opens the rule (`if`, `then`) or itemset (`set`) that the URL names, over any view.

import { h } from "../../lib/dom.js";
import { merge } from "../../lib/query.js";
import { unit } from "../../lib/results.js";
import { DETAIL, freshHref, go, selection, watchParams } from "../../lib/route.js";
import { latestOnly } from "../../lib/tasks.js";
import { openDialog } from "../../ui/dialog.js";
import { card, itemList } from "../../ui/parts.js";
import { loaded } from "../../ui/region.js";
import { ruleDetail } from "./rule.js";
import { transactionList } from "./transactions.js";
/** @import { Dataset } from "../../api/types.js" */

/** @typedef {{ title: string, content: import("../../lib/dom.js").Child[] }} Drawer */

/**
 * Keeps a drawer open for as long as `describe` finds one in the URL.
 * @param {AbortSignal} lifetime
 * @param {(params: URLSearchParams, signal: AbortSignal) => Drawer | null} describe
 */
export function watchDrawer(lifetime, describe) {
  const nextSignal = latestOnly(lifetime);
  watchParams(lifetime, (params) => {
    const signal = nextSignal();
    const found = describe(params, signal);
    if (!found) return;
    const drawer = openDialog("drawer", found.title, ...found.content);
    drawer.addEventListener("close", () => go(Object.fromEntries(DETAIL.map((name) => [name, null]))), {
      signal,
    });
    signal.addEventListener("abort", () => drawer.close());
  });
}

/**
 * @param {Dataset} dataset
 * @param {AbortSignal} lifetime
 */
export const watchDetail = (dataset, lifetime) =>
  watchDrawer(lifetime, (params, signal) => {
    if (params.has("set")) return { title: "Itemset", content: itemsetDetail(dataset, params, signal) };
    if (!params.has("if")) return null;
    return { title: "Rule", content: [loaded(signal, (signal) => ruleDetail(dataset, params, signal))] };
  });

/**
 * @param {Dataset} dataset
 * @param {URLSearchParams} params
 * @param {AbortSignal} lifetime
 */
function itemsetDetail(dataset, params, lifetime) {
  const include = params.getAll("set");
  const filters = merge(selection(), { include });
  const action = h("a.button", { href: freshHref("rules", { include }) }, "See its rules");
  return [
    h("p.statement", {}, itemList(include)),
    card(
      { title: `The ${unit(dataset)}s behind it`, action },
      transactionList(dataset, filters, 10, lifetime),
    ),
  ];
}
