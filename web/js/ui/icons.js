import { svg } from "../lib/dom.js";

const PATHS = {
  arrow: "M3 8h10M9 4l4 4-4 4",
  close: "M4 4l8 8M12 4l-8 8",
  code: "M2.5 4.5L6 8l-3.5 3.5M8 12h5.5",
  download: "M8 2.5v8M4.5 7.5L8 11l3.5-3.5M3 13.5h10",
  first: "M12 3.5L7.5 8l4.5 4.5M4 3.5v9",
  last: "M4 3.5L8.5 8 4 12.5M12 3.5v9",
  key: "M7.5 8.5L13.5 2.5M11.5 4.5l2 2M8.2 10.7a3 3 0 1 1-6 0 3 3 0 0 1 6 0",
  next: "M6 3.5L10.5 8 6 12.5",
  plus: "M8 3v10M3 8h10",
  previous: "M10 3.5L5.5 8l4.5 4.5",
  theme: "M13.5 9.5a5.8 5.8 0 1 1-7-7 5 5 0 0 0 7 7",
  trash: "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9",
  upload: "M8 10.5v-8M4.5 6L8 2.5 11.5 6M2.5 10.5v3h11v-3",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
