// Asynchronous work that newer work replaces.

/**
 * A source of signals in which taking one aborts the one before. `parent` aborts them all.
 * @param {AbortSignal} [parent]
 */
export function latestOnly(parent) {
  let controller = new AbortController();
  parent?.addEventListener("abort", () => controller.abort());
  return () => {
    controller.abort();
    if (!parent?.aborted) controller = new AbortController();
    return controller.signal;
  };
}

/**
 * @param {number} milliseconds
 * @returns {Promise<void>}
 */
export const delay = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
