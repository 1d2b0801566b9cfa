// Opens the cell of the map that the URL names (`row`, `column`): the pairs of products behind it.

import { datasetUrl, get } from "../../api/client.js";
import { altered, findResults, resultsUrl } from "../../api/search.js";
import { h } from "../../lib/dom.js";
import { integer, money, times } from "../../lib/format.js";
import { atLevel } from "../../lib/levels.js";
import { merge } from "../../lib/query.js";
import { caption, unit } from "../../lib/results.js";
import { href, selection } from "../../lib/route.js";
import { curlButton } from "../../ui/curl.js";
import { card, itemList } from "../../ui/parts.js";
import { loaded, region } from "../../ui/region.js";
import { emptyState } from "../../ui/states.js";
import { pager, position, table } from "../../ui/table.js";
import { watchDrawer } from "../detail/drawer.js";
import { headline, sentence } from "../detail/rule.js";
/** @import { Search } from "../../api/search.js" */
/** @import { Dataset, Evaluation, Rule } from "../../api/types.js" */

const PAGE_SIZE = 10;
const MOST_PAIRS = 100;

/**
 * @param {Dataset} dataset
 * @param {() => URLSearchParams} mapped The selection at the level of the map.
 * @param {AbortSignal} lifetime
 */
export const watchCell = (dataset, mapped, lifetime) =>
  watchDrawer(lifetime, (params, signal) => {
    const [row, column] = [params.get("row"), params.get("column")];
    if (!row || !column) return null;
    const content = loaded(signal, (signal) => cellDetail(dataset, mapped(), [row, column], signal));
    return { title: "Behind this cell", content: [content] };
  });

/**
 * @param {Dataset} dataset
 * @param {URLSearchParams} mapped
 * @param {string[]} names
 * @param {AbortSignal} signal
 */
async function cellDetail(dataset, mapped, names, signal) {
  const url = datasetUrl(
    dataset.id,
    "evaluate",
    merge(mapped, { antecedent: names[0], consequent: names[1] }),
  );
  /** @type {Evaluation} */
  const rule = await get(url, signal);
  const [antecedent_in, consequent_in] = names.map((name) => `${mapped.get("level")}=${name}`);
  const params = merge(selection(), {
    ...atLevel(dataset, selection(), null),
    ...{ antecedent_in, consequent_in, min_count: 1, max_length: 2, top: MOST_PAIRS, sort: "count" },
  });
  /** @type {Search} */
  const search = { dataset, route: "rules", params };
  const action = curlButton(() => [
    { about: "The cell", url },
    { about: "Its products", url: resultsUrl(search) },
  ]);
  const about = `The most frequent pairs, up to ${MOST_PAIRS}. One ${unit(dataset)} may hold several.`;
  return h(
    "div.stack",
    {},
    h("p.statement", {}, itemList(names)),
    sentence(rule, dataset),
    headline(rule),
    card({ title: "The products behind it", about, action }, productPairs(search, signal)),
  );
}

/**
 * @param {Search} search
 * @param {AbortSignal} lifetime
 */
function productPairs(search, lifetime) {
  const { dataset, params } = search;
  const [list, hasValue] = [region(lifetime), dataset.value !== null];
  /** Only a view of products can show their rule. @param {Rule} rule */
  const opener = (rule) =>
    h(
      "a.pattern",
      {
        href: href(dataset.id, "rules", merge(params, { if: rule.antecedent, then: rule.consequent })),
        ariaLabel: caption(rule),
      },
      itemList([...rule.antecedent, ...rule.consequent]),
    );
  const at = position(() =>
    list.load(async (signal, report) => {
      const asked = altered(search, {
        limit: PAGE_SIZE,
        offset: at.get(),
        measures: hasValue ? "all" : null,
      });
      const page = await findResults(asked, signal, (share) => report("Searching", share));
      if (page.total === 0) return emptyState("No two of their products were bought together");
      const element = table(
        "Products",
        [
          { title: "Pair", cell: opener },
          { title: "Count", numeric: true, cell: ({ count }) => integer(count) },
          { title: "Lift", numeric: true, cell: ({ lift }) => times(lift) },
          hasValue && { title: "Value", numeric: true, cell: ({ value = 0 }) => money(value) },
        ],
        /** @type {Rule[]} */ (page.data),
      );
      element.classList.add("results");
      return [element, pager(page, at)];
    }),
  );
  at.set(0);
  return list.element;
}
