// Reduces results to items and the links between them.

import { sides } from "../lib/results.js";
/** @import { Result } from "../api/types.js" */

/**
 * @typedef {object} Link
 * @property {number[]} ends Two positions in the list of items.
 * @property {Set<number>} heads The ends that are in some rule's consequent.
 * @property {Result[]} results
 */

/**
 * Takes results in order for as long as their graph stays small enough to read.
 * @param {Result[]} results
 * @param {number} mostLinks
 * @param {(items: string[]) => boolean} fits
 */
export function itemGraph(results, mostLinks, fits) {
  /** @type {string[]} */
  let items = [];
  /** @type {Map<string, Link>} */
  const links = new Map();
  let shown = 0;
  for (const result of results) {
    const grown = [...new Set([...items, ...sides(result).flat()])];
    if (links.size >= mostLinks || (grown.length > items.length && !fits(grown))) break;
    items = grown;
    shown++;
    const [left, right] = sides(result).map((side) => side.map((name) => items.indexOf(name)));
    for (const from of left) {
      for (const to of right.length ? right : left.filter((other) => other > from)) {
        const ends = [Math.min(from, to), Math.max(from, to)];
        /** @type {Link} */
        const link = links.get(`${ends}`) ?? { ends, heads: new Set(), results: [] };
        links.set(`${ends}`, link);
        link.results.push(result);
        if (right.length) link.heads.add(to);
      }
    }
  }
  return { items, links: [...links.values()], shown };
}
