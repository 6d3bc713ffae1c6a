// An event's label: its name, which can be edited in place, its facts, and its merge buttons.

import { hasNeighbour, UNDATED } from "./catalog.js";
import { merge, moveSelection, rename, splitIntoParts, startRenaming } from "./corrections.js";
import { byId, element, setChildren, setText } from "./dom.js";
import { counted, detailsOf, titleOf } from "./format.js";
import { icon } from "./icons.js";
import { partsOf } from "./layout.js";
import { state, update } from "./state.js";

/** Not in the tab order: the table is one stop, and has a key for each of these. */
function button(name, text, label, key, onclick) {
  const attributes = { tabindex: -1, "aria-label": label, title: `${label} (${key})`, onclick };
  return element("button", attributes, icon(name), element("span", {}, text));
}

export class Label {
  #event = null;
  #input = null;
  #name = element("h2", { dir: "auto", onclick: () => state.carrying || startRenaming(this.#event) });
  #details = element("span", { class: "details" });
  #reason = element("span", { class: "reason" });
  #note = element("span", { class: "note" });
  #drop = element(
    "button",
    { class: "primary drop", tabindex: -1, onclick: () => moveSelection(this.#event) },
    icon("move"),
    element("span", {}, "Move here"),
  );
  #earlier = button("up", "Merge up", "Merge with the previous event", "M", () => merge(this.#event, -1));
  #later = button("down", "Merge down", "Merge with the next event", "Shift+M", () => merge(this.#event, 1));
  #parts = button("days", "Split into parts", "Split into all its parts", "Shift+S", () => splitIntoParts(this.#event));
  #actions = element(
    "span",
    { class: "actions" },
    button("pencil", "Rename", "Rename", "R", () => startRenaming(this.#event)),
    this.#parts,
    this.#earlier,
    this.#later,
  );
  #cell = element("div", { role: "rowheader" });
  node = element("div", { class: "label", role: "row" }, this.#cell);

  paint(event) {
    if (event !== this.#event) this.#describe(event);
    this.#earlier.disabled = !hasNeighbour(event, -1);
    this.#later.disabled = !hasNeighbour(event, 1);
    setText(this.#note, previewNote(event));
    const opens = state.renaming === event.id && !this.#input;
    this.#input = state.renaming === event.id ? (this.#input ?? nameInput(event)) : null;
    const tools = event.id === UNDATED ? [] : [state.carrying ? this.#drop : this.#actions];
    setChildren(
      this.#cell,
      this.#input ? [this.#input, this.#details] : [this.#name, this.#details, this.#reason, this.#note, ...tools],
    );
    if (opens) queueMicrotask(() => this.#focusInput()); // once the label is on the page
  }

  #describe(event) {
    this.#event = event;
    setText(this.#name, titleOf(event));
    setText(this.#details, detailsOf(event));
    setText(this.#reason, event.reason ?? "");
    const why = event.reason && `Why it starts here: ${event.reason}`;
    this.#name.title = [titleOf(event), event.folder, event.snapshots && why].filter(Boolean).join("\n");
    this.#details.title = detailsOf(event);
    this.#reason.title = why ?? "";
    this.#parts.hidden = !partsOf(event).length;
    this.#drop.ariaLabel = `Move here: ${titleOf(event)}, ${counted(event.count, "photo")}`;
  }

  #focusInput() {
    this.#input?.focus({ preventScroll: true });
    this.#input?.select();
  }
}

function previewNote(event) {
  const groups = state.preview?.groups ?? [];
  return groups.some((group) => group.start < event.start && event.start <= group.end) ? "Would merge up" : "";
}

function nameInput(event) {
  const before = event.named ? event.name : "";
  const input = element("input", {
    "aria-label": "Event name",
    placeholder: "Name this event",
    maxlength: 200,
    dir: "auto",
  });
  input.value = before;
  const finish = (keeps) => {
    if (state.renaming !== event.id) return;
    update({ renaming: null });
    if (document.activeElement === input) byId("table").focus();
    if (keeps && input.value.trim() !== before) rename(event, input.value);
  };
  input.addEventListener("keydown", (press) => {
    if (!press.isComposing && ["Enter", "Escape"].includes(press.key)) finish(press.key === "Enter");
    press.stopPropagation();
  });
  input.addEventListener("blur", () => document.hasFocus() && finish(true)); // not on a look at another window
  return input;
}
