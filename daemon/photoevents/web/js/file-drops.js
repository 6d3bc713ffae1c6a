// Files that are dropped on the page. The browser would leave the page to show them.

import { showError } from "./messages.js";
import { state } from "./state.js";

const hasFiles = (drag) => drag.dataTransfer.types.includes("Files");

export function watchFileDrops() {
  addEventListener("dragover", (drag) => hasFiles(drag) && drag.preventDefault());
  addEventListener("drop", (drop) => {
    if (!hasFiles(drop)) return;
    drop.preventDefault();
    const [inbox] = state.status.inboxes;
    const advice = inbox ? `Copy them into ${inbox}.` : "Use `photoevents import FOLDER`.";
    showError(`This page takes no files. ${advice}`);
  });
}
