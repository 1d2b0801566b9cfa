// A dataset's table of products.

import { datasetUrl } from "../../api/client.js";
import { sender } from "../../api/upload.js";
import { h, named } from "../../lib/dom.js";
import { counted, integer } from "../../lib/format.js";
import { labelOf } from "../../lib/labels.js";
import { otherLevels } from "../../lib/levels.js";
import { merge, withDefaults } from "../../lib/query.js";
import { refine, reloadDataset, selection } from "../../lib/route.js";
import { confirmDelete } from "../../ui/confirm.js";
import { button, field, iconButton, select, setChoices, showValue } from "../../ui/controls.js";
import { fileChooser } from "../../ui/files.js";
import { card, facts, namesInWords } from "../../ui/parts.js";
import { region } from "../../ui/region.js";
import { noteList } from "../../ui/states.js";
import { FILE_PARAMS } from "../load/vocabulary.js";
import { changeDialog, ownSettings } from "./change.js";
/** @import { Dataset } from "../../api/types.js" */

/**
 * @param {Dataset} dataset
 * @param {AbortSignal} lifetime
 */
export function productsCard(dataset, lifetime) {
  const { id, products } = dataset;
  const chooser = fileChooser({ name: "products" }, ([file]) => setProducts(dataset, file, lifetime));
  const doomed = {
    name: "the table of products",
    url: datasetUrl(id, "products"),
    consequence: "Products lose the names and the levels that it gave them.",
  };
  function onDeleted() {
    // The level in the bar may have been one of the table's.
    const isOwn = dataset.columns.some(({ name }) => name === selection().get("level"));
    if (!isOwn) refine({ level: null });
    reloadDataset();
  }
  const action = h(
    "div.actions",
    {},
    button(products ? "Replace" : "Add a table", () => chooser.click(), {
      icon: products ? "upload" : "plus",
    }),
    products && iconButton("trash", "Delete the table of products", () => confirmDelete(doomed, onDeleted)),
  );
  const about = products
    ? summary(products)
    : "A table with a row for each product gives them names and categories.";
  const levels = facts(
    otherLevels(dataset).map(({ name, distinct }) => [named(name), counted(distinct, "value")]),
  );
  return card({ title: "Products", about, action }, chooser, levels);
}

/** @param {NonNullable<Dataset["products"]>} products */
const summary = ({ listed, key_column, name_column }) =>
  h(
    "span",
    {},
    `${counted(listed, "product")}, matched by `,
    ...namesInWords([key_column]),
    ...(name_column
      ? [" and named by ", ...namesInWords([name_column]), "."]
      : [". It gives them no names."]),
  );

/**
 * @param {Dataset} dataset
 * @param {File} file
 * @param {AbortSignal} page
 */
export const setProducts = (dataset, file, page) =>
  changeDialog(
    dataset.products ? "Replace the table of products" : "Add a table of products",
    (dialog) => [productsForm(dataset, file, dialog)],
    page,
  );

/**
 * @param {Dataset} dataset
 * @param {File} file
 * @param {{ lifetime: AbortSignal, touch: () => void, close: () => void }} dialog
 */
function productsForm(dataset, file, { lifetime, touch, close }) {
  const [send, status, settings] = [
    sender(file, lifetime),
    region(lifetime),
    ownSettings(FILE_PARAMS, listColumns),
  ];
  const menus = [
    { name: "key_column", blank: "Guess", help: "It holds the products as the orders spell them." },
    {
      name: "name_column",
      blank: "Keep the names in the orders",
      help: "Products that share a name become one item.",
    },
  ].map((menu) => ({ ...menu, control: select([["", menu.blank]], "", () => {}) }));
  const submit = button("Save", save, { tone: "primary" });
  const controls = h(
    "div",
    {},
    h("div.pair", {}, ...menus.map(({ name, control, help }) => field(labelOf(name), control, help))),
    settings.element,
  );
  const leave = button("Close", close);

  /** A trial reading as a table of records tells the columns, and stores nothing. */
  function listColumns() {
    status.load(async (signal, report) => {
      const params = withDefaults(settings.params(), { dry_run: true, layout: "table", header: true });
      /** @type {Dataset} */
      const { columns } = await send({ method: "POST", path: "/v1/datasets", params }, signal, report);
      signal.throwIfAborted();
      const names = columns.map(({ name }) => name);
      for (const { name, blank, control } of menus) {
        // A new table most likely has its names where the old one had them.
        const before =
          control.length > 1 ? control.value : name === "name_column" && dataset.products?.name_column;
        setChoices(control, [
          ["", blank],
          ...names.map((name) => /** @type {[string, string]} */ ([name, name])),
        ]);
        showValue(control, before && names.includes(before) ? before : "");
      }
      return null;
    });
  }

  function save() {
    status.load(async (signal, report) => {
      const params = merge(
        settings.params(),
        Object.fromEntries(menus.map(({ name, control }) => [name, control.value])),
      );
      touch();
      controls.inert = submit.disabled = true;
      try {
        /** @type {Dataset} */
        const changed = await send(
          { method: "PUT", path: datasetUrl(dataset.id, "products"), params },
          signal,
          report,
        );
        controls.hidden = submit.hidden = true;
        leave.textContent = "Done";
        leave.classList.add("primary");
        leave.focus();
        const known = new Set(dataset.notes.map(({ message }) => message));
        const notes = changed.notes.filter(
          ({ code, message }) => code === "unlisted_products" || !known.has(message),
        );
        const levels = otherLevels(changed).map(({ name }) => name);
        return h(
          "div.outcome",
          { role: "status" },
          h(
            "p",
            {},
            changed.products && summary(changed.products),
            ` The dataset now has ${integer(changed.items)} items.`,
          ),
          levels.length > 0 && h("p", {}, "They can be grouped by ", ...namesInWords(levels), "."),
          noteList(notes),
        );
      } finally {
        controls.inert = submit.disabled = false;
      }
    });
  }

  listColumns();
  return h(
    "div.stack",
    {},
    h("p", {}, "The columns of ", ...namesInWords([file.name]), " become levels, such as categories."),
    controls,
    status.element,
    h("div.actions", {}, submit, leave),
  );
}
