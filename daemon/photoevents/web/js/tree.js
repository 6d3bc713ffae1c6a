// The tree pane. It follows the table, and only its rows on screen exist.

import { catalog, loadYear } from "./catalog.js";
import { moveSelection } from "./corrections.js";
import { byId, element, Recycler, setAttribute, setChildren, setPixels, setText, setVariable } from "./dom.js";
import { setDrawer } from "./drawer.js";
import { colourOf, counted } from "./format.js";
import { icon } from "./icons.js";
import { showFailure } from "./messages.js";
import { showEvent } from "./navigation.js";
import { startSearch } from "./search.js";
import { repaint, state } from "./state.js";
import { eventKey, monthKey, treeRows, wordsOf, yearKey } from "./tree-rows.js";
import { clamp, range } from "./util.js";

const ROW = 30;

const [tree, list] = [byId("tree"), byId("tree-rows")];
const nodes = new Recycler();
const chosen = new Map(); // whether a branch is open, where the user has said
let yearsInView = []; // these are open otherwise
let rows = [];
let rowsFor = ""; // what the rows were made from, so that they are made again only when that changes
let focused = null; // a row's key
let followed = null; // the keys of the events in view that the tree last scrolled to

const isOpen = (key) => chosen.get(key) ?? yearsInView.includes(key);
const indexOf = (key) => rows.findIndex((row) => row.key === key);
const focusedRow = () => rows[indexOf(focused)];

function updateRows() {
  // While the user is in the tree, years only open, so that the row in hand stays where it is.
  const kept = tree.matches(":hover, :focus") ? yearsInView : [];
  const inView = state.inView.filter((event) => event.start).map(yearKey);
  if (inView.length) yearsInView = [...new Set([...kept, ...inView])];
  const signature = JSON.stringify([catalog.version, yearsInView, [...chosen]]);
  if (signature === rowsFor) return;
  [rows, rowsFor] = [treeRows(isOpen), signature];
  followed = null;
  setPixels(list, { height: rows.length * ROW });
}

/** The key of the row that stands for an event: its own, or its closed branch's. */
const keyFor = (event) => (event.snapshots && !isOpen(monthKey(event)) ? monthKey(event) : eventKey(event));

function reveal(index) {
  if (index >= 0) tree.scrollTop = clamp(tree.scrollTop, (index + 3) * ROW - tree.clientHeight, (index - 1) * ROW);
}

export function paintTree() {
  updateRows();
  const inView = state.inView.map(keyFor);
  if (inView.join() !== followed && !tree.matches(":hover, :focus") && !state.dragging) {
    [followed, focused] = [inView.join(), inView[0]];
    for (const key of [inView.at(-1), inView[0]]) reveal(indexOf(key));
  }
  if (!focusedRow()) focused = rows[0]?.key;
  const first = Math.floor(tree.scrollTop / ROW);
  const indices = new Set([...range(first - 2, first + tree.clientHeight / ROW + 3), indexOf(focused)]);
  const shown = [...indices].filter((index) => rows[index]).sort((a, b) => a - b);
  setChildren(
    list,
    shown.map((index) => paintRow(rows[index], index, inView)),
  );
  nodes.finish();
  setAttribute(tree, "aria-activedescendant", focused);
}

function newRow({ key, event, children }) {
  const parts = ["name", "date", "count"].map((name) => element("span", { class: name }));
  parts[0].dir = "auto"; // so that a name in Arabic is cut at its end
  const attributes = { id: key, role: "treeitem", class: key.split("-")[0] + "-row", "data-event": event?.id };
  return element("div", attributes, children ? icon("right") : element("i"), ...parts);
}

function paintRow(row, index, inView) {
  const node = nodes.take(row.key, () => newRow(row));
  const [name, date] = wordsOf(row);
  [name, date, row.count.toLocaleString()].forEach((text, part) => setText(node.children[part + 1], text));
  const attributes = {
    "aria-label": [name, date, counted(row.count, "photo")].filter(Boolean).join(", "),
    title: name,
    "aria-level": row.level,
    "aria-posinset": row.position,
    "aria-setsize": row.siblings,
    "aria-expanded": row.children && isOpen(row.key),
    "aria-selected": row.key === focused,
  };
  for (const [attribute, value] of Object.entries(attributes)) setAttribute(node, attribute, value);
  setPixels(node, { top: index * ROW });
  if (row.event) setVariable(node, "--colour", colourOf(row.event));
  node.classList.toggle("in-view", inView.includes(row.key));
  node.classList.toggle("target", row.event?.id === state.dropTarget);
  return node;
}

function setOpen(row, open) {
  chosen.set(row.key, open);
  if (open && row.year) loadYear(row.year).catch(showFailure);
  updateRows();
  repaint();
}

function focus(index) {
  if (!rows[index]) return;
  focused = rows[index].key;
  reveal(index);
  repaint();
}

async function activate(row) {
  if (row.children) setOpen(row, !isOpen(row.key));
  if (row.event && state.carrying) moveSelection(row.event);
  else if (row.event) showEvent(row.event);
  else if (isOpen(row.key) && !state.carrying) {
    if (row.year) await loadYear(row.year);
    showEvent((row.members ?? catalog.loaded.get(row.year))[0]);
  }
  if (row.event) setDrawer(false);
}

const isTyping = ({ key, ctrlKey, metaKey }) => /^([\p{L}\p{N}]|Dead|Process)$/u.test(key) && !ctrlKey && !metaKey;

function onKey(press) {
  const [row, index] = [focusedRow(), indexOf(focused)];
  const actions = {
    ArrowUp: () => focus(index - 1),
    ArrowDown: () => focus(index + 1),
    ArrowRight: () => row.children && (isOpen(row.key) ? focus(index + 1) : setOpen(row, true)),
    ArrowLeft: () => (row.children && isOpen(row.key) ? setOpen(row, false) : focus(indexOf(row.parent))),
    Home: () => focus(0),
    End: () => focus(rows.length - 1),
    Enter: () => activate(row).catch(showFailure),
    " ": () => activate(row).catch(showFailure),
  };
  if (isTyping(press)) return startSearch(); // the letter then lands in the search box
  if (!row || !actions[press.key] || press.altKey) return;
  press.preventDefault();
  actions[press.key]();
}

export function watchTree() {
  const rowOf = ({ target }) => rows[indexOf(target.closest('[role="treeitem"]')?.id)];
  tree.onclick = (click) => {
    const row = rowOf(click);
    if (!row) return;
    focused = row.key;
    activate(row).catch(showFailure);
  };
  tree.addEventListener("expand", (request) => setOpen(rowOf(request), true));
  tree.onkeydown = onKey;
  tree.onscroll = repaint;
}
