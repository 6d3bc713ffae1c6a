// Dragging photos onto an event, on the table or in the tree.
//
// It follows the pointer itself, because the browser's own dragging needs its source to stay on the page.

import { catalog, UNDATED } from "./catalog.js";
import { moveSelection } from "./corrections.js";
import { byId, element, setPixels } from "./dom.js";
import { counted } from "./format.js";
import { select } from "./selection.js";
import { state, update } from "./state.js";
import { tileOf } from "./tile.js";

const SLACK = 6; // pixels that a click may slip
const EDGE = 28; // this near to a pane's top or bottom, it scrolls
const SCROLL_MILLISECONDS = 350; // a label may lie at the edge, and mustn't run from a quick drop
const OPEN_MILLISECONDS = 600; // over a closed branch of the tree

const ghost = byId("ghost");
let drag = null; // {tile, from, x, y, selectedBefore, over, overSince, atEdgeSince}

function press(pointer) {
  const tile = tileOf(pointer.target);
  // A finger scrolls, and moves photos with the selection's bar instead.
  if (tile && pointer.button === 0 && pointer.pointerType !== "touch") drag = { tile, from: pointer };
}

function move(pointer) {
  if (!drag) return;
  Object.assign(drag, { x: pointer.clientX, y: pointer.clientY });
  if (!state.dragging && Math.hypot(drag.x - drag.from.clientX, drag.y - drag.from.clientY) > SLACK) begin();
  if (state.dragging) setPixels(ghost, { left: drag.x, top: drag.y });
}

function begin() {
  const { photo, node } = drag.tile;
  drag.selectedBefore = [...state.selected];
  if (!state.selected.has(photo.id)) select([photo.id]);
  const count = element("span", {}, counted(state.selected.size, "photo"));
  ghost.replaceChildren(node.querySelector(".frame").cloneNode(true), count);
  setDragging(true);
  requestAnimationFrame(track);
}

function setDragging(dragging) {
  ghost.hidden = !dragging;
  document.body.classList.toggle("dragging", dragging);
  update({ dragging, dropTarget: null });
}

const under = (selector) => document.elementFromPoint(drag.x, drag.y)?.closest(selector);

/** The event under the pointer. The one that the drag came from counts only by its name, for a mixed selection. */
function target() {
  const event = catalog.byId.get(Number(under("[data-event]")?.dataset.event));
  const isSource = event?.id === drag.tile.place.event && (state.selected.size === 1 || !under(".label, #tree"));
  return event?.id === UNDATED || isSource ? undefined : event;
}

/** Each frame, since things scroll under a pointer that rests. */
function track() {
  if (!state.dragging) return;
  scrollAtEdges(under("#table, #tree"));
  openBranch(under('[role="treeitem"][aria-expanded="false"]'));
  const dropTarget = target()?.id ?? null;
  if (dropTarget !== state.dropTarget) update({ dropTarget });
  requestAnimationFrame(track);
}

function scrollAtEdges(pane) {
  if (!pane) return;
  const { top, bottom } = pane.getBoundingClientRect();
  const pixels = Math.max(drag.y - bottom + EDGE, 0) - Math.max(top + EDGE - drag.y, 0);
  drag.atEdgeSince = pixels ? (drag.atEdgeSince ?? performance.now()) : null;
  if (pixels && performance.now() - drag.atEdgeSince > SCROLL_MILLISECONDS) pane.scrollTop += pixels;
}

function openBranch(branch) {
  if (branch !== drag.over) Object.assign(drag, { over: branch, overSince: performance.now() });
  else if (branch && performance.now() - drag.overSince > OPEN_MILLISECONDS) {
    drag.over = null;
    branch.dispatchEvent(new Event("expand", { bubbles: true }));
  }
}

function release() {
  if (state.dragging) {
    const event = target();
    if (event) moveSelection(event);
    else select(drag.selectedBefore);
    setDragging(false);
    swallowClick();
  }
  drag = null;
}

/** The browser follows a release with a click, which would enlarge the photo. */
function swallowClick() {
  const swallow = (click) => click.stopPropagation();
  addEventListener("click", swallow, { capture: true, once: true });
  setTimeout(() => removeEventListener("click", swallow, true));
}

export function cancelDrag() {
  if (state.dragging) {
    select(drag.selectedBefore);
    setDragging(false);
  }
  drag = null;
}

export function watchDrags() {
  byId("table").addEventListener("pointerdown", press);
  addEventListener("pointermove", move);
  addEventListener("pointerup", release);
  addEventListener("pointercancel", cancelDrag);
}
