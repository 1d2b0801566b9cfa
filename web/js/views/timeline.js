// What the charts over time share: the selected days, cut into steps.

import { grainsFor, lengthOf, selectedDays, stepsOf } from "../lib/calendar.js";
import { capitalized } from "../lib/format.js";
import { selection } from "../lib/route.js";
import { segmented } from "../ui/controls.js";
/** @import { Dataset } from "../api/types.js" */
/** @import { Grain, Step } from "../lib/calendar.js" */

/** The selected days, or null if they make no chart. @param {Dataset} dataset */
export function timeline({ time }) {
  const days = time && selectedDays(selection().getAll("where"), time);
  if (!days || lengthOf(days) < 2) return null;
  const { all, best } = grainsFor(days);
  return {
    /** The grain that was asked for, if it suits these days. @param {string | null} [asked] */
    grain: (asked) => all.find((grain) => grain === asked) ?? best,
    /** @param {(grain: string) => void} onChange */
    grainControl: (onChange) =>
      segmented(
        "Step",
        all.map((grain) => [grain, capitalized(grain)]),
        onChange,
      ),
    /**
     * Each step with its segment of an answer. The service leaves out those with no transactions.
     * @template {{ segment: string }} Segment
     * @param {Grain} grain
     * @param {Segment[]} segments
     * @returns {(Step & { found?: Segment })[]}
     */
    steps(grain, segments) {
      const byName = new Map(segments.map((found) => [found.segment, found]));
      return stepsOf(days, grain).map((step) => ({ ...step, found: byName.get(step.segment) }));
    },
  };
}
