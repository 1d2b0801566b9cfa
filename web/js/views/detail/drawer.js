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

/**
 * @param {Dataset} dataset
 * @param {AbortSignal} lifetime
 */
export function watchDetail(dataset, lifetime) {
  const nextSignal = latestOnly(lifetime);
  watchParams(lifetime, (params) => {
    const signal = nextSignal();
    if (!params.has("set") && !params.has("if")) return;
    const drawer = params.has("set")
      ? openDialog("drawer", "Itemset", ...itemsetDetail(dataset, params, signal))
      : openDialog(
          "drawer",
          "Rule",
          loaded(signal, (signal) => ruleDetail(dataset, params, signal)),
        );
    drawer.addEventListener("close", () => go(Object.fromEntries(DETAIL.map((name) => [name, null]))), {
      signal,
    });
    signal.addEventListener("abort", () => drawer.close());
  });
}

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
