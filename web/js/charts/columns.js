// A row of columns, for sizes and for time.

import { svg } from "../lib/dom.js";
import { axes, linearScale, responsive, tooltip } from "./frame.js";

/**
 * @typedef {object} Pillar
 * @property {number} value
 * @property {string} label On the axis.
 * @property {string[]} tip Its tooltip's title and lines.
 * @property {boolean} [isFaint] It cannot be set against the others.
 * @property {number} [reference] A value to set it against, drawn as a line across it.
 * @property {() => void} [onChoose]
 */

const HEIGHT = 210;
const LETTER_PX = 7;

/**
 * @param {Pillar[]} pillars
 * @param {{ name: string, format: (value: number) => string, title?: string, smallestStep?: number }} look
 */
export const columnChart = (pillars, { name, format, title, smallestStep }) =>
  responsive((width) => {
    const box = { left: 46, right: width - 6, top: 10, bottom: HEIGHT - (title ? 46 : 26) };
    const band = (box.right - box.left) / pillars.length;
    const thickness = Math.min(band * 0.8, 48);
    const labelWidth = LETTER_PX * Math.max(...pillars.map(({ label }) => label.length));
    const every = Math.ceil((labelWidth + 14) / band);
    /** @param {number} index */
    const at = (index) => box.left + (index + 0.5) * band;
    // Counted from the last that has room, since the newest step or the open-ended bin matters most.
    const last = pillars.findLastIndex((_, index) => at(index) + labelWidth / 2 <= width + 6);
    const x = {
      at,
      ticks: [...pillars.keys()].filter((index) => index <= last && (last - index) % every === 0),
    };
    const values = pillars.flatMap(({ value, reference = 0 }) => [value, reference]);
    const y = linearScale(
      [Math.min(0, ...values), Math.max(0, ...values)],
      [box.bottom, box.top],
      smallestStep,
    );
    const tip = tooltip(() => width);
    const groups = pillars.map(({ value, tip: [heading, ...lines], isFaint, reference, onChoose }, index) => {
      const [top, bottom] = [y.at(Math.max(0, value)), y.at(Math.min(0, value))];
      const left = at(index) - thickness / 2;
      const group = svg(
        "g",
        { class: ["pillar", isFaint && "faint", onChoose && "pointing"].filter(Boolean).join(" ") },
        // The whole height takes the pointer, so that a low column can be hit too.
        svg("rect", {
          class: "band",
          x: at(index) - band / 2,
          y: box.top,
          width: band,
          height: box.bottom - box.top,
        }),
        svg("rect", {
          class: "column",
          x: left,
          y: top,
          width: thickness,
          height: bottom - top,
          rx: band > 8 ? 2 : 0,
        }),
        reference !== undefined &&
          svg("path", { class: "reference", d: `M${left} ${y.at(reference)}h${thickness}` }),
      );
      group.onpointerenter = () => tip.show({ x: at(index), y: top }, heading, ...lines);
      group.onpointerleave = tip.hide;
      // A finger cannot hover, so its tap shows the figures and chooses nothing.
      let isTouched = false;
      group.onpointerdown = ({ pointerType }) => void (isTouched = pointerType === "touch");
      group.onclick = (event) => (isTouched ? group.onpointerenter?.(event) : onChoose?.());
      return group;
    });
    const plot = svg(
      "svg",
      { width, height: HEIGHT, role: "img", "aria-label": name },
      axes(box, { scale: x, format: (index) => pillars[index].label, title }, { scale: y, format }),
      ...groups,
    );
    return [plot, tip.element];
  });
