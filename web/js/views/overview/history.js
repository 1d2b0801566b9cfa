// Baskets and their value over time.

import { datasetUrl, get } from "../../api/client.js";
import { columnChart } from "../../charts/columns.js";
import { h } from "../../lib/dom.js";
import { capitalized, compact, counted, integer, money } from "../../lib/format.js";
import { merge } from "../../lib/query.js";
import { unit, worth } from "../../lib/results.js";
import { currentRoute, go, selection, watchParams } from "../../lib/route.js";
import { card } from "../../ui/parts.js";
import { setPeriod } from "../../ui/period.js";
import { region } from "../../ui/region.js";
import { foldedTable } from "../../ui/table.js";
import { timeline } from "../timeline.js";
/** @import { Dataset, Totals } from "../../api/types.js" */

const askedGrain = () => currentRoute().params.get("step");

/** @param {Dataset} dataset */
export function totalsUrl(dataset) {
  const grain = timeline(dataset)?.grain(askedGrain());
  return datasetUrl(dataset.id, "totals", merge(selection(), { by: grain && `time.${grain}` }));
}

/**
 * Nothing if the selection is not spread over days.
 * @param {Dataset} dataset
 * @param {AbortSignal} lifetime
 */
export function historyCard(dataset, lifetime) {
  const [line, { time }, noun] = [timeline(dataset), dataset, unit(dataset)];
  if (!line || !time) return null;
  const [charts, control] = [region(lifetime), line.grainControl((step) => go({ step }))];
  const hasValue = dataset.value !== null;

  /** @type {import("../../ui/region.js").Loader} */
  const load = async (signal) => {
    const grain = line.grain(askedGrain());
    /** @type {Totals} */
    const { segments = [], transactions } = await get(totalsUrl(dataset), signal);
    const steps = line.steps(grain, segments).map((step) => ({
      ...step,
      transactions: step.found?.transactions ?? 0,
      value: step.found?.value ?? 0,
    }));
    /** @type {(name: string, measure: "transactions" | "value") => HTMLElement} */
    const chart = (name, measure) => {
      const pillars = steps.map((step) => ({
        value: step[measure],
        label: step.label,
        tip: [
          step.title,
          counted(step.transactions, noun),
          ...(hasValue ? [`${worth(dataset)} ${money(step.value)}`] : []),
        ],
        isFaint: step.isPartial,
        onChoose: () => setPeriod("where", time, step.period),
      }));
      const look = {
        name: `${name} by ${grain}`,
        format: compact,
        smallestStep: measure === "value" ? 0 : 1,
      };
      return h("div", {}, h("h3", {}, name), columnChart(pillars, look));
    };
    const undated = transactions - segments.reduce((sum, segment) => sum + segment.transactions, 0);
    const remarks = [
      steps.some(({ isPartial }) => isPartial) && `A faint column is only part of a ${grain}.`,
      undated > 0 && `Not shown, for having no time: ${counted(undated, noun)}.`,
      hasValue && "A return under another id, such as a credit note, is not subtracted.",
    ];
    const baskets = `${capitalized(noun)}s`;
    return [
      h("div.abreast", {}, chart(baskets, "transactions"), hasValue && chart(worth(dataset), "value")),
      h("p.help", {}, remarks.filter(Boolean).join(" ")),
      foldedTable(
        "Over time",
        [
          { title: capitalized(grain), cell: ({ title }) => title },
          { title: baskets, numeric: true, cell: ({ transactions }) => integer(transactions) },
          hasValue && { title: worth(dataset), numeric: true, cell: ({ value }) => money(value) },
        ],
        steps,
      ),
    ];
  };

  watchParams(lifetime, () => {
    control.set(line.grain(askedGrain()));
    charts.show(totalsUrl(dataset), load);
  });
  return card({ title: "Over time", action: control.element }, charts.element);
}
