// Where every event and photo lies on the sheet, as arithmetic. Nothing here touches the page.
//
// An event is a block: a label above rows of tiles. Snapshots are narrow blocks that share a row.
// A year that isn't loaded is one block of a guessed height.

import { UNDATED } from "./catalog.js";
import { clamp, firstIndex } from "./util.js";

const GAP = 6;
const SPACE = 14; // between blocks
const END_SPACE = 64; // so that the floating bars needn't cover the last row
const QUIET_LABEL = 30;

export class Layout {
  blocks = []; // top to bottom, then left to right
  #byEvent = new Map();
  #shelf = null; // the row of snapshots being filled: {top, used}

  constructor(catalog, width) {
    const isNarrow = width < 560;
    this.width = width;
    this.margin = isNarrow ? 10 : 22;
    this.labelHeight = isNarrow ? 58 : 48;
    const room = width - 2 * this.margin + GAP;
    this.columns = Math.max(1, Math.round(room / (isNarrow ? 124 : 178)));
    this.stepX = Math.max(Math.floor(room / this.columns), 2 * GAP);
    this.tileWidth = this.stepX - GAP;
    this.tileHeight = Math.round(this.tileWidth / 1.5);
    this.stepY = this.tileHeight + GAP;
    this.height = GAP;
    for (const summary of catalog.years) {
      if (catalog.loaded.has(summary.year)) catalog.loaded.get(summary.year).forEach((event) => this.#add(event));
      else this.#addGuess(summary);
    }
    if (catalog.byId.has(UNDATED)) this.#add(catalog.byId.get(UNDATED));
    this.height += END_SPACE;
  }

  #add(event) {
    const label = event.snapshots ? QUIET_LABEL : this.labelHeight;
    const shares = event.snapshots && event.count <= this.columns;
    const columns = shares ? event.count : this.columns;
    const height = label + Math.ceil(event.count / columns) * this.stepY;
    if (!shares || !this.#shelf || this.#shelf.used + columns > this.columns) {
      this.#shelf = { top: this.height, used: 0 };
      this.height += height + SPACE;
    }
    const [top, left] = [this.#shelf.top, this.margin + this.#shelf.used * this.stepX];
    this.#shelf.used += columns;
    const block = { event, top, left, width: columns * this.stepX - GAP, height, label, columns };
    this.blocks.push(block);
    this.#byEvent.set(event.id, block);
  }

  #addGuess({ year, events, photos }) {
    const height = Math.round(events * (this.labelHeight + SPACE) + Math.ceil(photos / this.columns) * this.stepY);
    this.blocks.push({ year, top: this.height, height });
    this.height += height;
    this.#shelf = null;
  }

  blockOf(eventId) {
    return this.#byEvent.get(eventId);
  }

  between(top, bottom) {
    const first = firstIndex(this.blocks, (block) => block.top + block.height > top);
    return this.blocks.slice(
      first,
      firstIndex(this.blocks, (block) => block.top >= bottom),
    );
  }

  /** A tile's corner, from that of its block. */
  corner(block, index) {
    return {
      left: (index % block.columns) * this.stepX,
      top: block.label + Math.floor(index / block.columns) * this.stepY,
    };
  }

  /** The height at which a place's tile starts. */
  topOf({ event, index }) {
    const block = this.blockOf(event);
    return block && block.top + this.corner(block, Math.min(index, block.event.count - 1)).top;
  }

  /** The [first, stop] indices of a block's tiles between two heights. */
  indices(block, top, bottom) {
    const rowAt = (y) => (y - block.top - block.label) / this.stepY;
    return [Math.floor(rowAt(top)), Math.ceil(rowAt(bottom))].map((row) =>
      clamp(row * block.columns, 0, block.event.count),
    );
  }

  /** The place in the row above (step -1) or below (step 1), unless a year must be loaded to tell. */
  vertical({ event, index }, step) {
    const block = this.blockOf(event);
    const lastRow = ({ event: { count }, columns }) => Math.floor((count - 1) / columns);
    const placeIn = (target, row) => {
      const column = Math.round((block.left - target.left) / this.stepX) + (index % block.columns);
      const wanted = row * target.columns + clamp(column, 0, target.columns - 1);
      return { event: target.event.id, index: Math.min(wanted, target.event.count - 1) };
    };
    const row = Math.floor(index / block.columns) + step;
    if (row >= 0 && row <= lastRow(block)) return placeIn(block, row);
    const y = step > 0 ? block.top + block.height + SPACE : block.top - SPACE - 1;
    const x = block.left + this.corner(block, index).left;
    const target = this.between(y, y + 1).findLast((other) => other.event && other.left <= x);
    return target && placeIn(target, step > 0 ? 0 : lastRow(target));
  }
}
