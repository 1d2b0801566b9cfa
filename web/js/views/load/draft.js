// The reading under review. Controls hand it their corrections, and it applies each to all those before.

import { lists, merge, omit, pick, query } from "../../lib/query.js";
import { FILE_PARAMS, appliesTo, isColumnParam, roleParam } from "./vocabulary.js";
/** @import { DataColumn, Dataset } from "../../api/types.js" */
/** @import { Changes } from "../../lib/query.js" */

/** @typedef {ReturnType<typeof draftReading>} Draft */

/** Only one column can have a role of each of these groups. */
const SINGLE = [
  ["item_column"],
  ["code_column"],
  ["quantity_column"],
  ["repeat_column"],
  ["price_column", "value_column"],
];

/** @param {URLSearchParams} params */
const columnParams = (params) => [...params.keys()].filter(isColumnParam);

/** @param {() => void} onCorrected */
export function draftReading(onCorrected) {
  /** What the user has settled. The service guesses the rest. */
  let chosen = query({});
  /** The same, with the service's last guesses. */
  let reading = query({});
  /** @type {DataColumn[]} */
  let columns = [];
  /** Whether the file has been cut into other rows since its columns were last seen. */
  let isRecut = false;

  /** @param {Changes} changes */
  function correct(changes) {
    [chosen, reading] = [merge(chosen, changes), merge(reading, changes)];
    isRecut ||= FILE_PARAMS.some((name) => name in changes);
    onCorrected();
  }

  return {
    chosen: () => chosen,
    reading: () => reading,
    columns: () => columns,
    correct,

    /** Takes in the service's answer to the latest correction. @param {Dataset} dataset */
    learn(dataset) {
      [reading, columns, isRecut] = [query(dataset.read_as), dataset.columns, false];
    },

    /** Other rows may have other columns. Forgets what names one, and says whether that is worth a new try. */
    forgetColumns() {
      const stale = isRecut
        ? [...columnParams(chosen), "drop", "bins"].filter((name) => chosen.has(name))
        : [];
      [chosen, reading] = [omit(chosen, stale), omit(reading, stale)];
      return stale.length > 0;
    },

    /** Roles belong to a layout, so they are guessed afresh. @param {string} layout */
    setLayout(layout) {
      const unfit = [...reading.keys()].filter((name) => isColumnParam(name) || !appliesTo(name, layout));
      [chosen, reading] = [omit(chosen, unfit), omit(reading, unfit)];
      correct({ layout });
    },

    /**
     * Settles the other columns too, so that no new guess moves them.
     * @param {string} column
     * @param {string} role
     */
    setRole(column, role) {
      const next = withRole(reading, column, role);
      const settled = [
        "layout",
        "item_separator",
        "fill_down",
        "bins",
        ...columnParams(reading),
        ...columnParams(next),
      ];
      correct(Object.fromEntries(settled.map((name) => [name, next.getAll(name)])));
    },

    /** Takes one of the readings that the service offers. @param {URLSearchParams} offered */
    adopt: (offered) => correct(lists(offered)),

    reset() {
      [chosen, reading] = [query({}), pick(reading, ["sheet"])];
      onCorrected();
    },
  };
}

/**
 * @param {URLSearchParams} reading
 * @param {string} column
 * @param {string} role
 */
function withRole(reading, column, role) {
  const layout = reading.get("layout");
  const bins = reading.getAll("bins").filter((edges) => role === "field" || !edges.startsWith(`${column}:`));
  const next = merge(reading, { bins });
  for (const name of columnParams(reading)) next.delete(name, column);
  // Where items are spread over columns, every column with no other role holds them.
  const isSpread = layout !== "lines" && !reading.has("item_column");
  const param = role === "item" && isSpread ? "keep_column" : roleParam(role);
  for (const rival of SINGLE.find((group) => group.includes(param)) ?? []) {
    for (const displaced of next.getAll(rival)) next.append("ignore_column", displaced);
    next.delete(rival);
  }
  next.append(param, column);
  if (layout === "table" && !next.has("split_column")) next.delete("item_separator");
  return next;
}
