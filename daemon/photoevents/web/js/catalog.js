// The library's years, and the events of those years that have been looked at.

import { get } from "./api.js";
import { yearOf } from "./format.js";
import { repaint } from "./state.js";
import { queue, range } from "./util.js";

export const UNDATED = 0; // the undated photos are shown as an event with this id

export const catalog = {
  years: [], // each {year, events, photos}, oldest first
  loaded: new Map(), // a year's events, by the year in which they start
  byId: new Map(),
  version: 0,
};

/** Loads and refreshes take turns, so that an older answer never replaces a newer one. */
export const inTurn = queue();
const loading = new Map();

export const fetchYear = async (year) => (await get("outline/events", { year })).events;

export const isListed = (year) => catalog.years.some((listed) => listed.year === year);

export function loadYear(year) {
  if (catalog.loaded.has(year)) return Promise.resolve();
  if (!loading.has(year)) {
    const load = async () => setYears([[year, await fetchYear(year)]]);
    loading.set(
      year,
      inTurn(load).finally(() => loading.delete(year)),
    );
  }
  return loading.get(year);
}

/** Take a reply of `/v1/outline`. */
export function setSummary({ years, undated }) {
  catalog.years = years;
  if (undated) catalog.byId.set(UNDATED, { id: UNDATED, name: "Undated", named: true, count: undated });
  else catalog.byId.delete(UNDATED);
}

/** Take each [year, its events]. */
export function setYears(fetched) {
  for (const [year] of fetched) for (const event of catalog.loaded.get(year) ?? []) catalog.byId.delete(event.id);
  for (const [year, events] of fetched) {
    catalog.loaded.set(year, events);
    for (const event of events) catalog.byId.set(event.id, event);
  }
  catalog.version += 1;
  repaint();
}

/** The first (step 1) or last (step -1) event of the years from that place in the list on. */
async function outermost(position, step) {
  for (; catalog.years[position]; position += step) {
    const { year } = catalog.years[position];
    await loadYear(year);
    const event = catalog.loaded.get(year).at(step > 0 ? 0 : -1);
    if (event) return event;
  }
  return step > 0 ? catalog.byId.get(UNDATED) : undefined;
}

export const firstEvent = () => outermost(0, 1);
export const newestEvent = () => outermost(catalog.years.length - 1, -1);

/** The event before (step -1) or after (step 1) this one, if any. Undated comes last. */
export async function neighbour(event, step) {
  if (event.id === UNDATED) return step < 0 ? newestEvent() : undefined;
  const year = yearOf(event.start);
  const events = catalog.loaded.get(year);
  const beside = events[events.findIndex(({ id }) => id === event.id) + step];
  return beside ?? outermost(catalog.years.findIndex((listed) => listed.year === year) + step, step);
}

/** Whether `neighbour` would give a dated event, told without loading anything. */
export function hasNeighbour(event, step) {
  const end = step < 0 ? 0 : -1;
  return event.id !== UNDATED && catalog.loaded.get(catalog.years.at(end)?.year)?.at(end)?.id !== event.id;
}

/** The years in which an event may lie, given a record from another route, whose dates count its guests. */
export const possibleYears = ({ start, end }) => range(yearOf(start), yearOf(end) + 1);

/** Load the years in which such a record's event may lie. */
export const loadYearsOf = (event) => Promise.all(possibleYears(event).filter(isListed).map(loadYear));

/** Where a reply of `/v1/photos/{id}` lies on the table. A screenshot has a date but no event, and isn't shown. */
export const placeInRecord = ({ event, taken, index }) => (taken && !event ? null : { event: event ?? UNDATED, index });
