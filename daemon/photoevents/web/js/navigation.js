// Moving the cursor, and going to an event, a photo or a time.

import { getIfThere } from "./api.js";
import { catalog, firstEvent, loadYearsOf, neighbour, newestEvent, placeInRecord, UNDATED } from "./catalog.js";
import { byId } from "./dom.js";
import { toDate } from "./format.js";
import { loadPhoto, photoAt } from "./pages.js";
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
  update({ cursor: place, anchor: photoAt(place)?.id ?? null });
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

/** Put a place at the top of the screen. */
export function show(place) {
  if (!place) return;
  update({ cursor: place });
  jumpTo(place);
}

/** The same, as a step that Back returns from. */
export function leapTo(place) {
  if (place) state.jumps += 1;
  show(place);
}

export const showEvent = (event) => leapTo(firstOf(event));

export const showNewest = async () => showEvent(await newestEvent());

/** Go to an event whose year may not be loaded. */
export async function showRecord(event) {
  await loadYearsOf(event);
  showEvent(catalog.byId.get(event.id));
}

/** Where a photo lies now, with its event loaded, or null if it has gone. */
export async function placeOf(id) {
  const photo = await getIfThere(`photos/${id}`);
  if (photo?.event && !catalog.byId.has(photo.event)) {
    const event = await getIfThere(`events/${photo.event}`, { limit: 1 });
    if (event) await loadYearsOf(event);
  }
  const place = photo && placeInRecord(photo);
  return catalog.byId.has(place?.event) ? place : null;
}

export const showPhoto = async (id) => leapTo(await placeOf(id));

/** The first photo between two times, or else the nearest one, among the loaded events. */
export async function placeAtTime(start, end) {
  const distance = (first, last = first) => Math.max(start - toDate(last), toDate(first) - end, 0);
  const nearest = (items, distanceOf) =>
    items.reduce((best, other) => (distanceOf(other) < distanceOf(best) ? other : best));
  const events = [...catalog.loaded.values()].flat();
  if (!events.length) return null;
  const event = nearest(events, (other) => distance(other.start, other.end));
  const index = await firstIndexSince(event, start);
  const places = [index, index - 1].map((near) => ({ event: event.id, index: clamp(near, 0, event.count - 1) }));
  await Promise.all(places.map(loadPhoto));
  return nearest(places, (place) => (photoAt(place)?.taken ? distance(photoAt(place).taken) : Infinity));
}

/** By halving, so that few of a large event's pages are fetched. Undated photos come first in an event. */
async function firstIndexSince(event, time) {
  let [low, high] = [0, event.count];
  while (low < high) {
    const middle = (low + high) >> 1;
    const taken = (await loadPhoto({ event: event.id, index: middle }))?.taken;
    if (taken && toDate(taken) >= time) high = middle;
    else low = middle + 1;
  }
  return low;
}
