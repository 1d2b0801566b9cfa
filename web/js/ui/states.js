// What stands in for content: nothing to show, work under way, a failure.

import { ApiError, isPassing, key } from "../api/client.js";
import { h, named } from "../lib/dom.js";
import { brief, counted, integer } from "../lib/format.js";
import { labelOf } from "../lib/labels.js";
import { query } from "../lib/query.js";
import { currentRoute, refine } from "../lib/route.js";
import { button } from "./controls.js";
import { keyForm } from "./key.js";
/** @import { Child } from "../lib/dom.js" */
/** @import { Note, Problem } from "../api/types.js" */

/**
 * A message of the service, in the dashboard's words. It has parameters in backticks and the data's
 * names in quotes.
 * @param {string} message
 */
export const prose = (message) =>
  message
    // One control sets both.
    .replace(/(?<=`min_support`)(,| or) `min_count`/, "")
    .split(/(`[^`]+`|"(?:[^"\\]|\\.)*")/)
    .flatMap((part, at) => {
      if (at % 2 === 0) return part.replaceAll("2^32", "4 billion");
      return part.startsWith("`") ? parameter(part.slice(1, -1)) : ['"', named(part.slice(1, -1)), '"'];
    });

/** `name` or `name=value`, under its control's label if it has one. @param {string} text */
function parameter(text) {
  const [name] = text.split("=");
  if (labelOf(name) === name || text.includes("&")) return h("code", {}, text);
  return h("q", {}, labelOf(name), text !== name && ": ", named(text.slice(name.length + 1)));
}

/** @param {Note[]} notes */
export const noteList = (notes) =>
  notes.length > 0 && h("ul.notes", {}, ...notes.map((note) => h("li", {}, ...prose(note.message))));

/** The parameters that the service may fill in, in words. @type {Record<string, (value: string) => string>} */
const DEFAULTS = {
  min_count: (count) => `a count of at least ${integer(Number(count))}`,
  top: (count) => `at most ${integer(Number(count))} results`,
  most_frequent: (count) => `the ${integer(Number(count))} most frequent`,
  min_improvement: (share) => `a confidence ${brief(Number(share) * 100)} points above any simpler rule’s`,
  max_antecedent: (count) => `at most ${count} on the left`,
  max_consequent: (count) => `at most ${count} on the right`,
  max_length: (count) => `at most ${counted(Number(count), "item")} each`,
  max_transaction_length: (count) => `no transactions of over ${count} items`,
  prune: (kind) => (kind === "mirrored_pairs" ? "one direction of each pair" : `no ${kind} rules`),
};

/**
 * What the service chose by itself, as a note if there is any.
 * @param {import("../lib/query.js").Changes} [defaults]
 */
export function defaultsNote(defaults = {}) {
  const chosen = [...query(defaults)].map(
    ([name, value]) => DEFAULTS[name]?.(value) ?? `\`${name}=${value}\``,
  );
  return chosen.length ? [{ code: "defaults", message: `Chosen automatically: ${chosen.join(", ")}.` }] : [];
}

/**
 * @param {string} title
 * @param {Child[]} content
 */
export const emptyState = (title, ...content) => h("div.empty", {}, h("h3", {}, title), ...content);

export const skeleton = () =>
  h("div.skeleton", { role: "status", ariaLabel: "Loading" }, ...Array.from({ length: 5 }, () => h("span")));

/** A progress bar with a way out. @param {() => void} onCancel */
export function progressState(onCancel) {
  const heading = h("h3");
  const bar = h("progress", { ariaLabel: "Progress" });
  return {
    element: h("div.empty", { role: "status" }, heading, bar, button("Cancel", onCancel)),
    /**
     * @param {string} activity
     * @param {number | null} share Null when it is not known.
     */
    set(activity, share) {
      heading.textContent = share === null ? `${activity}…` : `${activity}… ${Math.floor(share * 100)}%`;
      if (share === null) bar.removeAttribute("value");
      else bar.value = share;
    },
  };
}

/**
 * A failure with its hint, and the one-click remedy if there is one.
 * @param {unknown} error
 * @param {() => void} retry
 */
export function problemState(error, retry) {
  if (!(error instanceof ApiError)) reportError(error);
  /** @type {Problem} */
  const problem =
    error instanceof ApiError
      ? error.problem
      : { code: "internal", title: "Something broke", detail: String(error) };
  if (problem.code === "unauthorized") {
    const reason = key.get()
      ? "That key was not accepted."
      : "Enter the key that this service was started with.";
    return h(
      "div.gate",
      {},
      h("h3", {}, "This service needs a key"),
      h("p", { role: "alert" }, reason),
      keyForm(retry),
    );
  }
  return h(
    "div.problem",
    { role: "alert" },
    h("h3", {}, problem.title),
    h("p", {}, ...prose(problem.detail)),
    problem.hint && h("p.muted", {}, ...prose(problem.hint)),
    remedy(error, problem, retry),
  );
}

/**
 * @param {unknown} error
 * @param {Problem} problem
 * @param {() => void} retry
 */
function remedy(error, { code, suggested_min_count }, retry) {
  if (code === "forbidden" && key.get()) return keyForm(retry);
  if (code === "replaced") return button("Show the new data", () => location.reload());
  if (code === "not_found" && currentRoute().dataset)
    return h("a.button", { href: "#/" }, "See all datasets");
  if (isPassing(error) || code === "internal" || code === "interrupted") return button("Try again", retry);
  return thresholdButton(suggested_min_count);
}

/** Takes up the threshold that the service suggests, if it does. @param {number | null} [min_count] */
export function thresholdButton(min_count) {
  if (!min_count) return null;
  return button(
    `Use a minimum count of ${integer(min_count)}`,
    () => refine({ min_count, min_support: null }),
    { tone: "primary" },
  );
}
