import assert from "node:assert/strict";
import { after, test } from "node:test";
import { ORDER_LINES } from "./fixtures.js";
import {
  button,
  chooseFile,
  eventually,
  exported,
  listed,
  startBrowser,
  startService,
  visit,
} from "./harness.js";

const [KEY, READ_KEY] = ["a-key-that-may-write", "a-key-that-only-reads"];
const [service, browser] = await Promise.all([
  startService({ key: KEY, flags: ["--read-key", READ_KEY] }),
  startBrowser(),
]);
after(() => Promise.all([service.stop(), browser.close()]));
await service.store("shop", ORDER_LINES);

async function enter(page, key) {
  await page.getByLabel("API key", { exact: true }).fill(key);
  await button(page, "Continue").click();
}

test("the key is asked for, used for exports, never shown, and can be forgotten", async (t) => {
  const page = await visit(t, browser, `${service.url}/#/shop/rules?min_count=4`, { refusals: [401] });
  await enter(page, "wrong");
  await page.getByText("That key was not accepted").waitFor();
  await enter(page, READ_KEY);
  await eventually(() => listed(page), ["jam → tea", "tea → jam"]);

  await button(page, "curl").click();
  assert.match(await page.locator("pre").textContent(), /Bearer \$BASKETRY_API_KEY/);
  assert.ok(!(page.url() + (await page.content())).includes(READ_KEY));
  await button(page, "Close").click();
  assert.equal((await exported(page, "CSV")).trim().split("\n").length, 3);
  await button(page, "Close").click();

  await button(page, "Forget the API key").click();
  await page.getByText("This service needs a key").waitFor();
});

test("an upload with the read key asks for the other one", async (t) => {
  const page = await visit(t, browser, service.url, { refusals: [401, 403] });
  await enter(page, READ_KEY);
  await chooseFile(page, "more.csv", ORDER_LINES);
  await enter(page, KEY);
  await button(page, "Save and explore").click();
  await page.getByRole("heading", { name: "Most frequent items" }).waitFor();
  assert.equal((await service.get("/v1/datasets/more")).transactions, 8);
});
