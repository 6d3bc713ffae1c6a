// Playing a video in the viewer.

import { element } from "./dom.js";
import { fileAddress, pictureAddress } from "./pictures.js";

/** `onFailure` is called if the browser can't play it, or the connection breaks. */
export function newPlayer(photo, version, onFailure) {
  const [src, poster] = [fileAddress(photo, version), pictureAddress(photo, "small", version)];
  const video = element("video", { src, poster, controls: "", autoplay: "", playsinline: "" });
  video.onerror = onFailure;
  // A browser that lacks the picture's codec may still play the sound.
  video.onloadedmetadata = () => video.videoWidth || onFailure();
  return video;
}

/** One that is only taken off the page would keep its connection, of which a browser has six. */
export function releasePlayer(video) {
  video.onerror = null;
  video.removeAttribute("src");
  video.load();
}

export function togglePlayer(video) {
  if (!video.paused) video.pause();
  else video.play().catch(() => {}); // a failure reaches `onerror` too
}
