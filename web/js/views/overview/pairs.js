// The pairs of items that bring in the most.

import { findResults, resultsUrl } from "../../api/search.js";
import { h, named } from "../../lib/dom.js";
import { counted, isolated, money } from "../../lib/format.js";
import { merge } from "../../lib/query.js";
import { detailHref, unit } from "../../lib/results.js";
import { freshHref, leadingTo, listParam, selection } from "../../lib/route.js";
import { button } from "../../ui/controls.js";
import { bar, card } from "../../ui/parts.js";
import { loaded } from "../../ui/region.js";
import { emptyState, noteList } from "../../ui/states.js";
/** @import { Dataset, Itemset } from "../../api/types.js" */

const PAIRS = { min_length: 2, max_length: 2, sort: "value" };
const SHOWN = 8;

/**
 * @param {Dataset} dataset
 * @returns {import("../../api/search.js").Search}
 */
const search = (dataset) => ({
  dataset,
  route: "itemsets",
  params: merge(selection(), { ...PAIRS, limit: SHOWN }),
});

/** @param {Dataset} dataset */
export const pairsUrl = (dataset) => resultsUrl(search(dataset));

/**
 * @param {Dataset} dataset
 * @param {AbortSignal} lifetime
 */
export function pairsCard(dataset, lifetime) {
  const noun = unit(dataset);
  const list = loaded(lifetime, async (signal, report) => {
    const page = await findResults(search(dataset), signal, (share) => report("Searching", share));
    const pairs = /** @type {Itemset[]} */ (page.data);
    if (pairs.length === 0) return emptyState("There are no pairs", noteList(page.notes));
    const rows = pairs.map(({ items: [first, second], count, value = 0 }) =>
      leadingTo(
        () => detailHref({ antecedent: [first], consequent: [second] }),
        h(
          "a",
          {},
          h("span", {}, named(first), " + ", named(second)),
          h("strong.numeric", {}, money(value)),
          bar(value > 0 ? value / (pairs[0].value ?? 0) : 0),
          h("span.numeric.muted", {}, counted(count, noun)),
        ),
      ),
    );
    const floor =
      page.min_count > 1 &&
      h("p.help", {}, `Among the pairs that are in ${counted(page.min_count, noun)} or more.`);
    return [dominance(pairs), h("div.earners", {}, ...rows), floor];
  });
  const action = leadingTo(() => freshHref("itemsets", PAIRS), h("a.button", {}, "All pairs"));
  const about = `What the two items brought in, in the ${noun}s that had both.`;
  return card({ title: "Pairs that bring in the most", about, action }, list);
}

/** Postage or fuel can carry any partner to the top, so one click leaves such an item out. @param {Itemset[]} pairs */
function dominance(pairs) {
  /** @param {string} item */
  const appearances = (item) => pairs.filter(({ items }) => items.includes(item)).length;
  const item = pairs.flatMap(({ items }) => items).find((item) => appearances(item) >= SHOWN * 0.75);
  return (
    item &&
    h(
      "p.offer",
      {},
      `${isolated(item)} is in ${appearances(item)} of these ${pairs.length}.`,
      button("Leave it out", () => listParam("exclude").add(item)),
    )
  );
}
