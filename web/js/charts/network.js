// Items as labels and results as dots. Lines run from a rule's antecedent to its dot, and arrows on to its consequent.

import { h, svg } from "../lib/dom.js";
import { identity, sides } from "../lib/results.js";
import { currentRoute, hrefWith } from "../lib/route.js";
import { arrange } from "./forces.js";
import { responsive } from "./frame.js";
import { coverage, liftShades, makeInteractive } from "./marks.js";
/** @import { Result, ResultPage } from "../api/types.js" */
/** @import { Body } from "./forces.js" */
/** @import { Spotlight } from "./marks.js" */

/** @typedef {Body & { name: string, label: string }} ItemNode */
/** @typedef {Body & { result: Result, from: ItemNode[], to: ItemNode[] }} ResultNode */

const HEIGHT = 420;
const LONGEST_LABEL = 30;
/** The chart's width that each result needs, for labels to stay readable. */
const PIXELS_EACH = 32;

const ruler = /** @type {CanvasRenderingContext2D} */ (h("canvas").getContext("2d"));

/**
 * @param {string} name
 * @returns {ItemNode}
 */
function itemNode(name) {
  const letters = [...name];
  // Variants of a product tend to differ at either end of the name, so the middle goes.
  if (letters.length > LONGEST_LABEL)
    letters.splice(LONGEST_LABEL / 2, letters.length - LONGEST_LABEL + 1, "…");
  const label = letters.join("");
  return { name, label, x: 0, y: 0, width: ruler.measureText(label).width + 18, height: 22 };
}

/**
 * @param {Result[]} results
 * @param {number} width
 */
function layOut(results, width) {
  ruler.font = `12px ${getComputedStyle(document.body).fontFamily}`;
  const items = [...new Set(results.flatMap(sides).flat())].map(itemNode);
  const largest = Math.max(...results.map((result) => result.count));
  /** @type {ResultNode[]} */
  const dots = results.map((result) => {
    const [from, to] = sides(result).map((side) => items.filter((item) => side.includes(item.name)));
    const size = 6 + 12 * Math.sqrt(result.count / largest);
    return { result, from, to, x: 0, y: 0, width: size, height: size };
  });
  /** @type {[Body, Body][]} */
  const links = dots.flatMap((dot) =>
    [...dot.from, ...dot.to].map((item) => /** @type {[Body, Body]} */ ([dot, item])),
  );
  arrange([...items, ...dots], links, width, HEIGHT);
  return { items, dots };
}

/**
 * A line from a dot to the edge of an item's label.
 * @param {Body} dot
 * @param {Body} item
 * @param {boolean} arrow
 */
function edge(dot, item, arrow) {
  const [dx, dy] = [dot.x - item.x, dot.y - item.y];
  const inside = Math.min(1, (item.width / 2 + 2) / Math.abs(dx), (item.height / 2 + 2) / Math.abs(dy));
  const ends = { x1: dot.x, y1: dot.y, x2: item.x + dx * inside, y2: item.y + dy * inside };
  return svg("line", { ...ends, ...(arrow && { "marker-end": "url(#arrowhead)" }) });
}

const arrowhead = () =>
  svg(
    "marker",
    {
      id: "arrowhead",
      markerUnits: "userSpaceOnUse",
      markerWidth: 8,
      markerHeight: 8,
      refX: 7,
      refY: 4,
      orient: "auto",
    },
    svg("path", { d: "M0 .5L8 4 0 7.5z" }),
  );

/** A label that narrows the table to its item, or widens it again. @param {ItemNode} item */
function itemLink({ name, label, x, y, width, height }) {
  const included = currentRoute().params.getAll("include");
  const chosen = included.includes(name);
  const include = chosen ? included.filter((other) => other !== name) : [...included, name];
  return svg(
    "a",
    {
      class: chosen ? "node marked" : "node",
      href: hrefWith({ include, offset: null, if: null, then: null, set: null }),
    },
    svg("title", {}, name),
    svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 6 }),
    svg("text", { x, y: y + 4, "text-anchor": "middle" }, label),
  );
}

/**
 * @param {ResultPage} page
 * @param {Spotlight} spotlight
 */
export const network = ({ data, total }, spotlight) =>
  responsive((width) => {
    const results = data.slice(0, Math.ceil(width / PIXELS_EACH));
    const { items, dots } = layOut(results, width);
    const shades = liftShades(results);
    const groups = dots.map((dot) =>
      svg(
        "g",
        { class: "result" },
        ...dot.from.map((item) => edge(dot, item, false)),
        ...dot.to.map((item) => edge(dot, item, true)),
        svg("circle", { class: `dot ${shades.of(dot.result)}`, cx: dot.x, cy: dot.y, r: dot.width / 2 }),
      ),
    );
    const plot = svg(
      "svg",
      { width, height: HEIGHT, role: "group", "aria-label": "Network of the items in the table" },
      arrowhead(),
      ...groups,
      ...items.map(itemLink),
    );

    spotlight.inChart = (result) => {
      const wanted = result && identity(result);
      groups.forEach((group, at) => group.classList.toggle("lit", identity(results[at]) === wanted));
    };
    const tip = makeInteractive(plot, dots, spotlight);
    const help = `${coverage(results.length, total)} Choose an item to filter by it.`;
    return [plot, tip, h("figcaption", {}, help, shades.legend)];
  });
