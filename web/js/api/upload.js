// A file that may be read several times, but travels only once.

import { merge, withQuery } from "../lib/query.js";
import { ApiError, request, send } from "./client.js";

/** @typedef {(activity: string, share: number | null) => void} Report */
/** @typedef {{ method: string, path: string, params: URLSearchParams }} Reading */
/** @typedef {<T>(reading: Reading, signal: AbortSignal, report: Report) => Promise<T>} Sender */

/** A file up to this size is quicker sent again than kept. */
const SMALL_BYTES = 1_000_000;

/**
 * Has the service read `file`. A large one is kept there until `lifetime` ends.
 * @param {Blob} file
 * @param {AbortSignal} lifetime
 * @returns {Sender}
 */
export function sender(file, lifetime) {
  /** @type {ReturnType<typeof keep> | undefined} */
  let kept;
  return async ({ method, path, params }, signal, report) => {
    if (file.size <= SMALL_BYTES) return send({ method, url: withQuery(path, params), file }, signal, report);
    for (let isFirst = true; ; isFirst = false) {
      signal.throwIfAborted();
      if (!kept || kept.ended.signal.aborted) kept = keep(file, lifetime);
      const { join, ended } = kept;
      const upload = await join(signal, report);
      report("Reading", null);
      try {
        return await (await request(withQuery(path, merge(params, { upload })), { method, signal })).json();
      } catch (error) {
        // The service lets go of it after a while, and when it restarts.
        const isGone = error instanceof ApiError && error.problem.upload;
        if (isGone) ended.abort();
        if (!isGone || !isFirst) throw error;
      }
    }
  };
}

/**
 * Sends a file to be kept. The transfer goes on for as long as anyone waits for it, so a correction that is made
 * meanwhile does not start it again.
 * @param {Blob} file
 * @param {AbortSignal} lifetime
 */
function keep(file, lifetime) {
  const ended = new AbortController();
  const signal = AbortSignal.any([lifetime, ended.signal]);
  /** The latest to wait for it. @type {{ signal: AbortSignal, report: Report } | undefined} */
  let waiter;
  let isSent = false;
  /** @type {Promise<{ id: string }>} */
  const sent = send({ method: "POST", url: "/v1/uploads", file }, signal, (...progress) =>
    waiter?.report(...progress),
  );
  sent.then(
    ({ id }) => {
      isSent = true;
      const remove = () =>
        request(`/v1/uploads/${id}`, { method: "DELETE", keepalive: true }).catch(() => {});
      lifetime.addEventListener("abort", remove, { signal: ended.signal });
      addEventListener("pagehide", remove, { signal });
    },
    () => ended.abort(),
  );
  return {
    ended,
    /**
     * @param {AbortSignal} signal
     * @param {Report} report
     */
    async join(signal, report) {
      waiter = { signal, report };
      // A correction has joined by the next task. Cancel has not.
      signal.addEventListener("abort", () =>
        setTimeout(() => !isSent && waiter?.signal.aborted && ended.abort()),
      );
      const { id } = await sent;
      signal.throwIfAborted();
      return id;
    },
  };
}
