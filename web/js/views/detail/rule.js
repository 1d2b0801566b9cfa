// One rule in full: what it says, its value and trend, its 2×2 table, its segments, its measures and its evidence.

import { datasetUrl, get } from "../../api/client.js";
import { h } from "../../lib/dom.js";
import { counted, decimal, integer, isolated, money, percent, times } from "../../lib/format.js";
import { merge } from "../../lib/query.js";
import { baseline, identity, surprise, unit } from "../../lib/results.js";
import { apiParams, selection } from "../../lib/route.js";
import { curlButton } from "../../ui/curl.js";
import { icon } from "../../ui/icons.js";
import { card, facts, figures, itemList, namesInWords } from "../../ui/parts.js";
import { loaded } from "../../ui/region.js";
import { noteList } from "../../ui/states.js";
import { table } from "../../ui/table.js";
import { conditionsInWords } from "../selection.js";
import { segmentCard } from "./segments.js";
import { transactionList } from "./transactions.js";
import { trendCard } from "./trend.js";
/** @import { Dataset, Evaluation, InsightPage } from "../../api/types.js" */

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
const MOST_INSIGHTS = 200;
const LONGEST_HEADING = 32;

/**
 * @param {Dataset} dataset
 * @param {URLSearchParams} params
 * @param {AbortSignal} signal
 */
export async function ruleDetail(dataset, params, signal) {
  const [antecedent, consequent] = [params.getAll("if"), params.getAll("then")];
  const request = merge(selection(), { target: params.get("target"), antecedent, consequent });
  const evidence = merge(selection(), { include: [...antecedent, ...consequent] });
  /** @type {Evaluation} */
  const rule = await get(datasetUrl(dataset.id, "evaluate", request), signal);
  const noun = unit(dataset);
  const curl = curlButton(() => [
    { about: "The rule", url: datasetUrl(dataset.id, "evaluate", request) },
    { about: "Its transactions", url: datasetUrl(dataset.id, "transactions", evidence) },
  ]);
  const measures = facts(
    MEASURES.map(([name, label, about]) => [
      term(label, about),
      name === "p_value" && rule[name] === 0 ? "< 1e-300" : decimal(rule[name]),
    ]),
  );
  measures.classList.add("paired");
  return h(
    "div.stack",
    {},
    h("p.statement", {}, itemList(rule.antecedent), icon("arrow"), itemList(rule.consequent)),
    sentence(rule, dataset),
    headline(rule),
    params.has("insight") && loaded(signal, (signal) => expectation(dataset, rule, signal)),
    noteList(rule.notes ?? []),
    valueCard(rule, noun),
    trendCard(dataset, request, signal),
    card({ title: `How the ${noun}s divide`, action: curl }, contingency(rule)),
    segmentCard(dataset, request, signal),
    card({ title: "Measures" }, measures),
    card({ title: `The ${noun}s behind it` }, transactionList(dataset, evidence, 5, signal)),
  );
}

/** @param {Evaluation} rule */
export const headline = (rule) =>
  figures([
    ["Count", integer(rule.count)],
    ["Support", percent(rule.support)],
    ["Confidence", percent(rule.confidence)],
    ["Lift", times(rule.lift)],
  ]);

/**
 * Nothing if the dataset has no values.
 * @param {Evaluation} rule
 * @param {string} noun
 */
function valueCard({ value, consequent_value = 0, excess_value = null, count }, noun) {
  if (value === undefined) return null;
  return card(
    { title: "What it brings in" },
    facts([
      [term("Value", `Of its own items, in the ${counted(count, noun)} with all of them`), money(value)],
      [term("Of the right side", "Its part of that value"), money(consequent_value)],
      [
        term(
          "Beyond chance",
          "That part, less what unrelated items would give. It does not show that one sells the other.",
        ),
        money(excess_value),
      ],
    ]),
  );
}

/**
 * @param {string} label
 * @param {string} about
 */
const term = (label, about) => h("span", {}, h("strong", {}, label), h("small", {}, about));

/**
 * @param {Evaluation} rule
 * @param {Dataset} dataset
 */
export function sentence(rule, dataset) {
  const [noun, segment] = [unit(dataset), conditionsInWords(dataset, selection().getAll("where"))];
  const base =
    rule.transactions < dataset.transactions
      ? `the ${counted(rule.transactions, `selected ${noun}`)}`
      : `all ${noun}s`;
  return h(
    "p.lead",
    {},
    segment ? `Within ${segment}: of the ` : "Of the ",
    `${counted(rule.antecedent_count, noun)} with `,
    ...namesInWords(rule.antecedent),
    `, ${percent(rule.confidence)} also have `,
    ...namesInWords(rule.consequent),
    `, against ${percent(rule.consequent_count / rule.transactions)} of ${base}.`,
  );
}

/**
 * Why the insight that led here has another figure than the lift.
 * @param {Dataset} dataset
 * @param {Evaluation} rule
 * @param {AbortSignal} signal
 */
async function expectation(dataset, rule, signal) {
  const all = merge(apiParams(), { limit: MOST_INSIGHTS, offset: null });
  /** @type {InsightPage} */
  const { data } = await get(datasetUrl(dataset.id, "insights", all), signal);
  const insight = data.find((other) => identity(other) === identity(rule));
  if (!insight) return null;
  const noun = unit(dataset);
  const allowances = [
    noun === "basket" && "big baskets holding more of everything",
    rule.antecedent.length > 1 && "what the rule’s shorter forms already predict",
  ].filter(Boolean);
  const independent = (rule.antecedent_count * rule.consequent_count) / rule.transactions;
  const lift = `Lift compares these ${counted(rule.count, noun)} with the ${decimal(independent)} that unrelated items would give.`;
  const expected = allowances.length
    ? `“Expected” also allows for ${allowances.join(", and for ")}: ${baseline(insight)} would then give ${decimal(insight.expected_count)}.`
    : "For a pair in a table, “expected” does the same.";
  return card(
    { title: `${surprise(insight)}, and a lift of ${times(rule.lift)}` },
    h("p", {}, `${lift} ${expected}`),
  );
}

/**
 * @param {string[]} names
 * @param {string} side What to call them if they are too long for a heading.
 */
const heading = (names, side) =>
  `With ${names.join(" + ").length > LONGEST_HEADING ? side : names.map(isolated).join(" + ")}`;

/** @param {Evaluation} rule */
function contingency({ antecedent, consequent, count, antecedent_count, consequent_count, transactions }) {
  const rows = [
    { label: heading(antecedent, "the left side"), hits: count, all: antecedent_count },
    { label: "Without", hits: consequent_count - count, all: transactions - antecedent_count },
    { label: "All", hits: consequent_count, all: transactions },
  ];
  const element = table(
    "Contingency table",
    [
      { title: "", cell: ({ label }) => label },
      { title: heading(consequent, "the right side"), numeric: true, cell: ({ hits }) => integer(hits) },
      { title: "Without", numeric: true, cell: ({ hits, all }) => integer(all - hits) },
      { title: "All", numeric: true, cell: ({ all }) => integer(all) },
    ],
    rows,
  );
  element.classList.add("contingency");
  return element;
}
