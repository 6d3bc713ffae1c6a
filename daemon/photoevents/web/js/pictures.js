// Thumbnails: a few at a time and the visible ones first, so that scrolling past photos costs nothing.

import { address } from "./api.js";
import { element } from "./dom.js";
import { extension, fileName } from "./format.js";
import { icon } from "./icons.js";
import { repaint } from "./state.js";

const AT_ONCE = 3; // more would leave no connection for a correction while large files are decoded
const VIDEOS = /^(MP4|M4V|MOV|QT|3GP|3G2|AVI|MTS|M2TS|M2T|MKV|WEBM|WMV|ASF|MPG|MPEG|VOB|FLV|MXF|INSV|360)$/;

let waiting = [];
let loading = 0;
let hasLoadedAny = false;

export const hasShownPicture = () => hasLoadedAny;

export const isVideo = (photo) => VIDEOS.test(extension(photo.path));

const pictureAddress = (photo, size) => address(`photos/${photo.id}/thumbnail`, { size, checksum: photo.checksum });

export function placeholder(photo) {
  const name = element("span", {}, fileName(photo.path));
  return element(
    "div",
    { class: "placeholder" },
    icon(isVideo(photo) ? "play" : "file"),
    name,
    element("small", {}, "No preview"),
  );
}

/** A photo's picture, or its placeholder if it has none. */
export function loadPicture(photo, size) {
  const image = element("img", { alt: "", draggable: false, src: pictureAddress(photo, size) });
  return new Promise((resolve) => {
    image.onerror = () => resolve(placeholder(photo));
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
