// Words for times, counts and events. Times are wall clocks, so they are read and shown as UTC.

const formatter = (options) => new Intl.DateTimeFormat(undefined, { timeZone: "UTC", ...options });
export const formats = {
  date: formatter({ day: "numeric", month: "short", year: "numeric" }),
  day: formatter({ day: "numeric", month: "short" }),
  dayOfWeek: formatter({ weekday: "short", day: "numeric", month: "short" }),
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

/** As a player shows it: 0:07, 12:30 or 1:02:03. */
export function lengthOf(seconds) {
  const clock = new Date(Math.max(Math.round(seconds), 1) * 1000).toISOString().slice(11, 19);
  return clock.replace(/^00:0?|^0/, "");
}

/** By id, so that an event keeps its colour whatever happens around it. */
export const colourOf = (event) => (event.snapshots || !event.start ? "--quiet" : colour(event.id));

const span = (format, event) => format.formatRange(toDate(event.start), toDate(event.end));
const isOneDay = (event) => event.start.slice(0, 10) === event.end.slice(0, 10);
const isBareDate = (name) => /^\d{4}-\d\d-\d\d$/.test(name);
export const hasName = (event) => event.named || !(event.snapshots || isBareDate(event.name));

export const datesOf = (event) => span(formats.date, event);
export const titleOf = (event) => (hasName(event) ? event.name : datesOf(event));

/** For the tree, where the year is known. */
export const shortTitleOf = (event) => (hasName(event) ? event.name : span(formats.day, event));
export const shortDateOf = (event) => (event.start && hasName(event) ? formats.day.format(toDate(event.start)) : "");

/** A part's days, with its hour if another part of the event starts on the same day. */
export function whenOf(part, event) {
  const sharesDay = event.parts.some((other) => other !== part && other.start.startsWith(part.start.slice(0, 10)));
  const days = span(formats.dayOfWeek, part);
  return sharesDay ? `${days}, from ${formats.time.format(toDate(part.start))}` : days;
}

export function detailsOf(event) {
  const count = counted(event.count, "photo");
  if (!event.start) return joined(count, "drag onto an event to file there");
  if (event.snapshots) return event.place ?? "";
  const hours = isOneDay(event) && `${formats.weekday.format(toDate(event.start))} ${span(formats.time, event)}`;
  return joined(hasName(event) && datesOf(event), hours, event.place !== event.name && event.place, count);
}
