// A rule within each value of a column.

import { datasetUrl, get } from "../../api/client.js";
import { WEEKDAYS } from "../../lib/calendar.js";
import { fill, h, named } from "../../lib/dom.js";
import { integer, percent, times } from "../../lib/format.js";
import { merge } from "../../lib/query.js";
import { select } from "../../ui/controls.js";
import { bar, card } from "../../ui/parts.js";
import { region } from "../../ui/region.js";
import { noteList } from "../../ui/states.js";
import { pager, position, table } from "../../ui/table.js";
/** @import { Dataset, Evaluation, Segment } from "../../api/types.js" */
/** @import { Column } from "../../ui/table.js" */

const SEGMENTS_SHOWN = 8;
const WEEKDAY = "time.weekday";

/** @param {string} column */
const titleOf = (column) => (column === WEEKDAY ? "Weekday" : column);

/**
 * Nothing if the dataset has no column to divide by.
 * @param {Dataset} dataset
 * @param {URLSearchParams} request
 * @param {AbortSignal} lifetime
 */
export function segmentCard(dataset, request, lifetime) {
  const items = [...request.getAll("antecedent"), ...request.getAll("consequent")];
  const weekday = dataset.time ? [{ name: WEEKDAY, values: WEEKDAYS }] : [];
  const columns = [...dataset.columns, ...weekday].filter(
    ({ name, values }) => values.length > 1 && !items.some((item) => item.startsWith(`${name}=`)),
  );
  if (columns.length === 0) return null;
  const list = region(lifetime);
  /** @param {string} by */
  const divide = (by) =>
    list.load(async (signal) => {
      /** @type {Evaluation} */
      const { segments = [], notes = [] } = await get(
        datasetUrl(dataset.id, "evaluate", merge(request, { by })),
        signal,
      );
      /** @param {Segment} row */
      const place = (row) => (by === WEEKDAY ? WEEKDAYS.indexOf(row.segment) : -row.transactions);
      return [
        noteList(notes.filter(({ code }) => code === "unsegmented")),
        segmentTable(
          by,
          segments.toSorted((a, b) => place(a) - place(b)),
        ),
      ];
    });
  // The column with the fewest values has the most evidence in each.
  const first = columns.reduce((a, b) => (b.values.length < a.values.length ? b : a)).name;
  const action = select(
    columns.map(({ name }) => [name, titleOf(name)]),
    first,
    divide,
  );
  action.ariaLabel = "Divide by";
  divide(first);
  return card({ title: "By segment", action }, list.element);
}

/**
 * @param {string} by
 * @param {Segment[]} all
 */
function segmentTable(by, all) {
  /** @type {Column<Segment>[]} */
  const columns = [
    { title: named(titleOf(by)), cell: ({ segment }) => named(segment) },
    { title: "Transactions", numeric: true, minor: true, cell: ({ transactions }) => integer(transactions) },
    {
      title: "Count",
      numeric: true,
      cell: (row) => `${integer(row.count)} of ${integer(row.antecedent_count)}`,
    },
    {
      title: "Confidence",
      numeric: true,
      cell: ({ confidence }) => h("span.score", {}, bar(confidence), percent(confidence)),
    },
    { title: "Lift", numeric: true, cell: ({ lift }) => times(lift) },
  ];
  const element = h("div");
  const at = position(() => {
    const offset = at.get();
    const data = all.slice(offset, offset + SEGMENTS_SHOWN);
    fill(
      element,
      table("Segments", columns, data),
      pager({ data, offset, limit: SEGMENTS_SHOWN, total: all.length }, at),
    );
  });
  at.set(0);
  return element;
}
