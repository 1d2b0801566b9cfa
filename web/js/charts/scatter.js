// Rules by support and confidence, coloured by lift; itemsets by support and size.

import { h, svg } from "../lib/dom.js";
import { brief, integer } from "../lib/format.js";
import { identity, isRule } from "../lib/results.js";
import { axes, linearScale, responsive, spreadScale } from "./frame.js";
import { coverage, liftShades, makeInteractive } from "./marks.js";
/** @import { Result, ResultPage } from "../api/types.js" */
/** @import { Spotlight } from "./marks.js" */

const HEIGHT = 320;

/** @param {number} share */
const tickPercent = (share) => `${brief(share * 100)}%`;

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
 * @param {ResultPage} page
 * @param {Spotlight} spotlight
 */
export const scatter = ({ data, total }, spotlight) =>
  responsive((width) => {
    const ofRules = isRule(data[0]);
    const box = { left: 52, right: width - 18, top: 32, bottom: HEIGHT - 46 };
    const x = spreadScale(extent(data.map((result) => result.support)), [box.left, box.right]);
    const y = linearScale(extent(data.map(level)), [box.bottom, box.top], ofRules ? 0 : 1);
    const marks = data.map((result, index) => ({
      result,
      x: x.at(result.support),
      y: y.at(level(result, index)),
    }));
    const shades = liftShades(data);
    const r = data.length > 300 ? 3 : 4.5;
    const ring = svg("circle", { class: "ring", r: r + 4, visibility: "hidden" });
    const plot = svg(
      "svg",
      { width, height: HEIGHT, role: "img", "aria-label": "Scatter plot of the results in the table" },
      axes(
        box,
        { scale: x, format: tickPercent, title: x.logarithmic ? "Support (log scale)" : "Support" },
        {
          scale: y,
          format: ofRules ? tickPercent : integer,
          title: ofRules ? "Confidence" : "Items in the set",
        },
      ),
      // The table's first rows are drawn last, on top.
      ...marks
        .toReversed()
        .map(({ result, x, y }) => svg("circle", { class: `dot ${shades.of(result)}`, cx: x, cy: y, r })),
      ring,
    );

    const byIdentity = new Map(marks.map((mark) => [identity(mark.result), mark]));
    spotlight.inChart = (result) => {
      const mark = result && byIdentity.get(identity(result));
      ring.setAttribute("visibility", mark ? "visible" : "hidden");
      if (mark) ring.setAttribute("transform", `translate(${mark.x} ${mark.y})`);
    };
    const tip = makeInteractive(plot, marks, spotlight);
    return [plot, tip, h("figcaption", {}, coverage(data.length, total), shades.legend)];
  });
