// Requests to the public API, with the key and with errors as exceptions.

import { withQuery } from "../lib/query.js";
/** @import { Problem } from "./types.js" */

/** The service's `--base-path`, which is what this file's own path has before `/assets`. */
const BASE_PATH = new URL("../../..", import.meta.url).pathname.slice(0, -1);

/**
 * Where the browser finds one of the service's paths.
 * @param {string} path
 */
export const served = (path) => BASE_PATH + path;

// Two services behind one host must not be sent each other's key.
const KEY = `basketry-key${BASE_PATH}`;

/** The API key, which lasts as long as the tab. */
export const key = {
  get: () => sessionStorage.getItem(KEY),
  /** @param {string} value */
  set: (value) => sessionStorage.setItem(KEY, value),
  forget: () => sessionStorage.removeItem(KEY),
};

export class ApiError extends Error {
  /** @param {Problem} problem */
  constructor(problem) {
    super(problem.detail);
    this.problem = problem;
  }
}

/**
 * @param {unknown} error
 * @param {string} code
 */
export const hasCode = (error, code) => error instanceof ApiError && error.problem.code === code;

/** Whether the same request may succeed later. @param {unknown} error */
export const isPassing = (error) => ["busy", "unreachable", "foreign"].some((code) => hasCode(error, code));

const unreachable = () =>
  new ApiError({
    code: "unreachable",
    title: "No answer",
    detail: "The service could not be reached.",
    hint: "Check that it is running, then try again.",
  });

/** @returns {Record<string, string>} */
const authorization = () => (key.get() ? { Authorization: `Bearer ${key.get()}` } : {});

/** @param {Response} response */
async function checked(response) {
  if (response.ok) return response;
  // A proxy in front of the service answers with pages of its own.
  const foreign = {
    code: "foreign",
    title: "Request failed",
    detail: `The answer was HTTP ${response.status}.`,
  };
  throw new ApiError(await response.json().catch(() => foreign));
}

/**
 * @param {string} url
 * @param {RequestInit} [options]
 */
export async function request(url, options = {}) {
  const headers = { ...authorization(), ...options.headers };
  const response = await fetch(served(url), { ...options, headers }).catch(() => {
    throw options.signal?.aborted ? options.signal.reason : unreachable();
  });
  return checked(response);
}

/**
 * @template T
 * @param {string} url
 * @param {AbortSignal} signal
 * @returns {Promise<T>}
 */
export const get = async (url, signal) => (await request(url, { signal })).json();

/**
 * @param {string} id
 * @param {string} [route]
 * @param {URLSearchParams} [params]
 */
export const datasetUrl = (id, route, params) =>
  withQuery(`/v1/datasets/${encodeURIComponent(id)}${route ? `/${route}` : ""}`, params);

/**
 * A file's first bytes. A browser refuses to read a file that has changed since it was chosen.
 * @param {Blob} file
 * @param {number} length
 */
export async function readStart(file, length) {
  try {
    return new Uint8Array(await file.slice(0, length).arrayBuffer());
  } catch {
    throw new ApiError({
      code: "file_changed",
      title: "The file cannot be read",
      detail: "It has been changed, moved or deleted since you chose it.",
      hint: "Choose it again.",
    });
  }
}

/**
 * Sends a file. This is XMLHttpRequest because `fetch` reports no upload progress.
 * @template T
 * @param {{ method: string, url: string, file: Blob }} upload
 * @param {AbortSignal} signal
 * @param {(activity: string, share: number | null) => void} report
 * @returns {Promise<T>}
 */
export async function send({ method, url, file }, signal, report) {
  signal.throwIfAborted();
  const xhr = new XMLHttpRequest();
  await new Promise((resolve, reject) => {
    xhr.open(method, served(url));
    for (const [name, value] of Object.entries(authorization())) xhr.setRequestHeader(name, value);
    xhr.upload.onprogress = ({ loaded, total }) =>
      loaded < total ? report("Uploading", loaded / total) : report("Reading", null);
    xhr.onload = resolve;
    // The error does not say whether the file or the network failed.
    xhr.onerror = () => readStart(file, 1).then(() => reject(unreachable()), reject);
    xhr.onabort = () => reject(signal.reason);
    signal.addEventListener("abort", () => xhr.abort());
    xhr.send(file);
  });
  return (await checked(new Response(xhr.response, { status: xhr.status }))).json();
}
