// The bar that chooses the period, the segment and the level, and the figures over time.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  button,
  cells,
  eventually,
  figures,
  listed,
  paramsOf,
  pickItem,
  slowDown,
  tab,
  textOf,
} from "./harness.js";
import { startBrowser, startService, visit } from "./harness.js";
import { ORDERS, PRODUCTS, amount, between, csvOf, holding, lift, revenue, share, whole } from "./shop.js";

const [service, browser] = await Promise.all([startService(), startBrowser()]);
after(() => Promise.all([service.stop(), browser.close()]));
await service.store("shop", csvOf(ORDERS));

const open = (t, view, options) => visit(t, browser, `${service.url}/#/shop/${view}`, options);
const hasParams = (page, params) => eventually(async () => (await paramsOf(page)).sort(), params.toSorted());
const folded = (page, name) => cells(page.locator(`table[aria-label="${name}"]`));
const totals = (orders) => [whole(orders.length), amount(revenue(orders))];
const MONTHS = ["2025-12", ...Array.from({ length: 11 }, (_, at) => `2026-${`${at + 1}`.padStart(2, "0")}`)];
const inMonth = (month) => between(month, `${month}-31`);

test("baskets and revenue are shown for every month, in any time zone, with gaps and part months", async (t) => {
  const page = await open(t, "overview", { timezoneId: "Pacific/Honolulu" });
  await eventually(
    async () => (await folded(page, "Over time")).map((row) => row.slice(1)),
    MONTHS.map((month) => totals(inMonth(month))),
  );
  const names = (await folded(page, "Over time")).map(([name]) => name);
  assert.deepEqual([names[0], names[8], names[11]], ["Dec 20 – 31, 2025", "Aug 2026", "Nov 1 – 10, 2026"]);
  assert.deepEqual((await figures(page)).slice(0, 3), [
    whole(ORDERS.length),
    whole(revenue(ORDERS)),
    amount(revenue(ORDERS) / ORDERS.length),
  ]);

  const chart = page.getByRole("img", { name: "Revenue by month" });
  await chart.waitFor();
  assert.equal(await chart.locator(".faint").count(), 2);
  const heights = await chart
    .locator(".column")
    .evaluateAll((all) => all.map((bar) => bar.height.baseVal.value));
  const scale = heights[1] / revenue(inMonth(MONTHS[1]));
  MONTHS.forEach((month, at) =>
    assert.ok(Math.abs(heights[at] - scale * revenue(inMonth(month))) < 0.01, month),
  );
});

test("weeks run from Monday across the new year, and hold only the period's days", async (t) => {
  const page = await open(t, "overview?where=time=2025-12-24..2026-01-13");
  await button(page, "Week").click();
  await eventually(
    () => folded(page, "Over time"),
    [
      ["Dec 24 – 28, 2025", ...totals(between("2025-12-24", "2025-12-28"))],
      ["Dec 29, 2025 – Jan 4, 2026", ...totals(between("2025-12-29", "2026-01-04"))],
      ["Jan 5 – 11, 2026", ...totals(between("2026-01-05", "2026-01-11"))],
      ["Jan 12 – 13, 2026", ...totals(between("2026-01-12", "2026-01-13"))],
    ],
  );
});

test("at twice the scale, a click on a column chooses the month that its tooltip names", async (t) => {
  const page = await open(t, "overview?where=store=Quay", { deviceScaleFactor: 2 });
  const march = page.getByRole("img", { name: "Baskets by month" }).locator(".pillar").nth(3);
  const orders = inMonth("2026-03").filter(({ store }) => store === "Quay");
  await march.hover();
  assert.equal(
    await textOf(page.locator(".tooltip:visible")),
    `Mar 2026${orders.length} basketsRevenue ${amount(revenue(orders))}`,
  );
  await march.click();
  await hasParams(page, ["where=time=2026-03", "where=store=Quay"]);
  await eventually(async () => (await folded(page, "Over time")).length, 31);
  assert.deepEqual((await figures(page)).slice(0, 2), totals(orders));
});

test("the revenue of an item's baskets includes that item, but not one that is left out", async (t) => {
  const page = await open(t, "overview?where=jam&exclude=category=Home");
  const orders = holding(ORDERS, "jam");
  await eventually(
    async () => (await figures(page)).slice(0, 2),
    [whole(orders.length), amount(revenue(orders) - revenue(orders, "soap"))],
  );
});

test("quick changes of period, segment and level all count, and follow through every view", async (t) => {
  const page = await open(t, "overview");
  await page.getByLabel("Period").waitFor();
  await slowDown(page);
  await page.getByLabel("Period").selectOption("Mar 2026");
  await pickItem(page, "Segment", "quay");
  await page.getByLabel("Level").selectOption("category");
  await page.getByLabel("Period").selectOption("Last 30 days");
  const chosen = ["where=time=last:30d", "where=store=Quay", "level=category"];
  await hasParams(page, chosen);
  const { length } = between("2026-10-12", "2026-11-10").filter(({ store }) => store === "Quay");
  await eventually(async () => (await figures(page))[0], `${length}`);
  for (const [view, text] of [
    ["Rules", `${length} baskets`],
    ["Itemsets", `${length} baskets`],
    ["Map", `${length} baskets`],
    ["Compare", "Choose the first set"],
    ["Related", "After learning"],
    ["Cart", "Bakery"],
    ["Source", `of ${length}`],
  ]) {
    await tab(page, view).click();
    await page.getByRole("heading", { name: view, exact: true }).waitFor();
    await page.getByText(text).first().waitFor();
    await hasParams(page, chosen);
    assert.equal(await page.getByLabel("Period").first().inputValue(), "time=last:30d");
  }
});

test("any dates can be chosen, also on a phone, and a wrong period is refused", async (t) => {
  const page = await open(t, "overview", { viewport: { width: 360, height: 740 }, refusals: [400, 422] });
  await page.getByText("Data: all baskets").click();
  await page.getByLabel("Period").selectOption("Other dates…");
  await page.getByLabel("First day").fill("2026-02-03");
  await page.getByLabel("Last day").fill("2026-02-09");
  await button(page, "Use these dates").click();
  await eventually(
    async () => (await figures(page)).slice(0, 2),
    totals(between("2026-02-03", "2026-02-09")),
  );
  assert.equal(await textOf(page.getByLabel("Period").locator(":checked")), "Feb 3 – 9, 2026");
  await page.goto(`${service.url}/#/shop/overview?where=time=2026-02-31`);
  await page.getByRole("alert").getByText("2026-02-31").waitFor();
  await button(page, "Remove time=2026-02-31").click();
  await eventually(async () => (await figures(page))[0], whole(ORDERS.length));
});

test("another level keeps the chosen baskets, and drops the filters that name items", async (t) => {
  const page = await open(t, "itemsets?where=jam&exclude=soap&include=tea&min_count=1");
  await page.getByLabel("Level").selectOption("category");
  await hasParams(page, ["where=item=jam", "exclude=item=soap", "level=category", "min_count=1"]);
  await eventually(async () => (await listed(page))[0], "Pantry");
  await page.getByText(`of ${holding(ORDERS, "jam").length} baskets`).waitFor();
  await page.getByLabel("Level").selectOption("");
  await hasParams(page, ["where=jam", "exclude=soap", "min_count=1"]);

  // As conditions on a level, these two would be alternatives.
  await pickItem(page, "Segment", "tea");
  await button(page, "Remove tea").waitFor();
  await page.getByLabel("Level").selectOption("category");
  await page.getByRole("alert").getByText("Remove them first").waitFor();
  assert.equal(await page.getByLabel("Level").inputValue(), "");
});

test("each level has its own cart, and a category can be a segment", async (t) => {
  const page = await open(t, "cart?item=tea");
  await tab(page, "Overview").click();
  await page.getByRole("heading", { name: "shop" }).waitFor();
  await pickItem(page, "Segment", "home");
  await eventually(async () => (await figures(page))[0], whole(holding(ORDERS, "Home").length));
  await page.getByLabel("Level").selectOption("category");
  await tab(page, "Cart").click();
  await hasParams(page, ["where=category=Home", "level=category"]);
});

test("the pairs that bring in the most are those of the orders", async (t) => {
  const page = await open(t, "overview");
  const names = Object.keys(PRODUCTS).sort();
  const best = names
    .flatMap((a, at) => names.slice(at + 1).map((b) => ({ a, b, orders: holding(ORDERS, a, b) })))
    .map((pair) => ({ ...pair, value: revenue(pair.orders, pair.a, pair.b) }))
    .sort((x, y) => y.value - x.value);
  await eventually(
    () => page.locator(".earners a").allTextContents(),
    best.slice(0, 8).map(({ a, b, orders, value }) => `${a} + ${b}${amount(value)}${orders.length} baskets`),
  );
  await page.getByRole("link", { name: "All pairs" }).click();
  await eventually(
    async () => (await cells(page.getByRole("table", { name: "Results" })))[0].at(-1),
    amount(best[0].value),
  );
});

test("an item that carries every pair to the top can be left out", async (t) => {
  const lines = ORDERS.map(({ id }, at) => `${id},postage,50\n${id},card ${at % 9},1`);
  await service.store("post?value_column=sum", ["order_id,item,sum", ...lines].join("\n"));
  const page = await visit(t, browser, `${service.url}/#/post/overview`);
  await button(page, "Leave it out").click();
  await hasParams(page, ["exclude=postage"]);
  await page.getByText("There are no pairs").waitFor();
});

test("a rule shows its value and its trend", async (t) => {
  const page = await open(t, "rules?if=scone&then=jam");
  const both = holding(ORDERS, "scone", "jam");
  await eventually(
    () => page.getByRole("region", { name: "What it brings in" }).locator("dd").allTextContents(),
    [
      revenue(both, "scone", "jam"),
      revenue(both, "jam"),
      revenue(both, "jam") * (1 - 1 / lift(ORDERS, "scone", "jam")),
    ].map(amount),
  );
  await eventually(
    async () =>
      (await folded(page, "Trend")).map(([, count, confidence, , value]) => [count, confidence, value]),
    MONTHS.map(inMonth).map((orders) => {
      const [left, hits] = [holding(orders, "scone"), holding(orders, "scone", "jam")];
      return [
        `${hits.length} of ${left.length}`,
        left.length ? share(hits.length, left.length) : "–",
        amount(revenue(hits, "scone", "jam")),
      ];
    }),
  );
  await page.getByRole("dialog").getByRole("button", { name: "Value" }).click();
  await page.getByRole("img", { name: "Value by month" }).waitFor();
});

test("rules sort by value, and export with it or in a format that has no place for it", async (t) => {
  const page = await open(t, "rules?min_count=1&max_length=2&antecedent=honey");
  await button(page, "Value").click();
  await page.locator("th[aria-sort]", { hasText: "Value" }).waitFor();
  const [first] = await cells(page.getByRole("table", { name: "Results" }));
  assert.deepEqual(
    [first[0], first[6]],
    ["honeytea", amount(revenue(holding(ORDERS, "honey", "tea"), "honey", "tea"))],
  );
  await button(page, "Export").click();
  await page.locator("a.choice").first().waitFor();
  for (const link of await page.locator("a.choice").evaluateAll((links) => links.map(({ href }) => href)))
    assert.equal((await fetch(link)).status, 200, link);
});
