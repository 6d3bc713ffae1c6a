// Where every event and photo lies on the sheet, as arithmetic. Nothing here touches the page.
//
// An event is a block: a label above runs of tiles. Each of its parts is a run, which starts a row under a heading.
// An event without parts is one run. Snapshots are narrow blocks that share a row.
// A year that isn't loaded is one block of a guessed height.

import { UNDATED } from "./catalog.js";
import { clamp, firstIndex } from "./util.js";

const GAP = 6;
const SPACE = 14; // between blocks
const END_SPACE = 64; // so that the floating bars needn't cover the last row
const QUIET_LABEL = 30;
const PART_HEADING = 32;
const REASON_LINE = 14; // in a narrow label, why the event starts takes a line of its own

export class Layout {
  blocks = []; // top to bottom, then left to right
  #byEvent = new Map();
  #shelf = null; // the row of snapshots being filled: {top, used}

  constructor(catalog, width) {
    const isNarrow = width < 560;
    this.isNarrow = isNarrow;
    this.width = width;
    this.margin = isNarrow ? 10 : 22;
    this.labelHeight = isNarrow ? 60 : 48;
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
    const reason = this.isNarrow && event.reason ? REASON_LINE : 0;
    const label = event.snapshots ? QUIET_LABEL : this.labelHeight + reason;
    const shares = event.snapshots && event.count <= this.columns;
    const columns = shares ? event.count : this.columns;
    const runs = this.#runs(event, label, columns);
    const height = runs.at(-1).bottom;
    if (!shares || !this.#shelf || this.#shelf.used + columns > this.columns) {
      this.#shelf = { top: this.height, used: 0 };
      this.height += height + SPACE;
    }
    const [top, left] = [this.#shelf.top, this.margin + this.#shelf.used * this.stepX];
    this.#shelf.used += columns;
    const block = { event, top, left, width: columns * this.stepX - GAP, height, label, columns, runs };
    this.blocks.push(block);
    this.#byEvent.set(event.id, block);
  }

  /** Each has the indices from `first` until just before `stop`, and its tiles' `top` and `bottom` in the block. */
  #runs(event, label, columns) {
    const parts = partsOf(event);
    let bottom = label;
    return (parts.length ? parts : [null]).map((part, number) => {
      const [first, stop] = [number ? part.index : 0, parts[number + 1]?.index ?? event.count];
      const heading = part ? PART_HEADING : 0;
      const top = bottom + heading;
      bottom = top + Math.ceil((stop - first) / columns) * this.stepY;
      return { part, first, stop, heading, top, bottom };
    });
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
    const run = runOf(block, index);
    return {
      left: ((index - run.first) % block.columns) * this.stepX,
      top: run.top + Math.floor((index - run.first) / block.columns) * this.stepY,
    };
  }

  /** How much must show above a place's tile: its event's label, and its part's heading if that is next. */
  headroom({ event, index }) {
    const block = this.blockOf(event);
    const run = runOf(block, index);
    return block.label + (index - run.first < block.columns ? run.heading : 0);
  }

  /** The height at which a place's tile starts. */
  topOf({ event, index }) {
    const block = this.blockOf(event);
    return block && block.top + this.corner(block, Math.min(index, block.event.count - 1)).top;
  }

  /** The [first, stop] indices of a block's tiles between two heights. */
  indices(block, top, bottom) {
    const indexAt = (y, round) => {
      const run = block.runs.find((other) => other.bottom > y) ?? block.runs.at(-1);
      return clamp(run.first + round((y - run.top) / this.stepY) * block.columns, run.first, run.stop);
    };
    return [indexAt(top - block.top, Math.floor), indexAt(bottom - block.top, Math.ceil)];
  }

  /** The place in the row above (step -1) or below (step 1), unless a year must be loaded to tell. */
  vertical({ event, index }, step) {
    const block = this.blockOf(event);
    const run = runOf(block, index);
    const x = block.left + this.corner(block, index).left;
    const first = rowStart(block, index);
    const beside = step > 0 ? Math.min(first + block.columns, run.stop) : first - 1;
    if (beside >= 0 && beside < block.event.count) return this.#inRowOf(block, beside, x);
    const y = step > 0 ? block.top + block.height + SPACE : block.top - SPACE - 1;
    const target = this.between(y, y + 1).findLast((other) => other.event && other.left <= x);
    return target && this.#inRowOf(target, step > 0 ? 0 : target.event.count - 1, x);
  }

  /** The place nearest to `x` in the row that holds an index. */
  #inRowOf(block, index, x) {
    const run = runOf(block, index);
    const column = clamp(Math.round((x - block.left) / this.stepX), 0, block.columns - 1);
    return { event: block.event.id, index: Math.min(rowStart(block, index) + column, run.stop - 1) };
  }
}

/** For sorting blocks. */
export const inReadingOrder = (a, b) => a.top - b.top || a.left - b.left;

/** The parts that are shown. Snapshots have none. */
export const partsOf = (event) => (event.snapshots || event.id === UNDATED ? [] : event.parts);

const runOf = ({ runs }, index) => runs[firstIndex(runs, (run) => run.stop > index)] ?? runs.at(-1);

const rowStart = (block, index) => index - ((index - runOf(block, index).first) % block.columns);
