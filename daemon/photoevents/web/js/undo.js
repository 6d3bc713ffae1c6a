// Undoing. Each way to it names the action that the user was shown, so that it never takes back another.

import { correct } from "./corrections.js";
import { counted } from "./format.js";
import { showError, showFailure } from "./messages.js";
import { refresh } from "./refresh.js";
import { state } from "./state.js";

function describe({ undone, kept_in: keptIn, kept = [] }) {
  const setAside = ["import", "arrival"].includes(undone) && keptIn && `Files that have no other copy are in ${keptIn}`;
  return [`Undid the ${undone}`, setAside, ...kept].filter(Boolean).join(". ");
}

/** What the bar's button names. */
export const undo = () =>
  state.status.undo ? undoAction(state.status.undo_action) : showError("There is nothing to undo.");

/** Undoing an import takes photos out of the library, which a stray key mustn't do. */
export async function undoAction(action) {
  await refresh().catch(showFailure);
  const { undo: kind, undo_action: last } = state.status;
  if (last > action) return showError(`That can’t be undone before the ${kind} that came after it.`);
  if (last !== action) return showError("That has been undone already.");
  if (kind === "import" && !confirm("Undo the last import? Its photos will be taken out of the library.")) return;
  await correct(["POST", "undo", { action }], describe);
}

export async function takeBackArrival() {
  const { action, files } = state.status.arrival;
  const question = `Take back the last arrival? Its ${counted(files, "file")} will be taken out of the library.`;
  if (confirm(question)) await correct(["POST", "undo", { arrival: true, action }], describe);
}
