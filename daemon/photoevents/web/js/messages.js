// Short messages over the table: what was done, and what went wrong.

import { withCommands } from "./commands.js";
import { byId, element } from "./dom.js";
import { icon } from "./icons.js";
import { update } from "./state.js";

const SHOWN_MILLISECONDS = 7000;
const CAN_POINT = matchMedia("(hover: hover)");

const [toast, alert] = [byId("toast"), byId("alert")];
let timer = 0;

/** `action` is a button's {text, run}. */
export function showDone(text, action) {
  const onclick = () => {
    toast.replaceChildren();
    byId("table").focus();
    action.run();
  };
  const button = action && element("button", { onclick }, action.text);
  toast.replaceChildren(element("div", { class: "pill" }, element("span", {}, text), button));
  clearTimeout(timer);
  timer = setTimeout(fade, SHOWN_MILLISECONDS);
}

/** Not from under the pointer, which would then press whatever lies behind. */
function fade() {
  if (CAN_POINT.matches && toast.querySelector(":hover")) timer = setTimeout(fade, SHOWN_MILLISECONDS);
  else toast.replaceChildren();
}

export const isSayingSomething = () => toast.hasChildNodes();

/** It stays until it is dismissed, or the next correction starts. */
export function showError(text) {
  const dismiss = element("button", { class: "icon", "aria-label": "Dismiss", onclick: clearError }, icon("close"));
  const words = element("span", {}, ...withCommands(text));
  toast.replaceChildren();
  alert.replaceChildren(element("div", { class: "pill error" }, icon("warning"), words, dismiss));
}

export function clearError() {
  alert.replaceChildren();
}

/** For a read. A daemon that doesn't answer has a notice of its own. */
export function showFailure(error) {
  if ([0, 401].includes(error.status)) update({ connected: false, isRefused: error.status === 401 });
  else showError(error.message);
  if (error.status === undefined) console.error(error);
}
