// Choosing photos, and the bar that says what can be done with them.

import { get } from "./api.js";
import { catalog, neighbour } from "./catalog.js";
import { split } from "./corrections.js";
import { byId, setText } from "./dom.js";
import { counted } from "./format.js";
import { inReadingOrder } from "./layout.js";
import { showFailure } from "./messages.js";
import { loadPhoto, photoIds } from "./pages.js";
import { repaint, state, update } from "./state.js";
import { layout } from "./viewport.js";

const HAS_NO_KEYS = matchMedia("(hover: none), (width < 560px)");

let stretch = null; // what Shift is selecting: {from, to, others}

export function toggle(photo) {
  if (!state.selected.delete(photo.id)) state.selected.add(photo.id);
  stretch = null;
  repaint();
}

export function select(ids) {
  stretch = null;
  update({ selected: new Set(ids), carrying: false, anchor: ids.at(-1) ?? null });
}

export const selectEvent = async (event) => select(await photoIds(event.id, 0, event.count));

/** Select from one place to another. A stretch that goes on from the last one's end replaces it, so it can shrink. */
export async function selectBetween(from, to) {
  const goesOn = stretch?.to.event === from.event && stretch.to.index === from.index;
  if (!goesOn) stretch = { from, others: [...state.selected] };
  const current = Object.assign(stretch, { to });
  const ids = await idsBetween(current.from, to);
  if (current.to === to) update({ selected: new Set([...current.others, ...ids]) });
}

async function idsBetween(...places) {
  const blockOf = (place) => layout().blockOf(place.event);
  if (!places.every(blockOf)) return [];
  const [first, last] = places.sort((a, b) => inReadingOrder(blockOf(a), blockOf(b)) || a.index - b.index);
  const parts = [];
  for (let event = catalog.byId.get(first.event); event; event = await neighbour(event, 1)) {
    const isLast = event.id === last.event;
    parts.push(await photoIds(event.id, parts.length ? 0 : first.index, isLast ? last.index + 1 : event.count));
    if (isLast) break;
  }
  return parts.flat();
}

/** Pick up the selection, or else the photo at a place, to be put down on an event. */
export async function pickUp(place) {
  if (!state.selected.size) select([(await loadPhoto(place)).id]);
  update({ carrying: true });
}

export function paintSelection() {
  const count = state.selected.size;
  state.carrying &&= count > 0;
  const photos = counted(count, "photo");
  byId("selection").hidden = !count || state.dragging;
  byId("pick-up").hidden = state.carrying;
  byId("split-selected").hidden = state.carrying || count > 1;
  const byKey = HAS_NO_KEYS.matches ? "" : ", or go to one and press V";
  const text = state.carrying ? `Choose an event for ${photos}${byKey}` : `${photos} selected`;
  setText(byId("selection-text"), text);
}

async function splitAtSelected() {
  if (await split(await get(`photos/${[...state.selected][0]}`))) select([]);
}

export function watchSelection() {
  byId("pick-up").onclick = () => pickUp();
  byId("split-selected").onclick = () => splitAtSelected().catch(showFailure);
  byId("deselect").onclick = () => select([]);
  byId("selection").addEventListener("click", () => byId("table").focus()); // the button is about to go
}
