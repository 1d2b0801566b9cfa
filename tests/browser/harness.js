// Starts the real binary and a real browser, and fails any test whose page logs an error.

import assert from "node:assert/strict";
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

export const ROOT = resolve(import.meta.dirname, "../..");
const BINARY = resolve(ROOT, process.env.BASKETRY ?? "target/release/basketry");

/** Polls until `read` gives `expected`, for what the page or the service reaches in its own time. */
export async function eventually(read, expected) {
  for (let triesLeft = 600; ; triesLeft--) {
    try {
      return assert.deepEqual(await read(), expected);
    } catch (error) {
      if (triesLeft === 0) throw error;
      await sleep(50);
    }
  }
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export async function startService({ key, flags = [], basePath = "" } = {}) {
  const directory = await mkdtemp(join(tmpdir(), "basketry-"));
  const address = `127.0.0.1:${await freePort()}`;
  const url = `http://${address}${basePath}`;
  const args = [
    "serve",
    "--listen",
    address,
    "--data-dir",
    directory,
    ...(key ? ["--api-key", key] : []),
    ...(basePath ? ["--base-path", basePath] : []),
    ...flags,
  ];
  let child;
  async function start() {
    child = spawn(BINARY, args, { stdio: "ignore" });
    await once(child, "spawn");
    await eventually(async () => (await fetch(`${url}/health`)).ok, true);
  }
  async function crash() {
    child.kill("SIGKILL");
    await once(child, "exit");
  }
  process.on("exit", () => child.kill("SIGKILL"));
  await start();

  const call = (path, options) =>
    fetch(url + path, { ...options, headers: key && { Authorization: `Bearer ${key}` } });
  return {
    url,
    start,
    crash,
    get: async (path) => (await call(path)).json(),
    async store(id, baskets) {
      const body = typeof baskets === "string" ? baskets : JSON.stringify(baskets);
      const response = await call(`/v1/datasets/${id}`, { method: "PUT", body });
      assert.ok(response.ok, await response.text());
    },
    async stop() {
      await crash();
      await rm(directory, { recursive: true });
    },
  };
}

export const installed = (program) => execSync(`command -v ${program}`, { encoding: "utf8" }).trim();

export const startBrowser = () => chromium.launch({ executablePath: installed("chromium") });

/**
 * Opens `url` in a fresh profile for the length of test `t`. Chromium itself logs every 4xx answer,
 * so a test lists those that it provokes as `refusals`, and failed connections as "net::ERR".
 */
export async function visit(t, browser, url, { refusals = [], ...options } = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, ...options });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => {
    const provoked = refusals.some((status) =>
      message.text().includes(typeof status === "number" ? `responded with a status of ${status}` : status),
    );
    if (message.type() === "error" && !provoked) faults.push(message.text());
  });
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) faults.push(`request to ${request.url()}`);
  });
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  // Spares a build for each edit of web/.
  if (process.env.WEB_FROM_DISK)
    await page.route("**/assets/**", (route) =>
      route.fulfill({ path: join(ROOT, "web", route.request().url().split("/assets/")[1]) }),
    );
  await page.goto(url);
  return page;
}

/** From now on, each request to the API takes 400 ms longer. */
export const slowDown = (page) => page.route("**/v1/**", (route) => sleep(400).then(() => route.fallback()));

/** The parameters in the page's address. */
export const paramsOf = (page) =>
  page.evaluate(() => [...new URLSearchParams(location.hash.split("?")[1])].map((pair) => pair.join("=")));

export const tab = (page, name) =>
  page.getByRole("navigation", { name: "Views" }).getByRole("link", { name });

export const figures = (page) => page.locator(".figures dd").allTextContents();

export async function enter(page, label, text) {
  await page.getByRole("textbox", { name: label }).fill(text);
  await page.keyboard.press("Enter");
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });

export const chooseFile = (page, name, text) =>
  page.locator("input[type=file]").setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from(text) });

/** Types into an item picker and takes the first match, by keyboard alone. */
export async function pickItem(page, label, text) {
  await page.getByRole("combobox", { name: label }).fill(text);
  await page.keyboard.press("Enter");
}

/** The rules or itemsets in the table, as "a + b → c". */
export const listed = (page) =>
  page.locator(".pattern").evaluateAll((links) => links.map((link) => link.ariaLabel));

/** Without the invisible marks that isolate names, and with plain spaces in dates. */
const plain = (text) => text.replace(/[\u2068\u2069]/g, "").replace(/[\u2009\u202f]/g, " ");

export const textOf = async (element) => plain(await element.textContent());

export async function cells(table) {
  const rows = await table
    .locator("tbody tr")
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));
  return rows.map((row) => row.map(plain));
}

export async function downloaded(page, format) {
  await button(page, "Export").click();
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: format }).click();
  return readFile(await (await download).path());
}

export const exported = async (page, format) => (await downloaded(page, format)).toString();
