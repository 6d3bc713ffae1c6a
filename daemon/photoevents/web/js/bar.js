// The top bar: the library's totals, and undo.

import { undo } from "./corrections.js";
import { byId, setText } from "./dom.js";
import { counted, joined } from "./format.js";
import { state } from "./state.js";

export function paintBar() {
  const { photos, events, undo: last } = state.status;
  setText(byId("totals"), photos ? joined(counted(photos, "photo"), counted(events, "event")) : "");
  setText(byId("undo").lastElementChild, last ? `Undo ${last}` : "Undo");
  byId("undo").disabled = !last || !state.connected;
  byId("bar").classList.toggle("working", state.working > 0);
}

export function watchBar() {
  byId("undo").onclick = undo;
}
