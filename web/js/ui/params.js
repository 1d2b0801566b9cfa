// Controls that each show and edit one parameter of the URL.

import { fill, h } from "../lib/dom.js";
import { labelOf } from "../lib/labels.js";
import { groupingLevels } from "../lib/levels.js";
import { omit } from "../lib/query.js";
import { apiParams, listParam, refine, watchParams } from "../lib/route.js";
import { chip, field, input, select, showValue } from "./controls.js";
import { picker } from "./picker.js";

/**
 * @param {string} name
 * @param {import("../api/names.js").Source} source
 * @param {string} placeholder
 * @param {AbortSignal} lifetime
 */
export function namesField(name, source, placeholder, lifetime) {
  const { element, show } = picker(source, placeholder, listParam(name), lifetime);
  watchParams(lifetime, show);
  return field(labelOf(name), element);
}

/**
 * @param {string} name
 * @param {HTMLInputElement | HTMLSelectElement} control
 * @param {AbortSignal} lifetime
 */
function boundField(name, control, lifetime, label = labelOf(name)) {
  watchParams(lifetime, (params) => showValue(control, params.getAll(name).join(", ")));
  return field(label, control);
}

/**
 * @param {string} name
 * @param {[value: string, label: string][]} choices
 * @param {AbortSignal} lifetime
 */
export function choiceField(name, choices, lifetime, label = labelOf(name)) {
  const control = select(choices, "", (value) => refine({ [name]: value }));
  return boundField(name, control, lifetime, label);
}

/**
 * Nothing if the products are in no groups.
 * @param {import("../api/types.js").Dataset} dataset
 * @param {AbortSignal} lifetime
 */
export function acrossField(dataset, lifetime) {
  /** @type {[string, string][]} */
  const levels = groupingLevels(dataset).map(({ name }) => [name, `Different values of ${name}`]);
  return levels.length > 0 && choiceField("across", [["", "Any two items"], ...levels], lifetime);
}

/**
 * A text box, since a number box would pass off what it cannot read as blank.
 * @param {string} name
 * @param {AbortSignal} lifetime
 */
export function countField(name, lifetime, placeholder = "Any") {
  const control = input({ inputMode: "numeric", placeholder }, (value) => refine({ [name]: value }));
  return boundField(name, control, lifetime);
}

/**
 * The parameters in the URL that have no control, so that none applies unseen.
 * @param {string[]} controlled
 * @param {AbortSignal} lifetime
 */
export function otherParams(controlled, lifetime) {
  const element = h("div.others", { role: "group", ariaLabel: "Also set" });
  watchParams(lifetime, () => {
    const others = [...omit(apiParams(), controlled)];
    const chips = others.map(([name, value]) =>
      chip(`${name}=${value}`, () => listParam(name).remove(value)),
    );
    element.hidden = chips.length === 0;
    fill(element, h("span.muted", {}, "Also set"), ...chips);
  });
  return element;
}
