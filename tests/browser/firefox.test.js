// The main path in Firefox, which Playwright cannot drive as Debian builds it, but WebDriver BiDi can.

import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import puppeteer from "puppeteer-core";
import { ROOT, eventually, installed, startService } from "./harness.js";
import { between, csvOf, holding, revenue, whole } from "./shop.js";

const [service, browser] = await Promise.all([
  startService(),
  puppeteer.launch({ browser: "firefox", executablePath: installed("firefox-esr"), timeout: 120_000 }),
]);
after(() => Promise.all([service.stop(), browser.close()]));

const page = await browser.newPage();
const faults = [];
page.on("pageerror", (error) => faults.push(error.message));
const texts = (selector) => page.$$eval(selector, (all) => all.map((element) => element.textContent));
const click = (selector) => page.locator(selector).click();
await page.setViewport({ width: 1280, height: 900 });

test("a file is loaded and explored, down to a rule, an export and a cart", async () => {
  await page.goto(service.url);

  await (await page.waitForSelector("input[type=file]")).uploadFile(`${ROOT}/examples/groceries.csv`);
  await click("form button:enabled");
  await page.waitForSelector(".findings a");
  const { transactions } = await service.get("/v1/datasets/groceries");
  assert.equal((await texts(".figures dd"))[0], transactions.toLocaleString("en"));

  await click(".tabs [name=rules]");
  await (await page.waitForSelector(".threshold input[type=text]")).type("2%\n");
  const { data, total } = await service.get("/v1/datasets/groceries/rules?min_support=2%25");
  const first = [...data[0].antecedent, ...data[0].consequent];
  await eventually(
    () => texts("figcaption").then(([text]) => text.startsWith(`Showing all ${total}.`)),
    true,
  );
  assert.deepEqual(await texts(".results tbody tr:first-child .item"), first);

  await click(".dot:nth-last-of-type(2)");
  await eventually(() => texts(".statement .item"), first);
  await click("dialog [name=close]");
  await click(".page-header button:last-child");
  const link = await (await page.waitForSelector("a[download$=ndjson]")).evaluate((a) => a.href);
  assert.equal((await (await fetch(link)).text()).trim().split("\n").length, total);
  await click("dialog [name=close]");

  await click(".tabs [name=cart]");
  await (await page.waitForSelector("aside input")).type("pasta\n");
  const offers = await service.get("/v1/datasets/groceries/recommendations?item=pasta");
  await eventually(
    () => texts(".offers h3"),
    offers.data.map(({ item }) => item),
  );
  assert.deepEqual(faults, []);
});

test("a shop's orders take another file, and are seen by period, on the map and compared", async (t) => {
  const [early, late] = [between("2025", "2026-03-31"), between("2026-04", "2027")];
  await service.store("shop", csvOf(early));
  const folder = await mkdtemp(join(tmpdir(), "basketry-"));
  t.after(() => rm(folder, { recursive: true }));
  await writeFile(join(folder, "late.csv"), csvOf(late));
  await page.goto(`${service.url}/#/shop/source`);
  await (await page.waitForSelector("input[name=parts]")).uploadFile(join(folder, "late.csv"));
  await click("dialog .primary");
  await page.waitForSelector("dialog .outcome");
  await click("dialog [name=close]");
  await eventually(() => texts("[aria-label=Parts] bdi"), ["base", "late"]);

  await page.select(".selection select", "time=2026");
  await click(".tabs [name=overview]");
  const orders = between("2026", "2027");
  await eventually(
    async () => (await texts(".figures dd")).slice(0, 2),
    [whole(orders.length), whole(revenue(orders))],
  );
  // Two charts, of the 46 weeks up to 10 November.
  await eventually(async () => (await texts(".abreast .pillar")).length, 2 * 46);

  await click(".tabs [name=map]");
  await click(".map a");
  await page.waitForSelector("dialog .pattern");
  await eventually(
    async () => (await texts(".figures dd"))[0],
    whole(holding(orders, ...(await texts(".statement .item"))).length),
  );
  await click("dialog [name=close]");

  await click(".tabs [name=compare]");
  await (await page.waitForSelector(".set-a select")).select("time=2026-01");
  await eventually(async () => (await texts(".dumbbell p"))[0].includes("cocoa"), true);
  await click(".tabs [name=related]");
  await page.waitForSelector(".verdict");
  await page.waitForSelector(".related .pattern");
  assert.deepEqual(faults, []);
});
