// What the charts share: sizing, scales, axes and the tooltip.

import { fill, h, svg } from "../lib/dom.js";
/** @import { Child } from "../lib/dom.js" */

/** @typedef {{ at: (value: number) => number, ticks: number[] }} Scale */
/** @typedef {{ scale: Scale, format: (value: number) => string, title?: string }} Axis */
/** @typedef {{ left: number, right: number, top: number, bottom: number }} Box */

/**
 * Draws at the real width, so that text keeps its size, and again when that changes.
 * @param {(width: number) => Child[]} draw
 */
export function responsive(draw) {
  const element = h("figure.chart");
  let drawnAt = 0;
  new ResizeObserver(([entry]) => {
    const width = Math.floor(entry.contentRect.width);
    if (width === 0 || width === drawnAt) return;
    drawnAt = width;
    // Drawing changes the height, which an observer may not do during its own call.
    requestAnimationFrame(() => fill(element, ...draw(width)));
  }).observe(element);
  return element;
}

/**
 * A scale from round numbers around `low` and `high` to the pixels `from` and `to`.
 * @param {[low: number, high: number]} domain
 * @param {[from: number, to: number]} pixels
 * @param {number} [smallestStep]
 * @returns {Scale}
 */
export function linearScale([low, high], [from, to], smallestStep = 0) {
  const rough = Math.max(
    (high - low || high || 1) / Math.min(6, Math.max(3, Math.abs(to - from) / 48)),
    smallestStep,
  );
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const last = Math.ceil(high / step - 1e-9);
  const first = Math.min(Math.floor(low / step + 1e-9), last - 1);
  return {
    at: (value) => from + ((value / step - first) / (last - first)) * (to - from),
    ticks: Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step),
  };
}

/**
 * Logarithmic when the values span a wide range, as supports crowd at their low end.
 * @param {[low: number, high: number]} domain
 * @param {[from: number, to: number]} pixels
 * @returns {Scale & { logarithmic?: true }}
 */
export function spreadScale([low, high], [from, to]) {
  if (high < low * 5) return linearScale([low, high], [from, to]);
  const [start, end] = [low / 1.08, high * 1.08];
  const roomy = (to - from) / Math.log10(end / start) > 160;
  const powers = Array.from({ length: 11 }, (_, exponent) => 10 ** -exponent);
  const ticks = powers.flatMap((power) => (roomy ? [1, 2, 5] : [1]).map((factor) => factor * power));
  return {
    at: (value) => from + (Math.log(value / start) / Math.log(end / start)) * (to - from),
    ticks: ticks.filter((tick) => tick >= start && tick <= end),
    logarithmic: true,
  };
}

/**
 * Grid lines, tick labels and titles around `box`.
 * @param {Box} box
 * @param {Axis} x
 * @param {Axis} y
 */
export function axes({ left, right, top, bottom }, x, y) {
  const rows = y.scale.ticks.flatMap((tick) => [
    svg("line", { x1: left, x2: right, y1: y.scale.at(tick), y2: y.scale.at(tick) }),
    svg("text", { x: left - 10, y: y.scale.at(tick) + 4, "text-anchor": "end" }, y.format(tick)),
  ]);
  const columns = x.scale.ticks.map((tick) =>
    svg("text", { x: x.scale.at(tick), y: bottom + 20, "text-anchor": "middle" }, x.format(tick)),
  );
  return svg(
    "g",
    { class: "axes" },
    ...rows,
    ...columns,
    svg("text", { class: "title", x: 0, y: top - 18 }, y.title),
    svg("text", { class: "title", x: (left + right) / 2, y: bottom + 40, "text-anchor": "middle" }, x.title),
  );
}

/** @param {() => number} width The chart's, which the tooltip stays inside. */
export function tooltip(width) {
  const element = h("div.tooltip", { hidden: true });
  return {
    element,
    /**
     * @param {{ x: number, y: number }} point
     * @param {string} title
     * @param {string[]} details
     */
    show({ x, y }, title, ...details) {
      fill(element, h("strong", {}, title), ...details.map((detail) => h("span", {}, detail)));
      element.hidden = false;
      const left = Math.max(0, Math.min(x - element.offsetWidth / 2, width() - element.offsetWidth));
      const above = y - element.offsetHeight - 14;
      element.style.translate = `${left}px ${above < 0 ? y + 14 : above}px`;
    },
    hide: () => void (element.hidden = true),
  };
}
