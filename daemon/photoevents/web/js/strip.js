// The strip under the table: which period it spans, fetching it, and going where it is clicked.

import { get } from "./api.js";
import { catalog } from "./catalog.js";
import { byId, setAttribute, setText } from "./dom.js";
import { counted, yearOf } from "./format.js";
import { showFailure } from "./messages.js";
import { leapTo, placeAtTime, show } from "./navigation.js";
import { photoAt } from "./pages.js";
import { periodAround } from "./periods.js";
import { hasShownPicture } from "./pictures.js";
import { repaint, state } from "./state.js";
import { drawStrip } from "./strip-drawing.js";
import { clamp, settling } from "./util.js";
import { endsInView } from "./viewport.js";

const BIN_PIXELS = 4;
const MOST_BINS = 2000;
const DAY_MILLISECONDS = 86_400_000;

const [canvas, zoom] = [byId("strip"), byId("zoom")];
let period = null;
let fetched = null; // {name, bins}
let isScrubbing = false;
let scrubs = 0; // counts the pointer's moves, so that only the last one's answer is used
let hasLeapt = false; // a whole drag is one step for Back

const wantBins = settling(120, async ({ name, count }, isCurrent) => {
  try {
    const bins = await get("strip", { from: name, to: name, bins: count });
    if (isCurrent()) fetched = { name, bins };
    repaint();
  } catch (error) {
    if (error.status === 400 && zoom.selectedIndex < zoom.length - 1)
      zoom.selectedIndex += 1; // too many photos
    else showFailure(error);
    repaint();
  }
});

/** The times of the first and the last photo on screen. */
function timesInView() {
  const dated = state.inView.filter((event) => event.start);
  const times = endsInView().map((place) => {
    const [event, taken] = [dated.find(({ id }) => id === place.event), photoAt(place)?.taken];
    return event?.start <= taken && taken <= event.end ? taken : null; // not that of a guest from another time
  });
  return dated.length ? [times[0] ?? dated[0].start, times[1] ?? dated.at(-1).end] : [];
}

/** The period stays for as long as any of it is in view. */
function choosePeriod([first, last]) {
  const isInView =
    period?.zoom === zoom.value && first?.slice(0, period.name.length) <= period.name && period.name <= last;
  const time = last ?? period?.time;
  if (time && !isInView && !isScrubbing) period = { ...periodAround(time, zoom.value), zoom: zoom.value, time };
}

export function paintStrip() {
  byId("timeline").hidden = !catalog.years.length;
  const inView = timesInView();
  choosePeriod(inView);
  if (!period || !canvas.clientWidth) return;
  const count = clamp(Math.round(canvas.clientWidth / BIN_PIXELS), 1, MOST_BINS);
  // It costs the daemon more than all else on opening, so the first thumbnail goes ahead.
  if (hasShownPicture()) wantBins({ name: period.name, count, seq: state.status.seq });
  const bins = fetched?.name === period.name ? fetched.bins : null;
  const year = yearOf(period.name);
  const events = [year - 1, year].flatMap((which) => catalog.loaded.get(which) ?? []);
  setText(byId("period"), period.title);
  if (bins) setAttribute(canvas, "aria-label", describe(bins));
  drawStrip(canvas, { period, bins, events, inView, groups: state.preview?.groups ?? [] });
}

function describe({ density, boundaries }) {
  const sum = (counts) => counts.reduce((total, count) => total + count, 0);
  return `${period.title}: ${counted(sum(density), "photo")} in ${counted(sum(boundaries), "event")}`;
}

/** In a year or a month, a point stands for its whole day. */
function timesAt(x) {
  const time = period.start + clamp(x / canvas.clientWidth, 0, 1) * (period.end - 1 - period.start);
  const midnight = Math.floor(time / DAY_MILLISECONDS) * DAY_MILLISECONDS;
  return period.zoom === "day" ? [time, time] : [midnight, midnight + DAY_MILLISECONDS - 1];
}

async function scrub({ offsetX }) {
  if (!isScrubbing || !period) return;
  const number = ++scrubs;
  const place = await placeAtTime(...timesAt(offsetX)).catch(showFailure);
  if (number !== scrubs) return;
  (hasLeapt ? show : leapTo)(place);
  hasLeapt = true;
  byId("table").focus();
  document.body.classList.add("shows-cursor"); // its row may start with another day's photos
}

export function watchStrip() {
  canvas.onpointerdown = (pointer) => {
    canvas.setPointerCapture(pointer.pointerId);
    [isScrubbing, hasLeapt] = [true, false];
    scrub(pointer);
  };
  canvas.onmousedown = (press) => press.preventDefault(); // which would take the focus from the table
  canvas.onpointermove = scrub;
  canvas.onlostpointercapture = () => {
    isScrubbing = false;
    repaint();
  };
  zoom.onchange = matchMedia("(prefers-color-scheme: dark)").onchange = repaint;
}
