// Runs the examples of docs/integration.md, as they are printed.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { ROOT, eventually, startBrowser, startService } from "./harness.js";

const KEY = "change-this-key";
const manual = await readFile(`${ROOT}/docs/integration.md`, "utf8");

function examples(language) {
  const blocks = [...manual.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))];
  return blocks.map(([, code]) => code.replace("http://localhost:8080", service.url)).join("\n");
}

const site = createServer((_, response) => {
  response.setHeader("Content-Type", "text/html");
  response.end(`<body><script type="module">${examples("js")}</script>`);
}).listen(0, "127.0.0.1");
await once(site, "listening");
const origin = `http://127.0.0.1:${site.address().port}`;
const flags = ["--public-dataset", "shop", "--cors-origin", origin];
const [service, browser] = await Promise.all([startService({ key: KEY, flags }), startBrowser()]);
after(() => Promise.all([service.stop(), browser.close(), site.close()]));

await service.store("shop", await readFile(`${ROOT}/examples/groceries.csv`, "utf8"));
const { total } = await service.get("/v1/datasets/shop/rules?min_support=0.01");

test("an allowed site's page recommends with no key", async () => {
  const { data } = await service.get("/v1/datasets/shop/recommendations?item=sausages&item=peppers&limit=3");
  const expected = data.map(({ item }) => item);
  assert.equal(expected.length, 3);
  const page = await browser.newPage();
  await page.goto(origin);
  await eventually(() => page.locator("li").allTextContents(), expected);
  assert.ok(!examples("js").includes("Authorization"));
});

test("Python uploads, runs a job and streams its results", () => {
  const env = { ...process.env, BASKETRY_API_KEY: KEY };
  const output = execFileSync("python3", ["-c", examples("python")], { cwd: ROOT, env, encoding: "utf8" });
  assert.ok(output.startsWith(`${total} rules`), output);
});
