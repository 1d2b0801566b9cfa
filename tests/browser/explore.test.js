import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { after, test } from "node:test";
import { ORDER_LINES, denseBaskets } from "./fixtures.js";
import {
  button,
  cells,
  eventually,
  exported,
  listed,
  pickItem,
  startBrowser,
  startService,
  visit,
} from "./harness.js";

const [service, browser] = await Promise.all([startService(), startBrowser()]);
after(() => Promise.all([service.stop(), browser.close()]));
await service.store("shop?attribute_column=country", ORDER_LINES);
await service.store("dense", denseBaskets(200, 16));

const open = (t, view, options) => visit(t, browser, `${service.url}/#/${view}`, options);

test("filters narrow the rules, and live in the URL", async (t) => {
  const page = await open(t, "shop/rules?min_count=3");
  await eventually(async () => (await listed(page)).length, 4);
  await page.getByRole("textbox", { name: "Minimum confidence" }).fill("80");
  await page.keyboard.press("Enter");
  await eventually(() => listed(page), ["scone → jam", "jam → tea"]);
  await pickItem(page, "Then (right side)", "TE");
  await eventually(() => listed(page), ["jam → tea"]);

  await page.reload();
  await eventually(() => listed(page), ["jam → tea"]);
  await page.goBack();
  await eventually(() => listed(page), ["scone → jam", "jam → tea"]);
  await pickItem(page, "Segment", "FR");
  await page.getByRole("heading", { name: "No rules match" }).waitFor();
});

test("a slider counts its results before it is let go", async (t) => {
  const page = await open(t, "shop/rules?min_count=3");
  await eventually(async () => (await listed(page)).length, 4);
  await page.getByRole("slider", { name: "Minimum confidence" }).hover();
  await page.mouse.down();
  await page.getByText("Gives 4 rules").waitFor();
  await page.mouse.move(1000, 300);
  await page.getByText("Gives 1 rule").waitFor();
  await page.mouse.up();
  await eventually(() => listed(page), ["scone → jam"]);
});

test("the service sorts and pages, and the charts say when they show a part", async (t) => {
  const page = await open(t, "dense/rules?min_count=20");
  await button(page, "Lift").click();
  await page.locator("th[aria-sort]", { hasText: "Lift" }).waitFor();
  await button(page, "Next page").click();
  const { data, total } = await service.get(
    "/v1/datasets/dense/rules?min_count=20&sort=lift&offset=25&limit=25",
  );
  const captions = data.map((rule) => `${rule.antecedent.join(" + ")} → ${rule.consequent.join(" + ")}`);
  await eventually(() => listed(page), captions);

  await page.getByText(`Showing the first 2,000 of ${total.toLocaleString("en")}`).waitFor();
  await button(page, "Network").click();
  await page.getByText(/Showing the first \d+ of/).waitFor();
});

test("a rule opens to its 2×2 table, segments and transactions", async (t) => {
  const page = await open(t, "shop/rules?min_count=3");
  await page.getByRole("link", { name: "tea → jam" }).press("Enter");
  const table = (name) => cells(page.getByRole("dialog").getByRole("table", { name }));
  await eventually(
    () => table("Contingency"),
    [
      ["With tea", "4", "2", "6"],
      ["Without", "1", "1", "2"],
      ["All", "5", "3", "8"],
    ],
  );
  await eventually(
    async () => (await table("Segments")).sort(),
    [
      ["DE", "4", "2 of 2", "100%", "1.33×"],
      ["FR", "4", "2 of 4", "50.0%", "1.00×"],
    ],
  );
  await eventually(async () => (await table("Transactions")).map(([id]) => id), ["A", "B", "E", "F"]);

  await page.keyboard.press("Escape");
  await page.waitForURL(/min_count=3$/);
  assert.equal(await page.locator(":focus").getAttribute("aria-label"), "tea → jam");
});

test("the charts are linked to the table", async (t) => {
  const page = await open(t, "shop/rules?min_count=3");
  await page.locator(".dot").last().hover();
  assert.equal(await page.locator("tr.lit .pattern").getAttribute("aria-label"), "jam → scone");
  await page.locator(".dot").last().click();
  await page.getByText("Of the 5 baskets with jam").waitFor();
  await button(page, "Close").click();

  await button(page, "Network").click();
  await page.locator(".node").first().waitFor();
  await page.getByRole("link", { name: "jam → tea" }).hover();
  assert.equal(await page.locator(".link-line.lit").count(), 1);
  await page.getByRole("link", { name: "jam → tea" }).click();
  await button(page, "Close").click();
  await page.locator(".node", { hasText: "scone" }).click();
  await eventually(() => listed(page), ["jam → scone", "scone → jam"]);
});

test("each kind of itemset is listed", async (t) => {
  const page = await open(t, "shop/itemsets?min_count=3");
  await eventually(() => listed(page), ["tea", "jam", "jam + tea", "milk", "scone", "jam + scone"]);
  await page.getByLabel("Kind").selectOption("closed");
  await eventually(() => listed(page), ["tea", "jam", "jam + tea", "milk", "jam + scone"]);
  await page.getByLabel("Kind").selectOption("maximal");
  await eventually(() => listed(page), ["jam + tea", "milk", "jam + scone"]);
  await page.getByLabel("Kind").selectOption("generator");
  await eventually(() => listed(page), ["tea", "jam", "jam + tea", "milk", "scone"]);
  await page.getByRole("link", { name: "jam + tea" }).click();
  await eventually(async () => (await cells(page.getByRole("dialog"))).length, 4);
});

test("an export holds the whole result, even with no threshold set", async (t) => {
  const page = await open(t, "dense/rules");
  const { total, defaults } = await service.get("/v1/datasets/dense/rules");
  await page.getByText(`${total} rules, each in at least ${defaults.min_count} of`).waitFor();
  const [first] = await listed(page);
  const rules = (await exported(page, "NDJSON"))
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  assert.equal(rules.length, total);
  assert.equal(`${rules[0].antecedent.join(" + ")} → ${rules[0].consequent.join(" + ")}`, first);
});

test("the curl command gives what the view shows", async (t) => {
  const page = await open(t, "shop/rules?min_count=3&consequent=tea");
  await button(page, "curl").click();
  const answer = execSync(await page.locator("pre").textContent(), { stdio: "pipe" });
  assert.deepEqual(
    JSON.parse(answer).data.map((rule) => rule.antecedent),
    [["jam"]],
  );
});

test("the cart recommends with a reason", async (t) => {
  const page = await open(t, "shop/cart");
  await pickItem(page, "In the cart", "sco");
  await page.locator(".offers li").first().getByText("In 3 of the 3 baskets with scone").waitFor();
  await button(page, "Add jam to the cart").click();
  await eventually(async () => (await page.locator(".offers h3").allTextContents()).sort(), ["milk", "tea"]);
});

test("an empty result offers the threshold at which results begin", async (t) => {
  const page = await open(t, "shop/rules?min_support=0.9");
  await button(page, "Use a minimum count of 4").click();
  await eventually(() => listed(page), ["jam → tea", "tea → jam"]);
});

test("an error shows its hint", async (t) => {
  const page = await open(t, "shop/rules?include=scones", { refusals: [422] });
  await page.getByRole("alert").getByText('Did you mean "scone"?').waitFor();
});

test("an item name is text in every view, and every view fits a phone", async (t) => {
  const name = "<img src=x onerror=alert(1)>&a=#'\"";
  const baskets = Array.from({ length: 400 }, (_, at) =>
    at % 5 ? [`a${at % 7}`, `b${at % 11}`] : [name, "tea"],
  );
  await service.store("markup", baskets);
  const page = await open(t, "markup", { viewport: { width: 360, height: 740 } });
  const views = [
    ["overview", ".findings strong"],
    ["rules", ".pattern .item"],
    ["rules?chart=network", ".node title"],
    [`rules?if=tea&then=${encodeURIComponent(name)}`, "dialog td .item"],
    ["itemsets", ".pattern .item"],
    ["cart?item=tea", ".offers h3"],
    ["source", "td .item"],
  ];
  for (const [view, place] of views) {
    await page.goto(`${service.url}/#/markup/${view}`);
    await page.locator(place, { hasText: name }).first().waitFor({ state: "attached" });
    assert.equal(await page.locator("img").count(), 1, "only the logo");
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), view);
  }
});
