// The explorer's side panel. Each control edits the URL parameter of the same name as the API's.

import { countResults } from "../../api/search.js";
import { h } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { merge, pick } from "../../lib/query.js";
import { unit } from "../../lib/results.js";
import { currentRoute, href, refine, watchParams } from "../../lib/route.js";
import { field, input, select } from "../../ui/controls.js";
import { itemSource, picker, segmentSource } from "../../ui/picker.js";
import { CONFIDENCE, LIFT, support, thresholdControl } from "./thresholds.js";
/** @import { Search } from "../../api/search.js" */
/** @import { Dataset, ResultPage } from "../../api/types.js" */
/** @import { Changes } from "../../lib/query.js" */
/** @import { Source } from "../../ui/picker.js" */

/** @typedef {{ element: HTMLElement, show: (params: URLSearchParams) => void }} Control */

const COMMON = ["min_support", "min_count", "include", "exclude", "where", "min_length", "max_length"];
const MINING = {
  itemset: COMMON,
  rule: [...COMMON, "min_confidence", "min_lift", "antecedent", "consequent", "target", "prune"],
};

/** @type {[string, string][]} */
const KINDS = [
  ["", "Frequent (all)"],
  ["closed", "Closed (no equal superset)"],
  ["maximal", "Maximal (no frequent superset)"],
  ["generator", "Generators (no equal subset)"],
];

/**
 * @param {"rule" | "itemset"} subject
 * @param {Dataset} dataset
 * @param {AbortSignal} lifetime
 */
export function filterPanel(subject, dataset, lifetime) {
  const noun = unit(dataset);
  /** The last page that was found. @type {ResultPage | undefined} */
  let reached;

  /**
   * @param {Changes} [changes]
   * @returns {Search}
   */
  function search(changes = {}) {
    const params = merge(currentRoute().params, changes);
    const kind = subject === "rule" ? "rules" : (params.get("kind") ?? "frequent");
    return { dataset: dataset.id, kind, mining: pick(params, MINING[subject]) };
  }

  /**
   * With no support set, the service lowers it until it has 1,000 results, whatever the other
   * thresholds are. So changing one of those fixes the support where it stands.
   * @param {Changes} changes
   */
  function pinned(changes) {
    const automatic = !chosenSupport(currentRoute().params) && !("min_count" in changes);
    return automatic ? { min_count: reached?.min_count, ...changes } : changes;
  }

  const explorer = {
    lifetime,
    apply: (/** @type {Changes} */ changes) => refine(pinned(changes)),
    preview: async (/** @type {Changes} */ changes, /** @type {AbortSignal} */ signal) =>
      `Gives ${counted(await countResults(search(pinned(changes)), signal), subject)}`,
  };
  const minSupport = thresholdControl(
    support(() => reached?.transactions || dataset.transactions),
    explorer,
  );
  /** @param {URLSearchParams} params */
  function showSupport(params) {
    const chosen = chosenSupport(params);
    const remark = chosen ? undefined : "Automatic, for up to 1,000 results.";
    minSupport.set(chosen, String(reached?.min_count ?? ""), remark);
  }

  /**
   * @param {string} name
   * @param {import("./thresholds.js").Threshold} threshold
   * @returns {Control}
   */
  function slider(name, threshold) {
    const { element, set } = thresholdControl(threshold, explorer);
    return { element, show: (params) => set(params.get(name), threshold.stops[0]) };
  }

  const items = itemSource(dataset);
  const supportControl = { element: minSupport.element, show: showSupport };
  const contains = names("include", "Contains", items, "Any item");
  const segment = names("where", "Segment", segmentSource(dataset), `All ${noun}s`);
  const scope = [segment, names("exclude", "Leave out", items, "Nothing"), lengths()];
  // Only `maximal` cannot do without a threshold.
  const kind = choice("kind", "Kind", KINDS, (changes) =>
    refine(changes.kind === "maximal" ? pinned(changes) : changes),
  );
  const groups =
    subject === "itemset"
      ? [
          [kind, supportControl],
          [contains, ...scope],
        ]
      : [
          [supportControl, slider("min_confidence", CONFIDENCE), slider("min_lift", LIFT)],
          [
            names("antecedent", "If (left side)", items, "Any item"),
            names("consequent", "Then (right side)", items, "Any item"),
            contains,
            ...target(dataset),
          ],
          [
            ...scope,
            choice("prune", "Redundant rules", [
              ["", "Show them"],
              ["redundant", "Hide if a simpler rule does as well"],
            ]),
          ],
        ];
  watchParams(lifetime, (params) => groups.flat().forEach((control) => control.show(params)));

  const element = h(
    "details.card.filters",
    { open: matchMedia("(min-width: 900px)").matches },
    h("summary", {}, "Filters"),
    ...groups.map((group) => h("div.stack", {}, ...group.map((control) => control.element))),
    h("a.link", { href: href(dataset.id, currentRoute().view) }, "Reset all"),
  );
  return {
    element,
    search,
    /** @param {ResultPage} page */
    reached(page) {
      reached = page;
      if (minSupport.isBlank()) showSupport(currentRoute().params);
    },
  };
}

/** @param {URLSearchParams} params */
const chosenSupport = (params) => params.get("min_support") ?? params.get("min_count");

/**
 * @param {string} name
 * @param {string} label
 * @param {Source} source
 * @param {string} placeholder
 * @returns {Control}
 */
function names(name, label, source, placeholder) {
  const { element, set } = picker(source, placeholder, (values) => refine({ [name]: values }));
  return { element: field(label, element), show: (params) => set(params.getAll(name)) };
}

/**
 * @param {string} name
 * @param {string} label
 * @param {[string, string][]} choices
 * @returns {Control}
 */
function choice(name, label, choices, apply = refine) {
  const element = select(choices, "", (value) => apply({ [name]: value }));
  return { element: field(label, element), show: (params) => void (element.value = params.get(name) ?? "") };
}

/** @returns {Control} */
function lengths() {
  const [fewest, most] = ["min_length", "max_length"].map((name) =>
    input({ type: "number", name, min: "1", placeholder: "Any" }, (value) => refine({ [name]: value })),
  );
  return {
    element: h("div.pair", {}, field("Fewest items", fewest), field("Most items", most)),
    show: (params) => [fewest, most].forEach((box) => (box.value = params.get(box.name) ?? "")),
  };
}

/** Only a table has columns to predict. @param {Dataset} dataset */
function target({ columns }) {
  const fields = columns.filter(({ role }) => role === "field");
  if (fields.length === 0) return [];
  return [
    choice("target", "Predict a column", [
      ["", "Any"],
      ...fields.map(({ name }) => /** @type {[string, string]} */ ([name, name])),
    ]),
  ];
}
