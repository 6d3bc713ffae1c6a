// Bringing the page up to date with the change feed, in one step that keeps the user's place.

import { get, getIfThere } from "./api.js";
import {
  catalog,
  fetchYear,
  inTurn,
  isListed,
  placeInRecord,
  possibleYears,
  setSummary,
  setYears,
  UNDATED,
} from "./catalog.js";
import { photoAt, prepareSwap } from "./pages.js";
import { paint, state, update } from "./state.js";
import { endsInView, holdStill } from "./viewport.js";

const MOST_CHANGES = 500; // beyond this, it is quicker to fetch everything again

/** Resolves to the number of photos that the library has gained. */
export const refresh = ({ everything = false } = {}) =>
  inTurn(async () => {
    const [before, status] = [state.status, await get("status")];
    if (everything || status.seq < before.seq) await apply(null);
    else if (status.seq !== before.seq || status.photos !== before.photos || status.pending < before.pending) {
      const { changes, next } = await get("changes", { since: before.seq, limit: MOST_CHANGES });
      await apply(next === null ? changes.flatMap((change) => change.event ?? []) : null);
    }
    update({ status, connected: true, isRefused: false });
    return status.photos - before.photos;
  });

/** `changed` lists the events that have changed; null stands for all. */
async function apply(changed) {
  const ids = changed && new Set([UNDATED, ...changed.map((event) => event.id)]); // undated photos make no change
  const hasChanged = (id) => !ids || ids.has(id);
  const cursor = state.cursor;
  const [summary, years, cursorMove, ...ends] = await Promise.all([
    get("outline"),
    Promise.all(yearsToFetch(changed).map(async (year) => [year, await fetchYear(year)])),
    ...[cursor, ...endsInView()].map((place) => follow(place, hasChanged)),
  ]);
  const swapPages = await prepareSwap(
    hasChanged,
    [cursorMove, ...ends].flatMap((move) => move?.to ?? []),
  );

  swapPages();
  setSummary(summary);
  setYears(years);
  const still = stillest(ends.filter(Boolean));
  if (still) holdStill(still.from, still.to);
  if (cursorMove && state.cursor === cursor) state.cursor = cursorMove.to;
  forgetWhatHasGone();
  paint();
}

/** The loaded years that the events lay in or lie in now, and a new year too unless many have changed. */
function yearsToFetch(changed) {
  if (!changed) return [...catalog.loaded.keys()];
  const versions = changed.flatMap((event) => [event, catalog.byId.get(event.id) ?? event]);
  const years = new Set(versions.flatMap(possibleYears));
  return [...years].filter((year) => catalog.loaded.has(year) || (!isListed(year) && years.size < 3));
}

/** Where the photo at a place has gone: {from, to}, or null if that can't be told. */
async function follow(from, hasChanged) {
  if (!from) return null;
  if (!hasChanged(from.event)) return { from, to: from };
  const photo = photoAt(from);
  const now = photo && (await getIfThere(`photos/${photo.id}`));
  const to = now && placeInRecord(now);
  return to ? { from, to } : null;
}

/** The screen follows a photo into another event only if all of it went, and not when one photo was moved away. */
function stillest(moves) {
  const stayed = moves.find(({ from, to }) => from.event === to.event);
  return stayed ?? (moves.length > 1 ? moves[0] : null);
}

function forgetWhatHasGone() {
  const event = catalog.byId.get(state.cursor?.event);
  if (!event) state.cursor = null;
  else if (state.cursor.index >= event.count) state.cursor = { event: event.id, index: event.count - 1 };
  if (!catalog.byId.has(state.renaming)) state.renaming = null;
}
