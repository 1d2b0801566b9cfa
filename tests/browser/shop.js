// A year of a small shop's orders, and sums over them that owe nothing to the service or the dashboard.

export const PRODUCTS = {
  tea: { aisle: "Drinks", cents: 250 },
  cocoa: { aisle: "Drinks", cents: 310 },
  jam: { aisle: "Pantry", cents: 475 },
  honey: { aisle: "Pantry", cents: 620 },
  scone: { aisle: "Bakery", cents: 199 },
  rye: { aisle: "Bakery", cents: 340 },
  soap: { aisle: "Home", cents: 1205 },
};

/** From 20 December 2025 to 10 November 2026, closed in August. Cocoa is for winter, and jam goes with scones in summer. */
export const ORDERS = (() => {
  let state = 7;
  const chance = (share) => (state = (state * 48271) % 2147483647) / 2147483647 < share;
  const orders = [];
  for (let at = 0; at < 326 * 6; at++) {
    const day = new Date(Date.UTC(2025, 11, 20 + Math.floor(at / 6))).toISOString().slice(0, 10);
    const month = Number(day.slice(5, 7));
    const has = {
      tea: chance(0.5),
      cocoa: chance(month < 3 ? 0.5 : 0.1),
      scone: chance(0.4),
      soap: chance(0.15),
    };
    has.jam = chance(has.scone && month >= 5 && month <= 7 ? 0.9 : 0.25);
    has.honey = chance(has.tea ? 0.5 : 0.05);
    has.rye = chance(has.soap ? 0.02 : 0.4);
    const lines = Object.keys(has)
      .filter((item) => has[item])
      .map((item) => ({ item, quantity: chance(0.3) ? 2 : 1 }));
    const [time, store] = [at % 2 ? "00:10" : "23:50", chance(0.4) ? "Quay" : "Mill"];
    if (lines.length && month !== 8) orders.push({ id: `R${at}`, day, time, store, lines });
  }
  return orders;
})();

export const csvOf = (orders, { aisles = true } = {}) =>
  [
    ["order_id", "date", "store", "item", "quantity", "unit_price", ...(aisles ? ["category"] : [])],
    ...orders.flatMap(({ id, day, time, store, lines }) =>
      lines.map(({ item, quantity }) => {
        const { cents, aisle } = PRODUCTS[item];
        return [id, `${day} ${time}`, store, item, quantity, cents / 100, ...(aisles ? [aisle] : [])];
      }),
    ),
  ].join("\n");

const isAmong = (item, names) => names.includes(item) || names.includes(PRODUCTS[item].aisle);

/** The orders that hold all of these items or aisles. */
export const holding = (orders, ...names) =>
  orders.filter(({ lines }) => names.every((name) => lines.some(({ item }) => isAmong(item, [name]))));

/** What the named items, or all, brought in. */
export const revenue = (orders, ...names) =>
  orders
    .flatMap(({ lines }) => lines)
    .filter(({ item }) => names.length === 0 || isAmong(item, names))
    .reduce((cents, { item, quantity }) => cents + quantity * PRODUCTS[item].cents, 0) / 100;

export const between = (from, to) => ORDERS.filter(({ day }) => day >= from && day <= to);

export const lift = (orders, a, b) =>
  (holding(orders, a, b).length * orders.length) / (holding(orders, a).length * holding(orders, b).length);

export const whole = (number) => Math.round(number).toLocaleString("en");
export const amount = (number) =>
  number.toLocaleString("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 });
export const share = (part, all) => (part ? `${((100 * part) / all).toPrecision(3)}%` : "0%");
