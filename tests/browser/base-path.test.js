// The pages of a service with `--base-path`. Any request outside the prefix is a 404, which fails the test.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { ORDER_LINES } from "./fixtures.js";
import { button, chooseFile, eventually, exported, listed } from "./harness.js";
import { startBrowser, startService, visit } from "./harness.js";

const [service, browser] = await Promise.all([startService({ basePath: "/tools/basketry" }), startBrowser()]);
after(() => Promise.all([service.stop(), browser.close()]));

test("a file is loaded, mined by a job, exported and shown as curl", async (t) => {
  const page = await visit(t, browser, service.url);
  await chooseFile(page, "shop.csv", ORDER_LINES);
  await button(page, "Save and explore").click();
  await page.getByRole("heading", { name: "Most frequent items" }).waitFor();

  // The direct request is never answered.
  await page.route("**/v1/datasets/shop/rules?*", () => {}, { times: 1 });
  await page.goto(`${service.url}#/shop/rules?min_count=4`);
  await eventually(() => listed(page), ["jam → tea", "tea → jam"]);
  assert.equal((await exported(page, "CSV")).trim().split("\n").length, 3);
  await button(page, "Close").click();
  await button(page, "curl").click();
  assert.ok((await page.locator("pre").textContent()).includes(`'${service.url}/v1/datasets/shop/rules?`));
});

test("the example loads, and the API's page sends its requests under the prefix", async (t) => {
  const page = await visit(t, browser, `${service.url}/`);
  await button(page, "Try the example").click();
  await page.getByRole("heading", { name: "Most frequent items" }).waitFor();

  await page.getByRole("link", { name: "API", exact: true }).click();
  await page.getByText("Check that the service is alive").click();
  await button(page, "Try it out").click();
  const answer = page.waitForResponse(`${service.url}/health`);
  await button(page, "Execute").click();
  assert.ok((await answer).ok());
});
