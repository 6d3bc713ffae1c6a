// The top bar: the library's totals, undo, and taking back an arrival.

import { byId, setText } from "./dom.js";
import { counted, joined } from "./format.js";
import { state } from "./state.js";
import { takeBackArrival, undo } from "./undo.js";

export function paintBar() {
  const { photos, events, undo: last, arrival } = state.status;
  setText(byId("totals"), photos ? joined(counted(photos, "photo"), counted(events, "event")) : "");
  setText(byId("undo").lastElementChild, last ? `Undo ${last}` : "Undo");
  byId("undo").disabled = !last || !state.connected;
  byId("take-back").hidden = !arrival || !state.connected;
  byId("bar").classList.toggle("working", state.working > 0);
}

export function watchBar() {
  const pressed = (action) => () => {
    byId("table").focus();
    if (!state.working) action(); // until then, the button may name what is no longer the last action
  };
  byId("undo").onclick = pressed(undo);
  byId("take-back").onclick = pressed(takeBackArrival);
}
