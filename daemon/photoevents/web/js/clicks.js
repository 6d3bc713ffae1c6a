// What a click on the table does.

import { split } from "./corrections.js";
import { byId } from "./dom.js";
import { showFailure } from "./messages.js";
import { selectBetween, toggle } from "./selection.js";
import { state, update } from "./state.js";
import { tileOf } from "./tile.js";
import { openViewer } from "./viewer.js";

function onClick(click) {
  const tile = tileOf(click.target);
  if (!tile) return;
  const from = state.cursor ?? tile.place;
  update({ cursor: tile.place });
  if (click.target.closest(".split")) split(tile.photo);
  else if (click.shiftKey) selectBetween(from, tile.place).catch(showFailure);
  else if (click.ctrlKey || click.metaKey || click.target.closest(".check")) toggle(tile.photo);
  else openViewer();
}

export function watchClicks() {
  const table = byId("table");
  table.addEventListener("click", onClick);
  // The focus stays with the table, whose keys would be lost with a button that scrolls away.
  table.addEventListener("focusin", ({ target }) => target.matches("button") && table.focus());
}
