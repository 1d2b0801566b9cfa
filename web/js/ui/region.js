// A part of the page that is filled asynchronously. It owns the loading, progress, canceled and
// failed states, and drops an answer that a newer request has overtaken.

import { fill, h } from "../lib/dom.js";
import { latestOnly } from "../lib/tasks.js";
import { button } from "./controls.js";
import { emptyState, problemState, progressState, skeleton } from "./states.js";
/** @import { Child } from "../lib/dom.js" */

/** @typedef {(activity: string, share: number | null) => void} Report Shows progress and a Cancel button. */
/** @typedef {(signal: AbortSignal, report: Report) => Promise<Child | Child[]>} Loader */

/** @param {AbortSignal} lifetime Aborted when the region leaves the page. */
export function region(lifetime) {
  const element = h("div.region");
  const nextSignal = latestOnly(lifetime);
  /** @type {string | undefined} */
  let shown;

  /** @param {Child[]} content */
  function settle(...content) {
    element.ariaBusy = null;
    fill(element, ...content);
  }

  /**
   * Earlier content stays, dimmed, until the new is ready.
   * @param {Loader} loader
   * @param {() => void} [retry] What the user's wish to try again does.
   */
  async function load(loader, retry = () => void load(loader)) {
    const signal = nextSignal();
    const progress = progressState(() => {
      nextSignal();
      settle(emptyState("Canceled", button("Start again", retry)));
    });
    if (!element.hasChildNodes()) element.append(skeleton());
    element.ariaBusy = "true";
    try {
      const content = await loader(signal, (activity, share) => {
        progress.set(activity, share);
        if (!signal.aborted && !progress.element.isConnected) settle(progress.element);
      });
      if (!signal.aborted) settle(...[content].flat());
    } catch (error) {
      if (!signal.aborted) settle(problemState(error, retry));
    }
  }

  return {
    element,
    load,
    /**
     * Loads only when `subject` differs from last time.
     * @param {string} subject
     * @param {Loader} loader
     */
    show(subject, loader) {
      if (subject !== shown) load(loader);
      shown = subject;
    },
  };
}

/**
 * A region that is loaded once.
 * @param {AbortSignal} lifetime
 * @param {Loader} loader
 */
export function loaded(lifetime, loader) {
  const { element, load } = region(lifetime);
  load(loader);
  return element;
}
