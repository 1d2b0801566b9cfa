// How many transactions there are of each size.

import { svg } from "../lib/dom.js";
import { counted, integer, percent } from "../lib/format.js";
import { axes, linearScale, responsive, tooltip } from "./frame.js";
/** @import { LengthCount } from "../api/types.js" */

const HEIGHT = 210;
const MOST_BARS = 30;
const compact = new Intl.NumberFormat("en-US", { notation: "compact" });

/**
 * The size that a `share` of the transactions do not exceed.
 * @param {LengthCount[]} lengths In ascending order.
 * @param {number} share
 */
export function quantile(lengths, share) {
  let left = share * lengths.reduce((sum, { count }) => sum + count, 0);
  return lengths.find(({ count }) => (left -= count) <= 0)?.length ?? 0;
}

/** Bins of equal width; the last also takes the few sizes far above the rest. @param {LengthCount[]} lengths */
function binned(lengths) {
  const [low, high, longest] = [lengths[0].length, quantile(lengths, 0.98), quantile(lengths, 1)];
  const step = Math.ceil((high - low + 1) / MOST_BARS);
  const bins = Array.from({ length: Math.floor((high - low) / step) + 1 }, (_, index) => {
    const from = low + index * step;
    return { from, to: from + step - 1, count: 0, open: false };
  });
  const last = bins[bins.length - 1];
  Object.assign(last, { to: longest, open: longest > last.to });
  for (const { length, count } of lengths) (bins[Math.floor((length - low) / step)] ?? last).count += count;
  return bins;
}

/**
 * @param {LengthCount[]} lengths
 * @param {string} unit
 */
export const histogram = (lengths, unit) =>
  responsive((width) => {
    const bins = binned(lengths);
    const total = bins.reduce((sum, { count }) => sum + count, 0);
    const box = { left: 42, right: width - 6, top: 10, bottom: HEIGHT - 46 };
    const band = (box.right - box.left) / bins.length;
    const thickness = Math.min(band * 0.8, 48);
    const every = Math.ceil(40 / band);
    const x = {
      at: (/** @type {number} */ index) => box.left + (index + 0.5) * band,
      ticks: [...bins.keys()].filter(
        (index) => index === bins.length - 1 || (index % every === 0 && index + every < bins.length),
      ),
    };
    const y = linearScale([0, Math.max(...bins.map(({ count }) => count))], [box.bottom, box.top], 1);
    const tip = tooltip(width);
    const bars = bins.map(({ from, to, count }, index) => {
      const top = { x: x.at(index), y: y.at(count) };
      const shape = {
        x: top.x - thickness / 2,
        y: top.y,
        width: thickness,
        height: box.bottom - top.y,
        rx: 2,
      };
      const column = svg("rect", { class: "column", ...shape });
      const sizes = from === to ? counted(from, "item") : `${integer(from)} to ${counted(to, "item")}`;
      column.onpointerenter = () =>
        tip.show(top, sizes, `${counted(count, unit)} · ${percent(count / total)}`);
      column.onpointerleave = tip.hide;
      return column;
    });
    const plot = svg(
      "svg",
      { width, height: HEIGHT, role: "img", "aria-label": `Histogram of ${unit} sizes` },
      axes(
        box,
        {
          scale: x,
          format: (index) => `${bins[index].from}${bins[index].open ? "+" : ""}`,
          title: `Items in the ${unit}`,
        },
        { scale: y, format: compact.format },
      ),
      ...bars,
    );
    return [plot, tip.element];
  });
