// Adding files to a dataset, and its table of products.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { button, cells, eventually, figures, paramsOf, slowDown, tab } from "./harness.js";
import { startBrowser, startService, visit } from "./harness.js";
import { PRODUCTS, amount, between, csvOf, holding, lift, revenue, whole } from "./shop.js";

const [service, browser] = await Promise.all([startService(), startBrowser()]);
after(() => Promise.all([service.stop(), browser.close()]));

const [JAN, FEB, MAR] = ["01", "02", "03"].map((month) => between(`2026-${month}`, `2026-${month}-31`));
const file = (name, text) => ({ name, mimeType: "text/csv", buffer: Buffer.from(text) });
const ordersFile = (name, orders) => file(name, csvOf(orders, { aisles: false }));
const parts = async (page) =>
  (await cells(page.getByRole("table", { name: "Parts" }))).map((row) => [row[0], Number(row[3])]);
const TABLE = [
  "sku,title,aisle",
  ...Object.entries(PRODUCTS).map(([item, { aisle }]) => `${item},Our ${item},${aisle}`),
].join("\n");

/** The Source view of a new dataset of January's orders. */
async function source(t, id, options) {
  await service.store(id, csvOf(JAN, { aisles: false }));
  return visit(t, browser, `${service.url}/#/${id}/source`, options);
}

async function give(page, label, ...files) {
  const asking = page.waitForEvent("filechooser");
  await button(page, label).click();
  await (await asking).setFiles(files);
}

async function hasTotals(page, orders) {
  await tab(page, "Overview").click();
  await eventually(
    async () => (await figures(page)).slice(0, 2),
    [whole(orders.length), amount(revenue(orders))],
  );
  await tab(page, "Source").click();
}

test("files are added once and in order however slow the answers, and can be replaced and deleted", async (t) => {
  const page = await source(t, "growing");
  await slowDown(page);
  await give(page, "Add files", ordersFile("2026-03.csv", MAR), ordersFile("2026-02.csv", FEB));
  await button(page, "Add").dblclick();
  await page.getByText(`Stored ${FEB.length} baskets (Feb 2026).`).waitFor();
  await button(page, "Done").click();
  await eventually(
    () => parts(page),
    [
      ["base", JAN.length],
      ["2026-02", FEB.length],
      ["2026-03", MAR.length],
    ],
  );
  assert.equal(
    await page
      .getByLabel("Period")
      .locator("option", { hasText: /^Mar 2026/ })
      .count(),
    1,
  );
  await hasTotals(page, [...JAN, ...FEB, ...MAR]);

  await give(page, "Replace 2026-03", ordersFile("fixed.csv", MAR.slice(0, 20)));
  await page.getByText("takes the place of all that 2026-03 holds").waitFor();
  await button(page, "Replace").click();
  await button(page, "Done").click();
  await eventually(async () => (await parts(page))[2], ["2026-03", 20]);
  await button(page, "Delete base").click();
  await button(page, "Delete").click();
  await eventually(async () => (await parts(page)).length, 2);
  await hasTotals(page, [...FEB, ...MAR.slice(0, 20)]);
});

for (const [choice, expected] of [
  ["Use the new ones", [...JAN, ...FEB]],
  ["Count both", [...JAN, ...JAN.slice(-10), ...FEB]],
  ["Leave this file out", JAN],
]) {
  test(`a file that repeats orders asks what to do: ${choice}`, async (t) => {
    const page = await source(t, choice.replaceAll(" ", "-"), { refusals: [409] });
    // It has the name of a part too, which it must not replace.
    await give(page, "Add files", ordersFile("base.csv", [...JAN.slice(-10), ...FEB]));
    await button(page, "Add").click();
    await page.getByRole("alert").getByText(JAN.at(-10).id).waitFor();
    await page.getByRole("button", { name: choice }).click();
    await button(page, "Done").click();
    await hasTotals(page, expected);
  });
}

test("an answer about repeated orders holds for later files only on request", async (t) => {
  const page = await source(t, "repeated", { refusals: [409] });
  await give(page, "Add files", ...[0, 1, 2].map((at) => ordersFile(`${at}.csv`, JAN.slice(at, at + 1))));
  await button(page, "Add").click();
  await page.getByRole("button", { name: "Use the new ones" }).click();
  await page.getByRole("alert").getByText(JAN[1].id).waitFor();
  await page.getByLabel("Use my answer for the later files").check();
  await page.getByRole("button", { name: "Count both" }).click();
  await button(page, "Done").click();
  await hasTotals(page, [...JAN, JAN[1], JAN[2]]);
});

test("a dropped file that cannot be read holds up those after it, until its setting is corrected", async (t) => {
  const page = await source(t, "dropped", { refusals: [422] });
  const texts = [FEB, MAR].map((orders) => csvOf(orders, { aisles: false }).replaceAll("tea", "thé"));
  const dataTransfer = await page.evaluateHandle((texts) => {
    const transfer = new DataTransfer();
    texts.forEach((text) =>
      transfer.items.add(new File([Uint8Array.from(text, (letter) => letter.charCodeAt(0))], "выгрузка.csv")),
    );
    return transfer;
  }, texts);
  await page.getByRole("heading", { name: "Files" }).dispatchEvent("drop", { dataTransfer });
  await button(page, "Add").click();
  await page.getByRole("alert").getByText("Encoding").first().waitFor();
  assert.equal((await service.get("/v1/datasets/dropped")).parts, 1);
  await page.getByText("File settings").click();
  await page.getByLabel("Encoding").selectOption("Western European");
  await button(page, "Add").click();
  await button(page, "Done").click();
  await eventually(
    () => parts(page),
    [
      ["base", JAN.length],
      ["part", FEB.length],
      ["part-2", MAR.length],
    ],
  );
});

test("a table of products gives names and categories, and can be replaced and removed", async (t) => {
  const page = await source(t, "named");
  await slowDown(page);
  await give(page, "Add a table", file("products.csv", TABLE));
  await page.getByLabel("Name column").selectOption("title");
  await button(page, "Save").click();
  await button(page, "Done").click();
  await page.getByText("7 products, matched by sku and named by title.").waitFor();
  await page.getByText("Our tea").first().waitFor();
  await tab(page, "Map").click();
  const label = await page.getByRole("link", { name: /^.Drinks. \+ .Pantry/ }).getAttribute("aria-label");
  assert.ok(
    label.includes(
      `lift ${amount(lift(JAN, "Drinks", "Pantry"))}×, ${holding(JAN, "Drinks", "Pantry").length} baskets`,
    ),
    label,
  );

  await tab(page, "Source").click();
  await give(page, "Replace", file("fewer.csv", TABLE.replace(/\nsoap.*/, "")));
  await eventually(() => page.getByLabel("Name column").inputValue(), "title");
  await button(page, "Save").click();
  await page.getByRole("dialog").getByText("soap").waitFor();
  await button(page, "Done").click();
  await page.getByText("6 products").waitFor();

  await page.getByLabel("Level").selectOption("aisle");
  await button(page, "Delete the table of products").click();
  await button(page, "Delete").click();
  await button(page, "Add a table").waitFor();
  await page.getByText("tea", { exact: true }).first().waitFor();
  assert.deepEqual(await paramsOf(page), []);
});

test("a table that matches no product is refused, and changes nothing", async (t) => {
  const page = await source(t, "unmatched", { refusals: [422] });
  await give(page, "Add a table", file("other.csv", "sku,aisle\nnails,Tools\nglue,Tools\n"));
  await button(page, "Save").click();
  await page.getByRole("alert").getByText("matches no product").waitFor();
  assert.equal((await service.get("/v1/datasets/unmatched")).products, null);
});
