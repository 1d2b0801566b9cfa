// A dataset at a glance: its size, what stands out, its best sellers and its basket sizes.

import { datasetUrl, get } from "../api/client.js";
import { histogram, quantile } from "../charts/histogram.js";
import { h } from "../lib/dom.js";
import { brief, capitalized, counted, date, integer, percent } from "../lib/format.js";
import { merge, pick } from "../lib/query.js";
import { detailHref, unit } from "../lib/results.js";
import { currentRoute, go, href, watchParams } from "../lib/route.js";
import { field } from "../ui/controls.js";
import { curlButton } from "../ui/curl.js";
import { bar, card, figures, namesInWords, pageHeader } from "../ui/parts.js";
import { picker, segmentSource } from "../ui/picker.js";
import { loaded, region } from "../ui/region.js";
import { emptyState, noteList } from "../ui/states.js";
/** @import { Dataset, Insight, ItemCount, LengthCount, Note, Page } from "../api/types.js" */

const INSIGHTS = 10;
const TOP_ITEMS = 12;

const segment = () => pick(currentRoute().params, ["where"]);

/** @param {Dataset} dataset */
const urls = ({ id }) => ({
  insights: datasetUrl(id, "insights", merge(segment(), { limit: INSIGHTS })),
  items: datasetUrl(id, "items", merge(segment(), { limit: TOP_ITEMS })),
  lengths: datasetUrl(id, "lengths", segment()),
});

/** @type {import("./dataset.js").View} */
export function overviewView(dataset, lifetime) {
  const where = picker(segmentSource(dataset), `All ${unit(dataset)}s`, (values) => go({ where: values }));
  const content = region(lifetime);
  watchParams(lifetime, (params) => {
    where.set(params.getAll("where"));
    content.show(`${segment()}`, (signal) => summary(dataset, signal));
  });
  const curl = curlButton(() => [
    { about: "Insights", url: urls(dataset).insights },
    { about: "Most frequent items", url: urls(dataset).items },
    { about: "Sizes", url: urls(dataset).lengths },
  ]);
  const header = pageHeader(
    dataset.id,
    `Loaded ${date(dataset.created_at)}`,
    field("Segment", where.element),
    curl,
  );
  return h("div", {}, header, content.element);
}

/**
 * @param {Dataset} dataset
 * @param {AbortSignal} signal
 */
async function summary(dataset, signal) {
  const noun = unit(dataset);
  /** @type {[Page<ItemCount>, { data: LengthCount[] }]} */
  const [items, { data: lengths }] = await Promise.all([
    get(urls(dataset).items, signal),
    get(urls(dataset).lengths, signal),
  ]);
  if (lengths.length === 0) return emptyState(`No ${noun} is in this segment`);
  const transactions = lengths.reduce((sum, { count }) => sum + count, 0);
  const occurrences = lengths.reduce((sum, { length, count }) => sum + length * count, 0);
  const sizes = `Half have ${counted(quantile(lengths, 0.5), "item")} or fewer.`;
  const allRules = h("a.button", { href: href(dataset.id, "rules", segment()) }, "All rules");
  return h(
    "div.stack",
    {},
    figures([
      [`${capitalized(noun)}s`, integer(transactions)],
      ["Distinct items", integer(items.total)],
      [`Items per ${noun}`, brief(occurrences / transactions)],
      [`Largest ${noun}`, integer(quantile(lengths, 1))],
    ]),
    h(
      "div.split",
      {},
      card(
        { title: "What stands out", about: "Patterns that chance is unlikely to explain.", action: allRules },
        loaded(signal, (signal) => insights(dataset, signal)),
      ),
      h(
        "div.stack",
        {},
        card(
          { title: "Most frequent items", about: "Choose one to see its rules." },
          ranking(dataset, items.data),
        ),
        card({ title: `${capitalized(noun)} sizes`, about: sizes }, histogram(lengths, noun)),
      ),
    ),
  );
}

/**
 * @param {Dataset} dataset
 * @param {AbortSignal} signal
 */
async function insights(dataset, signal) {
  /** @type {Page<Insight> & { notes: Note[] }} */
  const { data, notes } = await get(urls(dataset).insights, signal);
  if (data.length === 0) return emptyState("Nothing stands out", noteList(notes));
  return h("ol.findings", {}, ...data.map((insight) => h("li", {}, finding(insight, unit(dataset)))));
}

/**
 * @param {Insight} insight
 * @param {string} noun
 */
function finding(insight, noun) {
  const { antecedent, consequent, confidence, count, antecedent_count, expected_count } = insight;
  const baseline = antecedent.length > 1 ? "a simpler pattern" : "chance";
  const share = confidence === 1 ? "All" : `${percent(confidence)} of`;
  return h(
    "a",
    { href: detailHref(insight) },
    h(
      "div",
      {},
      h(
        "p",
        {},
        `${share} ${noun}s with `,
        ...namesInWords(antecedent),
        " also have ",
        ...namesInWords(consequent),
        ".",
      ),
      h(
        "p.muted",
        {},
        `${integer(count)} of ${counted(antecedent_count, noun)}; ${baseline} would give about ${integer(expected_count)}.`,
      ),
    ),
    h("span.badge", {}, `${(count / expected_count).toFixed(1)}× expected`),
  );
}

/**
 * @param {Dataset} dataset
 * @param {ItemCount[]} items
 */
function ranking(dataset, items) {
  const rows = items.map(({ item, count, support }) =>
    h(
      "a",
      { href: href(dataset.id, "rules", merge(segment(), { include: item })), title: item },
      h("span.truncated", {}, item),
      bar(count / items[0].count),
      h("span.numeric", {}, integer(count)),
      h("span.numeric.muted", {}, percent(support)),
    ),
  );
  return h("div.ranking", {}, ...rows);
}
