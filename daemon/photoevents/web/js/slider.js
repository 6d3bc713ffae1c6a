// The slider: a preview of coarser or finer events for the range in view, which can then be applied.

import { get, send } from "./api.js";
import { catalog } from "./catalog.js";
import { regroup } from "./corrections.js";
import { byId, element, Recycler, setAttribute, setChildren, setText } from "./dom.js";
import { effectsOf } from "./effects.js";
import { counted } from "./format.js";
import { showFailure } from "./messages.js";
import { repaint, state, update } from "./state.js";
import { settling } from "./util.js";

const slider = byId("slider");
const lines = new Recycler();

const wantPreview = settling(100, async ({ request }, isCurrent) => {
  try {
    const { events: groups } = await get("preview", request);
    const starts = new Map(groups.map((group) => [group.first_photo, group]));
    if (!isCurrent()) return;
    update({ preview: { request, groups, starts } });
    // Only the real plan knows the folders and names. It may have to wait for an import, which the bands needn't.
    const outcome = await send("POST", "regroup", { ...request, dry_run: true });
    if (isCurrent()) update({ preview: { request, groups, starts, outcome } });
  } catch (error) {
    cancelPreview();
    showFailure(error);
  }
});

/** The request for the slider's place and the events in view, or null when there is nothing to preview. */
function wanted() {
  const events = state.inView.filter((event) => event.start);
  if (!slider.valueAsNumber || !events.length) return null;
  const ends = events.map((event) => event.end).sort();
  return { from: events[0].start, to: ends.at(-1), granularity: slider.valueAsNumber };
}

const eventsIn = ({ from, to }) => [...catalog.byId.values()].filter((event) => event.start <= to && event.end >= from);

function changesAnything({ request, groups }) {
  const outline = (events) =>
    events
      .map(({ start, end }) => `${start} ${end}`)
      .sort()
      .join();
  return outline(eventsIn(request)) !== outline(groups);
}

/** Only what the user has been shown is applied. */
const canApply = () =>
  JSON.stringify(state.preview?.request) === JSON.stringify(wanted()) &&
  state.preview.outcome &&
  changesAnything(state.preview);

export const isPreviewing = () => slider.valueAsNumber !== 0;

export function nudgeSlider(steps) {
  slider.stepUp(steps);
  repaint();
}

export function cancelPreview() {
  slider.value = 0;
  update({ preview: null });
}

export function applyPreview() {
  if (!canApply()) return;
  regroup(state.preview);
  cancelPreview();
}

function summary() {
  if (!wanted()) return "No events are in view";
  if (!state.preview) return "Working it out…";
  const { request, groups } = state.preview;
  const events = `${counted(eventsIn(request).length, "event")} in view`;
  return changesAnything(state.preview)
    ? `${events} would become ${groups.length.toLocaleString()}`
    : `No change to the ${events}`;
}

export function paintSlider() {
  const [request, value] = [wanted(), slider.valueAsNumber];
  wantPreview(request && { request, seq: state.status.seq });
  if (!request && state.preview) update({ preview: null });
  setAttribute(slider, "aria-valuetext", value ? `${Math.abs(value)} ${value < 0 ? "coarser" : "finer"}` : "As filed");
  byId("preview").hidden = !value;
  byId("apply").disabled = !canApply();
  if (value) setText(byId("preview-text"), summary());
  const texts = canApply() ? effectsOf(state.preview.outcome) : [];
  setChildren(
    byId("preview-effects"),
    texts.map((text) => lines.take(text, () => element("li", {}, text))),
  );
  lines.finish();
}

export function watchSlider() {
  slider.oninput = repaint;
  slider.onkeydown = ({ key }) => key === "Enter" && applyPreview();
  byId("apply").onclick = applyPreview;
  byId("cancel-preview").onclick = cancelPreview;
  byId("preview").addEventListener("click", () => byId("table").focus()); // the button is about to go
}
