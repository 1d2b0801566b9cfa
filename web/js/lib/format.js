// Numbers, dates and lists as people read them.

const LOCALE = "en-US";
const whole = new Intl.NumberFormat(LOCALE, { maximumFractionDigits: 0 });
const twoPlaces = new Intl.NumberFormat(LOCALE, { minimumFractionDigits: 2, maximumFractionDigits: 2 });
const threeDigits = new Intl.NumberFormat(LOCALE, {
  minimumSignificantDigits: 3,
  maximumSignificantDigits: 3,
});
const fewDigits = new Intl.NumberFormat(LOCALE, { maximumSignificantDigits: 3 });
const short = new Intl.NumberFormat(LOCALE, { notation: "compact", maximumSignificantDigits: 3 });
const moment = new Intl.DateTimeFormat(LOCALE, { dateStyle: "medium", timeStyle: "short" });

/** @param {number} value */
export const integer = (value) => whole.format(value);

/** A number in as few digits as it needs, up to three. @param {number} value */
export const brief = (value) => fewDigits.format(value);

/** For an axis: "1.5M". @param {number} value */
export const compact = (value) => short.format(value);

/** For an axis: "2.5%". @param {number} share */
export const roundPercent = (share) => `${brief(share * 100)}%`;

/** An amount of money, with no sign of a currency, which the data does not tell. @param {number | null} amount */
export const money = (amount) => (amount === null ? "–" : twoPlaces.format(amount));

/** @param {number | null} share */
export function percent(share) {
  if (share === null) return "–";
  // Only "always" may read as 100%.
  return share ? `${threeDigits.format(share < 1 ? Math.min(share * 100, 99.9) : 100)}%` : "0%";
}

/** @param {number | null} ratio */
export const times = (ratio) =>
  ratio === null ? "–" : `${(ratio < 100 ? twoPlaces : whole).format(ratio)}×`;

/** A measure of any magnitude. The API gives null for an infinite or undefined one. @param {number | null} value */
export function decimal(value) {
  if (value === null) return "–";
  if (value === 0) return "0";
  if (Math.abs(value) < 1e-4) return value.toExponential(1);
  return (Math.abs(value) < 1000 ? threeDigits : whole).format(value);
}

/**
 * "1 rule", "2,048 rules".
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${integer(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} text */
export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** What `<bdi>` does for a name, where there can be only plain text. @param {string} name */
export const isolated = (name) => `\u2068${name}\u2069`;

/** @param {string} timestamp */
export const date = (timestamp) => moment.format(new Date(timestamp));

/** @param {number} bytes */
export function fileSize(bytes) {
  const step = Math.min(3, Math.floor(Math.log10(Number((bytes || 1).toPrecision(3))) / 3));
  return `${brief(bytes / 1000 ** step)} ${["bytes", "kB", "MB", "GB"][step]}`;
}
