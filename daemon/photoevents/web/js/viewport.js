// Which part of the sheet is on screen, and keeping it there while the sheet changes.

import { catalog, UNDATED } from "./catalog.js";
import { byId, setPixels } from "./dom.js";
import { Layout } from "./layout.js";
import { repaint } from "./state.js";
import { clamp } from "./util.js";

// Browsers limit an element's height, Firefox to 17 million pixels. A taller sheet is scrolled a part at a time.
const MOST_HEIGHT = 8_000_000;
const EDGE = 5000;
const COVERED = 70; // by the floating bars

const [table, sheet] = [byId("table"), byId("sheet")];
let laidOut = null;
let version = 0;
let base = 0; // where the part being scrolled starts

/** The layout, brought up to date. */
export function layout() {
  if (laidOut?.width !== table.clientWidth || version !== catalog.version) relayOut(laidOut && anchorAtTop());
  return laidOut;
}

/** The heights on the sheet at which the screen starts and ends, and at which the scrolled element starts. */
export function view() {
  const top = base + table.scrollTop;
  return { top, bottom: top + table.clientHeight, base };
}

export function scrollTo(top) {
  const overflow = Math.max(laidOut.height - MOST_HEIGHT, 0);
  if (base > overflow || top < base + EDGE || top > base + MOST_HEIGHT - EDGE) {
    base = clamp(Math.round(top - MOST_HEIGHT / 2), 0, overflow);
  }
  // Setting it needlessly would cut a smooth scroll short.
  if (table.scrollTop !== top - base) table.scrollTop = top - base;
  repaint();
}

/** Scroll no further than it takes to show a place. */
export function reveal(place) {
  const top = layout().topOf(place);
  const { top: shown, bottom } = view();
  if (top === undefined) return;
  const [highest, lowest] = [top - laidOut.headroom(place) - 4, top + laidOut.stepY + COVERED];
  scrollTo(Math.min(highest, Math.max(shown, shown + lowest - bottom)));
}

/** Scroll a place to the top, under its event's label. */
export function jumpTo(place) {
  if (layout().blockOf(place.event)) scrollTo(laidOut.topOf(place) - laidOut.headroom(place));
}

/** The first and the last place on screen. */
export function endsInView() {
  const { top, bottom } = view();
  const blocks = laidOut?.between(top, bottom).filter((block) => block.event) ?? [];
  if (!blocks.length) return [];
  const place = ({ event }, index) => ({ event: event.id, index: clamp(index, 0, event.count - 1) });
  return [
    place(blocks[0], laidOut.indices(blocks[0], top, bottom)[0]),
    place(blocks.at(-1), laidOut.indices(blocks.at(-1), top, bottom)[1] - 1),
  ];
}

/** Lay out again, so that the photo that has gone from one place to another stays still, if it is near the screen. */
export function holdStill(from, to) {
  const { top, bottom } = view();
  const before = laidOut?.topOf(from);
  const isNear = Math.abs(before - top) < 2 * (bottom - top);
  const otherwise = laidOut && anchorAtTop();
  relayOut((next) => (isNear && next.blockOf(to.event) ? next.topOf(to) - (before - top) : otherwise?.(next)));
}

/** A function that tells where the screen should start in another layout, to show the same as now. */
function anchorAtTop() {
  const { top } = view();
  const [place] = endsInView();
  if (!place) return anchorInYear(top);
  const { start } = laidOut.blockOf(place.event).event;
  const offset = laidOut.topOf(place) - top;
  return (next) => {
    if (next.blockOf(place.event)) return next.topOf(place) - offset;
    const before = next.blocks.findLast(({ event }) => event && event.id !== UNDATED && event.start <= start);
    return before ? Math.min(top, before.top + before.height) : top;
  };
}

/** In a year that isn't loaded: the same share of the way through it. */
function anchorInYear(top) {
  const [guess] = laidOut.between(top, top + 1);
  return (next) => {
    const events = catalog.loaded.get(guess?.year) ?? [];
    if (!events.length) return top;
    const [first, last] = [events[0], events.at(-1)].map((event) => next.blockOf(event.id));
    return first ? first.top + ((top - guess.top) / guess.height) * (last.top + last.height - first.top) : top;
  };
}

function relayOut(anchor) {
  [laidOut, version] = [new Layout(catalog, table.clientWidth), catalog.version];
  setPixels(sheet, {
    height: Math.min(laidOut.height, MOST_HEIGHT),
    "--tile-width": laidOut.tileWidth,
    "--tile-height": laidOut.tileHeight,
  });
  scrollTo(anchor?.(laidOut) ?? 0);
}

export function watchViewport() {
  table.addEventListener("scroll", () => laidOut && scrollTo(view().top));
  new ResizeObserver(repaint).observe(table);
}
