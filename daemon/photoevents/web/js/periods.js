// The year, month or day that the strip spans, with the marks along it.

import { formats, toDate } from "./format.js";
import { range } from "./util.js";

const ZOOMS = {
  year: { length: 4, rest: "-01-01", unit: "Month", marks: 12, every: 1, mark: formats.month },
  month: { length: 7, rest: "-01", unit: "Date", marks: 31, every: 3, mark: formats.day, title: formats.monthOfYear },
  day: { length: 10, rest: "", unit: "Hours", marks: 24, every: 3, mark: formats.time, title: formats.date },
};

/** The period around a time: its name for the API, its title, its ends in milliseconds and its marks. */
export function periodAround(time, zoom) {
  const { length, rest, unit, marks, every, mark, title } = ZOOMS[zoom];
  const name = time.slice(0, length);
  const start = toDate(`${name}${rest}T00:00:00`);
  const after = (units) => new Date(start)[`setUTC${unit}`](start[`getUTC${unit}`]() + units);
  const end = zoom === "month" ? new Date(start).setUTCMonth(start.getUTCMonth() + 1) : after(marks);
  const times = range(0, marks / every).map((number) => after(number * every));
  return {
    name,
    title: title?.format(start) ?? name,
    start: start.getTime(),
    end,
    marks: times.filter((at) => at < end).map((at) => ({ at, text: mark.format(at) })),
  };
}
