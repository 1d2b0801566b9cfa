// Buttons and form fields.

import { h, uniqueId } from "../lib/dom.js";
import { icon } from "./icons.js";
/** @import { Child } from "../lib/dom.js" */
/** @import { IconName } from "./icons.js" */

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {{ icon?: IconName, tone?: "primary" | "danger" | "quiet" }} [look]
 */
export const button = (label, onclick, look = {}) =>
  h(
    `button.button.${look.tone ?? "plain"}`,
    { type: "button", onclick },
    look.icon && icon(look.icon),
    label,
  );

/**
 * @param {IconName} name
 * @param {string} label
 * @param {() => unknown} onclick
 */
export const iconButton = (name, label, onclick) =>
  h("button.icon-button", { type: "button", name, title: label, ariaLabel: label, onclick }, icon(name));

/**
 * A control under its label.
 * @param {string} label
 * @param {HTMLElement} control
 * @param {Child} [help]
 */
export function field(label, control, help) {
  const input = control.querySelector("input") ?? control;
  input.id = uniqueId();
  return h("div.field", {}, h("label", { htmlFor: input.id }, label), control, help && h("p.help", {}, help));
}

/**
 * @param {[value: string, label: string][]} choices
 * @param {string} value
 * @param {(value: string) => void} onChange
 */
export function select(choices, value, onChange) {
  const options = choices.map(([choice, label]) => h("option", { value: choice }, label));
  const element = h("select", { value, onchange: () => onChange(element.value) }, ...options);
  return element;
}

/**
 * @param {Parameters<typeof h<"input">>[1]} properties
 * @param {(value: string) => void} onChange
 */
export function input(properties, onChange) {
  const element = h("input", { autocomplete: "off", spellcheck: false, ...properties });
  element.onchange = () => onChange(element.value.trim());
  return element;
}

/**
 * A row of buttons, one of which is pressed.
 * @param {string} label
 * @param {[value: string, label: string][]} choices
 * @param {(value: string) => void} onChange
 */
export function segmented(label, choices, onChange) {
  const buttons = choices.map(([value, text]) =>
    h("button", { type: "button", value, onclick: () => onChange(value) }, text),
  );
  return {
    element: h("div.segmented", { role: "group", ariaLabel: label }, ...buttons),
    /** @param {string} value */
    set: (value) => buttons.forEach((choice) => (choice.ariaPressed = String(choice.value === value))),
  };
}
