// The keys. One list both runs them and shows them, so the two can't differ.

import { merge, moveSelection, split, startRenaming, undo } from "./corrections.js";
import { byId, element } from "./dom.js";
import { cancelDrag } from "./drag.js";
import { clearError, showError, showFailure } from "./messages.js";
import { byEvent, eventHere, here, moveCursor, showEvent, sideways, toEnd, vertically } from "./navigation.js";
import { loadPhoto } from "./pages.js";
import { pickUp, select, selectBetween, selectEvent, toggle } from "./selection.js";
import { applyPreview, cancelPreview, isPreviewing, nudgeSlider } from "./slider.js";
import { state } from "./state.js";
import { eventInTree, setDrawer } from "./tree.js";
import { queue } from "./util.js";
import { closeViewer, isViewing, openViewer } from "./viewer.js";

const MOVES = {
  ArrowLeft: () => sideways(-1),
  ArrowRight: () => sideways(1),
  ArrowUp: () => vertically(-1),
  ArrowDown: () => vertically(1),
  PageUp: () => byEvent(-1),
  PageDown: () => byEvent(1),
  Home: () => toEnd(-1),
  End: () => toEnd(1),
};
const ARROWS = Object.keys(MOVES).slice(0, 4);

// Each has what the list shows, what it does, the keys as `nameOf` spells them, and its action.
const KEYS = [
  ["← → ↑ ↓", "Go from photo to photo", ARROWS, go],
  ["PgUp PgDn", "Go from event to event", ["PageUp", "PageDown"], go],
  ["Home End", "Go to the first or the last photo", ["Home", "End"], go],
  ["Enter", "Enlarge the photo", ["Enter"], () => (isViewing() ? closeViewer() : openViewer())],
  ["Space", "Select the photo", [" "], async () => isViewing() || toggle(await photoHere())],
  ["Shift+arrows", "Select a run of photos", Object.keys(MOVES).map((key) => `Shift+${key}`), go],
  ["Ctrl+A", "Select the event’s photos", ["Ctrl+a"], () => selectEvent(eventHere())],
  ["X", "Pick up the selected photos", ["x", "Ctrl+x"], correction(() => pickUp(here()))],
  ["V", "Move them to this event", ["v", "Ctrl+v"], correction(putDown)],
  ["R", "Rename the event", ["r", "F2"], renameHere],
  ["S", "Split: start a new event at this photo", ["s"], correction(async () => split(await photoHere()))],
  ["M", "Merge with the previous event", ["m"], correction(() => merge(eventMeant(), -1))],
  ["Shift+M", "Merge with the next event", ["Shift+m"], correction(() => merge(eventMeant(), 1))],
  [
    "− +",
    "Preview coarser or finer events",
    ["-", "+", "="],
    (key) => isViewing() || nudgeSlider(key === "-" ? -1 : 1),
  ],
  ["A", "Apply the preview", ["a"], correction(applyPreview)],
  ["Z", "Undo", ["z", "Ctrl+z"], correction(() => undo())],
  ["Esc", "Cancel", ["Escape"], cancel],
  ["?", "Show this list", ["?"], () => byId("keys").showModal()],
];

const inOrder = queue(); // a key may have to wait for a page, and the next one must wait for it
let lastCorrection = null;

const eventMeant = () => eventInTree() ?? eventHere();

function photoHere() {
  moveCursor(here());
  return loadPhoto(here());
}

async function go(key) {
  const from = here();
  const to = await MOVES[key.replace("Shift+", "")]();
  if (!to) return moveCursor(from);
  moveCursor(to);
  if (key.startsWith("Shift+")) await selectBetween(from, to);
}

/** It waits for the one before, whose result it may act on, but the cursor doesn't wait for it. */
function correction(action) {
  return async (_, press) => {
    if (press.repeat) return;
    await lastCorrection;
    closeViewer();
    lastCorrection = Promise.resolve(action()).catch(showFailure);
  };
}

function renameHere() {
  closeViewer();
  const event = eventMeant();
  if (eventInTree()) showEvent(event);
  else moveCursor(here());
  startRenaming(event);
}

function putDown() {
  return state.selected.size ? moveSelection(eventMeant()) : showError("Pick up photos with X first.");
}

function cancel() {
  clearError();
  setDrawer(false);
  if (state.dragging) cancelDrag();
  else if (isViewing()) closeViewer();
  else if (isPreviewing()) cancelPreview();
  else select([]);
}

/** Shift is named only with letters and named keys: for signs, it depends on the keyboard. */
function nameOf({ key, ctrlKey, metaKey, shiftKey }) {
  const isLetter = /^[a-z]$/i.test(key);
  const shift = shiftKey && (isLetter || key.length > 1) ? "Shift+" : "";
  return `${ctrlKey || metaKey ? "Ctrl+" : ""}${shift}${isLetter ? key.toLowerCase() : key}`;
}

/** Whether the focused control has its own use for the key. */
function isTaken({ target, key }) {
  if (target.matches("select, input:not([type=range])")) return true;
  if (key in MOVES) return target.matches("input, #tree");
  return ["Enter", " "].includes(key) && target.matches("input, button, summary, #tree");
}

function onKey(press) {
  const name = nameOf(press);
  const action = KEYS.find(([, , names]) => names.includes(name))?.[3];
  if (!action || press.altKey || byId("keys").open || isTaken(press)) return;
  press.preventDefault();
  if (press.key in MOVES && !isViewing()) byId("table").focus();
  const needsPhotos = !["z", "Ctrl+z", "Escape", "?"].includes(name);
  // Letters that were typed before the name's field had opened were meant for it, and aren't commands.
  inOrder(() => !state.renaming && (here() || !needsPhotos) && action(name, press)).catch(showFailure);
}

export function watchKeys() {
  const dialog = byId("keys");
  for (const [shown, meaning] of KEYS) {
    const keys = shown.split(" ").map((key) => element("kbd", {}, key));
    byId("key-list").append(element("div", {}, element("dt", {}, ...keys), element("dd", {}, meaning)));
  }
  byId("show-keys").onclick = () => dialog.showModal();
  byId("keys-close").onclick = () => dialog.close();
  document.addEventListener("keydown", onKey);
  // Not `:focus-visible`, which would ring the cursor as soon as the page focuses the table.
  addEventListener("keydown", () => document.body.classList.add("keyboard"), true);
  addEventListener("pointerdown", () => document.body.classList.remove("keyboard"), true);
}
