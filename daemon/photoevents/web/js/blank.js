// What stands in for the table when there is nothing to show.

import { get } from "./api.js";
import { catalog, UNDATED } from "./catalog.js";
import { command, withCommands } from "./commands.js";
import { byId, element } from "./dom.js";
import { icon } from "./icons.js";
import { showFailure } from "./messages.js";

const blank = byId("blank");
let isExplained = false;

const line = (...content) => element("p", {}, ...content);

function show(name, title, ...lines) {
  blank.replaceChildren(icon(name), element("h2", {}, title), ...lines.filter(Boolean));
}

/** For a page that couldn't start. */
export function showLockedOut(error) {
  const advice = line(...withCommands(error.message));
  if (error.status === 401) show("lock", "This address lacks its secret", advice);
  else show("warning", "The library can’t be read", advice);
  blank.hidden = false;
  document.body.classList.add("locked");
}

async function explainEmpty() {
  const { inboxes, watched } = await get("inboxes");
  const folders = inboxes.map((path) => line(element("code", { class: "folder" }, path)));
  show(
    "folder",
    "No photos yet",
    folders.length &&
      line(watched ? "Use your file manager to copy photos into" : "Once the service runs, copy photos into"),
    ...folders,
    watched
      ? line("They will appear here, sorted into events.")
      : line("To start it, stop this command and use ", command("run"), "."),
    line("Or copy a card once with ", command("import", "FOLDER"), "."),
  );
}

export function paintBlank() {
  blank.hidden = catalog.years.length > 0 || catalog.byId.has(UNDATED);
  document.body.classList.toggle("empty", !blank.hidden);
  if (blank.hidden || isExplained) return;
  isExplained = true;
  explainEmpty().catch(showFailure);
}
