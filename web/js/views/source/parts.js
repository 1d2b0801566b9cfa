// The files that a dataset is made of.

import { datasetUrl, get } from "../../api/client.js";
import { daysInWords, daysOf } from "../../lib/calendar.js";
import { h } from "../../lib/dom.js";
import { capitalized, date, integer } from "../../lib/format.js";
import { query } from "../../lib/query.js";
import { unit } from "../../lib/results.js";
import { reloadDataset } from "../../lib/route.js";
import { confirmDelete } from "../../ui/confirm.js";
import { button, iconButton } from "../../ui/controls.js";
import { fileChooser } from "../../ui/files.js";
import { card } from "../../ui/parts.js";
import { region } from "../../ui/region.js";
import { pager, position, table } from "../../ui/table.js";
import { addParts } from "./adding.js";
/** @import { Dataset, Page, Part } from "../../api/types.js" */

const PAGE_SIZE = 8;

/**
 * @param {Dataset} dataset
 * @param {AbortSignal} lifetime
 */
export function partsCard(dataset, lifetime) {
  const list = region(lifetime);
  const chooser = fileChooser({ name: "parts", multiple: true }, (files) =>
    addParts(dataset, files, lifetime),
  );

  /** @param {Part} row */
  function actions({ part }) {
    const replacer = fileChooser({}, (files) => addParts(dataset, files, lifetime, part));
    const consequence = `Its ${unit(dataset)}s leave the dataset, and any that it replaced count again.`;
    const remove = () =>
      confirmDelete({ name: part, url: datasetUrl(dataset.id, `parts/${part}`), consequence }, reloadDataset);
    return h(
      "span",
      {},
      replacer,
      iconButton("upload", `Replace ${part}`, () => replacer.click()),
      dataset.parts > 1 && iconButton("trash", `Delete ${part}`, remove),
    );
  }

  const at = position(() =>
    list.load(async (signal) => {
      /** @type {Page<Part>} */
      const page = await get(
        datasetUrl(dataset.id, "parts", query({ limit: PAGE_SIZE, offset: at.get() })),
        signal,
      );
      const rows = table(
        "Parts",
        [
          { title: "Part", cell: ({ part }) => h("bdi", {}, part) },
          dataset.time && { title: "Period", cell: ({ time }) => (time ? daysInWords(daysOf(time)) : "–") },
          { title: "Sent", minor: true, cell: ({ created_at }) => date(created_at) },
          {
            title: `${capitalized(unit(dataset))}s`,
            numeric: true,
            cell: ({ transactions }) => integer(transactions),
          },
          { title: "", numeric: true, cell: actions },
        ],
        page.data,
      );
      return [rows, pager(page, at)];
    }),
  );
  // The newest parts come last, and are the ones to look for.
  at.set(Math.floor((dataset.parts - 1) / PAGE_SIZE) * PAGE_SIZE);
  const action = button("Add files", () => chooser.click(), { icon: "plus" });
  return card(
    { title: "Files", about: "Add each new export as a part. Every view covers them all.", action },
    chooser,
    list.element,
  );
}
