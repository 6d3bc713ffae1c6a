// Thumbnails: a few at a time and the visible ones first, so that scrolling past photos costs nothing.

import { address, get } from "./api.js";
import { element } from "./dom.js";
import { fileName } from "./format.js";
import { icon } from "./icons.js";
import { showFailure } from "./messages.js";
import { repaint, state } from "./state.js";
import { isVideo, leadOf } from "./versions.js";

const AT_ONCE = 3; // more would leave no connection for a correction while large files are decoded

let waiting = [];
let loading = 0;
let hasLoadedAny = false;

export const hasShownPicture = () => hasLoadedAny;

/** For the lead file, any of the photo's files that has a picture will do. */
export function pictureAddress(photo, size, version) {
  const which = version.checksum === photo.checksum ? { checksum: photo.checksum } : { version: version.checksum };
  return address(`photos/${photo.id}/thumbnail`, { size, ...which });
}

export const fileAddress = (photo, version) => address(`photos/${photo.id}/file`, { version: version.checksum });

/** An image or a video doesn't tell why it has failed, so this asks whether the daemon is still there. */
export const checkConnection = () => get("inboxes").catch(showFailure);

/** A video's length in seconds, or null. */
export const loadLength = (photo) =>
  get(`photos/${photo.id}/length`).then(
    ({ seconds }) => seconds,
    () => null, // the tile is still of use without it
  );

async function placeholder(version) {
  await checkConnection();
  return element(
    "div",
    { class: "placeholder" },
    icon(isVideo(version) ? "film" : "file"),
    element("span", {}, fileName(version.path)),
    element("small", {}, state.connected ? "No preview" : "Not connected"),
  );
}

/** The picture of a photo or of one of its versions, or a placeholder if it has none. */
export function loadPicture(photo, size, version = leadOf(photo)) {
  const image = element("img", { alt: "", draggable: false, src: pictureAddress(photo, size, version) });
  return new Promise((resolve) => {
    image.onerror = () => resolve(placeholder(version));
    image.onload = () => {
      const shape = image.naturalWidth / image.naturalHeight;
      image.classList.toggle("fills", shape > 1.25 && shape < 1.8); // other shapes would lose too much
      resolve(image);
    };
  });
}

/** Load these tiles' pictures, in their order, instead of those that were waiting. */
export function wantPictures(tiles) {
  waiting = tiles;
  while (loading < AT_ONCE && waiting.length) {
    const tile = waiting.shift();
    if (!tile.needsPicture()) continue;
    loading += 1;
    tile.load().finally(() => {
      loading -= 1;
      if (!hasLoadedAny) repaint();
      hasLoadedAny = true;
      wantPictures(waiting);
    });
  }
}
