// How a chart's marks stand for results: their colour, and their link to the table.

import { h } from "../lib/dom.js";
import { brief, integer, percent, times } from "../lib/format.js";
import { caption, detailHref, isRule } from "../lib/results.js";
import { tooltip } from "./frame.js";
/** @import { Result } from "../api/types.js" */

/** @typedef {{ result: Result, x: number, y: number }} Mark */

/**
 * The result that is pointed at, in the table or in the chart. Each sets its listener when it is drawn.
 * @typedef {{ inTable: (result?: Result) => void, inChart: (result?: Result) => void }} Spotlight
 */

const SHADES = 5;
const REACH_PX = 18;

/**
 * Shades by lift, in bands of about equal numbers of rules. A lift under 1 is grey.
 * @param {Result[]} results
 */
export function liftShades(results) {
  const lifts = results.filter(isRule).map((rule) => rule.lift);
  const raised = lifts.filter((lift) => lift >= 1).sort((a, b) => a - b);
  const quantiles = Array.from(
    { length: SHADES },
    (_, band) => raised[Math.floor((band * raised.length) / SHADES)],
  );
  const floors = raised.length ? [...new Set(quantiles.map((lift) => Math.floor(lift * 10) / 10))] : [];
  /** @param {number} band */
  const shade = (band) => `shade-${band < 0 ? "low" : band + SHADES - floors.length}`;
  const swatches = floors.map((floor, band) => h(`span.swatch.${shade(band)}`, {}, `${brief(floor)}+`));
  if (raised.length < lifts.length) swatches.unshift(h(`span.swatch.${shade(-1)}`, {}, "under 1"));
  return {
    /** @param {Result} result */
    of: (result) =>
      isRule(result) ? shade(floors.findLastIndex((floor) => floor <= result.lift)) : "shade-2",
    legend: lifts.length > 0 && h("span.legend", {}, "Lift", ...swatches),
  };
}

/** @param {Result} result */
const summary = (result) =>
  isRule(result)
    ? `Count ${integer(result.count)} · confidence ${percent(result.confidence)} · lift ${times(result.lift)}`
    : `Count ${integer(result.count)} · support ${percent(result.support)}`;

/**
 * Makes the mark nearest the pointer show its tooltip, light its table row and open on a click.
 * @param {SVGSVGElement} plot
 * @param {Mark[]} marks
 * @param {Spotlight} spotlight
 * @returns {HTMLElement} The tooltip, to be placed beside the plot.
 */
export function makeInteractive(plot, marks, spotlight) {
  const tip = tooltip(plot.width.baseVal.value);

  /** @param {MouseEvent} event */
  function nearest(event) {
    if (event.target instanceof Element && event.target.closest("a")) return undefined;
    const { left, top } = plot.getBoundingClientRect();
    /** @param {Mark} mark */
    const distance = ({ x, y }) => Math.hypot(left + x - event.clientX, top + y - event.clientY);
    const best = marks.reduce((a, b) => (distance(b) < distance(a) ? b : a));
    return distance(best) <= REACH_PX ? best : undefined;
  }

  /** @param {Mark} [mark] */
  function point(mark) {
    if (mark) tip.show(mark, caption(mark.result), summary(mark.result));
    else tip.hide();
    plot.classList.toggle("pointing", Boolean(mark));
    spotlight.inChart(mark?.result);
    spotlight.inTable(mark?.result);
  }

  plot.onpointermove = (event) => point(nearest(event));
  plot.onpointerleave = () => point();
  plot.onclick = (event) => {
    const mark = nearest(event);
    if (mark) location.hash = detailHref(mark.result);
  };
  return tip.element;
}

/**
 * Says how much of the result a chart shows.
 * @param {number} shown
 * @param {number} total
 */
export const coverage = (shown, total) =>
  shown < total
    ? `Showing the first ${integer(shown)} of ${integer(total)}, in the table's order.`
    : `Showing all ${integer(total)}.`;
