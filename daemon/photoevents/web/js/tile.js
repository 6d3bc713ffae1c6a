// One photo on the table, with its companions.

import { UNDATED } from "./catalog.js";
import { element, setAttribute, setPixels, setText } from "./dom.js";
import { colour, counted, extension, fileName, takenAt } from "./format.js";
import { icon } from "./icons.js";
import { isVideo, loadPicture } from "./pictures.js";
import { state } from "./state.js";
import { firstIndex } from "./util.js";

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
  #start = element("span", { class: "start" });
  #split = handle("split", "Start a new event here (S)");
  #asked = null; // the record whose picture was last asked for
  node = element("div", { class: "tile", role: "gridcell" }, this.#frame, this.#badge, this.#start, this.#split);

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
    const kinds = [...new Set([photo.path, ...photo.companions].map(extension))];
    const badge = photo.companions.length || isVideo(photo) ? kinds.join(" + ") : "";
    Object.assign(this.node, { title: description, ariaLabel: badge ? `${description}, ${badge}` : description });
    this.node.dataset.photo = photo.id;
    setText(this.#badge, badge);
  }

  #paintPreview() {
    const [groups, taken] = [state.preview?.groups ?? [], this.photo?.taken];
    const number = firstIndex(groups, (group) => group.start > taken) - 1;
    const isGrouped = Boolean(taken) && groups[number]?.end >= taken;
    const started = state.preview?.starts.get(this.photo?.id);
    this.node.classList.toggle("previewed", isGrouped);
    if (isGrouped) this.node.style.setProperty("--group", `var(${colour(number)})`);
    setText(this.#start, isGrouped && started ? counted(started.count, "photo") : "");
  }

  /** A placeholder is tried again with each new record, since the file may have been on its way to another folder. */
  needsPicture() {
    if (!this.photo || this.#asked === this.photo) return false;
    return this.#asked?.checksum !== this.photo.checksum || !this.#frame.querySelector("img");
  }

  async load() {
    const photo = (this.#asked = this.photo);
    const picture = await loadPicture(photo, "small");
    if (this.#asked === photo) this.#frame.replaceChildren(picture);
  }
}
