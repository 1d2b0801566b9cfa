// Controls act on the state as it is now, and the URL holds all of that state.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { ORDER_LINES, PEOPLE, denseBaskets } from "./fixtures.js";
import { button, enter, eventually, exported, listed, paramsOf, pickItem, slowDown, tab } from "./harness.js";
import { startBrowser, startService, visit } from "./harness.js";

const [service, browser] = await Promise.all([startService(), startBrowser()]);
after(() => Promise.all([service.stop(), browser.close()]));
await service.store("shop?attribute_column=country", ORDER_LINES);
await service.store("people?layout=table", PEOPLE);
await service.store("dense", denseBaskets(200, 12));

const open = (t, view, options) => visit(t, browser, `${service.url}/#/${view}`, options);
const hasParams = (page, params) => eventually(() => paramsOf(page), params);

test("quick changes to the cart all count", async (t) => {
  const page = await open(t, "shop/cart?item=scone");
  await button(page, "Add jam to the cart").waitFor();
  await slowDown(page);
  await button(page, "Remove scone").click();
  await button(page, "Add jam to the cart").click();
  await button(page, "Add tea to the cart").click();
  await pickItem(page, "In the cart", "milk");
  await pickItem(page, "In the cart", "scone");
  await hasParams(page, ["item=jam", "item=tea", "item=milk", "item=scone"]);
});

test("quick turns of the page and of the order add up, and paging keeps the focus", async (t) => {
  const page = await open(t, "dense/rules?min_count=30");
  await button(page, "Next page").waitFor();
  await slowDown(page);
  await button(page, "Lift").dblclick();
  await button(page, "Next page").dblclick();
  await hasParams(page, ["min_count=30", "sort=lift", "order=asc", "offset=50"]);

  await page.getByText(/^51–75 of/).waitFor();
  await button(page, "Last page").press("Enter");
  await page.getByText(/–([\d,]+) of \1$/).waitFor();
  assert.equal(await page.locator(":focus").getAttribute("aria-label"), "Last page");
});

test("an export's count is that of its links, even before the table has caught up", async (t) => {
  const page = await open(t, "shop/rules?min_count=3");
  await eventually(async () => (await listed(page)).length, 4);
  await slowDown(page);
  await page.getByRole("textbox", { name: "Minimum support" }).fill("4");
  assert.equal((await exported(page, "NDJSON")).trim().split("\n").length, 2);
  assert.equal(await page.locator("dialog h3").textContent(), "2 rules");
});

test("a parameter with no control applies and is shown, or is refused, in every view", async (t) => {
  const page = await open(t, "shop/rules?most_frequent=2", { refusals: [400] });
  await eventually(() => listed(page), ["jam → tea", "tea → jam"]);
  await button(page, "Remove most_frequent=2").click();
  await hasParams(page, []);
  for (const view of ["overview", "rules", "itemsets", "map", "compare", "related", "cart", "source"]) {
    await page.goto(`${service.url}/#/shop/${view}?${view}_colour=red${view === "compare" ? "&a=tea" : ""}`);
    await page.getByRole("alert").getByText(`${view}_colour`).waitFor();
  }
  await page.goto(`${service.url}/#/shop/rules?min_count=3&format=csv`);
  await page.getByRole("alert").getByText("format=csv").waitFor();
});

test("the right side can be just what was asked for", async (t) => {
  const page = await open(t, "shop/rules?min_count=2&consequent=scone");
  await button(page, "Hide those").click();
  await eventually(
    async () => (await listed(page)).sort(),
    ["jam + tea → scone", "jam → scone", "tea → scone"],
  );
  assert.equal(await page.getByLabel("Most on the right").inputValue(), "1");
});

test("a picker takes the very name, and finds any value of a column", async (t) => {
  const rows = Array.from({ length: 300 }, (_, at) => [
    `${at},hamburger,town ${at}`,
    `${at},green tea ${at % 250},town ${at}`,
  ]);
  await service.store(
    "names?attribute_column=town",
    ["order_id,item,town", ...rows.flat(), "0,ham,town 0", "0,tea,town 0"].join("\n"),
  );
  const page = await open(t, "names/cart");
  for (const name of ["ham", "tea", "ham"]) await pickItem(page, "In the cart", name);
  await hasParams(page, ["item=ham", "item=tea"]);
  await pickItem(page, "Segment", "town 99");
  await hasParams(page, ["item=ham", "item=tea", "where=town=town 99"]);

  await page.goto(`${service.url}/#/people/overview`);
  await page.getByRole("heading", { name: "people" }).waitFor();
  await pickItem(page, "Segment", "male");
  await hasParams(page, ["where=sex=male"]);
});

test("a decimal comma is read, nonsense is refused, and blank support stays blank", async (t) => {
  const page = await open(t, "shop/rules", { refusals: [400] });
  await page.locator(".pattern").first().waitFor();
  await enter(page, "Minimum confidence", "0,6");
  await enter(page, "Minimum lift", "1,1");
  await hasParams(page, ["min_confidence=0.6", "min_lift=1.1"]);
  await enter(page, "Minimum confidence", "0 or so");
  await page.getByRole("alert").getByText("Minimum confidence").waitFor();
});

test("a slider that cannot count says why", async (t) => {
  const page = await open(t, "shop/rules?min_count=3", { refusals: ["net::ERR"] });
  await page.route("**/counts?*", (route) => route.abort());
  await page.getByRole("slider", { name: "Minimum lift" }).hover();
  await page.mouse.down();
  await page.getByText("Not counted: no answer").waitFor();
});

test("each view is as it was left, with the selection and the shared filters of now", async (t) => {
  const page = await open(t, "shop/cart?item=tea");
  await tab(page, "Rules").click();
  await enter(page, "Minimum confidence", "50%");
  await enter(page, "Minimum support", "2");
  await pickItem(page, "Segment", "DE");
  await button(page, "Remove country=DE").waitFor();
  await tab(page, "Itemsets").click();
  await hasParams(page, ["where=country=DE", "min_count=2"]);
  await tab(page, "Cart").click();
  await hasParams(page, ["where=country=DE", "item=tea"]);
  await tab(page, "Rules").click();
  await hasParams(page, ["where=country=DE", "min_count=2", "min_confidence=50%"]);
});

test("holding Backspace erases the text and spares the cart", async (t) => {
  const page = await open(t, "shop/cart?item=tea&item=jam");
  await page.getByRole("combobox", { name: "In the cart" }).fill("mi");
  for (let repeats = 0; repeats < 6; repeats++) await page.keyboard.down("Backspace");
  await page.keyboard.up("Backspace");
  assert.deepEqual(await paramsOf(page), ["item=tea", "item=jam"]);
  await page.keyboard.press("Backspace");
  await hasParams(page, ["item=tea"]);
});
