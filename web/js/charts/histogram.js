// How many transactions there are of each size.

import { compact, counted, integer, percent } from "../lib/format.js";
import { columnChart } from "./columns.js";
/** @import { LengthCount } from "../api/types.js" */

const MOST_BARS = 30;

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
export function histogram(lengths, unit) {
  const total = lengths.reduce((sum, { count }) => sum + count, 0);
  const pillars = binned(lengths).map(({ from, to, count, open }) => ({
    value: count,
    label: `${from}${open ? "+" : ""}`,
    tip: [
      from === to ? counted(from, "item") : `${integer(from)} to ${counted(to, "item")}`,
      `${counted(count, unit)} · ${percent(count / total)}`,
    ],
  }));
  return columnChart(pillars, {
    name: `Histogram of ${unit} sizes`,
    format: compact,
    title: `Items in the ${unit}`,
    smallestStep: 1,
  });
}
