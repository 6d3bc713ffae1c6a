// The corrections. Each asks the daemon, waits until the page shows the result, and says what was done.

import { send } from "./api.js";
import { catalog, neighbour, UNDATED } from "./catalog.js";
import { lostNames, snapshotsIn } from "./effects.js";
import { counted, fileName, titleOf, whenOf } from "./format.js";
import { partsOf } from "./layout.js";
import { clearError, showDone, showError, showFailure } from "./messages.js";
import { refresh } from "./refresh.js";
import { paint, state, update } from "./state.js";
import { undoAction } from "./undo.js";

const underWay = new Set(); // the requests, so that an impatient second press repeats none

/** Resolves to whether it was made. `request` is [method, path, body], and `describe` is given the reply. */
export async function correct(request, describe) {
  const key = JSON.stringify(request);
  if (underWay.has(key)) return false;
  underWay.add(key);
  clearError();
  update({ working: underWay.size });
  try {
    const reply = await send(...request).finally(() => refresh().catch(showFailure));
    showDone(describe(reply), reply.action && { text: "Undo", run: () => undoAction(reply.action) });
    return true;
  } catch (error) {
    showError(error.message);
    return false;
  } finally {
    underWay.delete(key);
    update({ working: underWay.size });
  }
}

export function startRenaming(event) {
  if (event.id === UNDATED) return;
  state.renaming = event.id;
  paint(); // at once, so that the next key goes into the field
}

export function rename(event, name) {
  const done = name.trim() ? `Renamed to “${name.trim()}”` : "Removed the name";
  return correct(["PATCH", `events/${event.id}`, { name }], () => done);
}

/** `where` is {photo}, {at} or {parts}. The message tells if photos have left their folder for Snapshots. */
function splitEvent(id, where, done) {
  const hadFolder = !catalog.byId.get(id)?.snapshots;
  return correct(["POST", `events/${id}/split`, where], ({ events }) => {
    const small = hadFolder ? snapshotsIn(events) : 0;
    return small ? `${done}. ${counted(small, "photo")} went to Snapshots, too few for a folder` : done;
  });
}

export function split(photo) {
  if (!photo.event || !photo.taken) return showError("An undated photo can’t start an event. Move it to one instead.");
  return splitEvent(photo.event, { photo: photo.id }, `Split at ${fileName(photo.path)}`);
}

export const splitAtPart = (event, part) => splitEvent(event.id, { at: part.start }, `Split at ${whenOf(part, event)}`);

export function splitIntoParts(event) {
  const { length } = partsOf(event);
  if (!length) return showError("This event has no parts. Split it at a photo instead.");
  return splitEvent(event.id, { parts: true }, `Split into ${length} events`);
}

/** With the event before (step -1) or after (step 1). */
export async function merge(event, step) {
  if (event.id === UNDATED) return showError("Undated photos are no event. Move them to one instead.");
  const other = await neighbour(event, step).catch(showFailure);
  if (!other?.start) return showError(`There is no event ${step < 0 ? "before" : "after"} this one.`);
  return correct(["POST", "merge", { events: [event.id, other.id] }], ({ events }) => {
    const lost = lostNames([event, other], events).map((name) => `The name “${name}” is gone`);
    return [`Merged with “${titleOf(other)}”`, ...lost].join(". ");
  });
}

export async function moveSelection(event) {
  if (event.id === UNDATED) return showError("Photos can only be moved to an event.");
  const photos = [...state.selected];
  update({ carrying: false });
  const describe = ({ events, moved, missing }) => {
    const done = `Moved ${counted(moved, "photo")} to`;
    const gone = missing ? `. ${counted(missing, "photo")} had been deleted` : "";
    return `${events.length ? done : "Already in"} “${titleOf(event)}”${gone}`;
  };
  if (await correct(["POST", "move", { photos, event: event.id }], describe)) {
    for (const photo of photos) state.selected.delete(photo);
  }
}

export const regroup = ({ request, groups }) =>
  correct(["POST", "regroup", request], () => `Regrouped into ${counted(groups.length, "event")}`);

/** `how` is the true time of the flag's first photo, {taken}, or a shift, {by}. */
export const shiftClock = (flag, how) =>
  correct(
    ["POST", "shift", { photo: flag.photo, ...how }],
    () => `Corrected the time of ${counted(flag.count, "photo")}`,
  );

export const confirmClock = (flag) =>
  correct(["POST", "shift", { photo: flag.photo, by: "0s" }], () => "Kept the dates as they are");
