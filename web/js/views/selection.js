// The bar that chooses the data, which is the same above every view.

import { everyItem, itemSource, segmentSource } from "../api/names.js";
import { h } from "../lib/dom.js";
import { unit } from "../lib/results.js";
import { countField, namesField, otherParams } from "../ui/params.js";
/** @import { Dataset } from "../api/types.js" */

/**
 * @param {Dataset} dataset
 * @param {string[]} controlled The parameters that the view has controls of its own for.
 * @param {AbortSignal} lifetime
 */
export const selectionBar = (dataset, controlled, lifetime) =>
  h(
    "section.selection",
    { ariaLabel: "Selected data" },
    namesField("where", segmentSource(dataset), `All ${unit(dataset)}s`, lifetime),
    namesField("exclude", itemSource(dataset, everyItem), "No item", lifetime),
    countField("max_transaction_length", lifetime, `Items per ${unit(dataset)}`),
    otherParams(["where", "exclude", "max_transaction_length", "offset", ...controlled], lifetime),
  );
