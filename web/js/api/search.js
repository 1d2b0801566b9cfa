// Mining requests. A quick one is a single GET; a slow one becomes a job, which reports its progress.

import { lists, merge, omit, pick, withQuery } from "../lib/query.js";
import { delay } from "../lib/tasks.js";
import { ApiError, datasetUrl, get, hasCode, isPassing, request } from "./client.js";
/** @import { Dataset, Job, ResultPage } from "./types.js" */

/** @typedef {{ dataset: Dataset, route: "rules" | "itemsets", params: URLSearchParams }} Search */

const PATIENCE_MS = 700;
const RETRY_MS = 1000;
const ORDERING = ["sort", "order"];
/** The parameters that say how to show results. Any other one chooses them. */
const VIEWING = [...ORDERING, "limit", "offset", "measures", "format"];
const THRESHOLDS = ["min_support", "min_count", "min_value", "most_frequent"];

/** @param {Search} search */
export const resultsUrl = ({ dataset, route, params }) => datasetUrl(dataset.id, route, params);

/**
 * @param {Search} search
 * @param {import("../lib/query.js").Changes} changes
 * @returns {Search}
 */
export const altered = (search, changes) => ({ ...search, params: merge(search.params, changes) });

/** @param {Search} search */
const kindOf = ({ route, params }) => (route === "rules" ? "rules" : (params.get("kind") ?? "frequent"));

/** Whether only the best results are kept, so that the order chooses them. @param {Search} search */
const keepsBest = ({ params }) => params.has("top") || !THRESHOLDS.some((name) => params.has(name));

/**
 * How many results a search has. `counts` keeps none of them, but needs a threshold.
 * @param {Search} search
 * @param {AbortSignal} signal
 * @returns {Promise<number>}
 */
export async function countResults(search, signal) {
  const url = keepsBest(search)
    ? resultsUrl(altered(search, { limit: 1, offset: null }))
    : datasetUrl(search.dataset.id, "counts", merge(omit(search.params, VIEWING), { kind: kindOf(search) }));
  /** @type {{ total: number }} */
  const { total } = await get(url, signal);
  return total;
}

/**
 * One page of results. Aborting `signal` stops the search on the server.
 * @param {Search} search
 * @param {AbortSignal} signal
 * @param {(share: number | null) => void} onProgress Called only if the search is slow.
 * @returns {Promise<ResultPage>}
 */
export const findResults = (search, signal, onProgress) =>
  run(search, signal, onProgress).catch(async (error) => {
    throw hasCode(error, "canceled") || hasCode(error, "not_found")
      ? await whyStopped(search, signal)
      : error;
  });

/** @type {typeof findResults} */
async function run(search, signal, onProgress) {
  const asking = new AbortController();
  /** @type {Promise<ResultPage>} */
  const direct = get(resultsUrl(search), AbortSignal.any([signal, asking.signal]));
  const prompt = await Promise.race([direct, delay(PATIENCE_MS)]);
  if (prompt) return prompt;

  onProgress(null);
  // A read key may not start jobs, so it waits for the GET without knowing the progress.
  const job = await startJob(search).catch(() => null);
  if (!job) return direct;
  return followJob(job, pick(search.params, VIEWING), signal, ({ status, progress }) => {
    // A running job has joined the search that the GET began, so hanging up no longer stops that search.
    if (status === "running") asking.abort();
    onProgress(progress < 0.01 ? null : progress);
  }).finally(() => asking.abort());
}

/**
 * The reason that a search ended without the user's doing. A deleted dataset fails here, as not found.
 * @param {Search} search
 * @param {AbortSignal} signal
 */
async function whyStopped({ dataset }, signal) {
  /** @type {Dataset} */
  const { version } = await get(datasetUrl(dataset.id), signal);
  return new ApiError(
    version === dataset.version
      ? { code: "interrupted", title: "The search was stopped", detail: "Someone else ended its job." }
      : {
          code: "replaced",
          title: "The data was replaced",
          detail: "That ended the search of the old data.",
        },
  );
}

/**
 * @param {Search} search
 * @returns {Promise<Job>}
 */
async function startJob(search) {
  const viewing = VIEWING.filter((name) => !(keepsBest(search) && ORDERING.includes(name)));
  // Any parameter takes a single value, but only one that repeats takes a list.
  const fields = Object.entries(lists(omit(search.params, viewing))).map(([name, values]) => [
    name,
    values.length > 1 ? values : values[0],
  ]);
  const body = JSON.stringify({
    ...Object.fromEntries(fields),
    dataset: search.dataset.id,
    kind: kindOf(search),
  });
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
  const remove = () => deleteJob(url);
  addEventListener("pagehide", remove);
  try {
    while (job.status === "queued" || job.status === "running") {
      signal.throwIfAborted();
      onUnfinished(job);
      job = await get(`${url}?wait=1`, signal);
    }
    if (job.error) throw new ApiError(job.error);
    if (job.status === "canceled")
      throw new ApiError({ code: "canceled", title: "Canceled", detail: job.id });
    return await get(withQuery(`${url}/results`, viewing), signal);
  } finally {
    remove().then(() => removeEventListener("pagehide", remove));
  }
}

/** Tries until the service answers, since one that restarts takes up its jobs again. @param {string} url */
async function deleteJob(url) {
  while (await request(url, { method: "DELETE", keepalive: true }).then(() => false, isPassing))
    await delay(RETRY_MS);
}
