// Moving the cursor, and going to an event, a photo or a time.

import { get } from "./api.js";
import { catalog, firstEvent, loadYear, neighbour, newestEvent, possibleYears, UNDATED } from "./catalog.js";
import { byId } from "./dom.js";
import { toDate } from "./format.js";
import { state, update } from "./state.js";
import { clamp } from "./util.js";
import { endsInView, jumpTo, layout, reveal, view } from "./viewport.js";

const firstOf = (event) => event && { event: event.id, index: 0 };
const lastOf = (event) => event && { event: event.id, index: event.count - 1 };

/** The cursor's place, or the first on screen if it has been scrolled away: no key may change what isn't seen. */
export function here() {
  const [top, screen] = [state.cursor && layout().topOf(state.cursor), view()];
  const isSeen = top + layout().tileHeight > screen.top && top < screen.bottom;
  return state.cursor && (isSeen || byId("viewer").open) ? state.cursor : endsInView()[0];
}

export const eventHere = () => catalog.byId.get(here()?.event);

export function moveCursor(place) {
  if (!place) return;
  update({ cursor: place });
  reveal(place);
}

// Each of these gives the place that a key leads to, if there is one.

export async function sideways(step) {
  const index = here().index + step;
  if (index >= 0 && index < eventHere().count) return { event: here().event, index };
  return (step > 0 ? firstOf : lastOf)(await neighbour(eventHere(), step));
}

export async function vertically(step) {
  if (!layout().vertical(here(), step)) await neighbour(eventHere(), step); // loads the year beside
  return layout().vertical(here(), step);
}

export const byEvent = async (step) =>
  firstOf(step < 0 && here().index ? eventHere() : await neighbour(eventHere(), step));

export const toEnd = async (step) =>
  step < 0 ? firstOf(await firstEvent()) : lastOf(catalog.byId.get(UNDATED) ?? (await newestEvent()));

function show(place) {
  if (!place) return;
  update({ cursor: place });
  jumpTo(place);
}

export const showEvent = (event) => show(firstOf(event));

export const showNewest = async () => showEvent(await newestEvent());

export async function showPhoto(id) {
  const photo = await get(`photos/${id}`);
  if (photo.event) await Promise.all(possibleYears(await get(`events/${photo.event}`, { limit: 1 })).map(loadYear));
  show({ event: photo.event ?? UNDATED, index: photo.index });
}

/** The loaded event nearest to a time, and about as far into it. */
export function showTime(milliseconds) {
  const ends = (event) => [toDate(event.start), toDate(event.end)];
  const distance = (event) => Math.abs(milliseconds - clamp(milliseconds, ...ends(event)));
  const events = [...catalog.loaded.values()].flat();
  if (!events.length) return;
  const event = events.reduce((best, other) => (distance(other) < distance(best) ? other : best));
  const [start, end] = ends(event);
  const share = distance(event) ? 0 : (milliseconds - start) / Math.max(end - start, 1);
  show({ event: event.id, index: Math.round(share * (event.count - 1)) });
}
