// Chooses a period: the conditions on `time` among the values of `where`, or of another parameter like it.

import { daysIn, daysInWords, daysOf, lengthOf, periodOf, selectedDays, stepsOf } from "../lib/calendar.js";
import { h } from "../lib/dom.js";
import { listParam, refine, watchParams } from "../lib/route.js";
import { field } from "./controls.js";
import { openDialog } from "./dialog.js";
/** @import { Period } from "../api/types.js" */

const RECENT_DAYS = [7, 30, 90, 365];
const MOST_LISTED = 60;
const OTHER = "other";

/**
 * Puts a period, or none, in place of those that the parameter has.
 * @param {string} name
 * @param {Period} time
 * @param {string} period
 */
export function setPeriod(name, time, period) {
  const others = listParam(name)
    .values()
    .filter((condition) => !daysIn(condition, time));
  refine({ [name]: period ? [period, ...others] : others });
}

/** The recent days, and the newest years and months of the data. @param {Period} time */
function usualPeriods(time) {
  const all = daysOf(time);
  /** @type {(label: string, choices: string[][]) => HTMLElement[]} */
  const group = (label, choices) =>
    choices.length
      ? [h("optgroup", { label }, ...choices.map(([value, text]) => h("option", { value }, text)))]
      : [];
  /** @param {"year" | "month"} grain */
  function newest(grain) {
    const steps = stepsOf(all, grain).reverse().slice(0, MOST_LISTED);
    return steps.length > 1 ? steps.map(({ segment, label }) => [`time=${segment}`, label]) : [];
  }
  const recent = RECENT_DAYS.filter((days) => days < lengthOf(all));
  return [
    ...group(
      `Up to ${daysInWords({ from: all.to, to: all.to })}`,
      recent.map((days) => [`time=last:${days}d`, `Last ${days} days`]),
    ),
    ...group("Years", newest("year")),
    ...group("Months", newest("month")),
  ];
}

/**
 * @param {string} name
 * @param {Period} time
 */
function askForDates(name, time) {
  const days = selectedDays(listParam(name).values(), time);
  const [from, to] = [days.from, days.to].map((value) =>
    h("input", { type: "date", required: true, min: "1000-01-01", max: "8999-12-31", value }),
  );
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    const [first, last] = [from.value, to.value].sort();
    dialog.close();
    setPeriod(name, time, periodOf({ from: first, to: last }));
  }
  const dialog = openDialog(
    "modal",
    "Choose a period",
    h(
      "form.stack",
      { onsubmit },
      h("div.pair", {}, field("First day", from), field("Last day", to)),
      h("p.help", {}, `The data covers ${daysInWords(daysOf(time))}.`),
      h("div.actions", {}, h("button.button.primary", {}, "Use these dates")),
    ),
  );
}

/**
 * @param {string} name
 * @param {Period} time
 * @param {AbortSignal} lifetime
 */
export function periodField(name, time, lifetime) {
  /** Stands for a period that is not among the usual ones. */
  const unusual = h("option");
  const menu = h(
    "select",
    {},
    h("option", { value: "" }, "All time"),
    h("option", { value: OTHER }, "Other dates…"),
    ...usualPeriods(time),
  );
  function show() {
    const periods = listParam(name)
      .values()
      .flatMap((condition) => {
        const days = daysIn(condition, time);
        return days ? [{ condition, words: daysInWords(days) }] : [];
      });
    unusual.remove();
    unusual.value = menu.value = periods.map(({ condition }) => condition).join();
    if (menu.selectedIndex >= 0) return;
    unusual.text = periods.map(({ words }) => words).join(" or ");
    menu.prepend(unusual);
    unusual.selected = true;
  }
  menu.onchange = () => {
    if (menu.value !== OTHER) return setPeriod(name, time, menu.value);
    show();
    askForDates(name, time);
  };
  watchParams(lifetime, show);
  return field("Period", menu);
}
