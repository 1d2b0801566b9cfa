// Data small enough to count by eye, and data too hard to finish.

import { execFileSync } from "node:child_process";

/** tea is in 6 of 8 orders, jam in 5, both in 4; scone is in 3, always with jam. */
const ORDERS = [
  ["A", "FR", "tea jam scone"],
  ["B", "FR", "tea jam"],
  ["C", "FR", "tea"],
  ["D", "FR", "tea milk"],
  ["E", "DE", "tea jam scone"],
  ["F", "DE", "tea jam milk"],
  ["G", "DE", "jam scone"],
  ["H", "DE", "milk"],
];
const AISLES = { tea: "drinks", milk: "drinks", jam: "pantry", scone: "pantry" };

export const ORDER_LINES = [
  "order_id,item,aisle,country",
  ...ORDERS.flatMap(([id, country, items]) =>
    items.split(" ").map((item) => [id, item, AISLES[item], country]),
  ),
].join("\n");

/** Baskets that each hold about half of the items, at random but the same every time. */
export function denseBaskets(baskets, items) {
  let state = 1;
  const heads = () => (state = (state * 48271) % 2147483647) > 2 ** 30;
  const names = Array.from({ length: items }, (_, index) => `item ${index}`);
  return Array.from({ length: baskets }, () => names.filter(heads));
}

/** A table of 120 people, whose `cabin` looks like an id. */
export const PEOPLE = [
  "id,sex,deck,age,cabin,hobbies",
  ...Array.from({ length: 120 }, (_, at) =>
    [
      at + 1,
      at % 3 ? "female" : "male",
      "ABCD"[at % 4],
      18 + ((at * 7) % 50),
      `room ${at * 37}x`,
      at % 2 ? "golf|chess" : "golf",
    ].join(),
  ),
].join("\n");

/** Baskets with 30 pairs that always come together, the first of them named `pair`. */
export const pairedBaskets = (pair = ["left 0", "right 0"]) =>
  Array.from({ length: 900 }, (_, at) => (at % 30 ? [`left ${at % 30}`, `right ${at % 30}`] : pair)).concat(
    Array(30).fill(pair),
  );

/** An xlsx file of `{ sheet name: rows }`. */
export function workbook(sheets) {
  const numbered = (write) =>
    Object.keys(sheets)
      .map((name, at) => write(name, at + 1))
      .join("");
  const row = (cells) =>
    `<row>${cells.map((text) => `<c t="inlineStr"><is><t>${text}</t></is></c>`).join("")}</row>`;
  const types = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const parts = {
    "_rels/.rels": `<Relationships><Relationship Id="r" Type="${types}/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
    "xl/workbook.xml": `<workbook xmlns:r="${types}"><sheets>${numbered((name, n) => `<sheet name="${name}" sheetId="${n}" r:id="r${n}"/>`)}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${numbered((_, n) => `<Relationship Id="r${n}" Type="${types}/worksheet" Target="worksheets/${n}.xml"/>`)}</Relationships>`,
  };
  Object.values(sheets).forEach((rows, at) => {
    parts[`xl/worksheets/${at + 1}.xml`] =
      `<worksheet><sheetData>${rows.map(row).join("")}</sheetData></worksheet>`;
  });
  const zip = `import io, json, sys, zipfile
file = io.BytesIO()
with zipfile.ZipFile(file, "w") as archive:
    for part in json.load(sys.stdin).items(): archive.writestr(*part)
sys.stdout.buffer.write(file.getvalue())`;
  return execFileSync("python3", ["-c", zip], { input: JSON.stringify(parts) });
}

/** The cells of an xlsx file's first sheet, as text. */
export function sheetRows(file) {
  const read = `import io, json, sys, zipfile, xml.etree.ElementTree as xml
book = zipfile.ZipFile(io.BytesIO(sys.stdin.buffer.read()))
rows = xml.fromstring(book.read("xl/worksheets/sheet1.xml")).findall(".//{*}row")
print(json.dumps([["".join(cell.itertext()) for cell in row] for row in rows]))`;
  return JSON.parse(execFileSync("python3", ["-c", read], { input: file }));
}
