// Rows that each set one value of two sets side by side.

import { h, named, svg } from "../lib/dom.js";
import { linearScale, responsive } from "./frame.js";

/** @typedef {{ name: string, a: number, b: number, isFaint: boolean }} Dumbbell */

const ROW_HEIGHT = 16;
/** The room on each side for a dot's value. */
const MARGIN = 50;

/**
 * @param {Dumbbell[]} rows
 * @param {{ format: (value: number) => string, isRatio: boolean }} look Ratios are on a logarithmic scale around 1.
 */
export const dumbbells = (rows, { format, isRatio }) =>
  responsive((width) => {
    /** @param {number} value */
    const placed = (value) => (isRatio ? Math.log(value) : value);
    const places = rows.flatMap(({ a, b }) => [placed(a), placed(b)]);
    const scale = linearScale([Math.min(0, ...places), Math.max(0, ...places)], [MARGIN, width - MARGIN]);
    const y = ROW_HEIGHT / 2;
    return rows.map(({ name, a, b, isFaint }) => {
      /** @type {(set: "a" | "b", value: number, isRight: boolean) => SVGElement} */
      const end = (set, value, isRight) => {
        const x = scale.at(placed(value));
        return svg(
          "g",
          { class: `set-${set}` },
          svg("circle", { cx: x, cy: y, r: set === "a" ? 5.5 : 4.5 }),
          svg(
            "text",
            { x: x + (isRight ? 10 : -10), y: y + 4, "text-anchor": isRight ? "start" : "end" },
            format(value),
          ),
        );
      };
      return h(
        isFaint ? "div.dumbbell.faint" : "div.dumbbell",
        {},
        h("p", {}, named(name)),
        svg(
          "svg",
          { width, height: ROW_HEIGHT, role: "img", "aria-label": `${format(a)} against ${format(b)}` },
          svg("path", { class: "origin", d: `M${scale.at(0)} 0v${ROW_HEIGHT}` }),
          svg("path", { class: "gap", d: `M${scale.at(placed(a))} ${y}H${scale.at(placed(b))}` }),
          end("b", b, b > a),
          end("a", a, a >= b),
        ),
      );
    });
  });
