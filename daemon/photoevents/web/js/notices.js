// What the daemon is doing and what needs the user, each with what to do about it.

import { shiftClock } from "./corrections.js";
import { byId, element, Recycler, setAttribute, setChildren, setText } from "./dom.js";
import { counted, formats, toDate } from "./format.js";
import { icon } from "./icons.js";
import { showFailure } from "./messages.js";
import { showPhoto } from "./navigation.js";
import { state } from "./state.js";

const MOST_LISTED = 100;

const notices = new Recycler(); // by content, so that a poll doesn't close a list or empty a field

const code = (text) => element("code", {}, text);
const strong = (text) => element("strong", {}, text);
const notice = (kind, name, ...content) => element("div", { class: `notice ${kind}` }, name && icon(name), ...content);

function disconnected() {
  const advice = [" photoevents has stopped. Run ", code("photoevents open"), " for a new address."];
  return notice("serious", "warning", element("p", {}, strong("Not connected."), ...advice));
}

const paused = (reason) => notice("serious", "pause", element("p", {}, strong("Paused. "), reason));

const warning = (text) => notice("", "warning", element("p", {}, text));

function heldBack({ count, files }) {
  const items = files.map(({ path, reason }) => element("li", {}, code(path), `: ${reason}`));
  const advice = element(
    "p",
    {},
    "They are left where they are, and tried again when they change. Copy a cut-off file again, or file it as it is with ",
    code("photoevents import --incomplete FILE"),
    ".",
  );
  const summary = element("summary", {}, strong(`${counted(count, "file")} held back.`), " See why, and what to do");
  const rest = count > files.length && element("li", {}, `and ${(count - files.length).toLocaleString()} more`);
  return notice("", "warning", element("details", {}, summary, advice, element("ul", {}, ...items, rest)));
}

function wrongClock(flag) {
  const dates = formats.date.formatRange(toDate(flag.from), toDate(flag.to));
  const headline = strong(`The clock of ${flag.camera ?? "a camera"} ${flag.problem}.`);
  const show = element("button", { type: "button", onclick: () => showPhoto(flag.photo).catch(showFailure) }, "Show");
  const input = element("input", { type: "datetime-local", required: "" });
  const onsubmit = (submission) => {
    submission.preventDefault();
    shiftClock(flag, input.value);
  };
  const label = element("label", {}, "The first was really taken ", input);
  return notice(
    "",
    "clock",
    element("p", {}, headline, ` It dated ${counted(flag.count, "photo")} to ${dates}.`),
    element("form", { onsubmit }, show, label, element("button", { class: "primary" }, "Correct")),
  );
}

/** Its numbers change all the time, so screen readers aren't told of each. */
function paintProgress({ progress, pending }) {
  const make = () =>
    notice("progress", null, element("p", { "aria-live": "off" }), element("progress", { "aria-label": "Progress" }));
  const node = notices.take("progress", make);
  const [text, bar] = node.children;
  const share = progress && `${progress.what} ${progress.done.toLocaleString()} of ${counted(progress.total, "file")}`;
  setText(text, share ?? `Filing ${counted(pending, "file")}`);
  setAttribute(bar, "value", progress && progress.done / Math.max(progress.total, 1));
  return node;
}

function current(status) {
  const shown = (make, content) => notices.take(JSON.stringify([make.name, content]), () => make(content));
  if (!state.connected) return [shown(disconnected)];
  return [
    status.paused && shown(paused, status.paused),
    ...status.warnings.map((text) => shown(warning, text)),
    status.held && shown(heldBack, { count: status.held, files: status.held_files.slice(0, MOST_LISTED) }),
    ...status.wrong_clocks.map((flag) => shown(wrongClock, flag)),
    !status.paused && (status.progress || status.pending) && paintProgress(status),
  ];
}

export function paintNotices() {
  setChildren(byId("notices"), [...new Set(current(state.status))].filter(Boolean));
  notices.finish();
}
