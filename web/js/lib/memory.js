// What each view was left with, so that a tab leads back to it.

import { omit, pick } from "./query.js";
import { DETAIL, SELECTION, currentRoute, href, selection } from "./route.js";

/** The filters that mean the same for rules and for itemsets, and so are one setting for both. */
const SEARCH = ["min_support", "min_count", "min_value", "include", "min_length", "max_length"];

/** @type {Map<string, URLSearchParams>} */
const left = new Map();

/** @param {string} view */
const sharedBy = (view) => (view === "rules" || view === "itemsets" ? SEARCH : []);

export function rememberView() {
  const { dataset, view, params } = currentRoute();
  const shared = sharedBy(view);
  left.set(href(dataset, view), omit(params, [...SELECTION, ...DETAIL, ...shared, "offset"]));
  if (shared.length) left.set(dataset, pick(params, shared));
}

/** The address of a view as it was left, with the data that is selected now. @param {string} view */
export function rememberedHref(view) {
  // The URL may have changed a moment ago, as when leaving a box for a tab enters its text.
  rememberView();
  const { dataset } = currentRoute();
  const shared = pick(new URLSearchParams(left.get(dataset)), sharedBy(view));
  const own = left.get(href(dataset, view)) ?? [];
  return href(dataset, view, new URLSearchParams([...selection(), ...shared, ...own]));
}
