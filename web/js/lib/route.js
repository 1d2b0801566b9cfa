// The view lives in the URL: `#/<dataset>/<view>?<parameters>`, in the API's own parameter names.
//
// The URL is the only copy of that state. A control says what to change, and the change is made to the
// URL as it is at that moment, never to the one that the control was drawn with.

import { merge, omit, pick, withQuery } from "./query.js";
/** @import { Changes } from "./query.js" */

/** The parameters that choose the data. Every route takes them, and they follow the user through every view. */
export const SELECTION = ["where", "exclude", "max_transaction_length", "level"];

/** The parameters that open a rule, an itemset or a cell of the map over a view. */
export const DETAIL = ["if", "then", "set", "insight", "row", "column"];

export function currentRoute() {
  const [path, ...search] = location.hash.slice(2).split("?");
  const [dataset, view] = path.split("/");
  return { dataset, view: view || "overview", params: new URLSearchParams(search.join("?")) };
}

export const selection = () => pick(currentRoute().params, SELECTION);

/** All but the dashboard's own parameters. A view sends them all, so the service applies or refuses each. */
export const apiParams = () => omit(currentRoute().params, [...DETAIL, "chart", "step"]);

/**
 * @param {string} dataset
 * @param {string} [view]
 * @param {URLSearchParams} [params]
 */
export const href = (dataset, view = "overview", params) => withQuery(`#/${dataset}/${view}`, params);

/** The address of the current view with some parameters changed. @param {Changes} changes */
export function hrefWith(changes) {
  const { dataset, view, params } = currentRoute();
  return href(dataset, view, merge(params, changes));
}

/**
 * The address of a view of the selected data, with no other parameters than `changes`.
 * @param {string} view
 * @param {Changes} [changes]
 */
export const freshHref = (view, changes = {}) =>
  href(currentRoute().dataset, view, merge(selection(), changes));

/**
 * Makes a link work out its address whenever it is about to be used.
 * @template {Element} Link
 * @param {() => string} address
 * @param {Link} link
 */
export function leadingTo(address, link) {
  const update = () => link.setAttribute("href", address());
  for (const type of ["pointerdown", "focus", "click"]) link.addEventListener(type, update);
  update();
  return link;
}

/** Changes parameters of the current view, as a step that Back undoes. @param {Changes} changes */
export function go(changes) {
  location.hash = hrefWith(changes);
}

/** Like {@link go}, for changes after which paging starts again. @param {Changes} changes */
export const refine = (changes) => go({ ...changes, offset: null });

/** A parameter that repeats, as a set of values. @param {string} name */
export function listParam(name) {
  const values = () => currentRoute().params.getAll(name);
  return {
    values,
    /** @param {string} value */
    add: (value) => refine({ [name]: [...new Set([...values(), value])] }),
    /** @param {string} value */
    remove: (value) => refine({ [name]: values().filter((other) => other !== value) }),
  };
}

/** Where the view's list is paged to. */
export const offsetParam = {
  get: () => Number(currentRoute().params.get("offset")),
  /** @param {number} offset */
  set: (offset) => go({ offset: offset || null }),
};

/**
 * Calls `listener` with the view's parameters now, and whenever they change.
 * @param {AbortSignal} lifetime
 * @param {(params: URLSearchParams) => void} listener
 */
export function watchParams(lifetime, listener) {
  const notify = () => listener(currentRoute().params);
  addEventListener("hashchange", notify, { signal: lifetime });
  if (!lifetime.aborted) notify();
}

/** Builds the page anew, after a change to its dataset. */
export const reloadDataset = () => void dispatchEvent(new Event("datasetchange"));
