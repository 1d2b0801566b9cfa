// The view lives in the URL: `#/<dataset>/<view>?<parameters>`, in the API's own parameter names.

import { merge, withQuery } from "./query.js";
/** @import { Changes } from "./query.js" */

export function currentRoute() {
  const [path, ...search] = location.hash.slice(2).split("?");
  const [dataset, view] = path.split("/");
  return { dataset, view: view || "overview", params: new URLSearchParams(search.join("?")) };
}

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

/** Changes parameters of the current view, as a step that Back undoes. @param {Changes} changes */
export function go(changes) {
  location.hash = hrefWith(changes);
}

/** Like {@link go}, for changes after which paging starts again. @param {Changes} changes */
export const refine = (changes) => go({ ...changes, offset: null });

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
