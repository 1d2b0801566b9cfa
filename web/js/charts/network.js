// Items as labels, joined where they are on opposite sides of a rule or together in an itemset.

import { h, svg } from "../lib/dom.js";
import { identity, sides } from "../lib/results.js";
import { hrefWith, leadingTo, listParam } from "../lib/route.js";
import { arrange, footprint } from "./forces.js";
import { responsive } from "./frame.js";
import { itemGraph } from "./graph.js";
import { coverage, liftShades, makeInteractive } from "./marks.js";
/** @import { ResultPage } from "../api/types.js" */
/** @import { Body } from "./forces.js" */
/** @import { Spotlight } from "./marks.js" */

/** @typedef {Body & { name: string, lines: string[] }} Label */

const HEIGHT = 440;
const LINE_HEIGHT = 14;
const LINE_LETTERS = 18;
const MOST_LINES = 3;
/** What keeps the chart readable: the share of it that labels may cover, and its width for each line. */
const CROWDING = 0.4;
const PIXELS_PER_LINK = 28;

const ruler = /** @type {CanvasRenderingContext2D} */ (h("canvas").getContext("2d"));

/** Runs of letters up to a space or "=", or else as many as fit. */
const LINE = new RegExp(`.{1,${LINE_LETTERS}}(?:[ =]|$)|.{${LINE_LETTERS}}`, "gsu");

/**
 * @param {string} name
 * @returns {Label}
 */
function label(name) {
  const lines = (name.match(LINE) ?? []).map((line) => line.trim());
  if (lines.splice(MOST_LINES).length) lines[MOST_LINES - 1] += "…";
  const width = Math.max(...lines.map((line) => ruler.measureText(line).width)) + 16;
  return { name, lines, x: 0, y: 0, width, height: lines.length * LINE_HEIGHT + 9 };
}

/** A label that narrows the table to its item, or widens it again. @param {Label} label */
function itemLink({ name, lines, x, y, width, height }) {
  const included = listParam("include").values;
  const chosen = included().includes(name);
  const others = () => included().filter((other) => other !== name);
  const link = svg(
    "a",
    { class: chosen ? "node marked" : "node" },
    svg("title", {}, name),
    svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 6 }),
    ...lines.map((line, at) =>
      svg("text", { x, y: y + 4 + (at - (lines.length - 1) / 2) * LINE_HEIGHT }, line),
    ),
  );
  return leadingTo(() => hrefWith({ include: chosen ? others() : [...others(), name], offset: null }), link);
}

/**
 * Where the line from `other` meets the edge of `box`.
 * @param {Body} box
 * @param {Body} other
 */
function landing(box, other) {
  const [dx, dy] = [other.x - box.x, other.y - box.y];
  const share = Math.min(0.5, (box.width / 2 + 2) / Math.abs(dx), (box.height / 2 + 2) / Math.abs(dy));
  return { x: box.x + dx * share, y: box.y + dy * share, degrees: (Math.atan2(dy, dx) * 180) / Math.PI };
}

/** @param {ReturnType<typeof landing>} end */
const arrowhead = ({ x, y, degrees }) =>
  svg("path", { d: "M-1 0l9-4.5v9z", transform: `translate(${x} ${y}) rotate(${degrees})` });

/**
 * @param {ResultPage} page
 * @param {Spotlight} spotlight
 */
export const network = ({ data, total }, spotlight) =>
  responsive((width) => {
    ruler.font = `11.5px ${getComputedStyle(document.body).fontFamily}`;
    const joining = data.filter((result) => sides(result).flat().length > 1);
    const { items, links, shown } = itemGraph(
      joining,
      width / PIXELS_PER_LINK,
      (names) => footprint(names.map(label)) <= width * HEIGHT * CROWDING,
    );
    if (shown === 0) {
      const reason = joining.length
        ? "The first result has too many items to draw."
        : "Single items make no network.";
      return [h("p.empty.muted", {}, reason)];
    }
    const labels = items.map(label);
    arrange(
      labels,
      links.map(({ ends }) => ends.map((item) => labels[item])),
      width,
      HEIGHT,
    );

    const shades = liftShades(links.map(({ results }) => results[0]));
    const largest = Math.max(...links.map(({ results }) => results[0].count));
    const lines = links.map(({ ends, heads, results }) => {
      const [a, b] = ends.map((item) => labels[item]);
      const [from, to] = [landing(a, b), landing(b, a)];
      const thickness = 1 + (2 * results[0].count) / largest;
      const element = svg(
        "g",
        { class: `link-line ${shades.of(results[0])}` },
        svg("line", { x1: from.x, y1: from.y, x2: to.x, y2: to.y, "stroke-width": thickness }),
        // A link that runs both ways needs no arrow.
        heads.size === 1 && arrowhead(heads.has(ends[0]) ? from : to),
      );
      const identities = new Set(results.map(identity));
      return { element, from, to, result: results[0], others: results.length - 1, identities };
    });
    const plot = svg(
      "svg",
      {
        class: "network",
        width,
        height: HEIGHT,
        role: "group",
        "aria-label": "Network of the items in the table",
      },
      ...lines.map(({ element }) => element),
      ...labels.map(itemLink),
    );

    spotlight.inChart = (result) => {
      const wanted = result ? identity(result) : "";
      for (const { element, identities } of lines) element.classList.toggle("lit", identities.has(wanted));
    };
    const covered = data.indexOf(joining[shown]);
    const singles = joining.length < data.length ? " Single items are left out." : "";
    const help = `${coverage(covered < 0 ? data.length : covered, total)}${singles} Choose a line to open it, or an item to filter.`;
    return [plot, makeInteractive(plot, lines, spotlight), h("figcaption", {}, help, shades.legend)];
  });
