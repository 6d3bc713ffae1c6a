// Keeping the user's place in the browser's history, for Reload and Back.
//
// An entry is {top, offset, viewer}: the id of the first photo on screen, how far below the screen's edge it starts,
// and the id of the enlarged photo. A jump makes a new entry, and so does opening the viewer.

import { showFailure } from "./messages.js";
import { placeOf, showNewest } from "./navigation.js";
import { photoAt } from "./pages.js";
import { repaint, state, update } from "./state.js";
import { closeViewer, isViewing, openViewer } from "./viewer.js";
import { endsInView, layout, scrollTo, view } from "./viewport.js";

const REST_MILLISECONDS = 150; // browsers refuse more than about ten writes a second

let jumps = 0;
let isResting = false;
let isRestoring = false;
let isLeavingViewer = false;

function currentEntry() {
  const [place] = endsInView();
  const top = place && photoAt(place)?.id;
  const viewer = isViewing() ? photoAt(state.cursor)?.id : null;
  return top && viewer !== undefined ? { top, offset: layout().topOf(place) - view().top, viewer } : null;
}

export function paintHistory() {
  if (isRestoring || isLeavingViewer) return;
  if (history.state?.viewer && !isViewing()) {
    isLeavingViewer = true;
    history.back();
    return;
  }
  const entry = currentEntry();
  if (!entry) return;
  const isNew = jumps !== state.jumps || (entry.viewer && !history.state?.viewer);
  jumps = state.jumps;
  if (isNew) history.pushState(entry, "");
  else if (!isResting && JSON.stringify(entry) !== JSON.stringify(history.state)) replaceEntry(entry);
}

function replaceEntry(entry) {
  history.replaceState(entry, "");
  isResting = true;
  setTimeout(() => {
    isResting = false;
    repaint();
  }, REST_MILLISECONDS);
}

/** Go where the current entry says, or to the newest event if it says nothing or its photo has gone. */
export async function restorePlace() {
  const { top, offset, viewer } = history.state ?? {};
  isRestoring = true;
  try {
    const [first, enlarged] = await Promise.all([top, viewer].map((id) => id && placeOf(id)));
    if (first) {
      scrollTo(layout().topOf(first) - offset);
      update({ cursor: enlarged || null });
    } else await showNewest();
    if (enlarged) openViewer(enlarged);
    else closeViewer();
  } finally {
    isRestoring = false;
    jumps = state.jumps;
    repaint();
  }
}

/** Out of the viewer, the table stays at the photo that was last looked at. */
function onTravel() {
  if (isLeavingViewer) isLeavingViewer = false;
  else if (isViewing() && !history.state?.viewer) closeViewer();
  else restorePlace().catch(showFailure);
  repaint();
}

export function watchHistory() {
  history.scrollRestoration = "manual";
  addEventListener("popstate", onTravel);
}
