// The bar that chooses the data, which is the same above every view.

import { exclusionSource, segmentSource } from "../api/names.js";
import { daysIn, daysInWords } from "../lib/calendar.js";
import { h } from "../lib/dom.js";
import { integer, isolated } from "../lib/format.js";
import { labelOf } from "../lib/labels.js";
import { NAMING, atLevel, otherLevels } from "../lib/levels.js";
import { unit } from "../lib/results.js";
import { SELECTION, currentRoute, listParam, refine, watchParams } from "../lib/route.js";
import { field, select, showValue } from "../ui/controls.js";
import { countField, namesField, otherParams } from "../ui/params.js";
import { periodField } from "../ui/period.js";
import { picker } from "../ui/picker.js";
/** @import { Dataset } from "../api/types.js" */

/**
 * @param {Dataset} dataset
 * @param {string[]} controlled The parameters that the view has controls of its own for.
 * @param {AbortSignal} lifetime
 */
export function selectionBar(dataset, controlled, lifetime) {
  const level = otherLevels(dataset).length > 0 && levelField(dataset, lifetime);
  const fields = h(
    "div.fields",
    {},
    ...conditionFields(dataset, "where", `All ${unit(dataset)}s`, lifetime),
    level,
    namesField("exclude", exclusionSource(dataset), "No item", lifetime),
    countField("max_transaction_length", lifetime, `Items per ${unit(dataset)}`),
  );
  // On a phone the fields would fill the first screen, so they fold into a line that says what they chose.
  const [summary, wide] = [h("summary"), matchMedia("(min-width: 721px)")];
  const bar = h("details", { open: wide.matches }, summary, fields);
  wide.addEventListener("change", () => (bar.open = wide.matches), { signal: lifetime });
  watchParams(lifetime, (params) => (summary.textContent = selectionInWords(dataset, params)));
  const shown = SELECTION.filter((name) => name !== "level" || level);
  return h(
    "section.selection",
    { ariaLabel: "Selected data" },
    bar,
    otherParams([...shown, "offset", ...controlled], lifetime),
  );
}

/**
 * The period and the segment, which share the values of one parameter.
 * @param {Dataset} dataset
 * @param {string} name
 * @param {string} placeholder
 * @param {AbortSignal} lifetime
 */
export function conditionFields(dataset, name, placeholder, lifetime) {
  const conditions = listParam(name);
  const values = () => conditions.values().filter((condition) => !daysIn(condition, dataset.time));
  const { element, show } = picker(segmentSource(dataset), placeholder, { ...conditions, values }, lifetime);
  watchParams(lifetime, show);
  return [dataset.time && periodField(name, dataset.time, lifetime), field(labelOf("where"), element)];
}

/**
 * @param {Dataset} dataset
 * @param {string[]} conditions
 */
export function conditionsInWords({ time }, conditions) {
  const words = conditions.map((condition) => {
    const days = daysIn(condition, time);
    return days ? daysInWords(days) : isolated(condition.replace(/^time\.weekday=/, ""));
  });
  return words.join(", ");
}

/**
 * @param {Dataset} dataset
 * @param {URLSearchParams} params
 */
function selectionInWords(dataset, params) {
  const [where, exclude, longest, level] = SELECTION.map((name) =>
    conditionsInWords(dataset, params.getAll(name)),
  );
  const words = [
    where || `all ${unit(dataset)}s`,
    level && `by ${level}`,
    exclude && `without ${exclude}`,
    longest && `up to ${longest} items`,
  ];
  return `Data: ${words.filter(Boolean).join(" · ")}`;
}

/**
 * @param {Dataset} dataset
 * @param {AbortSignal} lifetime
 */
function levelField(dataset, lifetime) {
  const levels = [{ name: "", distinct: dataset.items }, ...otherLevels(dataset)];
  const help = h("span");
  const menu = select(
    levels.map(({ name, distinct }) => [name, `${name || "Products"} (${integer(distinct)})`]),
    "",
    (level) => {
      const { params } = currentRoute();
      const changes = atLevel(dataset, params, level || null);
      if (changes) return refine({ ...Object.fromEntries(NAMING.map((name) => [name, null])), ...changes });
      showValue(menu, params.get("level") ?? "");
      help.textContent = "The chosen items cannot be named at that level. Remove them first.";
    },
  );
  help.role = "alert";
  watchParams(lifetime, (params) => {
    showValue(menu, params.get("level") ?? "");
    help.textContent = "";
  });
  return field(labelOf("level"), menu, help);
}
