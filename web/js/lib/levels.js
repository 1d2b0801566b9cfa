// The levels of a dataset's products, and how a selection goes from one to another.

/** @import { Dataset } from "../api/types.js" */

/** The parameters that name items, and so mean something at one level only. */
export const NAMING = ["include", "antecedent", "consequent", "item", "from_item"];

/** The name of the items' own level. Items that come from no one column have none. @param {Dataset} dataset */
export const itemLevel = ({ levels, read_as }) => (read_as.item_column ? levels[0]?.name : undefined);

/** The levels besides that of the items. @param {Dataset} dataset */
export const otherLevels = (dataset) => dataset.levels.slice(itemLevel(dataset) ? 1 : 0);

/** The levels that put several products together, such as categories. @param {Dataset} dataset */
export const groupingLevels = (dataset) =>
  otherLevels(dataset).filter(({ distinct }) => distinct > 1 && distinct < dataset.items);

/**
 * Whether a value of `where` or `exclude` is the bare name of an item, and not `store=Quay` or the like.
 * @param {Dataset} dataset
 * @param {string} value
 */
export function isBare({ columns, levels, time }, value) {
  const names = [...columns.filter(({ role }) => role === "attribute"), ...levels].map(({ name }) => name);
  const isAboutTime = time && /^time(\.\w+)?!?=/.test(value);
  return !isAboutTime && !names.some((name) => value.startsWith(`${name}=`) || value.startsWith(`${name}!=`));
}

/**
 * The changes that choose the same data at another level, where `brie` must be spelled `product=brie`. Null if
 * there are none: two items must both be there, but two values of a level are alternatives.
 * @param {Dataset} dataset
 * @param {URLSearchParams} params
 * @param {string | null} level Null for the items.
 * @returns {import("./query.js").Changes | null}
 */
export function atLevel(dataset, params, level) {
  if (level === params.get("level")) return {};
  const from = params.get("level") ?? itemLevel(dataset);
  const own = `${itemLevel(dataset)}=`;
  const changes = { level };
  for (const name of ["where", "exclude", "a", "b", "test"].filter((name) => params.has(name))) {
    const given = params.getAll(name);
    const spelled = given.map((value) => (isBare(dataset, value) ? `${from}=${value}` : value));
    /** @param {string} prefix */
    const isSafe = (prefix) =>
      name === "exclude" || spelled.filter((value) => value.startsWith(prefix)).length < 2;
    if (given.some((value) => isBare(dataset, value)) && !(from && isSafe(`${from}=`))) return null;
    const isHome = !level && isSafe(own);
    const values = spelled.map((value) =>
      isHome && value.startsWith(own) ? value.slice(own.length) : value,
    );
    Object.assign(changes, { [name]: values });
  }
  return changes;
}
