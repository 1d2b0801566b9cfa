// The map, the comparison and the related table.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { sheetRows } from "./fixtures.js";
import {
  button,
  cells,
  downloaded,
  enter,
  eventually,
  figures,
  listed,
  paramsOf,
  pickItem,
  slowDown,
  textOf,
} from "./harness.js";
import { startBrowser, startService, visit } from "./harness.js";
import { ORDERS, amount, between, csvOf, holding, lift, revenue, share, whole } from "./shop.js";

const [service, browser] = await Promise.all([startService(), startBrowser()]);
after(() => Promise.all([service.stop(), browser.close()]));
await service.store("shop", csvOf(ORDERS));
await service.store("plain", csvOf(ORDERS, { aisles: false }));

const open = (t, view, options) => visit(t, browser, `${service.url}/#/${view}`, options);
const cell = (page, row, column) =>
  page.getByRole("link", { name: new RegExp(`^.${row}. \\+ .${column}.:`) });
const [WINTER, SUMMER] = [between("2026-01", "2026-02-28"), between("2026-05", "2026-07-31")];
const SEASONS = "a=time=2026-01..2026-02&b=time=2026-05..2026-07";

test("the map has the lift of every two categories, within the selection", async (t) => {
  const page = await open(t, "shop/map?where=time=2026-05..2026-07");
  const aisles = ["Bakery", "Drinks", "Home", "Pantry"].sort(
    (a, b) => holding(SUMMER, b).length - holding(SUMMER, a).length,
  );
  await eventually(
    () => cells(page.locator(".map")),
    aisles.map((row) => [
      row,
      ...aisles.map((column) => (row === column ? "" : lift(SUMMER, row, column).toFixed(2))),
    ]),
  );
  assert.match(await cell(page, "Home", "Bakery").getAttribute("class"), /less-[123]/);
  assert.match(await cell(page, "Pantry", "Bakery").getAttribute("class"), /more-/);
});

test("at twice the scale, a cell opens the products behind it, and those their rule", async (t) => {
  const page = await open(t, "shop/map?level=category&where=store=Mill", { deviceScaleFactor: 2 });
  const orders = ORDERS.filter(({ store }) => store === "Mill");
  await slowDown(page);
  await cell(page, "Drinks", "Pantry").hover();
  const count = holding(orders, "Drinks", "Pantry").length;
  assert.match(await textOf(page.locator(".tooltip")), new RegExp(`^Drinks \\+ Pantry.*×${count} baskets`));
  await cell(page, "Drinks", "Pantry").click();
  const pairs = ["tea", "cocoa"]
    .flatMap((a) => ["jam", "honey"].map((b) => ({ a, b, both: holding(orders, a, b) })))
    .sort((x, y) => y.both.length - x.both.length);
  await eventually(
    () => cells(page.getByRole("table", { name: "Products" })),
    pairs.map(({ a, b, both }) => [
      a + b,
      whole(both.length),
      `${amount(lift(orders, a, b))}×`,
      amount(revenue(both, a, b)),
    ]),
  );
  assert.equal((await figures(page))[0], whole(count));
  await page.getByRole("link", { name: "tea → honey" }).click();
  await page.getByRole("heading", { name: "What it brings in" }).waitFor();
  assert.equal((await figures(page))[0], whole(pairs[0].both.length));
  await page.goBack();
  await page.getByRole("heading", { name: "The products behind it" }).waitFor();
});

test("a map under an item's segment is of categories, and one without categories is of items", async (t) => {
  const page = await open(t, "shop/map?where=tea");
  await eventually(
    () => cell(page, "Home", "Bakery").textContent(),
    lift(holding(ORDERS, "tea"), "Home", "Bakery").toFixed(2),
  );
  await page.goto(`${service.url}/#/plain/map`);
  await page.getByRole("link", { name: "Add a table of products" }).waitFor();
  await cell(page, "tea", "honey").click();
  await eventually(async () => (await figures(page))[3], `${amount(lift(ORDERS, "tea", "honey"))}×`);
});

test("two periods that are chosen quickly are compared in sentences and a chart", async (t) => {
  const page = await open(t, "shop/compare");
  const period = (set) => page.getByRole("region", { name: set, exact: true }).getByLabel("Period");
  await period("First set").waitFor();
  await slowDown(page);
  await period("First set").selectOption("Jan 2026");
  await period("Second set").selectOption("Apr 2026");
  const sets = [between("2026-01", "2026-01-31"), between("2026-04", "2026-04-30")];
  const [a, b] = sets.map((orders) => holding(orders, "cocoa").length);
  const shares = [share(a, sets[0].length), share(b, sets[1].length)];
  await eventually(
    () => textOf(page.locator(".findings div").first()),
    `cocoa is in ${shares[0]} of baskets in Jan 2026, against ${shares[1]} in Apr 2026.${a} of ${sets[0].length} baskets, against ${b} of ${sets[1].length}.`,
  );
  assert.equal(
    await page.locator(".dumbbell svg").first().getAttribute("aria-label"),
    shares.join(" against "),
  );
  const [origin, second, first] = await page
    .locator(".dumbbell")
    .first()
    .evaluate((row) => [
      row.querySelector(".origin").getBBox().x,
      ...[...row.querySelectorAll("circle")].map((dot) => dot.cx.baseVal.value),
    ]);
  assert.ok(
    Math.abs((first - origin) / (second - origin) - a / sets[0].length / (b / sets[1].length)) < 0.001,
  );
  assert.equal(await page.locator(".badge").last().textContent(), "May be chance");

  await button(page, "Swap").click();
  await page.getByText(`cocoa is in ${shares[1]} of baskets in Apr 2026`).waitFor();
});

test("pairs are compared by how closely they are tied", async (t) => {
  const page = await open(t, `shop/compare?${SEASONS}&kind=rules&antecedent=scone`);
  const [winter, summer] = [WINTER, SUMMER].map((orders) => {
    const [both, left, right] = [["scone", "jam"], ["scone"], ["jam"]].map(
      (items) => holding(orders, ...items).length,
    );
    return { left, among: share(both, left), without: share(right - both, orders.length - left) };
  });
  await eventually(
    () => textOf(page.locator(".findings div").first()),
    "scone is less closely tied to jam in Jan – Feb 2026 than in May – Jul 2026." +
      `Jan – Feb 2026: jam is in ${winter.among} of the ${winter.left} baskets with scone, and in ${winter.without} of those without.` +
      `May – Jul 2026: in ${summer.among} of the ${summer.left} with it, and in ${summer.without} of those without.`,
  );
});

test("a comparison with nothing behind it says so, and sets that overlap are refused", async (t) => {
  const page = await open(t, "shop/compare", { refusals: [400] });
  await page.getByRole("button", { name: /store=Mill/ }).click();
  await page.getByText("Nothing differs by more than chance could explain.").waitFor();
  const mill = ORDERS.filter(({ store }) => store === "Mill").length;
  assert.equal(
    await textOf(page.locator(".page-header [role=status]")),
    `${whole(mill)} baskets in store=Mill, against ${whole(ORDERS.length - mill)} baskets in the rest`,
  );
  await page.getByRole("region", { name: "Second set" }).getByLabel("Period").selectOption("Jan 2026");
  await page.getByRole("alert").getByText("overlap").waitFor();
});

test("Excel is the first export of a comparison, and has all its rows", async (t) => {
  const page = await open(t, `shop/compare?${SEASONS}&limit=2&offset=2`);
  const [header, ...rows] = sheetRows(await downloaded(page, "Excel"));
  assert.equal(await page.locator("a.choice strong").first().textContent(), "Excel");
  assert.deepEqual(
    rows
      .map((row) => [row[0], Number(row[header.indexOf("a_count")]), Number(row[header.indexOf("b_count")])])
      .sort(),
    ["cocoa", "honey", "jam", "rye", "scone", "soap", "tea"].map((item) => [
      item,
      holding(WINTER, item).length,
      holding(SUMMER, item).length,
    ]),
  );
});

test("the related table has the orders' counts, leads to any item, and exports whole", async (t) => {
  const page = await open(t, "shop/related?limit=2");
  await page.locator(".pattern").first().waitFor();
  await slowDown(page);
  await enter(page, "Partners per item", "1");
  await pickItem(page, "Go to an item", "tea");
  await eventually(() => listed(page), ["tea → honey"]);
  const [both, tea] = [holding(ORDERS, "tea", "honey").length, holding(ORDERS, "tea").length];
  const [row] = await cells(page.getByRole("table", { name: "Related items" }));
  assert.deepEqual(row.slice(2), [whole(both), share(both, tea), `${amount(lift(ORDERS, "tea", "honey"))}×`]);

  const [header, ...rows] = sheetRows(await downloaded(page, "Excel"));
  assert.equal(await page.locator("dialog h3").textContent(), `${rows.length} rows`);
  assert.ok(rows.length > 2);
  for (const row of rows)
    assert.equal(Number(row[header.indexOf("count")]), holding(ORDERS, row[0], row[2]).length);
  await button(page, "Close").click();
  await button(page, "Previous page").click();
  await eventually(() => paramsOf(page), ["limit=2", "per_item=1", `offset=${rows.length - 3}`]);
});

test("the backtest tells what it learnt from and what it found", async (t) => {
  const page = await open(t, "shop/related?test=store=Quay&per_item=2");
  const quay = ORDERS.filter(({ store }) => store === "Quay");
  const tested = quay.filter(({ lines }) => lines.length > 1).length;
  await eventually(
    () => textOf(page.locator(".verdict p").first()),
    `After learning from ${whole(ORDERS.length - quay.length)} baskets, one item was hidden in each of ${tested} of those of store=Quay. It was among the first 2 offered:`,
  );
  const { hit_rate, popular_hit_rate } = await service.get(
    "/v1/datasets/shop/backtest?test=store=Quay&limit=2",
  );
  assert.deepEqual(await page.locator(".verdict strong").allTextContents(), [
    share(hit_rate, 1),
    share(popular_hit_rate, 1),
  ]);
});

test("markup and long names stay text in these views, which fit a phone", async (t) => {
  const name = `<img src=x onerror=alert(1)>&a=#${"W".repeat(90)}`;
  await service.store("odd", csvOf(ORDERS).replaceAll("honey", name).replaceAll("Pantry", `${name}s`));
  const page = await open(t, "odd", { viewport: { width: 360, height: 740 } });
  for (const [view, place] of [
    ["overview", ".earners a"],
    ["map", ".map th"],
    [`map?row=Drinks&column=${encodeURIComponent(name)}s`, "dialog .pattern"],
    ["compare?a=store=Quay", ".dumbbell"],
    ["compare?a=store=Quay&kind=rules", ".findings .muted"],
    ["related", ".pattern"],
  ]) {
    await page.goto(`${service.url}/#/odd/${view}`);
    await page.locator(place, { hasText: name }).first().waitFor();
    assert.equal(await page.locator("img").count(), 1, "only the logo");
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), view);
  }
});
