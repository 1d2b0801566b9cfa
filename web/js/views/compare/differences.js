// A page of differences, as sentences and as one chart.

import { dumbbells } from "../../charts/dumbbells.js";
import { h } from "../../lib/dom.js";
import { brief, capitalized, counted, integer, isolated, percent, times } from "../../lib/format.js";
import { caption, detailHref } from "../../lib/results.js";
import { leadingTo, offsetParam } from "../../lib/route.js";
import { card, namesInWords } from "../../ui/parts.js";
import { defaultsNote, emptyState, noteList } from "../../ui/states.js";
import { pager } from "../../ui/table.js";
/** @import { Comparison, Difference, Measures } from "../../api/types.js" */

/** @typedef {{ a: string, b: string, noun: string }} Words What the sets and their transactions are called. */

/** Of the rows whose adjusted p-value is below this, about this share is chance. */
const FALSE_DISCOVERY_RATE = 0.05;

/** @param {Difference} row */
const isSure = (row) => row.p_adjusted < FALSE_DISCOVERY_RATE;

/**
 * What the service tests a rule by, with the same half added to each cell. Lift may point the other way, since it
 * also moves with how well each side sells.
 * @param {Measures} measures
 * @param {number} transactions
 */
const oddsRatio = ({ count, antecedent_count, consequent_count }, transactions) =>
  ((count + 0.5) * (transactions - antecedent_count - consequent_count + count + 0.5)) /
  ((antecedent_count - count + 0.5) * (consequent_count - count + 0.5));

/**
 * @param {Comparison} page
 * @param {Words} words
 */
export function differences(page, words) {
  const chosen = noteList(defaultsNote(page.defaults));
  if (page.data.length === 0)
    return card(
      { title: "What differs" },
      emptyState("There is nothing here to compare", chosen),
      pager(page, offsetParam),
    );
  const isRatio = !("items" in page.data[0]);
  const rows = page.data.map((row) => ({
    name: caption(row, isolated),
    a: isRatio ? oddsRatio(row.a, page.transactions_a) : row.a.support,
    b: isRatio ? oddsRatio(row.b, page.transactions_b) : row.b.support,
    isFaint: !isSure(row),
  }));
  const about =
    page.offset === 0 && !isSure(page.data[0])
      ? "Nothing differs by more than chance could explain. These come closest."
      : "The surest differences come first.";
  const legend = h(
    "span.legend",
    {},
    h("span.swatch.set-a", {}, capitalized(words.a)),
    h("span.swatch.set-b", {}, capitalized(words.b)),
  );
  const scale = isRatio
    ? {
        title: "How closely tied",
        about:
          "How many times the left side multiplies the odds of the right. The tick is 1, no tie; the scale is logarithmic.",
      }
    : { title: `Share of ${words.noun}s` };
  return h(
    "div.split",
    {},
    card(
      { title: "What differs", about },
      h("ol.findings", {}, ...page.data.map((row) => h("li", {}, finding(row, page, words)))),
      pager(page, offsetParam),
      chosen,
    ),
    card(scale, legend, dumbbells(rows, { format: isRatio ? times : percent, isRatio })),
  );
}

/**
 * @param {Difference} row
 * @param {Comparison} page
 * @param {Words} words
 */
function finding(row, page, words) {
  const { claim, evidence } = "items" in row ? aboutItems(row, page, words) : aboutRule(row, page, words);
  const badge = isSure(row)
    ? h(`span.badge.set-${row.z > 0 ? "a" : "b"}`, {}, change(row))
    : h("span.badge.unsure", {}, "May be chance");
  return leadingTo(
    () => detailHref(row),
    h("a", {}, h("div", {}, h("p", {}, ...claim), ...evidence.map((line) => h("p.muted", {}, line))), badge),
  );
}

/** How the first set stands to the second. @param {Difference} row */
function change({ a, b, z, ...pattern }) {
  if (!("items" in pattern)) return z > 0 ? "Closer" : "Looser";
  if (a.count === 0 || b.count === 0) return z > 0 ? "Only in the first" : "Only in the second";
  const ratio = a.support / b.support;
  if (ratio >= 2) return `${brief(ratio)}× as often`;
  return `${percent(Math.abs(ratio - 1))} ${ratio > 1 ? "more" : "less"} often`;
}

/**
 * @param {Difference & { items: string[] }} row
 * @param {Comparison} page
 * @param {Words} words
 */
const aboutItems = ({ items, a, b }, { transactions_a, transactions_b }, words) => ({
  claim: [
    ...namesInWords(items),
    `${items.length > 1 ? " are together" : " is"} in ${percent(a.support)} of ${words.noun}s in ${words.a}, against ${percent(b.support)} in ${words.b}.`,
  ],
  evidence: [
    `${integer(a.count)} of ${counted(transactions_a, words.noun)}, against ${integer(b.count)} of ${integer(transactions_b)}.`,
  ],
});

/**
 * @param {Difference & import("../../api/types.js").Sides} row
 * @param {Comparison} page
 * @param {Words} words
 */
function aboutRule({ antecedent, consequent, a, b, z }, { transactions_a, transactions_b }, words) {
  /** @type {(set: Measures, transactions: number) => string} */
  const without = ({ count, antecedent_count, consequent_count }, transactions) =>
    percent(
      transactions > antecedent_count ? (consequent_count - count) / (transactions - antecedent_count) : null,
    );
  const [left, right] = [antecedent, consequent].map((side) => side.map(isolated).join(" + "));
  const degree = z === 0 ? "as closely" : z > 0 ? "more closely" : "less closely";
  return {
    claim: [
      ...namesInWords(antecedent),
      ` ${antecedent.length > 1 ? "are" : "is"} ${degree} tied to `,
      ...namesInWords(consequent),
      ` in ${words.a} ${z === 0 ? "as" : "than"} in ${words.b}.`,
    ],
    evidence: [
      `${capitalized(words.a)}: ${right} is in ${percent(a.confidence)} of the ${counted(a.antecedent_count, words.noun)} with ${left}, and in ${without(a, transactions_a)} of those without.`,
      `${capitalized(words.b)}: in ${percent(b.confidence)} of the ${integer(b.antecedent_count)} with it, and in ${without(b, transactions_b)} of those without.`,
    ],
  };
}
