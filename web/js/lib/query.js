// Query strings, treated as values.

/** @typedef {Record<string, string | number | boolean | string[] | null | undefined>} Changes */

/**
 * A copy of `params` with `changes` made. A list repeats its name; null or "" removes it.
 * @param {URLSearchParams | undefined} params
 * @param {Changes} changes
 */
export function merge(params, changes) {
  const merged = new URLSearchParams(params);
  for (const [name, values] of Object.entries(changes)) {
    merged.delete(name);
    if (values !== "") for (const value of [values ?? []].flat()) merged.append(name, String(value));
  }
  return merged;
}

/** @param {Changes} values */
export const query = (values) => merge(undefined, values);

/**
 * Only the named parameters, in the order of `names`, so that equal choices give equal strings.
 * @param {URLSearchParams} params
 * @param {string[]} names
 */
export const pick = (params, names) =>
  query(Object.fromEntries(names.map((name) => [name, params.getAll(name)])));

/**
 * @param {string} path
 * @param {URLSearchParams} [params]
 */
export const withQuery = (path, params) => (params?.size ? `${path}?${params}` : path);

/** Every parameter with all of its values. @param {URLSearchParams} params */
export const lists = (params) =>
  Object.fromEntries([...params.keys()].map((name) => [name, params.getAll(name)]));

/**
 * @param {URLSearchParams} params
 * @param {string[]} names
 */
export const omit = (params, names) =>
  new URLSearchParams([...params].filter(([name]) => !names.includes(name)));

/**
 * A copy of `params` with those of `defaults` that it lacks.
 * @param {URLSearchParams} params
 * @param {Changes} defaults
 */
export const withDefaults = (params, defaults) =>
  new URLSearchParams([...params, ...omit(query(defaults), [...params.keys()])]);
