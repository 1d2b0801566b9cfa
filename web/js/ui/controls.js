// Buttons and form fields.

import { h, named, uniqueId } from "../lib/dom.js";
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
 * Something chosen, with a button that takes it back.
 * @param {string} name
 * @param {() => void} onRemove
 */
export const chip = (name, onRemove) =>
  h("span.item.marked.removable", {}, named(name), iconButton("close", `Remove ${name}`, onRemove));

/**
 * A control under its label.
 * @param {Child} label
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
  const element = h("select", { onchange: () => onChange(element.value) });
  setChoices(element, choices);
  element.value = value;
  return element;
}

/**
 * Leaves a menu alone if it has these choices already, as it may be open.
 * @param {HTMLSelectElement} menu
 * @param {[value: string, label: string][]} choices
 */
export function setChoices(menu, choices) {
  if (menu.length === choices.length && choices.every(([value], at) => menu.options[at].value === value))
    return;
  menu.replaceChildren(...choices.map(([value, label]) => h("option", { value }, label)));
}

/** The boxes that hold text which has been typed but not yet entered. @type {WeakSet<Element>} */
const beingTyped = new WeakSet();

/**
 * @template {HTMLInputElement | HTMLTextAreaElement} Box
 * @param {Box} box
 * @param {(value: string) => void} onChange
 */
function textBox(box, onChange) {
  box.oninput = () => beingTyped.add(box);
  box.onblur = () => beingTyped.delete(box);
  box.onchange = () => {
    beingTyped.delete(box);
    onChange(box.value.trim());
  };
  return Object.assign(box, { autocomplete: "off", spellcheck: false });
}

/**
 * @param {Parameters<typeof h<"input">>[1]} properties
 * @param {(value: string) => void} onChange
 */
export const input = (properties, onChange) => textBox(h("input", properties), onChange);

/** A box for several values, one on each line. @param {(values: string[]) => void} onChange */
export const lines = (onChange) =>
  textBox(h("textarea", { rows: 2 }), (text) => onChange(text.split(/\s*\n\s*/).filter(Boolean)));

/**
 * Makes a control show the state, unless the user is typing in it. A menu gains a value that it lacks.
 * @param {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} control
 * @param {string} value
 */
export function showValue(control, value) {
  if (control instanceof HTMLSelectElement && ![...control.options].some((option) => option.value === value))
    control.append(h("option", { value }, value));
  if (!beingTyped.has(control) && control.value !== value) control.value = value;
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
