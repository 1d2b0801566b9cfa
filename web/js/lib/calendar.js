// Days and periods, as the API spells them. A day is `2011-06-01` on the shop's clock, so it is reckoned in UTC
// and never in the browser's zone.

/** @import { Period } from "../api/types.js" */

/** @typedef {{ from: string, to: string }} Days The first and the last. */
/** @typedef {"day" | "week" | "month" | "year"} Grain */

/**
 * One day, week, month or year of a chart.
 * @typedef {object} Step
 * @property {string} segment What the API calls it.
 * @property {string} period Its days that are in the chart, as a condition.
 * @property {string} label
 * @property {string} title
 * @property {boolean} isPartial Whether some of its days lie outside the chart.
 */

const DAY_MS = 86_400_000;
/** @type {Record<Grain, number>} */
const USUAL_DAYS = { day: 1, week: 7, month: 30.4, year: 365 };
const MOST_STEPS = 400;
const READABLE_STEPS = 45;

export const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

/** @param {Intl.DateTimeFormatOptions} options */
const spelling = (options) => new Intl.DateTimeFormat("en-US", { ...options, timeZone: "UTC" });
const FULL_DAY = spelling({ dateStyle: "medium" });
const SHORT_DAY = spelling({ month: "short", day: "numeric" });
const MONTH = spelling({ month: "short", year: "numeric" });

/** @param {string} day */
const dateOf = (day) => new Date(`${day}T00:00Z`);

/**
 * @param {string} day
 * @param {number} days
 */
export const shifted = (day, days) => new Date(+dateOf(day) + days * DAY_MS).toISOString().slice(0, 10);

/** @param {Days} days */
export const lengthOf = ({ from, to }) => (+dateOf(to) - +dateOf(from)) / DAY_MS + 1;

/** @param {Period} time */
export const daysOf = ({ from, to }) => ({ from: from.slice(0, 10), to: to.slice(0, 10) });

/** The days of `2011`, `2011-06` or `2011-06-01`, or null if it is none of these. @param {string} text */
function spanOf(text) {
  const from = `${text}-01-01`.slice(0, 10);
  if (!/^[1-8]\d{3}(-\d\d){0,2}$/.test(text) || !dateOf(from).toJSON()?.startsWith(from)) return null;
  if (text.length === 4) return { from, to: `${text}-12-31` };
  return { from, to: text.length === 7 ? shifted(`${shifted(from, 31).slice(0, 7)}-01`, -1) : from };
}

/**
 * The days that a condition such as `time=2011-06..` chooses, or null if it is no period.
 * @param {string} condition
 * @param {Period | null} time The dataset's, which closes an open end.
 * @returns {Days | null}
 */
export function daysIn(condition, time) {
  const [, last, first, second] =
    condition.match(/^time=(?:last:([1-9]\d{0,4})d|([\d-]*)(?:\.\.([\d-]*))?)$/) ?? [];
  if (!time || !(last || first || second)) return null;
  const all = daysOf(time);
  if (last) return { from: shifted(all.to, 1 - Number(last)), to: all.to };
  const [start, end] = [first, second ?? first].map((text) => (text ? spanOf(text) : all));
  return start && end && { from: start.from, to: end.to };
}

/** @param {Days} days */
export const periodOf = ({ from, to }) => `time=${from === to ? from : `${from}..${to}`}`;

/** "2011", "Jun – Aug 2011" or "Jun 3 – 9, 2011". @param {Days} days */
export function daysInWords({ from, to }) {
  const [isWholeYears, isWholeMonths] = [4, 7].map(
    (length) => spanOf(from.slice(0, length))?.from === from && spanOf(to.slice(0, length))?.to === to,
  );
  if (isWholeYears) return [...new Set([from, to].map((day) => day.slice(0, 4)))].join(" – ");
  return (isWholeMonths ? MONTH : FULL_DAY).formatRange(dateOf(from), dateOf(to));
}

/**
 * The days on which a selection can have transactions.
 * @param {string[]} conditions Those that are periods are alternatives.
 * @param {Period} time
 */
export function selectedDays(conditions, time) {
  const all = daysOf(time);
  const periods = conditions.flatMap((condition) => daysIn(condition, time) ?? []);
  const ends = periods.flatMap(({ from, to }) => [from, to]).sort();
  const [from = all.from, to = all.to] = [ends[0], ends.at(-1)];
  return { from: from > all.from ? from : all.from, to: to < all.to ? to : all.to };
}

/** The grains that make a chart of these days, and the one that reads best. @param {Days} days */
export function grainsFor(days) {
  const grains = /** @type {Grain[]} */ (Object.keys(USUAL_DAYS));
  /** @param {Grain} grain */
  const count = (grain) => lengthOf(days) / USUAL_DAYS[grain];
  const best = grains.find((grain) => count(grain) <= READABLE_STEPS) ?? "year";
  const all = grains.filter((grain) => grain === best || (count(grain) >= 2 && count(grain) <= MOST_STEPS));
  return { all, best };
}

/**
 * The day, week, month or year that `day` is in.
 * @param {string} day
 * @param {Grain} grain
 */
function around(day, grain) {
  if (grain !== "week") {
    const segment = day.slice(0, { day: 10, month: 7, year: 4 }[grain]);
    return { segment, ...(spanOf(segment) ?? { from: day, to: day }) };
  }
  // An ISO week starts on a Monday, and belongs to the year of its Thursday.
  const from = shifted(day, -((dateOf(day).getUTCDay() + 6) % 7));
  const thursday = shifted(from, 3);
  const year = thursday.slice(0, 4);
  const week = Math.ceil(lengthOf({ from: `${year}-01-01`, to: thursday }) / 7);
  return { segment: `${year}-W${String(week).padStart(2, "0")}`, from, to: shifted(from, 6) };
}

/**
 * Every step of these days, including those in which nothing happened.
 * @param {Days} days
 * @param {Grain} grain
 */
export function stepsOf(days, grain) {
  /** @type {Step[]} */
  const steps = [];
  for (let from = days.from, left = lengthOf(days); left > 0;) {
    const whole = around(from, grain);
    const own = { from, to: whole.to < days.to ? whole.to : days.to };
    const isPartial = lengthOf(own) < lengthOf(whole);
    steps.push({
      segment: whole.segment,
      period: isPartial || grain === "week" ? periodOf(own) : `time=${whole.segment}`,
      label: grain === "year" ? whole.segment : (grain === "month" ? MONTH : SHORT_DAY).format(dateOf(from)),
      title: daysInWords(own),
      isPartial,
    });
    [from, left] = [shifted(own.to, 1), left - lengthOf(own)];
  }
  return steps;
}
