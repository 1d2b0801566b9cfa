// A rule over time.

import { datasetUrl, get } from "../../api/client.js";
import { columnChart } from "../../charts/columns.js";
import { fill, h } from "../../lib/dom.js";
import {
  capitalized,
  compact,
  counted,
  integer,
  money,
  percent,
  roundPercent,
  times,
} from "../../lib/format.js";
import { merge } from "../../lib/query.js";
import { unit } from "../../lib/results.js";
import { segmented } from "../../ui/controls.js";
import { card } from "../../ui/parts.js";
import { loaded } from "../../ui/region.js";
import { noteList } from "../../ui/states.js";
import { foldedTable } from "../../ui/table.js";
import { timeline } from "../timeline.js";
/** @import { Dataset, Evaluation, Segment } from "../../api/types.js" */
/** @import { Step } from "../../lib/calendar.js" */

/** @typedef {Step & { found?: Segment }} Point */

/** A confidence that rests on fewer transactions than this swings widely by chance. */
const FEW = 20;

/** @param {Point} point */
const evidence = ({ found }) => `${integer(found?.count ?? 0)} of ${integer(found?.antecedent_count ?? 0)}`;

/**
 * Nothing if the selection is not spread over days.
 * @param {Dataset} dataset
 * @param {URLSearchParams} request
 * @param {AbortSignal} lifetime
 */
export function trendCard(dataset, request, lifetime) {
  const line = timeline(dataset);
  if (!line) return null;
  const [grain, hasValue, figure] = [line.grain(), dataset.value !== null, h("div")];
  let measure = "confidence";
  /** @type {Point[]} */
  let points = [];
  const measures = ["confidence", "count", ...(hasValue ? ["value"] : [])];
  const control = segmented(
    "Measure",
    measures.map((name) => [name, capitalized(name)]),
    show,
  );

  /** @param {string} chosen */
  function show(chosen) {
    measure = chosen;
    control.set(measure);
    if (points.length) fill(figure, ...chart(points, measure, grain, unit(dataset)));
  }

  const content = loaded(lifetime, async (signal) => {
    /** @type {Evaluation} */
    const { segments = [], notes = [] } = await get(
      datasetUrl(dataset.id, "evaluate", merge(request, { by: `time.${grain}` })),
      signal,
    );
    points = line.steps(grain, segments);
    show(measure);
    return [
      noteList(notes.filter(({ code }) => code === "unsegmented")),
      figure,
      foldedTable(
        "Trend",
        [
          { title: capitalized(grain), cell: ({ title }) => title },
          { title: "Count", numeric: true, cell: evidence },
          { title: "Confidence", numeric: true, cell: ({ found }) => percent(found?.confidence ?? null) },
          { title: "Lift", numeric: true, minor: true, cell: ({ found }) => times(found?.lift ?? null) },
          hasValue && { title: "Value", numeric: true, cell: ({ found }) => money(found?.value ?? 0) },
        ],
        points,
      ),
    ];
  });
  show(measure);
  return card({ title: `${capitalized(grain)} by ${grain}`, action: control.element }, content);
}

/**
 * @param {Point[]} points
 * @param {string} measure
 * @param {string} grain
 * @param {string} noun
 */
function chart(points, measure, grain, noun) {
  const isShare = measure === "confidence";
  const pillars = points.map((point) => {
    const { found, label, title, isPartial } = point;
    const usual = found && found.consequent_count / found.transactions;
    const lines = [
      `${evidence(point)} ${noun}s with the left side`,
      found?.antecedent_count && `${percent(found.confidence)}, against ${percent(usual ?? null)} of all`,
      found?.value !== undefined && `Value ${money(found.value)}`,
    ];
    return {
      value: (found && Reflect.get(found, measure)) ?? 0,
      label,
      tip: [title, ...lines.filter((line) => typeof line === "string")],
      isFaint: isShare ? (found?.antecedent_count ?? 0) < FEW : isPartial,
      reference: isShare ? usual : undefined,
    };
  });
  const doubt = isShare ? `rests on fewer than ${counted(FEW, noun)}` : `is only part of a ${grain}`;
  const remarks = [
    isShare && `The lines are the right side’s share of all ${noun}s.`,
    pillars.some(({ isFaint, value }) => isFaint && value) && `A faint column ${doubt}.`,
  ];
  const look = {
    name: `${capitalized(measure)} by ${grain}`,
    format: isShare ? roundPercent : compact,
    smallestStep: measure === "count" ? 1 : 0,
  };
  return [columnChart(pillars, look), h("p.help", {}, remarks.filter(Boolean).join(" "))];
}
