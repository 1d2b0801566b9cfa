import assert from "node:assert/strict";
import { after, test } from "node:test";
import { ORDER_LINES } from "./fixtures.js";
import { button, cells, chooseFile, eventually, startBrowser, startService, visit } from "./harness.js";

const [service, browser] = await Promise.all([startService(), startBrowser()]);
after(() => Promise.all([service.stop(), browser.close()]));

const firstPreviewed = async (page) => (await cells(page.getByRole("table", { name: "Transactions" })))[0];

test("a dropped file is previewed, corrected and only then stored", async (t) => {
  const page = await visit(t, browser, service.url);
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "my orders.csv"));
    return transfer;
  }, ORDER_LINES);
  await page.getByText("Drop a file here").dispatchEvent("drop", { dataTransfer });
  await eventually(() => firstPreviewed(page), ["A", "jamsconetea"]);

  await page.getByLabel("aisle").selectOption("Item");
  await eventually(() => firstPreviewed(page), ["A", "drinkspantry"]);
  assert.equal((await service.get("/v1/datasets/my-orders")).code, "not_found");

  await button(page, "Save and explore").click();
  await page.getByRole("heading", { name: "my-orders" }).waitFor();
  const stored = await service.get("/v1/datasets/my-orders");
  assert.deepEqual([stored.read_as.item_column, stored.transactions, stored.items], ["aisle", 8, 2]);
});

test("the layout can be corrected", async (t) => {
  const page = await visit(t, browser, service.url);
  await chooseFile(page, "orders.csv", ORDER_LINES);
  await eventually(() => firstPreviewed(page), ["A", "jamsconetea"]);
  await page.getByLabel("Each row is").selectOption("table");
  await page.getByText("item=tea").first().waitFor();
});

test("an ambiguous file offers its readings", async (t) => {
  const page = await visit(t, browser, service.url, { refusals: [422] });
  await chooseFile(page, "unclear.csv", "order_id,invoice_id,item\n1,7,tea\n1,8,jam\n2,8,tea\n");
  await page.getByRole("button", { name: /Transaction id: .order_id.\./ }).waitFor();
  await page.getByText("A basket is").first().waitFor();
  assert.ok(await button(page, "Save and explore").isDisabled());
  await page.getByRole("button", { name: /Transaction id: .invoice_id.\./ }).click();
  await eventually(() => firstPreviewed(page), ["7", "tea"]);
});

test("a file in another encoding is refused with a hint, and read once that is named", async (t) => {
  const page = await visit(t, browser, service.url, { refusals: [422] });
  await chooseFile(page, "old.csv", Buffer.from(ORDER_LINES.replaceAll("tea", "thé"), "latin1"));
  await page.getByRole("alert").getByText("encoding").first().waitFor();
  await page.getByLabel("Encoding").selectOption("Western European");
  await eventually(() => firstPreviewed(page), ["A", "jamsconethé"]);
});

test("a taken name is replaced only on request", async (t) => {
  await service.store("taken", [["old"]]);
  const page = await visit(t, browser, service.url, { refusals: [409] });
  await chooseFile(page, "taken.csv", ORDER_LINES);
  await button(page, "Save and explore").click();
  await button(page, "Replace it").waitFor();
  assert.equal((await service.get("/v1/datasets/taken")).transactions, 1);
  await button(page, "Replace it").click();
  await page.getByRole("heading", { name: "Most frequent items" }).waitFor();
  assert.equal((await service.get("/v1/datasets/taken")).transactions, 8);
});

test("one click leads from the example to its insights, and it can be deleted", async (t) => {
  const page = await visit(t, browser, service.url);
  await button(page, "Try the example").click();
  const sentence = await page.locator(".findings a").first().textContent();
  const [insight] = (await service.get("/v1/datasets/example/insights")).data;
  for (const part of [
    ...insight.antecedent,
    ...insight.consequent,
    `${insight.count.toLocaleString("en")} of`,
  ]) {
    assert.ok(sentence.includes(part), `${sentence} lacks ${part}`);
  }

  await page.getByRole("link", { name: "Basketry" }).click();
  await button(page, "Delete example").click();
  await button(page, "Delete").click();
  await button(page, "Delete example").waitFor({ state: "detached" });
  assert.equal((await service.get("/v1/datasets/example")).code, "not_found");
});
