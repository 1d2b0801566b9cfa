// Sliders for support, confidence and lift, which count the results of a value before it is chosen.

import { h } from "../../lib/dom.js";
import { delay, latestOnly } from "../../lib/tasks.js";
import { field, input } from "../../ui/controls.js";
/** @import { Changes } from "../../lib/query.js" */

/**
 * @typedef {object} Threshold
 * @property {string} label
 * @property {string} about
 * @property {string[]} stops What the slider offers, as one would type it, in ascending order.
 * @property {(text: string) => number} size Puts any typed value on the scale of the stops.
 * @property {(text: string) => Changes} changes
 */

const DRAG_PAUSE_MS = 120;
const ROUND_NUMBERS = [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8];

/** A share typed as `0.6` or `60%`. @param {string} text */
const share = (text) => parseFloat(text) / (text.endsWith("%") ? 100 : 1);

/**
 * Round numbers from `low` to `high`, about evenly spaced on a logarithmic scale.
 * @param {number} low
 * @param {number} high
 */
const roundNumbers = (low, high) =>
  Array.from({ length: 10 }, (_, power) => ROUND_NUMBERS.map((number) => Number(`${number}e${power - 7}`)))
    .flat()
    .filter((number) => number >= low && number <= high);

/**
 * A whole number is a count of transactions; anything else is a share of them.
 * @param {() => number} transactions
 * @returns {Threshold}
 */
export function support(transactions) {
  /** @param {string} text */
  const isCount = (text) => /^\d+$/.test(text);
  return {
    label: "Minimum support",
    about: "A share (2%), a count (50), or blank.",
    stops: roundNumbers(Math.max(1e-4, 100 / transactions()), 100).map((percent) => `${percent}%`),
    size: (text) => (isCount(text) ? Number(text) / transactions() : share(text)),
    changes: (text) => ({ min_count: isCount(text) ? text : null, min_support: isCount(text) ? null : text }),
  };
}

/** @type {Threshold} */
export const CONFIDENCE = {
  label: "Minimum confidence",
  about: "How often “then” comes with “if”.",
  stops: Array.from({ length: 101 }, (_, percent) => `${percent}%`),
  size: share,
  changes: (text) => ({
    min_confidence: share(text) === 0 ? null : share(text) > 1 && !text.endsWith("%") ? `${text}%` : text,
  }),
};

/** @type {Threshold} */
export const LIFT = {
  label: "Minimum lift",
  about: "2 is twice as often as usual.",
  stops: [0, ...roundNumbers(1, 100)].map(String),
  size: parseFloat,
  changes: (text) => ({ min_lift: text === "0" ? null : text }),
};

/**
 * @param {Threshold} threshold
 * @param {object} explorer
 * @param {(changes: Changes, signal: AbortSignal) => Promise<string>} explorer.preview Says what the changes would give.
 * @param {(changes: Changes) => void} explorer.apply
 * @param {AbortSignal} explorer.lifetime
 */
export function thresholdControl({ label, about, stops, size, changes }, { preview, apply, lifetime }) {
  const nextSignal = latestOnly(lifetime);
  const outcome = h("output");
  const box = input({ type: "text", placeholder: "Auto" }, (text) => apply(changes(text)));
  const slider = h("input", { type: "range", ariaLabel: `${label} slider`, max: String(stops.length - 1) });

  const paint = () =>
    slider.style.setProperty("--filled", `${(100 * slider.valueAsNumber) / (stops.length - 1)}%`);

  slider.oninput = async () => {
    const signal = nextSignal();
    paint();
    box.value = slider.ariaValueText = stops[slider.valueAsNumber];
    outcome.value = "Counting…";
    await delay(DRAG_PAUSE_MS);
    const gives = await preview(changes(box.value), signal).catch(() => "Too many to count");
    if (!signal.aborted) outcome.value = gives;
  };
  slider.onchange = () => {
    nextSignal();
    outcome.value = about;
    apply(changes(stops[slider.valueAsNumber]));
  };

  const element = field(label, box);
  element.classList.add("threshold");
  element.append(slider, outcome);
  return {
    element,
    isBlank: () => box.value === "",
    /**
     * @param {string | null} text What the user set.
     * @param {string} implied What holds otherwise, if the user set nothing.
     * @param {string} [remark]
     */
    set(text, implied, remark = about) {
      box.value = text ?? "";
      box.placeholder = implied;
      slider.valueAsNumber = Math.max(
        0,
        stops.findLastIndex((stop) => size(stop) <= size(text ?? implied)),
      );
      slider.ariaValueText = text ?? implied;
      outcome.value = remark;
      paint();
    },
  };
}
