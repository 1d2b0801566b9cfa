// Correcting how a file is read: what is shown is what is saved.

import assert from "node:assert/strict";
import { appendFile, mkdtemp, rm, utimes, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { ORDER_LINES, PEOPLE, workbook } from "./fixtures.js";
import { button, cells, chooseFile, enter, eventually, slowDown } from "./harness.js";
import { startBrowser, startService, visit } from "./harness.js";

const [service, browser] = await Promise.all([startService(), startBrowser()]);
after(() => Promise.all([service.stop(), browser.close()]));

const previewed = (page) => cells(page.getByRole("table", { name: "Transactions" }));
const setRole = (page, column, role) => page.getByLabel(column, { exact: true }).selectOption(role);
const roles = ({ columns }) => Object.fromEntries(columns.map(({ name, role }) => [name, role]));

/** Opens the review of a file. `uploads` has the size of each body that the page sends. */
async function review(t, name, content, { layout, refusals = [422] } = {}) {
  const page = await visit(t, browser, service.url, { refusals });
  await page.evaluate(() => {
    const { send } = XMLHttpRequest.prototype;
    window.uploads = [];
    XMLHttpRequest.prototype.send = function (body) {
      window.uploads.push(body.size);
      send.call(this, body);
    };
  });
  await chooseFile(page, name, content);
  if (layout) await page.getByLabel("Each row is").selectOption(layout);
  await page.getByRole("heading", { name: "Preview", exact: true }).waitFor();
  await page.getByText("File settings").click();
  return page;
}

async function fillIn(page, label, text) {
  await page.getByLabel(label).fill(text);
  await page.getByLabel(label).blur();
}

async function save(page, id) {
  await button(page, "Save and explore").click();
  await page.getByRole("heading", { name: "Most frequent items" }).waitFor();
  return service.get(`/v1/datasets/${id}`);
}

test("a table's corrections all reach the dataset, however slow the answers", async (t) => {
  const page = await review(t, "people.csv", PEOPLE, { layout: "table" });
  await slowDown(page);
  await setRole(page, "cabin", "Values as items");
  await setRole(page, "deck", "Segment");
  await setRole(page, "hobbies", "Lists of values");
  await fillIn(page, "Bins for numbers", "3\nage:30,50");
  await page.getByLabel("Letter case").selectOption("Lower");
  await page.getByLabel("Encoding").selectOption("Western European");
  await fillIn(page, "Leave out rows with", "deck=D");
  const saved = await save(page, "people");
  assert.deepEqual([roles(saved).deck, saved.transactions, saved.read_as.fold_case], ["attribute", 90, true]);
  const items = ["age=(-inf,30)", "cabin=room 37x", "hobbies=chess", "hobbies=golf", "sex=female"];
  assert.deepEqual(saved.preview[1].items, items);
});

test("order lines take each role, and can be filled down", async (t) => {
  const lines = "order_id,item,kind,n,shop\n1,tea,hot,1,N\n1,jam,cold,0,N\n2,tea,hot,2,S\n,fig,dry,1,S\n";
  const page = await review(t, "lines.csv", lines);
  await slowDown(page);
  await setRole(page, "kind", "Item");
  await setRole(page, "n", "Quantity");
  await setRole(page, "shop", "Segment");
  await page.getByLabel("A row with no id").selectOption("Joins the order above");
  const saved = await save(page, "lines");
  assert.deepEqual(Object.values(roles(saved)), ["transaction", "ignored", "item", "quantity", "attribute"]);
  assert.deepEqual(
    saved.preview.map(({ items }) => items),
    [["hot"], ["dry", "hot"]],
  );
});

test("one-hot rows take a mark and a count, and a column comes back after being left out", async (t) => {
  const page = await review(t, "marks.csv", "tea,jam,figs,n\n1,0,0,1\n0,1,1,0\n1,1,0,1\n0,0,1,1\n", {
    layout: "onehot",
  });
  await setRole(page, "jam", "Left out");
  await setRole(page, "n", "Number of baskets");
  await fillIn(page, "An item is marked by", "0");
  await eventually(async () => (await previewed(page)).map(([, items]) => items), ["figs", "figs", "tea"]);
  await setRole(page, "jam", "Item");
  assert.deepEqual(
    (await save(page, "marks")).preview.map(({ items }) => items.join()),
    ["figs,jam", "figs", "jam,tea"],
  );
});

test("an answer leaves alone what is being typed, and a new layout keeps the letter case", async (t) => {
  const page = await review(t, "typed.csv", ORDER_LINES.toUpperCase());
  await slowDown(page);
  await page.getByLabel("Letter case").selectOption("Lower");
  await page.getByLabel("Each row is").selectOption("table");
  await page.getByLabel("Leave out rows with").fill("COUNTRY=F");
  await page.getByText("item=tea", { exact: true }).first().waitFor();
  await page.keyboard.type("R");
  assert.equal(await page.getByLabel("Leave out rows with").inputValue(), "COUNTRY=FR");
});

test("roles are forgotten once their columns are gone", async (t) => {
  const page = await review(t, "recut.csv", ORDER_LINES, { refusals: [400, 422] });
  await setRole(page, "aisle", "Left out");
  await page.getByLabel("Each row is").selectOption("table");
  await setRole(page, "country", "Segment");
  await enter(page, "Delimiter", ";");
  await page.getByLabel("First row").selectOption("Data");
  await page.getByLabel("column1").waitFor();
});

test("a workbook's sheets are a list", async (t) => {
  const rows = ORDER_LINES.split("\n").map((line) => line.split(","));
  const page = await review(t, "book.xlsx", workbook({ May: rows, "June, late": rows.slice(0, 7) }));
  assert.deepEqual(await page.getByLabel("Sheet").locator("option").allTextContents(), ["June, late", "May"]);
  await page.getByLabel("Sheet").selectOption("June, late");
  await eventually(async () => (await previewed(page)).length, 3);
  assert.equal(await page.getByLabel("Sheet").locator("option").count(), 2);
  assert.equal((await save(page, "book")).read_as.sheet, "June, late");
});

test("a large text file is previewed by its head, which never ends in a quoted cell", async (t) => {
  const note = `"${'a ""long"" note\n'.repeat(30)}"`;
  const orders = Array.from({ length: 2000 }, (_, id) =>
    ["tea", `jam ${id % 9}`].map((item) => `${id},${item},${note}`),
  );
  const text = ["order_id,item,note", ...orders.flat()].join("\n");
  const page = await review(t, "large.csv", text);
  await page.getByText(/This is the first/).waitFor();
  await page.getByLabel("Letter case").selectOption("Lower");
  await button(page, "Save and explore").click({ trial: true });
  const shown = await previewed(page);
  const saved = await save(page, "large");
  assert.equal(saved.transactions, 2000);
  assert.deepEqual(
    saved.preview.map(({ id, items }) => [id, items.join("")]),
    shown,
  );
  const uploads = await page.evaluate(() => window.uploads);
  assert.deepEqual(
    uploads.filter((size) => size > 1e6),
    [text.length],
  );
});

test("a head is not trusted where an order's lines lie apart", async (t) => {
  const rows = Array.from(
    { length: 90_000 },
    (_, at) => `${at % 30_000},item ${Math.floor(at / 30_000)}-${at % 7}`,
  );
  const page = await review(t, "apart.csv", ["order_id,item", ...rows].join("\n"));
  assert.deepEqual((await previewed(page))[0], ["0", "item 0-0item 1-5item 2-3"]);
});

const PACKED = gzipSync(
  [
    "order_id,item,aisle",
    ...Array.from({ length: 90_000 }, (_, at) => `${at >> 1},Item ${at % 9},pantry`),
  ].join("\n"),
  { level: 0 },
);

test("a large file that cannot be cut is sent once, for every preview and for saving", async (t) => {
  const page = await review(t, "packed.csv.gz", PACKED);
  await slowDown(page);
  await page.getByLabel("Letter case").selectOption("Lower");
  await setRole(page, "aisle", "Segment");
  await page.getByText("item 0", { exact: true }).first().waitFor();
  const deleted = page.waitForResponse((response) => response.request().method() === "DELETE");
  const saved = await save(page, "packed");
  assert.deepEqual([saved.transactions, roles(saved).aisle], [45_000, "attribute"]);
  assert.deepEqual(await page.evaluate(() => window.uploads), [PACKED.length]);
  assert.equal((await deleted).status(), 204);
});

test("a correction does not restart the transfer, and a file that the service has let go is sent again", async (t) => {
  const page = await visit(t, browser, service.url, { refusals: [404] });
  let resolve;
  const corrected = new Promise((settle) => (resolve = settle));
  let transfers = 0;
  await page.route("**/v1/uploads", (route) => (transfers++, corrected.then(() => route.fallback())));
  await chooseFile(page, "held.csv.gz", PACKED);
  await eventually(() => transfers, 1);
  await page.getByText("File settings").click();
  await page.getByLabel("Letter case").selectOption("Lower");
  resolve();
  await page.getByText("item 0", { exact: true }).first().waitFor();
  assert.equal(transfers, 1);

  await service.crash();
  await service.start();
  assert.equal((await save(page, "held")).transactions, 45_000);
  assert.equal(transfers, 2);
});

test("a double click saves once", async (t) => {
  const page = await review(t, "twice.csv", ORDER_LINES);
  await slowDown(page);
  await button(page, "Save and explore").dblclick();
  await page.getByRole("heading", { name: "Most frequent items" }).waitFor();
  assert.equal(await page.evaluate(() => window.uploads.length), 2);
});

test("a file that changed on disk is named as the cause, and the logo leads back", async (t) => {
  const folder = await mkdtemp(join(tmpdir(), "basketry-"));
  t.after(() => rm(folder, { recursive: true }));
  const path = join(folder, "moving.csv");
  await writeFile(path, ORDER_LINES);
  // A browser notices a change by the file's time, which must not be within a moment of the old one.
  await utimes(path, new Date(2020, 0), new Date(2020, 0));
  const page = await visit(t, browser, service.url, { refusals: ["net::ERR"] });
  await page.locator("input[type=file]").setInputFiles(path);
  await page.getByRole("heading", { name: "Preview", exact: true }).waitFor();
  await appendFile(path, "\nI,tea,drinks,FR");
  await button(page, "Save and explore").click();
  await page.getByRole("heading", { name: "The file cannot be read" }).waitFor();
  await page.getByRole("link", { name: "Basketry" }).click();
  await page.getByText("Drop a file here").waitFor();
});

test("a file's time and money are shown, and one column at most holds the money", async (t) => {
  const line = (n) => `${1000 + (n >> 1)},2026-03-${10 + (n >> 2)},${["tea", "jam", "rye"][n % 3]},1.50,0.25`;
  const lines = Array.from({ length: 40 }, (_, n) => line(n));
  const page = await visit(t, browser, service.url);
  await chooseFile(page, "dated.csv", ["order_id,date,item,price,gain", ...lines].join("\n"));
  const roleOf = (column) => page.getByLabel(column, { exact: true }).inputValue();
  await eventually(() => roleOf("date"), "time");
  await setRole(page, "price", "price");
  await setRole(page, "gain", "value");
  await eventually(() => roleOf("price"), "ignored");
  await button(page, "Save and explore").click();
  await page.waitForURL(/#\/dated/);
  const { time, value } = await service.get("/v1/datasets/dated");
  assert.deepEqual([time.from, value], ["2026-03-10T00:00:00", 10]);
});
