// The search box, and the list of events that match.

import { get } from "./api.js";
import { byId, element, setAttribute, setText, setVariable } from "./dom.js";
import { setDrawer } from "./drawer.js";
import { colourOf, counted, datesOf, hasName, joined, titleOf } from "./format.js";
import { showFailure } from "./messages.js";
import { showRecord } from "./navigation.js";
import { clamp, settling } from "./util.js";

const MOST_LISTED = 100;
const NOTHING = { words: "", events: [], next: null };

const [input, panel, list, scrim] = ["search", "found", "found-events", "found-scrim"].map(byId);
let found = NOTHING;
let active = 0;

const typed = () => input.value.trim();

async function find(words) {
  const reply = await get("events", { q: words, limit: MOST_LISTED });
  if (words !== typed()) return;
  [found, active] = [{ words, ...reply }, 0];
  list.replaceChildren(...found.events.map(option));
  const tooMany = found.next ? `These are the first ${MOST_LISTED}. Add a word or a year.` : "";
  setText(byId("found-note"), found.events.length ? tooMany : `Nothing matches “${words}”.`);
  paintList();
}

const wantMatches = settling(80, (words) => find(words).catch(showFailure));

function option(event, index) {
  const facts = joined(hasName(event) && datesOf(event), event.place !== titleOf(event) && event.place);
  const node = element(
    "div",
    { id: `found-${index}`, role: "option", title: event.folder, onclick: () => choose(event).catch(showFailure) },
    element("i"),
    element("strong", { dir: "auto" }, titleOf(event)),
    element("small", {}, joined(facts, counted(event.count, "photo"))),
  );
  setVariable(node, "--colour", colourOf(event));
  return node;
}

function paintList() {
  scrim.hidden = panel.hidden = document.activeElement !== input || !typed() || !found.words;
  input.ariaExpanded = !panel.hidden;
  [...list.children].forEach((node, index) => setAttribute(node, "aria-selected", index === active));
  setAttribute(input, "aria-activedescendant", panel.hidden ? null : list.children[active]?.id);
  list.children[active]?.scrollIntoView({ block: "nearest" });
}

async function choose(event) {
  await showRecord(event);
  byId("table").focus();
}

/** Enter may come before the matches do. */
async function chooseActive() {
  if (!typed()) return;
  if (found.words !== typed()) await find(typed());
  if (found.events[active]) await choose(found.events[active]);
}

function step(by) {
  active = clamp(active + by, 0, found.events.length - 1);
  paintList();
}

function leave() {
  input.value = "";
  byId("table").focus();
}

function onKey(press) {
  const actions = {
    ArrowUp: () => step(-1),
    ArrowDown: () => step(1),
    Enter: () => chooseActive().catch(showFailure),
    Escape: leave,
  };
  if (press.isComposing || !actions[press.key]) return;
  press.preventDefault();
  press.stopPropagation();
  actions[press.key]();
}

function onChange() {
  if (!typed()) found = NOTHING;
  wantMatches(document.activeElement === input ? typed() : ""); // so each visit asks afresh
  paintList();
}

/** What is typed next replaces the last search. */
export function startSearch() {
  setDrawer(false);
  input.focus();
  input.select();
}

export function watchSearch() {
  input.oninput = input.onfocus = input.onblur = onChange;
  input.onkeydown = onKey;
  scrim.onclick = () => byId("table").focus();
  // The box keeps the focus, and so the list stays.
  scrim.onmousedown = panel.onmousedown = (press) => press.preventDefault();
}
