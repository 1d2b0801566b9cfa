// The pieces that pages are made of.

import { h, named } from "../lib/dom.js";
/** @import { Child } from "../lib/dom.js" */

/**
 * @param {Child} title
 * @param {Child} about
 * @param {Child[]} actions
 */
export const pageHeader = (title, about, ...actions) =>
  h(
    "header.page-header",
    {},
    h("div", {}, h("h1", {}, title), h("p.muted", {}, about)),
    h("div.actions", {}, ...actions),
  );

/**
 * @param {{ title: string, about?: Child, action?: Child }} heading
 * @param {Child[]} content
 */
export const card = ({ title, about, action }, ...content) =>
  h(
    "section.card",
    { ariaLabel: title },
    h("header", {}, h("div", {}, h("h2", {}, title), about && h("p.muted", {}, about)), action),
    ...content,
  );

/** A row of headline figures. @param {([label: string, value: string] | false | null)[]} entries */
export const figures = (entries) =>
  h(
    "dl.figures",
    {},
    ...entries.map((entry) => entry && h("div", {}, h("dt", {}, entry[0]), h("dd", {}, entry[1]))),
  );

/** Terms with what they mean, or with their values. @param {[term: Child, meaning: Child][]} entries */
export const facts = (entries) =>
  h(
    "dl.facts",
    {},
    ...entries.map(([term, meaning]) => h("div", {}, h("dt", {}, term), h("dd", {}, meaning))),
  );

/**
 * Item names as chips, the `marked` ones first.
 * @param {string[]} names
 * @param {{ marked?: string[], most?: number }} [options]
 */
export function itemList(names, { marked = [], most = Infinity } = {}) {
  const ordered = names.toSorted((a, b) => Number(marked.includes(b)) - Number(marked.includes(a)));
  const chips = ordered.map((name) =>
    h(marked.includes(name) ? "span.item.marked" : "span.item", {}, named(name)),
  );
  const list = h("span.items", {}, ...chips.slice(0, most));
  if (names.length === 0) list.append(h("span.muted", {}, "No items"));
  if (names.length > most) {
    const onclick = () => list.replaceChildren(...chips);
    list.append(h("button.link", { type: "button", onclick }, `${names.length - most} more`));
  }
  return list;
}

/** "a, b and c", with each name in bold. @param {string[]} names */
export const namesInWords = (names) =>
  names.flatMap((name, at) => [
    at === 0 ? "" : at === names.length - 1 ? " and " : ", ",
    h("strong", {}, named(name)),
  ]);

/** A bar whose length is a share of the space that it has. @param {number} share */
export function bar(share) {
  const length = h("span");
  length.style.width = `${share * 100}%`;
  return h("span.bar", {}, length);
}
