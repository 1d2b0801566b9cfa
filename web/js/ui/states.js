// What stands in for content: nothing to show, work under way, a failure.

import { ApiError, key } from "../api/client.js";
import { h } from "../lib/dom.js";
import { integer } from "../lib/format.js";
import { currentRoute, refine } from "../lib/route.js";
import { button } from "./controls.js";
import { keyForm } from "./key.js";
/** @import { Child } from "../lib/dom.js" */
/** @import { Note, Problem } from "../api/types.js" */

/** The service's messages, which put parameter names in backticks. @param {string} message */
export const prose = (message) =>
  message.split(/`([^`]+)`/).map((part, at) => (at % 2 ? h("code", {}, part) : part));

/** @param {Note[]} notes */
export const noteList = (notes) =>
  notes.length > 0 && h("ul.notes", {}, ...notes.map((note) => h("li", {}, ...prose(note.message))));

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
    remedy(problem, retry),
  );
}

/**
 * @param {Problem} problem
 * @param {() => void} retry
 */
function remedy({ code, suggested_min_count: count }, retry) {
  if (count) return thresholdButton(count);
  if (code === "forbidden" && key.get()) return keyForm(retry);
  if (code === "not_found" && currentRoute().dataset)
    return h("a.button", { href: "#/" }, "See all datasets");
  return ["busy", "unreachable", "foreign", "internal"].includes(code) && button("Try again", retry);
}

/** Takes up a threshold that the service suggests. @param {number} count */
export const thresholdButton = (count) =>
  button(`Use a minimum count of ${integer(count)}`, () => refine({ min_count: count, min_support: null }), {
    tone: "primary",
  });
