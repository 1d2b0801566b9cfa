// How a chart's marks stand for results: their colour, and their link to the table.

import { h } from "../lib/dom.js";
import { brief, integer, isolated, percent, times } from "../lib/format.js";
import { caption, detailHref, isRule } from "../lib/results.js";
import { tooltip } from "./frame.js";
/** @import { Result } from "../api/types.js" */

/** @typedef {{ x: number, y: number }} Point */

/**
 * A line between two points, or a dot if they are the same.
 * @typedef {object} Mark
 * @property {Result} result
 * @property {Point} from
 * @property {Point} to
 * @property {number} others How many more results it stands for.
 */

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
 * The point of a mark that is closest to `point`.
 * @param {Mark} mark
 * @param {Point} point
 */
function closest({ from, to }, { x, y }) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const along = Math.min(1, Math.max(0, ((x - from.x) * dx + (y - from.y) * dy) / (dx * dx + dy * dy || 1)));
  return { x: from.x + dx * along, y: from.y + dy * along };
}

/**
 * Makes the mark nearest the pointer show its tooltip, light its table row and open on a click.
 * @param {SVGSVGElement} plot
 * @param {Mark[]} marks
 * @param {Spotlight} spotlight
 * @returns {HTMLElement} The tooltip, to be placed beside the plot.
 */
export function makeInteractive(plot, marks, spotlight) {
  const tip = tooltip(() => plot.width.baseVal.value);

  /** @type {Mark | undefined} */
  let pointed;
  /** @type {Mark | undefined} */
  let pressed;

  /** @param {PointerEvent} event */
  function nearest(event) {
    if (event.target instanceof Element && event.target.closest("a")) return undefined;
    const { left, top } = plot.getBoundingClientRect();
    const pointer = { x: event.clientX - left, y: event.clientY - top };
    const hits = marks.map((mark) => {
      const at = closest(mark, pointer);
      return { mark, at, distance: Math.hypot(at.x - pointer.x, at.y - pointer.y) };
    });
    const best = hits.reduce((a, b) => (b.distance < a.distance ? b : a));
    return best.distance <= REACH_PX ? best : undefined;
  }

  /** @param {{ mark: Mark, at: Point }} [hit] */
  function point(hit) {
    pointed = hit?.mark;
    if (hit) {
      const { result, others } = hit.mark;
      const more = others ? [`And ${integer(others)} more here, further down the table`] : [];
      tip.show(hit.at, caption(result, isolated), summary(result), ...more);
    } else tip.hide();
    plot.classList.toggle("pointing", Boolean(hit));
    spotlight.inChart(pointed?.result);
    spotlight.inTable(pointed?.result);
  }

  plot.onpointermove = (event) => point(nearest(event));
  plot.onpointerleave = () => point();
  // A click has coarser coordinates than the pointer, so it opens what the tooltip names. A finger has none.
  plot.onpointerdown = (event) => void (pressed = pointed ?? nearest(event)?.mark);
  plot.onclick = () => {
    if (pressed) location.hash = detailHref(pressed.result);
    pressed = undefined;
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
