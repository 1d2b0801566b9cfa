// The map itself: a table of lifts, shaded.

import { tooltip } from "../../charts/frame.js";
import { h, named } from "../../lib/dom.js";
import { counted, decimal, integer, isolated, times } from "../../lib/format.js";
import { leadingTo } from "../../lib/route.js";
/** @import { ItemCount, Rule } from "../../api/types.js" */

/** A lift says little if both the count and the count that chance would give are below this. */
const FEW = 5;
/** Each deeper shade starts this many times above the usual lift, or below 1. */
const STEPS = [1.1, 1.3, 1.7];
/** Up to this many columns, a cell has room for a second decimal. */
const ROOMY = 12;

/**
 * @param {{ items: ItemCount[], pairs: Rule[], transactions: number, noun: string }} map A pair that never occurs is absent.
 * @param {(row: string, column: string) => string} address
 */
export function grid({ items, pairs, transactions, noun }, address) {
  /** @param {string[]} names */
  const keyOf = (...names) => JSON.stringify(names.sort());
  const counts = new Map(pairs.map((pair) => [keyOf(...pair.antecedent, ...pair.consequent), pair.count]));
  const cells = items.map((row) =>
    items.map((column) => {
      if (row === column) return null;
      const count = counts.get(keyOf(row.item, column.item)) ?? 0;
      const expected = (row.count * column.count) / transactions;
      return {
        row: row.item,
        column: column.item,
        count,
        expected,
        lift: count / expected,
        isThin: Math.max(count, expected) < FEW,
      };
    }),
  );
  // Big baskets hold more of everything, which raises every lift. Green from 1 on would then be everywhere.
  const lifts = cells.flat().flatMap((cell) => (cell && !cell.isThin ? [cell.lift] : []));
  const usual = Math.max(1, lifts.sort((a, b) => a - b)[Math.floor(lifts.length / 2)] ?? 1);
  /** @param {number} lift */
  const shade = (lift) =>
    lift < 1
      ? `less-${STEPS.filter((step) => lift <= 1 / step).length}`
      : `more-${STEPS.filter((step) => lift >= usual * step).length}`;

  const places = items.length > ROOMY ? 1 : 2;
  const figure = h("figure.chart");
  const tip = tooltip(() => figure.clientWidth);

  /** @param {(typeof cells)[0][0]} cell */
  function box(cell) {
    if (!cell) return h("td");
    const { row, column, count, expected, lift, isThin } = cell;
    const title = `${isolated(row)} + ${isolated(column)}`;
    const details = `${counted(count, noun)}, where chance would give ${expected < 10 ? decimal(expected) : integer(expected)}`;
    const link = h(
      `a.${isThin ? "thin" : shade(lift)}`,
      { ariaLabel: `${title}: lift ${times(lift)}, ${details}` },
      isThin ? "·" : lift.toFixed(lift < 9.95 ? places : 0),
    );
    link.onpointerenter = link.onfocus = () => {
      const [own, outer] = [link, figure].map((element) => element.getBoundingClientRect());
      tip.show(
        { x: own.x + own.width / 2 - outer.x, y: own.y + 8 - outer.y },
        title,
        `Lift ${times(lift)}`,
        details,
      );
    };
    link.onpointerleave = link.onblur = tip.hide;
    return h(
      "td",
      {},
      leadingTo(() => address(row, column), link),
    );
  }

  /** @type {(scope: string, item: ItemCount) => HTMLElement} */
  const heading = (scope, { item }) => h("th", { scope, title: item }, h("span", {}, named(item)));
  const table = h(
    "table",
    { ariaLabel: "Lift of each pair" },
    h("thead", {}, h("tr", {}, h("td"), ...items.map((item) => heading("col", item)))),
    h("tbody", {}, ...cells.map((row, at) => h("tr", {}, heading("row", items[at]), ...row.map(box)))),
  );
  table.style.setProperty("--columns", `${items.length}`);
  const remarks = [
    usual >= STEPS[0] &&
      `Big ${noun}s hold more of everything, so green starts above the middle lift here, ${times(usual)}.`,
    cells.flat().some((cell) => cell?.isThin) && `A dot is too few ${noun}s to tell.`,
  ];
  const shades = ["less-3", "less-2", "less-1", "more-0", "more-1", "more-2", "more-3"];
  const legend = h("span.ramp", {}, "Apart", ...shades.map((name) => h(`span.${name}`)), "Together");
  figure.append(
    h("div.map", {}, table),
    tip.element,
    h("figcaption", {}, remarks.filter(Boolean).join(" "), legend),
  );
  return figure;
}
