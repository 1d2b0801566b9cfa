// The controls that correct a reading. They are made once and then kept up to date, so that an answer
// from the service never takes away a menu that is open or text that is being typed.

import { fill, h, named } from "../../lib/dom.js";
import { capitalized } from "../../lib/format.js";
import { labelOf } from "../../lib/labels.js";
import { field, input, lines, select, setChoices, showValue } from "../../ui/controls.js";
import { CHOICES, LAYOUTS, ROLES, appliesTo, roleIn, roleLabel } from "./vocabulary.js";
/** @import { Draft } from "./draft.js" */

/** @typedef {[value: string, label: string]} Choice */

/** For a workbook that could not be read, and so has not told its sheets' names. @type {Choice[]} */
const POSITIONS = Array.from({ length: 12 }, (_, at) => [`${at + 1}`, `Sheet number ${at + 1}`]);

/** The layout, and a role for each column. @param {Draft} draft */
export function readingForm(draft) {
  /** @type {Choice[]} */
  const layouts = Object.entries(LAYOUTS).map(([name, about]) => [name, capitalized(about)]);
  const layout = select([["", "Guess"], ...layouts], "", draft.setLayout);
  const roles = h("div.roles", { role: "group", ariaLabel: "Columns" });
  /** @type {HTMLSelectElement[]} */
  let menus = [];

  function show() {
    const [reading, columns] = [draft.reading(), draft.columns()];
    showValue(layout, reading.get("layout") ?? "");
    if (menus.length !== columns.length || columns.some(({ name }, at) => menus[at].name !== name)) {
      menus = columns.map(({ name }) =>
        Object.assign(
          select([], "", (role) => draft.setRole(name, role)),
          { name },
        ),
      );
      fill(roles, ...menus.map((menu) => field(named(menu.name), menu)));
    }
    columns.forEach((column, at) => {
      const role = roleIn(column, reading);
      const choices = new Set([...(ROLES[layout.value] ?? []), role]);
      setChoices(
        menus[at],
        [...choices].map((choice) => [choice, roleLabel(choice)]),
      );
      showValue(menus[at], role);
    });
  }
  return { element: h("div.stack", {}, field(labelOf("layout"), layout), roles), show };
}

/** The settings that few files need. @param {Draft} draft */
export function fileSettings(draft) {
  /** @param {string} name */
  const setter = (name) => (/** @type {string | string[]} */ value) => draft.correct({ [name]: value });
  /** @param {string} name */
  const choice = (name) => setting(name, select(Object.entries(CHOICES[name]), "", setter(name)));
  /** @param {string} name */
  const text = (name) => setting(name, input({ placeholder: "Guess" }, setter(name)));
  /** @type {(name: string, help: string) => ReturnType<typeof setting>} */
  const list = (name, help) => setting(name, lines(setter(name)), `${help} One on each line.`);

  const sheets = select([["", "Guess"], ...POSITIONS], "", setter("sheet"));
  const sheet = setting("sheet", sheets);
  const settings = [
    sheet,
    choice("header"),
    text("skip_rows"),
    text("delimiter"),
    choice("encoding"),
    choice("fold_case"),
    text("item_separator"),
    choice("fill_down"),
    choice("date_order"),
    choice("decimal_mark"),
    list("mark", "Such as yes. Any other cell means that the item is not there."),
    list("bins", "A number of bins, or a column’s edges, as in age:20,30,65."),
    list("drop", "A column and a value, as in status=canceled."),
    list("missing", "An empty cell always does."),
  ];
  /** Unknown until the file has been read. @type {Set<string> | undefined} */
  let sheetNames;

  return {
    element: h("div.pair", {}, ...settings.map(({ element }) => element)),
    show() {
      const reading = draft.reading();
      for (const { name, control, element } of settings) {
        element.hidden = !appliesTo(name, reading.get("layout"));
        showValue(control, reading.getAll(name).join("\n") || (name === "fold_case" ? "false" : ""));
      }
      sheet.element.hidden = sheetNames?.size === 0;
    },
    /** An answer names the other sheets only while none is chosen. @param {string[]} names None for other files. */
    addSheets(names) {
      sheetNames = new Set([...(sheetNames ?? []), ...names]);
      setChoices(
        sheets,
        [...sheetNames].sort().map((name) => [name, name]),
      );
    },
  };
}

/**
 * @param {string} name
 * @param {Parameters<typeof showValue>[0]} control
 * @param {string} [help]
 */
const setting = (name, control, help) => ({ name, control, element: field(labelOf(name), control, help) });
