// What the pages say and draw is so, and can be read.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { ORDER_LINES, PEOPLE, denseBaskets, pairedBaskets } from "./fixtures.js";
import {
  button,
  cells,
  eventually,
  figures,
  paramsOf,
  startBrowser,
  startService,
  visit,
} from "./harness.js";

const [service, browser] = await Promise.all([startService(), startBrowser()]);
after(() => Promise.all([service.stop(), browser.close()]));
await service.store("shop?attribute_column=country", ORDER_LINES);
await service.store("people?layout=table&ignore_column=cabin&ignore_column=age", PEOPLE);
await service.store("dense", denseBaskets(200, 12));
await service.store("pairs", pairedBaskets());

const open = (t, view, options) => visit(t, browser, `${service.url}/#/${view}`, options);
const PHONE = { viewport: { width: 360, height: 740 } };

/** The rule that a click at this point opens, which is then closed again. */
async function openedAt(page, x, y) {
  await page.mouse.click(x, y);
  const params = await paramsOf(page);
  await button(page, "Close").click();
  await page.waitForURL((url) => !url.hash.includes("if="));
  const side = (name) =>
    params.filter((pair) => pair.startsWith(name)).map((pair) => pair.slice(name.length));
  return [side("if="), side("then=")];
}

test("a segment's sizes count the items that choose it", async (t) => {
  const page = await open(t, "shop/overview");
  for (const [view, expected] of [
    ["shop/overview?where=jam", ["5", "4", "2.6", "3"]],
    ["shop/overview?where=jam&where=scone", ["3", "3", "2.67", "3"]],
    ["shop/overview?where=country=FR", ["4", "4", "2", "3"]],
    ["shop/overview?where=jam&exclude=jam", ["5", "3", "1.6", "2"]],
    ["people/overview?where=deck=A&where=deck=C", ["60", "5", "3", "3"]],
  ]) {
    await page.goto(`${service.url}/#/${view}`);
    await eventually(() => figures(page), expected);
  }
  await page.getByText("As a table").click();
  assert.deepEqual(await cells(page.getByRole("table", { name: "Sizes" })), [["3", "60"]]);
});

test("a rule in a segment is compared with that segment, and its measures are explained", async (t) => {
  const page = await open(t, "shop/rules?where=country=FR&if=jam&then=tea");
  await page.getByText("against 100% of the 4 selected baskets").waitFor();
  await page.getByText("The correlation of the two sides").waitFor();
});

test("at twice the scale, a click on a dot opens the rule that its tooltip names", async (t) => {
  const page = await open(t, "dense/rules?min_count=30", { deviceScaleFactor: 2 });
  await page.getByText("A dot with a halo stands for several.").waitFor();
  // Just short of halfway between two close dots, where rounding the pointer's place changes the nearest.
  const places = await page.locator(".dot").evaluateAll((dots) => {
    const centres = dots
      .map((dot) => dot.getBoundingClientRect())
      .map((box) => [box.x + box.width / 2, box.y + box.height / 2]);
    const close = centres.flatMap(([x, y]) =>
      centres.filter(([u, v]) => u > x && v === y && u - x < 12).map(([u]) => [(x + u) / 2 + 0.1, y]),
    );
    return close.length ? close : centres;
  });
  for (const [x, y] of places.slice(0, 8)) {
    await page.mouse.move(x, y);
    const named = (await page.locator(".tooltip strong").textContent()).replace(/[\u2068\u2069]/g, "");
    assert.equal((await openedAt(page, x, y)).map((side) => side.join(" + ")).join(" → "), named);
  }
  await page.locator(".dot.stacked").last().hover({ force: true });
  await page.getByText(/And \d+ more here/).waitFor();
});

test("a click anywhere on a line opens that line's rule", async (t) => {
  const page = await open(t, "dense/rules?min_count=30&max_length=2&chart=network", { deviceScaleFactor: 2 });
  await page.locator(".node").first().waitFor();
  const targets = await page.locator(".network").evaluate((plot) => {
    const { left, top } = plot.getBoundingClientRect();
    const nodes = [...plot.querySelectorAll(".node")].map((node) => ({
      name: node.firstChild.textContent,
      box: node.getBBox(),
    }));
    const gap = ({ box }, x, y) =>
      Math.max(box.x - x, x - box.x - box.width, box.y - y, y - box.y - box.height);
    const nameAt = (x, y) => nodes.toSorted((a, b) => gap(a, x, y) - gap(b, x, y))[0].name;
    return [...plot.querySelectorAll("line")].flatMap((line) => {
      const [x1, y1, x2, y2] = ["x1", "y1", "x2", "y2"].map((name) => line[name].baseVal.value);
      const [x, y] = [x1 + (x2 - x1) * 0.4, y1 + (y2 - y1) * 0.4];
      const ends = [nameAt(x1, y1), nameAt(x2, y2)].sort();
      return nodes.every((node) => gap(node, x, y) > 2) ? [{ x: left + x, y: top + y, ends }] : [];
    });
  });
  assert.ok(targets.length >= 8);
  for (const { x, y, ends } of targets.slice(0, 8))
    assert.deepEqual((await openedAt(page, x, y)).flat().sort(), ends);
});

test("every insight can be reached, and its rule tells its figure from the lift", async (t) => {
  const page = await open(t, "pairs/overview");
  const { total } = await service.get("/v1/datasets/pairs/insights");
  await button(page, "Last page").click();
  await page.getByText(`–${total} of ${total}`).waitFor();
  const badge = await page.locator(".badge").last().textContent();
  await page.locator(".findings a").last().click();
  await page.getByRole("heading", { name: `${badge}, and a lift of 31.00×` }).waitFor();
});

test("the service's notes are shown beside its results", async (t) => {
  const giant = Array.from({ length: 300 }, (_, at) => `item ${at}`);
  await service.store("outsized", [...pairedBaskets(), giant]);
  const [{ message }] = (await service.get("/v1/datasets/outsized/insights")).notes;
  const page = await open(t, "outsized/overview");
  await page.locator(".findings a").first().waitFor();
  assert.ok((await page.locator(".notes").textContent()).includes(message.split("`")[0]));
});

test("right-to-left names keep their places in a sentence", async (t) => {
  await service.store("hebrew", [["חלב", "לחם", "3 ביצים"], ["חלב", "לחם", "3 ביצים"], ["tea"]]);
  const page = await open(t, "hebrew/rules?if=חלב&if=לחם&then=3 ביצים");
  await page.locator(".lead").waitFor();
  const places = await page
    .locator(".lead strong")
    .evaluateAll((names) => names.map((name) => name.getBoundingClientRect().x));
  assert.deepEqual(
    places,
    places.toSorted((a, b) => a - b),
  );
  assert.equal(await page.locator(".lead bdi:dir(rtl)").count(), 3);
});

test("on a phone, very long names push nothing out of sight", async (t) => {
  const pair = ["W".repeat(150), "a very long name ".repeat(12).trim()];
  await service.store("long", pairedBaskets(pair));
  const page = await open(t, "long/overview", PHONE);
  await page.locator(".findings a").first().click();
  await page.getByRole("table", { name: "Contingency" }).waitFor();
  await page.getByRole("table", { name: "Transactions" }).waitFor();
  const overflowing = await page
    .locator("html, dialog, dialog .table")
    .evaluateAll((all) =>
      all.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.className || box.tagName),
    );
  assert.deepEqual(overflowing, []);
});
