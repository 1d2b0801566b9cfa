// Mining requests. A quick one is a single GET; a slow one becomes a job, which reports its progress.

import { merge, withQuery } from "../lib/query.js";
import { delay } from "../lib/tasks.js";
import { ApiError, datasetUrl, get, request } from "./client.js";
/** @import { Job, ResultPage } from "./types.js" */

/** @typedef {{ dataset: string, kind: string, mining: URLSearchParams }} Search */

const PATIENCE_MS = 700;
const LISTS = ["include", "exclude", "where", "antecedent", "consequent"];

/**
 * @param {Search} search
 * @param {URLSearchParams} viewing
 */
export function resultsUrl({ dataset, kind, mining }, viewing) {
  const params = new URLSearchParams([...mining, ...viewing]);
  if (kind === "rules") return datasetUrl(dataset, "rules", params);
  return datasetUrl(dataset, "itemsets", merge(params, { kind }));
}

/**
 * How many results a search has. The service keeps none of them.
 * @param {Search} search
 * @param {AbortSignal} signal
 * @returns {Promise<number>}
 */
export async function countResults({ dataset, kind, mining }, signal) {
  /** @type {{ total: number }} */
  const counts = await get(datasetUrl(dataset, "counts", merge(mining, { kind })), signal);
  return counts.total;
}

/**
 * One page of results. Aborting `signal` stops the search on the server.
 * @param {Search} search
 * @param {URLSearchParams} viewing
 * @param {AbortSignal} signal
 * @param {(share: number | null) => void} onProgress Called only if the search is slow.
 * @returns {Promise<ResultPage>}
 */
export async function findResults(search, viewing, signal, onProgress) {
  const asking = new AbortController();
  /** @type {Promise<ResultPage>} */
  const direct = get(resultsUrl(search, viewing), AbortSignal.any([signal, asking.signal]));
  const prompt = await Promise.race([direct, delay(PATIENCE_MS)]);
  if (prompt) return prompt;

  onProgress(null);
  // A read key may not start jobs, so it waits for the GET without knowing the progress.
  const job = await startJob(search).catch(() => null);
  if (!job) return direct;
  return followJob(job, viewing, signal, ({ status, progress }) => {
    // A running job has joined the search that the GET began, so hanging up no longer stops that search.
    if (status === "running") asking.abort();
    onProgress(progress < 0.01 ? null : progress);
  }).finally(() => asking.abort());
}

/**
 * @param {Search} search
 * @returns {Promise<Job>}
 */
async function startJob({ dataset, kind, mining }) {
  const fields = [...mining].map(([name, value]) => [
    name,
    LISTS.includes(name) ? mining.getAll(name) : value,
  ]);
  const body = JSON.stringify({ dataset, kind, ...Object.fromEntries(fields) });
  const headers = { "Content-Type": "application/json" };
  return (await request("/v1/jobs", { method: "POST", headers, body })).json();
}

/**
 * Waits for a job and reads a page of it. The job is deleted however that ends, even by closing the tab.
 * @param {Job} job
 * @param {URLSearchParams} viewing
 * @param {AbortSignal} signal
 * @param {(job: Job) => void} onUnfinished
 * @returns {Promise<ResultPage>}
 */
async function followJob(job, viewing, signal, onUnfinished) {
  const url = `/v1/jobs/${job.id}`;
  const remove = () => void request(url, { method: "DELETE", keepalive: true }).catch(() => {});
  addEventListener("pagehide", remove);
  try {
    while (job.status === "queued" || job.status === "running") {
      signal.throwIfAborted();
      onUnfinished(job);
      job = await get(`${url}?wait=1`, signal);
    }
    if (job.error) throw new ApiError(job.error);
    return await get(withQuery(`${url}/results`, viewing), signal);
  } finally {
    removeEventListener("pagehide", remove);
    remove();
  }
}
