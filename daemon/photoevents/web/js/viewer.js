// The enlarged photo, which is always the one at the cursor.

import { catalog } from "./catalog.js";
import { split } from "./corrections.js";
import { byId, setText } from "./dom.js";
import { fileName, joined, takenAt, titleOf } from "./format.js";
import { showFailure } from "./messages.js";
import { here, moveCursor, sideways } from "./navigation.js";
import { photoAt } from "./pages.js";
import { loadPicture } from "./pictures.js";
import { repaint, state, update } from "./state.js";
import { settling } from "./util.js";

const [viewer, picture] = [byId("viewer"), byId("viewer-picture")];
let shown = null; // the record whose small picture was last asked for

/** Only once the user lingers, so that holding an arrow key doesn't queue a decode for every photo passed. */
const wantLarge = settling(80, async (photo, isCurrent) => {
  const large = await loadPicture(photo, "large");
  if (isCurrent()) picture.replaceChildren(Object.assign(large, { id: "large" }));
});

export const isViewing = () => viewer.open;

export function openViewer() {
  update({ cursor: here() });
  viewer.showModal();
  viewer.focus();
}

export const closeViewer = () => viewer.close();

export function paintViewer() {
  if (!state.cursor) closeViewer();
  const photo = viewer.open && photoAt(state.cursor);
  if (!viewer.open) shown = null;
  if (photo) describe(photo);
  if (photo && photo.checksum !== shown?.checksum) showSmall(photo);
  wantLarge(shown);
}

/** It is in the browser's cache, and stands in until the large one comes. */
async function showSmall(photo) {
  shown = photo;
  picture.replaceChildren();
  const small = await loadPicture(photo, "small");
  if (shown === photo && !picture.hasChildNodes()) picture.append(small);
}

function describe(photo) {
  const event = catalog.byId.get(state.cursor.event);
  const place = `${(state.cursor.index + 1).toLocaleString()} of ${event.count.toLocaleString()} in ${titleOf(event)}`;
  setText(byId("viewer-name"), [photo.path, ...photo.companions].map(fileName).join(" + "));
  setText(byId("viewer-facts"), joined(takenAt(photo), photo.camera, place));
  byId("viewer-split").disabled = !state.cursor.index || !photo.taken;
}

export function watchViewer() {
  const step = (direction) => () => sideways(direction).then(moveCursor, showFailure);
  byId("viewer-previous").onclick = step(-1);
  byId("viewer-next").onclick = step(1);
  byId("viewer-close").onclick = picture.onclick = closeViewer;
  byId("viewer-split").onclick = () => {
    closeViewer();
    split(shown);
  };
  viewer.onclose = repaint;
}
