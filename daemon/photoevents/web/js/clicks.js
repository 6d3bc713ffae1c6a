// What a click on the table does.

import { split } from "./corrections.js";
import { byId } from "./dom.js";
import { showFailure } from "./messages.js";
import { placeOf } from "./navigation.js";
import { selectBetween, toggle } from "./selection.js";
import { state, update } from "./state.js";
import { tileOf } from "./tile.js";
import { openViewer } from "./viewer.js";

function onClick(click) {
  const tile = tileOf(click.target);
  if (!tile) return;
  const { anchor } = state;
  update({ cursor: tile.place, anchor: tile.photo.id });
  if (click.target.closest(".split")) split(tile.photo);
  else if (click.shiftKey) selectFrom(anchor, tile.place).catch(showFailure);
  else if (click.ctrlKey || click.metaKey || click.target.closest(".check")) toggle(tile.photo);
  else openViewer(tile.place);
}

/** Without a photo that the user has been at, the run is this one alone. */
async function selectFrom(anchor, place) {
  const from = anchor && (await placeOf(anchor));
  await selectBetween(from || place, place);
}

export function watchClicks() {
  const table = byId("table");
  table.addEventListener("click", onClick);
  // The focus stays with the table, whose keys would be lost with a button that scrolls away.
  table.addEventListener("focusin", ({ target }) => target.matches("button") && table.focus());
}
