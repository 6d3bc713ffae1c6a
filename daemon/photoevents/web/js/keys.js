// The keys. One list both runs them and shows them, so the two can't differ.

import { merge, moveSelection, split, splitIntoParts, startRenaming } from "./corrections.js";
import { byId, element } from "./dom.js";
import { cancelDrag } from "./drag.js";
import { setDrawer } from "./drawer.js";
import { clearError, showError, showFailure } from "./messages.js";
import { byEvent, eventHere, here, moveCursor, sideways, toEnd, vertically } from "./navigation.js";
import { loadPhoto } from "./pages.js";
import { startSearch } from "./search.js";
import { pickUp, select, selectBetween, selectEvent, toggle } from "./selection.js";
import { applyPreview, cancelPreview, isPreviewing, nudgeSlider } from "./slider.js";
import { state } from "./state.js";
import { undo } from "./undo.js";
import { queue } from "./util.js";
import { closeViewer, isViewing, openViewer, playOrPause } from "./viewer.js";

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
const ANYWHERE = ["/", "Escape", "?"];
const ON_THE_SLIDER = ["-", "+", "=", "a"];
const WITHOUT_PHOTOS = ["z", "Ctrl+z"];

// Each has what the list shows, what it does, the keys as `nameOf` spells them, and its action.
const KEYS = [
  ["← → ↑ ↓", "Go from photo to photo", ARROWS, go],
  ["PgUp PgDn", "Go from event to event", ["PageUp", "PageDown"], go],
  ["Home End", "Go to the first or the last photo", ["Home", "End"], go],
  ["Enter", "Enlarge the photo", ["Enter"], () => (isViewing() ? closeViewer() : openViewer(here()))],
  [
    "Space",
    "Select the photo, or play the enlarged video",
    [" "],
    async () => (isViewing() ? playOrPause() : toggle(await photoHere())),
  ],
  ["Shift+arrows", "Select a run of photos", Object.keys(MOVES).map((key) => `Shift+${key}`), go],
  ["Ctrl+A", "Select the event’s photos", ["Ctrl+a"], () => selectEvent(eventHere())],
  ["X", "Pick up the selected photos", ["x", "Ctrl+x"], correction(() => pickUp(here()))],
  ["V", "Move them to this event", ["v", "Ctrl+v"], correction(putDown)],
  ["R", "Rename the event", ["r", "F2"], renameHere],
  ["S", "Split: start a new event at this photo", ["s"], correction(async () => split(await photoHere()))],
  ["Shift+S", "Split the event into all its parts", ["Shift+s"], correction(() => splitIntoParts(eventHere()))],
  ["M", "Merge with the previous event", ["m"], correction(() => merge(eventHere(), -1))],
  ["Shift+M", "Merge with the next event", ["Shift+m"], correction(() => merge(eventHere(), 1))],
  [
    "− +",
    "Preview coarser or finer events",
    ["-", "+", "="],
    (key) => isViewing() || nudgeSlider(key === "-" ? -1 : 1),
  ],
  ["A", "Apply the preview", ["a"], correction(applyPreview)],
  ["Z", "Undo", ["z", "Ctrl+z"], correction(() => undo())],
  ["/", "Search", ["/"], search],
  ["Esc", "Cancel", ["Escape"], cancel],
  ["?", "Show this list", ["?"], () => byId("keys").showModal()],
];

const inOrder = queue(); // a key may have to wait for a page, and the next one must wait for it
let lastCorrection = null;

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
  moveCursor(here());
  startRenaming(eventHere());
}

function search() {
  closeViewer();
  startSearch();
}

function putDown() {
  return state.selected.size ? moveSelection(eventHere()) : showError("Pick up photos with X first.");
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

/** Whether the key is ours where the focus is. Only on the table can one change anything. */
function applies(name, { target, key }) {
  if (target.matches("select, input:not([type=range])")) return false;
  if (ANYWHERE.includes(name)) return true;
  if (target.matches("#slider")) return ON_THE_SLIDER.includes(name);
  if (key in MOVES) return !target.matches("#tree, video");
  if (["Enter", " "].includes(key) && target.matches("a, button, video")) return false;
  return target === document.body || Boolean(target.closest("#table, #viewer"));
}

function onKey(press) {
  const name = nameOf(press);
  const action = KEYS.find(([, , names]) => names.includes(name))?.[3];
  if (!action || press.altKey || byId("keys").open || !applies(name, press)) return;
  press.preventDefault();
  if (name === "/") return action(); // at once, or the first letters of the search would be commands
  if (press.key in MOVES && !isViewing()) byId("table").focus();
  const canAct = () => here() || ANYWHERE.includes(name) || WITHOUT_PHOTOS.includes(name);
  // Letters that were typed before the name's field had opened were meant for it, and aren't commands.
  inOrder(() => !state.renaming && canAct() && action(name, press)).catch(showFailure);
}

export function watchKeys() {
  const dialog = byId("keys");
  for (const [shown, meaning] of KEYS) {
    const keys = shown.split(" ").map((key) => element("kbd", {}, key));
    byId("key-list").append(element("div", {}, element("dt", {}, ...keys), element("dd", {}, meaning)));
  }
  byId("show-keys").onclick = () => dialog.showModal();
  byId("keys-close").onclick = () => dialog.close();
  dialog.onclose = () => isViewing() || byId("table").focus();
  document.addEventListener("keydown", onKey);
  // Not `:focus-visible`, which would ring the cursor as soon as the page focuses the table.
  addEventListener("keydown", () => document.body.classList.add("shows-cursor"), true);
  addEventListener("pointerdown", () => document.body.classList.remove("shows-cursor"), true);
}
