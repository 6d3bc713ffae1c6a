// What stands in for the table when there is nothing to show.

import { get } from "./api.js";
import { byId, element } from "./dom.js";
import { icon } from "./icons.js";
import { showFailure } from "./messages.js";
import { state } from "./state.js";

const blank = byId("blank");
let isExplained = false;

const line = (...content) => element("p", {}, ...content);
const code = (text) => element("code", {}, text);

function show(name, title, ...lines) {
  blank.replaceChildren(icon(name), element("h2", {}, title), ...lines.filter(Boolean));
}

/** For a page that couldn't start. */
export function showLockedOut(error) {
  if (error.status !== 401) show("warning", "The library can’t be read", line(error.message));
  else {
    const advice = line("Run ", code("photoevents open"), " and use the whole address that it prints.");
    show("lock", "This address lacks its secret", advice, line("The secret changes whenever photoevents restarts."));
  }
  blank.hidden = false;
  document.body.classList.add("locked");
}

async function explainEmpty() {
  const { inboxes, watched } = await get("inboxes");
  const folders = inboxes.map((path) => line(element("code", { class: "folder" }, path)));
  show(
    "folder",
    "No photos yet",
    folders.length && line(watched ? "Drop photos into" : "Once the service runs, drop photos into"),
    ...folders,
    watched
      ? line("They will appear here, sorted into events.")
      : line("To start it, stop this command and use ", code("photoevents run"), "."),
    line("Or copy a card once with ", code("photoevents import FOLDER"), "."),
  );
}

export function paintBlank() {
  blank.hidden = state.status.photos > 0;
  document.body.classList.toggle("empty", !blank.hidden);
  if (blank.hidden || isExplained) return;
  isExplained = true;
  explainEmpty().catch(showFailure);
}
