// The photos of events, fetched a page at a time. Only the most recently used pages are kept.

import { getIfThere } from "./api.js";
import { UNDATED } from "./catalog.js";
import { showFailure } from "./messages.js";
import { repaint, state } from "./state.js";

const PAGE_PHOTOS = 100;
const MOST_PAGES = 400;
const MOST_PER_REQUEST = 10000;
const AT_ONCE = 2; // a browser has six connections, and the stream and the thumbnails need theirs

const pages = new Map(); // {event, index, photos} by key, least recently used first
const fetching = new Set();
let wanted = [];
let generation = 0;

const firstOfPage = (index) => index - (index % PAGE_PHOTOS);
const keyOf = ({ event, index }) => `${event}:${firstOfPage(index)}`;

async function fetchPhotos(event, after, limit) {
  const reply = await getIfThere(event === UNDATED ? "undated" : `events/${event}`, { after, limit });
  return reply?.photos ?? []; // an event may just have gone, with its change still on the way
}

async function fetchPage(place) {
  const photos = await fetchPhotos(place.event, firstOfPage(place.index), PAGE_PHOTOS);
  return { event: place.event, index: firstOfPage(place.index), photos };
}

function keep(page) {
  pages.delete(keyOf(page));
  pages.set(keyOf(page), page);
  if (pages.size > MOST_PAGES) pages.delete(pages.keys().next().value);
}

/** The photo at a place, {event, index}, if its page is here. */
export function photoAt(place) {
  const page = pages.get(keyOf(place));
  if (page) keep(page);
  return page?.photos[place.index - page.index];
}

export async function loadPhoto(place) {
  while (!pages.has(keyOf(place))) {
    const asked = generation;
    const page = await fetchPage(place);
    if (asked === generation) keep(page);
  }
  repaint();
  return photoAt(place);
}

/** Fetch the pages of these places, in their order, instead of those that were wanted before. */
export function want(places) {
  wanted = places;
  for (const place of places) {
    const key = keyOf(place);
    if (!state.connected || fetching.size >= AT_ONCE) return;
    if (pages.has(key) || fetching.has(key)) continue;
    fetching.add(key);
    loadPhoto(place)
      .finally(() => fetching.delete(key))
      .then(() => want(wanted), showFailure);
  }
}

/** The ids of an event's photos from `first` until just before `stop`. */
export async function photoIds(event, first, stop) {
  let ids = [];
  for (let after = first; after < stop; after += MOST_PER_REQUEST) {
    const photos = await fetchPhotos(event, after, Math.min(stop - after, MOST_PER_REQUEST));
    ids = ids.concat(photos.map((photo) => photo.id));
  }
  return ids;
}

/** Fetch again what is on show of the changed events, and those other places. Returns a function that swaps it in. */
export async function prepareSwap(hasChanged, places) {
  const stale = [...wanted, ...places].filter((place) => hasChanged(place.event));
  const fresh = await Promise.all([...new Map(stale.map((place) => [keyOf(place), place])).values()].map(fetchPage));
  return () => {
    generation += 1;
    for (const [key, page] of pages) if (hasChanged(page.event)) pages.delete(key);
    fresh.forEach(keep);
  };
}
