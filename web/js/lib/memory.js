// What each view was left with, so that a tab leads back to it.

import { omit, pick } from "./query.js";
import { DETAIL, SELECTION, currentRoute, href, selection } from "./route.js";

/** The filters that mean the same for rules and for itemsets, and so are one setting for both. */
const SEARCH = ["min_support", "min_count", "min_value", "include", "min_length", "max_length"];

/** @type {Map<string, URLSearchParams>} */
const left = new Map();

/** @param {string} view */
const sharedBy = (view) => (view === "rules" || view === "itemsets" ? SEARCH : []);

/** Filters name the items of one level, so each level has a memory of its own. */
function scope() {
  const { dataset, params } = currentRoute();
  return `${dataset}?${pick(params, ["level"])}`;
}

export function rememberView() {
  const { view, params } = currentRoute();
  const shared = sharedBy(view);
  left.set(`${scope()}/${view}`, omit(params, [...SELECTION, ...DETAIL, ...shared, "offset"]));
  if (shared.length) left.set(scope(), pick(params, shared));
}

/** The address of a view as it was left, with the data that is selected now. @param {string} view */
export function rememberedHref(view) {
  // The URL may have changed a moment ago, as when leaving a box for a tab enters its text.
  rememberView();
  const { dataset } = currentRoute();
  const shared = pick(new URLSearchParams(left.get(scope())), sharedBy(view));
  const own = left.get(`${scope()}/${view}`) ?? [];
  return href(dataset, view, new URLSearchParams([...selection(), ...shared, ...own]));
}
