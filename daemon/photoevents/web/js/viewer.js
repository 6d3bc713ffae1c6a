// The enlarged photo or video, which is always the one at the cursor.

import { catalog } from "./catalog.js";
import { split } from "./corrections.js";
import { byId, element, Recycler, setAttribute, setChildren, setText } from "./dom.js";
import { fileName, joined, takenAt, titleOf } from "./format.js";
import { showFailure } from "./messages.js";
import { moveCursor, sideways } from "./navigation.js";
import { photoAt } from "./pages.js";
import { checkConnection, fileAddress, loadPicture } from "./pictures.js";
import { newPlayer, releasePlayer, togglePlayer } from "./player.js";
import { session } from "./session.js";
import { repaint, state, update } from "./state.js";
import { watchSwipes } from "./swipes.js";
import { settling } from "./util.js";
import { isVideo, leadOf, nameOf } from "./versions.js";

const [viewer, stage] = [byId("viewer"), byId("viewer-picture")];
const buttons = new Recycler();
let shown = null; // {photo, version, key, cannotPlay}
let chosen = null; // the checksum of the version that the user has picked

const player = () => stage.querySelector("video");

function setStage(...nodes) {
  if (player()) releasePlayer(player());
  if (stage.contains(document.activeElement)) viewer.focus();
  stage.replaceChildren(...nodes);
}

/** Only once the user lingers, so that holding an arrow key doesn't queue a decode for every photo passed. */
const wantLarge = settling(80, () => {
  const wanted = shown;
  if (isVideo(wanted.version)) setStage(newPlayer(wanted.photo, wanted.version, () => giveUpPlaying(wanted)));
  else showPicture(wanted, "large");
});

/** The small one is in the browser's cache, and stands in until the large one comes, or if that fails. */
async function showPicture(wanted, size) {
  const picture = await loadPicture(wanted.photo, size, wanted.version);
  const isBetter = size === "large" && picture.matches("img");
  if (shown === wanted && (isBetter || !stage.hasChildNodes())) setStage(picture);
}

async function giveUpPlaying(wanted) {
  setStage();
  showPicture(wanted, "large");
  await checkConnection();
  wanted.cannotPlay = true;
  repaint();
}

export const isViewing = () => viewer.open;

export function openViewer(place) {
  update({ cursor: place });
  viewer.showModal();
  viewer.focus();
}

export const closeViewer = () => viewer.close();

export const playOrPause = () => player() && togglePlayer(player());

export function paintViewer() {
  if (!state.cursor) closeViewer();
  const photo = viewer.open ? photoAt(state.cursor) : null;
  const version = photo && (photo.versions.find(({ checksum }) => checksum === chosen) ?? leadOf(photo));
  const key = photo ? `${photo.id} ${version.checksum} ${session.key}` : null; // a new session loads it again
  if (key !== (shown?.key ?? null)) {
    shown = key && { photo, version, key, cannotPlay: false };
    setStage();
    if (shown) showPicture(shown, "small");
  }
  wantLarge(key);
  if (!viewer.open) chosen = null;
  if (photo) describe(photo, version);
  byId("viewer-caption").classList.toggle("waiting", !photo);
  setText(byId("viewer-note"), note());
}

function note() {
  if (!state.connected) return "Not connected. The page reconnects once photoevents runs again.";
  return shown?.cannotPlay ? "This browser can’t play this video. Download it to watch it." : "";
}

function describe(photo, version) {
  const event = catalog.byId.get(state.cursor.event);
  const place = `${(state.cursor.index + 1).toLocaleString()} of ${event.count.toLocaleString()} in ${titleOf(event)}`;
  const { versions } = photo;
  const sidecars = photo.companions.filter((path) => !versions.some((other) => other.path === path));
  setText(byId("viewer-name"), [version.path, ...sidecars].map(fileName).join(" + "));
  setText(byId("viewer-facts"), joined(takenAt(photo), photo.camera, place));
  setAttribute(byId("viewer-download"), "href", fileAddress(photo, version));
  byId("viewer-download").classList.toggle("primary", shown.cannotPlay && state.connected);
  byId("viewer-split").disabled = !state.cursor.index || !photo.taken;
  const choices = versions.length > 1 ? versions : [];
  setChildren(
    byId("viewer-versions"),
    choices.map((choice) => paintChoice(choice, nameOf(choice, versions), choice === version)),
  );
  buttons.finish();
}

function paintChoice({ path, checksum }, name, isShown) {
  const onclick = () => {
    chosen = checksum;
    repaint();
  };
  const button = buttons.take(path + checksum, () => element("button", { title: fileName(path), onclick }));
  setText(button, name);
  setAttribute(button, "aria-pressed", isShown);
  return button;
}

export function watchViewer() {
  const step = (direction) => sideways(direction).then(moveCursor, showFailure);
  byId("viewer-previous").onclick = () => step(-1);
  byId("viewer-next").onclick = () => step(1);
  watchSwipes(stage, step);
  byId("viewer-close").onclick = closeViewer;
  stage.onclick = ({ target }) => target.matches("video") || closeViewer();
  byId("viewer-split").onclick = () => {
    closeViewer();
    split(photoAt(state.cursor));
  };
  viewer.onclose = repaint;
}
