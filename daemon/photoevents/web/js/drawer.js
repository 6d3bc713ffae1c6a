// In a narrow window the tree is a drawer. A sheet lies over all else while it is open, and a tap there only closes it.

import { byId } from "./dom.js";
import { repaint } from "./state.js";

const button = byId("show-tree");

const isOpen = () => button.ariaExpanded === "true";

export function setDrawer(open) {
  const wasOpen = isOpen();
  button.ariaExpanded = open;
  byId("side").classList.toggle("open", open);
  byId("scrim").hidden = !open;
  if (open || wasOpen) byId(open ? "tree" : "table").focus();
  repaint();
}

export function watchDrawer() {
  button.onclick = () => setDrawer(!isOpen());
  byId("scrim").onclick = () => setDrawer(false);
}
