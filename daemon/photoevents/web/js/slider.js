// The slider: a preview of coarser or finer events for the range in view, which can then be applied.

import { get } from "./api.js";
import { catalog } from "./catalog.js";
import { regroup } from "./corrections.js";
import { byId, element, Recycler, setAttribute, setChildren, setText } from "./dom.js";
import { counted, fileName } from "./format.js";
import { showFailure } from "./messages.js";
import { repaint, state, update } from "./state.js";
import { settling } from "./util.js";

const MOST_NAMED = 3;

const slider = byId("slider");
const lines = new Recycler();

const wantPreview = settling(100, async ({ request }, isCurrent) => {
  try {
    const { events: groups, lost_names: lostNames = [] } = await get("preview", request);
    const starts = new Map(groups.map((group) => [group.first_photo, group]));
    if (isCurrent()) update({ preview: { request, groups, starts, lostNames } });
  } catch (error) {
    cancelPreview();
    showFailure(error);
  }
});

/** The request for the slider's place and the events in view, or null when there is nothing to preview. */
function wanted() {
  const events = state.inView.filter((event) => event.start);
  if (!slider.valueAsNumber || !events.length) return null;
  return {
    from: events[0].start,
    to: events
      .map((event) => event.end)
      .sort()
      .at(-1),
    granularity: slider.valueAsNumber,
  };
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
  JSON.stringify(state.preview?.request) === JSON.stringify(wanted()) && changesAnything(state.preview);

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

function listed(names) {
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  return (
    names
      .slice(0, MOST_NAMED)
      .map((name) => `“${name}”`)
      .join(", ") + more
  );
}

/** What applying would do to folders and names, a line for each kind of change. */
function effects({ request, groups, lostNames }) {
  const foldersOf = (events) => events.filter((event) => !event.snapshots).map((event) => event.folder);
  const [before, after] = [eventsIn(request), groups].map(foldersOf);
  const only = (folders, others) => folders.filter((folder) => !others.includes(folder)).map(fileName);
  const [gone, made] = [only(before, after), only(after, before)];
  const dissolved = groups.filter((group) => group.snapshots).reduce((sum, group) => sum + group.from_folders, 0);
  return [
    gone.length && `Folders that go: ${listed(gone)}`,
    made.length && `New folders: ${listed(made)}`,
    dissolved && `${counted(dissolved, "photo")} would go to Snapshots`,
    lostNames.length && `Names that would be lost: ${listed(lostNames)}`,
  ].filter(Boolean);
}

export function paintSlider() {
  const [request, value] = [wanted(), slider.valueAsNumber];
  wantPreview(request && { request, seq: state.status.seq });
  if (!request && state.preview) update({ preview: null });
  setAttribute(slider, "aria-valuetext", value ? `${Math.abs(value)} ${value < 0 ? "coarser" : "finer"}` : "As filed");
  byId("preview").hidden = !value;
  byId("apply").disabled = !canApply();
  if (value) setText(byId("preview-text"), summary());
  const texts = canApply() && state.preview.groups[0].folder ? effects(state.preview) : [];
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
