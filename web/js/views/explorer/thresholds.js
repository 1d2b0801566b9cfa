// Sliders for support, confidence and lift, which count the results of a value before it is chosen.

import { ApiError, hasCode } from "../../api/client.js";
import { h } from "../../lib/dom.js";
import { labelOf } from "../../lib/labels.js";
import { refine } from "../../lib/route.js";
import { delay, latestOnly } from "../../lib/tasks.js";
import { field, input, showValue } from "../../ui/controls.js";
/** @import { Changes } from "../../lib/query.js" */

/**
 * @typedef {object} Threshold
 * @property {string[]} names The parameters that it sets.
 * @property {string} placeholder
 * @property {string} about
 * @property {string[]} stops What the slider offers, as one would type it, in ascending order.
 * @property {(text: string) => number} size Puts any typed value on the scale of the stops.
 * @property {(text: string) => Changes} changes
 */

/** @typedef {(changes: Changes, signal: AbortSignal) => Promise<string>} Preview Says what the changes would give. */

const DRAG_PAUSE_MS = 120;
const ROUND_NUMBERS = [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8];

/** A share typed as `0.6` or `60%`. @param {string} text */
const share = (text) => (text.endsWith("%") ? Number(text.slice(0, -1)) / 100 : Number(text));

/** A typed number as the API spells it. What is no number is sent too, and refused. @param {string} text */
const spelled = (text) => text.replace(",", ".").replace(/\s+%$/, "%");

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
 * @param {string} noun
 * @returns {Threshold}
 */
export function support(transactions, noun) {
  /** @param {string} text */
  const isCount = (text) => /^(\d+|[1-9]\d{0,2}(,\d{3})+)$/.test(text);
  return {
    names: ["min_support", "min_count"],
    placeholder: "Auto",
    about: `A share (2%) or a number of ${noun}s (50).`,
    stops: roundNumbers(Math.max(1e-4, 100 / transactions()), 100).map((percent) => `${percent}%`),
    size: (text) => (isCount(text) ? Number(text) / transactions() : share(text)),
    changes: (text) => ({
      min_count: isCount(text) ? text.replaceAll(",", "") : null,
      min_support: isCount(text) ? null : spelled(text),
    }),
  };
}

/** @type {Threshold} */
export const CONFIDENCE = {
  names: ["min_confidence"],
  placeholder: "0%",
  about: "How often “then” comes with “if”.",
  stops: Array.from({ length: 101 }, (_, percent) => `${percent}%`),
  size: share,
  changes(typed) {
    const text = spelled(typed);
    return { min_confidence: share(text) === 0 ? null : Number(text) > 1 ? `${text}%` : text };
  },
};

/** @type {Threshold} */
export const LIFT = {
  names: ["min_lift"],
  placeholder: "0",
  about: "2 is twice as often as usual.",
  stops: [0, ...roundNumbers(1, 100)].map(String),
  size: parseFloat,
  changes: (text) => ({ min_lift: text === "0" ? null : spelled(text) }),
};

/** @param {unknown} error */
function whyUncounted(error) {
  if (["too_many_results", "time_limit"].some((code) => hasCode(error, code))) return "Too many to count";
  return `Not counted: ${error instanceof ApiError ? error.problem.title.toLowerCase() : error}`;
}

/**
 * @param {Threshold} threshold
 * @param {Preview} preview
 * @param {AbortSignal} lifetime
 */
export function thresholdControl({ names, placeholder, about, stops, size, changes }, preview, lifetime) {
  const label = labelOf(names[0]);
  const nextSignal = latestOnly(lifetime);
  const outcome = h("output");
  const box = input({ type: "text", placeholder }, (text) => refine(changes(text)));
  const slider = h("input", { type: "range", ariaLabel: `${label} slider`, max: String(stops.length - 1) });

  const paint = () =>
    slider.style.setProperty("--filled", `${(100 * slider.valueAsNumber) / (stops.length - 1)}%`);

  slider.oninput = async () => {
    const signal = nextSignal();
    paint();
    box.value = slider.ariaValueText = stops[slider.valueAsNumber];
    outcome.value = "Counting…";
    await delay(DRAG_PAUSE_MS);
    const gives = await preview(changes(box.value), signal).catch(whyUncounted);
    if (!signal.aborted) outcome.value = gives;
  };
  slider.onchange = () => {
    nextSignal();
    outcome.value = about;
    refine(changes(stops[slider.valueAsNumber]));
  };

  const element = field(label, box);
  element.classList.add("threshold");
  element.append(slider, outcome);
  return {
    element,
    /** @param {URLSearchParams} params */
    show(params) {
      const text = names.flatMap((name) => params.getAll(name))[0] ?? "";
      showValue(box, text);
      slider.valueAsNumber = Math.max(
        0,
        stops.findLastIndex((stop) => size(stop) <= size(text)),
      );
      slider.ariaValueText = text || placeholder;
      outcome.value = about;
      paint();
    },
  };
}
