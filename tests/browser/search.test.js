// Searches that are too long or too large.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { denseBaskets } from "./fixtures.js";
import { button, enter, eventually, exported, listed, startBrowser, startService, visit } from "./harness.js";

const [service, browser] = await Promise.all([startService({ flags: ["--threads", "1"] }), startBrowser()]);
after(() => Promise.all([service.stop(), browser.close()]));
await service.store("dense", denseBaskets(4000, 150));

// Billions of sets must be tried, and next to none is long enough to keep.
const ENDLESS = `${service.url}/#/dense/itemsets?kind=maximal&min_count=40&min_length=9`;
const jobs = async () => (await service.get("/v1/jobs")).data.map((job) => job.status);

test("a long search shows progress, and canceling stops it", async (t) => {
  const page = await visit(t, browser, ENDLESS);
  await page.getByRole("progressbar").waitFor();
  await eventually(jobs, ["running"]);
  const metrics = async () => (await fetch(`${service.url}/metrics`)).text();
  await eventually(async () => (await metrics()).includes('basketry_pool_running{lane="request"} 0'), true);
  assert.match(await metrics(), /^basketry_searches_total 1$/m, "the job took over the search");
  await button(page, "Cancel").click();
  await page.getByRole("heading", { name: "Canceled" }).waitFor();
  await eventually(jobs, []);
});

test("a slow search ends with its job's results, and leaves no job behind", async (t) => {
  await service.store("small", [["tea", "jam", "milk"], ["tea", "jam"], ["tea"]]);
  const page = await visit(t, browser, service.url);
  // The direct request is never answered.
  await page.route("**/v1/datasets/small/rules?*", () => {});
  await page.goto(`${service.url}/#/small/rules?min_count=1&exclude=milk&sort=confidence`);
  await eventually(() => listed(page), ["jam → tea", "tea → jam"]);
  await page.getByText("Showing all 2.").waitFor();
  await eventually(jobs, []);
});

test("leaving the view stops its search", async (t) => {
  const page = await visit(t, browser, ENDLESS);
  await eventually(jobs, ["running"]);
  await page.getByRole("link", { name: "Source" }).click();
  await eventually(jobs, []);
});

test("a suggested threshold is one click", async (t) => {
  const long = Array.from({ length: 40 }, (_, index) => `item ${index}`);
  await service.store("long", [long, ["tea", "jam"], ["tea", "jam"]]);
  const page = await visit(t, browser, `${service.url}/#/long/itemsets?min_count=1`, { refusals: [422] });
  await page.getByRole("button", { name: "Use a minimum count of" }).click();
  await eventually(() => listed(page), ["jam", "tea", "jam + tea"]);
  assert.match(page.url(), /min_count=2$/);
});

test("a search whose data is replaced says so", async (t) => {
  await service.store("passing", denseBaskets(4000, 150));
  const page = await visit(t, browser, ENDLESS.replace("dense", "passing"), { refusals: [404, 409, 422] });
  await eventually(jobs, ["running"]);
  await service.store("passing", [["tea"]]);
  await page.getByRole("heading", { name: "The data was replaced" }).waitFor();
  await button(page, "Show the new data").click();
  await page.getByText("0 itemsets in 1 basket").waitFor();
});

test("a job that a restart takes up again is still deleted", async (t) => {
  const page = await visit(t, browser, ENDLESS, { refusals: ["net::ERR"] });
  await eventually(jobs, ["running"]);
  await service.crash();
  await button(page, "Try again").waitFor();
  await service.start();
  await button(page, "Try again").click();
  await button(page, "Cancel").click();
  await eventually(jobs, []);
});

test("a refusal names the page's controls, not the API's parameters", async (t) => {
  await service.store("giant", [Array.from({ length: 40 }, (_, index) => `item ${index}`), ["tea"]]);
  const page = await visit(t, browser, `${service.url}/#/giant/itemsets?min_count=1`, { refusals: [422] });
  const message = await page.getByRole("alert").textContent();
  assert.match(message, /Size limit/);
  assert.doesNotMatch(message, /_|\^/);
  await enter(page, "Size limit", "10");
  await eventually(() => listed(page), ["tea"]);
});

test("a job and an export keep the order that chooses the top results", async (t) => {
  await service.store("few", denseBaskets(200, 8));
  const view = "rules?min_count=20&top=3&sort=confidence&order=asc";
  const { data } = await service.get(`/v1/datasets/few/${view}`);
  const caption = (rule) => `${rule.antecedent.join(" + ")} → ${rule.consequent.join(" + ")}`;
  const page = await visit(t, browser, service.url);
  // The direct request is never answered.
  await page.route("**/v1/datasets/few/rules?*", () => {}, { times: 1 });
  await page.goto(`${service.url}/#/few/${view}`);
  await eventually(() => listed(page), data.map(caption));
  const lines = (await exported(page, "NDJSON")).trim().split("\n");
  assert.deepEqual(
    lines.map((line) => caption(JSON.parse(line))),
    data.map(caption),
  );
});
