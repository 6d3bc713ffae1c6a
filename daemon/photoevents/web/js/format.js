// Words for times, counts and events. Times are wall clocks, so they are read and shown as UTC.

const formatter = (options) => new Intl.DateTimeFormat(undefined, { timeZone: "UTC", ...options });
export const formats = {
  date: formatter({ day: "numeric", month: "short", year: "numeric" }),
  day: formatter({ day: "numeric", month: "short" }),
  moment: formatter({ dateStyle: "medium", timeStyle: "short" }),
  month: formatter({ month: "short" }),
  monthOfYear: formatter({ month: "long", year: "numeric" }),
  time: formatter({ hour: "numeric", minute: "2-digit" }),
  weekday: formatter({ weekday: "long" }),
};
const COLOURS = 8; // as many as theme.css has

export const toDate = (time) => new Date(`${time}Z`);
export const yearOf = (time) => Number(time.slice(0, 4));
export const fileName = (path) => path.slice(path.lastIndexOf("/") + 1);
export const extension = (path) => /\.([^./]{1,5})$/.exec(path)?.[1].toUpperCase() ?? "File";
export const counted = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
export const joined = (...parts) => parts.filter(Boolean).join(" · ");
export const takenAt = (photo) => (photo.taken ? formats.moment.format(toDate(photo.taken)) : "No date");
export const colour = (number) => `--colour-${number % COLOURS}`;

/** By id, so that an event keeps its colour whatever happens around it. */
export const colourOf = (event) => (event.snapshots || !event.start ? "--quiet" : colour(event.id));

const span = (format, event) => format.formatRange(toDate(event.start), toDate(event.end));
const isOneDay = (event) => event.start.slice(0, 10) === event.end.slice(0, 10);
const hasName = (event) => event.named || (event.place && !event.snapshots);

export const titleOf = (event) => (hasName(event) ? event.name : span(formats.date, event));

/** For the tree, where the year is known. */
export const shortTitleOf = (event) => (hasName(event) ? event.name : span(formats.day, event));
export const shortDateOf = (event) => (event.start && hasName(event) ? formats.day.format(toDate(event.start)) : "");

export function detailsOf(event) {
  const count = counted(event.count, "photo");
  if (!event.start) return joined(count, "drag onto an event to file there");
  if (event.snapshots) return event.place ?? "";
  const hours = isOneDay(event) && `${formats.weekday.format(toDate(event.start))} ${span(formats.time, event)}`;
  return joined(hasName(event) && span(formats.date, event), hours, event.named && event.place, count);
}
