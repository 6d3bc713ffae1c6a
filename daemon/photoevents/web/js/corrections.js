// The corrections. Each asks the daemon, waits until the page shows the result, and says what was done.

import { send } from "./api.js";
import { neighbour, UNDATED } from "./catalog.js";
import { counted, fileName, titleOf } from "./format.js";
import { clearError, showDone, showError, showFailure } from "./messages.js";
import { refresh } from "./refresh.js";
import { paint, state, update } from "./state.js";

/** Resolves to whether it was made. `describe` is given the reply. */
async function correct(request, describe, { undoable = true } = {}) {
  clearError();
  update({ working: state.working + 1 });
  try {
    const reply = await send(...request);
    await refresh().catch(showFailure);
    showDone(describe(reply), undoable && { text: "Undo", run: undo });
    return true;
  } catch (error) {
    showError(error.message);
    return false;
  } finally {
    update({ working: state.working - 1 });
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

export function split(photo) {
  if (!photo.event || !photo.taken) return showError("An undated photo can’t start an event. Move it to one instead.");
  return correct(
    ["POST", `events/${photo.event}/split`, { photo: photo.id }],
    () => `Split at ${fileName(photo.path)}`,
  );
}

/** With the event before (step -1) or after (step 1). */
export async function merge(event, step) {
  if (event.id === UNDATED) return showError("Undated photos are no event. Move them to one instead.");
  const other = await neighbour(event, step).catch(showFailure);
  if (!other?.start) return showError(`There is no event ${step < 0 ? "before" : "after"} this one.`);
  return correct(["POST", "merge", { events: [event.id, other.id] }], () => `Merged with “${titleOf(other)}”`);
}

export async function moveSelection(event) {
  if (event.id === UNDATED) return showError("Photos can only be moved to an event.");
  const photos = [...state.selected];
  update({ carrying: false });
  const done = `Moved ${counted(photos.length, "photo")} to “${titleOf(event)}”`;
  const describe = ({ events }) => (events.length ? done : `Already in “${titleOf(event)}”`);
  if (await correct(["POST", "move", { photos, event: event.id }], describe)) {
    for (const photo of photos) state.selected.delete(photo);
  }
}

export const regroup = ({ request, groups }) =>
  correct(["POST", "regroup", request], () => `Regrouped into ${counted(groups.length, "event")}`);

export const shiftClock = (flag, taken) =>
  correct(
    ["POST", "shift", { photo: flag.photo, taken }],
    () => `Corrected the time of ${counted(flag.count, "photo")}`,
  );

export async function undo() {
  // Undoing an import takes photos out of the library, which a stray key mustn't do.
  await refresh().catch(showFailure);
  const question = "Undo the last import? Its photos will be taken out of the library.";
  if (state.status.undo === "import" && !confirm(question)) return;
  const describe = ({ undone, kept_in: keptIn }) =>
    `Undid the ${undone}${undone === "import" && keptIn ? `. Files that have no other copy are in ${keptIn}` : ""}`;
  await correct(["POST", "undo"], describe, { undoable: false });
}
