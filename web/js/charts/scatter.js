// Rules by support and confidence, coloured by lift; itemsets by support and size.

import { h, svg } from "../lib/dom.js";
import { integer, roundPercent } from "../lib/format.js";
import { identity, isRule } from "../lib/results.js";
import { axes, linearScale, responsive, spreadScale } from "./frame.js";
import { coverage, liftShades, makeInteractive } from "./marks.js";
/** @import { Result, ResultPage } from "../api/types.js" */
/** @import { Mark, Point, Spotlight } from "./marks.js" */

const HEIGHT = 320;

/**
 * @param {number[]} values
 * @returns {[number, number]}
 */
const extent = (values) => [Math.min(...values), Math.max(...values)];

/**
 * Itemsets of one size are spread about their line by the golden ratio, so that they do not hide each other.
 * @param {Result} result
 * @param {number} index
 */
const level = (result, index) =>
  isRule(result) ? result.confidence : result.items.length + (((index * 0.618 + 0.5) % 1) - 0.5) * 0.5;

/**
 * One mark for each pixel that has results, standing for the first of them.
 * @param {Result[]} results
 * @param {Point[]} places
 */
function stacks(results, places) {
  /** @type {Map<string, Mark>} */
  const marks = new Map();
  places.forEach((place, index) => {
    const pixel = `${Math.round(place.x)} ${Math.round(place.y)}`;
    const stack = marks.get(pixel);
    if (stack) stack.others++;
    else marks.set(pixel, { result: results[index], from: place, to: place, others: 0 });
  });
  return [...marks.values()];
}

/**
 * @param {ResultPage} page
 * @param {Spotlight} spotlight
 */
export const scatter = ({ data, total }, spotlight) =>
  responsive((width) => {
    const ofRules = isRule(data[0]);
    const box = { left: 52, right: width - 18, top: 44, bottom: HEIGHT - 46 };
    const x = spreadScale(extent(data.map((result) => result.support)), [box.left, box.right]);
    const y = linearScale(extent(data.map(level)), [box.bottom, box.top], ofRules ? 0 : 1);
    const places = data.map((result, index) => ({ x: x.at(result.support), y: y.at(level(result, index)) }));
    const marks = stacks(data, places);
    const shades = liftShades(data);
    const r = data.length > 300 ? 3 : 4.5;
    const ring = svg("circle", { class: "ring", r: r + 4, visibility: "hidden" });
    const plot = svg(
      "svg",
      { width, height: HEIGHT, role: "img", "aria-label": "Scatter plot of the results in the table" },
      axes(
        box,
        { scale: x, format: roundPercent, title: x.logarithmic ? "Support (log scale)" : "Support" },
        {
          scale: y,
          format: ofRules ? roundPercent : integer,
          title: ofRules ? "Confidence" : "Items in the set",
        },
      ),
      // The table's first rows are drawn last, on top.
      ...marks.toReversed().map(({ result, from, others }) =>
        svg("circle", {
          class: `dot ${shades.of(result)}${others ? " stacked" : ""}`,
          cx: from.x,
          cy: from.y,
          r,
        }),
      ),
      ring,
    );

    const byIdentity = new Map(data.map((result, index) => [identity(result), places[index]]));
    spotlight.inChart = (result) => {
      const place = result && byIdentity.get(identity(result));
      ring.setAttribute("visibility", place ? "visible" : "hidden");
      if (place) ring.setAttribute("transform", `translate(${place.x} ${place.y})`);
    };
    const tip = makeInteractive(plot, marks, spotlight);
    const stacked = marks.length < data.length && " A dot with a halo stands for several.";
    return [plot, tip, h("figcaption", {}, coverage(data.length, total), stacked, shades.legend)];
  });
