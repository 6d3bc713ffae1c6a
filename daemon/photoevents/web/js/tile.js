// One photo on the table, with its companions.

import { UNDATED } from "./catalog.js";
import { element, setAttribute, setPixels, setText, setVariable } from "./dom.js";
import { colour, counted, fileName, joined, lengthOf, takenAt } from "./format.js";
import { icon } from "./icons.js";
import { loadLength, loadPicture } from "./pictures.js";
import { session } from "./session.js";
import { state } from "./state.js";
import { firstIndex } from "./util.js";
import { badgeOf, isVideo, leadOf } from "./versions.js";

const tiles = new WeakMap();

/** The tile that holds a node, if its photo is known. */
export function tileOf(node) {
  const tile = tiles.get(node.closest(".tile"));
  return tile?.photo && tile;
}

/** The keyboard has its own keys for these, so they are kept from screen readers. */
const handle = (name, title) => element("span", { class: `handle ${name}`, title, "aria-hidden": true }, icon(name));

export class Tile {
  #frame = element("div", { class: "frame" });
  #badge = element("span", { class: "badge" });
  #length = element("span");
  #video = element("span", { class: "badge video", hidden: "" }, icon("play"), this.#length);
  #start = element("span", { class: "start" });
  #split = handle("split", "Start a new event here (S)");
  #asked = null; // the record whose picture was last asked for
  #askedWith = ""; // the session's key at that time
  node = element(
    "div",
    { class: "tile", role: "gridcell" },
    this.#frame,
    this.#badge,
    this.#video,
    this.#start,
    this.#split,
  );

  constructor(key) {
    this.node.id = `tile-${key}`;
    this.node.append(handle("check", "Select (Space)"));
    tiles.set(this.node, this);
  }

  paint(place, photo, corner) {
    if (photo !== this.photo) this.#describe(photo);
    [this.place, this.photo] = [place, photo];
    setPixels(this.node, corner);
    setAttribute(this.node, "aria-colindex", place.index + 1);
    setAttribute(this.node, "aria-selected", state.selected.has(photo?.id));
    this.node.classList.toggle("cursor", state.cursor?.event === place.event && state.cursor.index === place.index);
    this.#split.hidden = !place.index || place.event === UNDATED || !photo?.taken;
    this.#paintPreview();
  }

  #describe(photo) {
    const description = `${fileName(photo.path)}, ${takenAt(photo)}`;
    const badge = badgeOf(photo);
    Object.assign(this.node, { title: description, ariaLabel: badge ? `${description}, ${badge}` : description });
    this.node.dataset.photo = photo.id;
    setText(this.#badge, badge);
    this.#video.hidden = !isVideo(leadOf(photo));
  }

  #paintPreview() {
    const [groups, taken] = [state.preview?.groups ?? [], this.photo?.taken];
    const number = firstIndex(groups, (group) => group.start > taken) - 1;
    const isGrouped = Boolean(taken) && groups[number]?.end >= taken;
    const started = state.preview?.starts.get(this.photo?.id);
    this.node.classList.toggle("previewed", isGrouped);
    if (isGrouped) setVariable(this.node, "--group", colour(number));
    const outcome = started && state.preview.outcome?.after.find((event) => event.start === started.start);
    const fate = outcome && (outcome.snapshots ? "to Snapshots" : fileName(outcome.folder));
    setText(this.#start, isGrouped && started ? joined(counted(started.count, "photo"), fate) : "");
  }

  /** A placeholder is tried again with each new record or session: the file or the daemon may have been away. */
  needsPicture() {
    if (!this.photo || (this.#asked === this.photo && this.#askedWith === session.key)) return false;
    return this.#asked?.checksum !== this.photo.checksum || !this.#frame.querySelector("img");
  }

  async load() {
    const { photo } = this;
    [this.#asked, this.#askedWith] = [photo, session.key];
    const picture = await loadPicture(photo, "small");
    if (this.#asked === photo) this.#frame.replaceChildren(picture);
    const seconds = isVideo(leadOf(photo)) && (await loadLength(photo));
    if (this.#asked === photo) setText(this.#length, seconds ? lengthOf(seconds) : "");
  }
}
