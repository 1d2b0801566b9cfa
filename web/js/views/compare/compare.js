// What differs between two periods or segments.

import { datasetUrl, get } from "../../api/client.js";
import { daysOf, lengthOf, periodOf, shifted } from "../../lib/calendar.js";
import { h } from "../../lib/dom.js";
import { counted, isolated } from "../../lib/format.js";
import { labelOf } from "../../lib/labels.js";
import { merge, withDefaults } from "../../lib/query.js";
import { unit } from "../../lib/results.js";
import { apiParams, refine, watchParams } from "../../lib/route.js";
import { button, segmented } from "../../ui/controls.js";
import { curlButton } from "../../ui/curl.js";
import { exportButton } from "../../ui/export.js";
import { card, pageHeader } from "../../ui/parts.js";
import { region } from "../../ui/region.js";
import { conditionFields, conditionsInWords } from "../selection.js";
import { differences } from "./differences.js";
/** @import { Comparison, Dataset } from "../../api/types.js" */

const PAGE_SIZE = 10;
const RECENT_DAYS = 30;

const params = () => withDefaults(apiParams(), { kind: "frequent", limit: PAGE_SIZE });

/** @type {import("../dataset.js").View} */
export function compareView(dataset, lifetime) {
  const noun = unit(dataset);
  const [content, summary] = [region(lifetime), h("span", { role: "status" })];
  const url = () => datasetUrl(dataset.id, "compare", params());
  const kind = segmented(
    "What to compare",
    [
      ["frequent", "Items"],
      ["rules", "Pairs"],
    ],
    (kind) => refine({ kind }),
  );

  /** @type {import("../../ui/region.js").Loader} */
  async function load(signal) {
    const asked = params();
    summary.textContent = "What differs between two periods or segments.";
    if (!asked.has("a")) return suggestions(dataset);
    /** @type {Comparison} */
    const page = await get(url(), signal);
    signal.throwIfAborted();
    const [a, b] = ["a", "b"].map((name) => conditionsInWords(dataset, asked.getAll(name)) || "the rest");
    summary.textContent = `${counted(page.transactions_a, noun)} in ${a}, against ${counted(page.transactions_b, noun)} in ${b}`;
    return differences(page, { a, b, noun });
  }

  const exporter = exportButton(async (signal) => {
    const asked = params();
    /** @type {Comparison} */
    const { total, defaults } = await get(url(), signal);
    const whole = merge(asked, { ...defaults, limit: null, offset: null });
    return {
      name: `${dataset.id}-compare`,
      total,
      noun: "row",
      url: (format) => datasetUrl(dataset.id, "compare", merge(whole, { format })),
    };
  });
  const curl = curlButton(() => [{ about: "This page of differences", url: url() }]);
  const swap = button("Swap", () => refine({ a: params().getAll("b"), b: params().getAll("a") }), {
    tone: "quiet",
  });
  watchParams(lifetime, (params) => {
    kind.set(params.get("kind") ?? "frequent");
    exporter.disabled = curl.disabled = !params.has("a");
    swap.hidden = !params.has("a") || !params.has("b");
    content.show(url(), load);
  });

  /** @type {(name: string, about: string, action?: HTMLElement) => HTMLElement} */
  const set = (name, about, action) => {
    const element = card(
      { title: labelOf(name), about, action },
      h("div.fields", {}, ...conditionFields(dataset, name, "Any", lifetime)),
    );
    element.classList.add(`set-${name}`);
    return element;
  };
  return h(
    "div",
    {},
    pageHeader("Compare", summary, kind.element, curl, exporter),
    h(
      "div.stack",
      {},
      h(
        "div.abreast.sets",
        {},
        set("a", "Within the data that is chosen above."),
        set("b", "Left blank, it is all the rest.", swap),
      ),
      content.element,
    ),
  );
}

/** Comparisons to start from. @param {Dataset} dataset */
function suggestions({ time, columns }) {
  /** @type {{ label: string, a: string[], b?: string[] }[]} */
  const offers = [];
  const days = time && daysOf(time);
  if (days && lengthOf(days) >= 2 * RECENT_DAYS) {
    const before = { from: shifted(days.to, 1 - 2 * RECENT_DAYS), to: shifted(days.to, -RECENT_DAYS) };
    const label = `The last ${RECENT_DAYS} days against the ${RECENT_DAYS} before`;
    offers.push({ label, a: [`time=last:${RECENT_DAYS}d`], b: [periodOf(before)] });
  }
  if (days && lengthOf(days) >= 7)
    offers.push({ label: "Weekends against weekdays", a: ["time.weekday=Sat", "time.weekday=Sun"] });
  // A column with few values has enough transactions in each.
  for (const { name, values } of columns
    .filter(({ values }) => values.length > 1 && values.length <= 5)
    .slice(0, 3))
    offers.push({
      label: `${isolated(`${name}=${values[0]}`)} against the rest`,
      a: [`${name}=${values[0]}`],
    });
  const choices = offers.map(({ label, a, b }) =>
    h("button.choice", { onclick: () => refine({ a, b }) }, h("strong", {}, label)),
  );
  return card(
    {
      title: "Choose the first set",
      about:
        offers.length > 0
          ? "Or start from one of these."
          : "An item will do: its baskets are then set against the rest.",
    },
    h("div.choices", {}, ...choices),
  );
}
