// One rule in full: what it says, its 2×2 table, its segments, its measures and its evidence.

import { datasetUrl, get } from "../../api/client.js";
import { fill, h } from "../../lib/dom.js";
import { counted, decimal, integer, percent, times } from "../../lib/format.js";
import { merge, pick } from "../../lib/query.js";
import { unit } from "../../lib/results.js";
import { select } from "../../ui/controls.js";
import { curlButton } from "../../ui/curl.js";
import { icon } from "../../ui/icons.js";
import { bar, card, figures, itemList, namesInWords } from "../../ui/parts.js";
import { region } from "../../ui/region.js";
import { pager, table } from "../../ui/table.js";
import { transactionList } from "./transactions.js";
/** @import { Dataset, Evaluation, Segment } from "../../api/types.js" */
/** @import { Column } from "../../ui/table.js" */

const MEASURES = [
  ["confidence_low", "Confidence, at least", "The lower end of the 95% Wilson interval"],
  ["p_value", "p-value", "One-sided Fisher test, not adjusted for the number of rules"],
  ["leverage", "Leverage", "Support beyond what independence would give"],
  ["improvement", "Improvement", "Confidence gained over the best simpler rule"],
  ["conviction", "Conviction", "How much more often the rule would fail under independence"],
  ["odds_ratio", "Odds ratio", "The odds of the right side with the left, over its odds without"],
  ["phi", "Phi", "The correlation of the two sides"],
  ["chi_squared", "Chi-squared", "The distance of the 2×2 table from independence"],
  ["jaccard", "Jaccard", "The share with both sides among those with either"],
  ["cosine", "Cosine", "The geometric mean of the confidence in each direction"],
  ["kulczynski", "Kulczynski", "The mean of the confidence in each direction"],
  ["imbalance", "Imbalance", "How unequal the counts of the two sides are"],
  ["certainty", "Certainty", "The share of the possible gain in confidence that is reached"],
  ["zhang", "Zhang", "From −1, never together, to 1, only together"],
];
const SEGMENTS_SHOWN = 8;

/**
 * @param {Dataset} dataset
 * @param {URLSearchParams} params
 * @param {AbortSignal} signal
 */
export async function ruleDetail(dataset, params, signal) {
  const [antecedent, consequent] = [params.getAll("if"), params.getAll("then")];
  const request = merge(pick(params, ["where", "target"]), { antecedent, consequent });
  const evidence = merge(pick(params, ["where"]), { include: [...antecedent, ...consequent] });
  /** @type {Evaluation} */
  const rule = await get(datasetUrl(dataset.id, "evaluate", request), signal);
  const noun = unit(dataset);
  const curl = curlButton(() => [
    { about: "The rule", url: datasetUrl(dataset.id, "evaluate", request) },
    { about: "Its transactions", url: datasetUrl(dataset.id, "transactions", evidence) },
  ]);
  const measures = MEASURES.map(([name, label, title]) =>
    h(
      "div",
      { title },
      h("dt", {}, label),
      h("dd", {}, name === "p_value" && rule[name] === 0 ? "< 1e-300" : decimal(rule[name])),
    ),
  );
  return h(
    "div.stack",
    {},
    h("p.statement", {}, itemList(rule.antecedent), icon("arrow"), itemList(rule.consequent)),
    sentence(rule, noun, params.getAll("where")),
    figures([
      ["Count", integer(rule.count)],
      ["Support", percent(rule.support)],
      ["Confidence", percent(rule.confidence)],
      ["Lift", times(rule.lift)],
    ]),
    card({ title: `How the ${noun}s divide`, action: curl }, contingency(rule)),
    segments(dataset, request, signal),
    card({ title: "Measures" }, h("dl.facts.paired", {}, ...measures)),
    card({ title: `The ${noun}s behind it` }, transactionList(dataset, evidence, 5, signal)),
  );
}

/**
 * @param {Evaluation} rule
 * @param {string} noun
 * @param {string[]} segment
 */
const sentence = (rule, noun, segment) =>
  h(
    "p.lead",
    {},
    segment.length ? `Where ${segment.join(", ")}: of the ` : "Of the ",
    `${counted(rule.antecedent_count, noun)} with `,
    ...namesInWords(rule.antecedent),
    `, ${percent(rule.confidence)} also have `,
    ...namesInWords(rule.consequent),
    `, against ${percent(rule.consequent_count / rule.transactions)} of all ${noun}s.`,
  );

/** @param {Evaluation} rule */
function contingency({ antecedent, consequent, count, antecedent_count, consequent_count, transactions }) {
  const rows = [
    { label: `With ${antecedent.join(" + ")}`, hits: count, all: antecedent_count },
    { label: "Without", hits: consequent_count - count, all: transactions - antecedent_count },
    { label: "All", hits: consequent_count, all: transactions },
  ];
  return table(
    "Contingency table",
    [
      { title: "", cell: ({ label }) => label },
      { title: `With ${consequent.join(" + ")}`, numeric: true, cell: ({ hits }) => integer(hits) },
      { title: "Without", numeric: true, cell: ({ hits, all }) => integer(all - hits) },
      { title: "All", numeric: true, cell: ({ all }) => integer(all) },
    ],
    rows,
  );
}

/**
 * The rule within each value of a column, if the dataset has one to divide by.
 * @param {Dataset} dataset
 * @param {URLSearchParams} request
 * @param {AbortSignal} lifetime
 */
function segments(dataset, request, lifetime) {
  const items = [...request.getAll("antecedent"), ...request.getAll("consequent")];
  const columns = dataset.columns.filter(
    ({ name, values }) => values.length > 1 && !items.some((item) => item.startsWith(`${name}=`)),
  );
  if (columns.length === 0) return null;
  const list = region(lifetime);
  /** @param {string} by */
  const divide = (by) =>
    list.load(async (signal) => {
      /** @type {Evaluation} */
      const { segments = [] } = await get(datasetUrl(dataset.id, "evaluate", merge(request, { by })), signal);
      return segmentTable(
        by,
        segments.toSorted((a, b) => b.transactions - a.transactions),
      );
    });
  // The column with the fewest values has the most evidence in each.
  const first = columns.reduce((a, b) => (b.values.length < a.values.length ? b : a)).name;
  const action = select(
    columns.map(({ name }) => [name, name]),
    first,
    divide,
  );
  action.ariaLabel = "Divide by";
  divide(first);
  return card({ title: "By segment", action }, list.element);
}

/**
 * @param {string} by
 * @param {Segment[]} all
 */
function segmentTable(by, all) {
  /** @type {Column<Segment>[]} */
  const columns = [
    { title: by, cell: ({ segment }) => segment },
    { title: "Transactions", numeric: true, minor: true, cell: ({ transactions }) => integer(transactions) },
    {
      title: "Count",
      numeric: true,
      cell: (row) => `${integer(row.count)} of ${integer(row.antecedent_count)}`,
    },
    {
      title: "Confidence",
      numeric: true,
      cell: ({ confidence }) => h("span.score", {}, bar(confidence), percent(confidence)),
    },
    { title: "Lift", numeric: true, cell: ({ lift }) => times(lift) },
  ];
  const element = h("div");
  /** @param {number} offset */
  function turn(offset) {
    const data = all.slice(offset, offset + SEGMENTS_SHOWN);
    fill(
      element,
      table("Segments", columns, data),
      pager({ data, offset, limit: SEGMENTS_SHOWN, total: all.length }, turn),
    );
  }
  turn(0);
  return element;
}
