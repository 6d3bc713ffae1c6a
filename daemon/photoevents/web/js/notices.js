// What the daemon is doing and what needs the user, each with what to do about it.

import { command, withCommands } from "./commands.js";
import { confirmClock, shiftClock } from "./corrections.js";
import { byId, element, Recycler, setAttribute, setChildren, setText } from "./dom.js";
import { counted, fileName, formats, toDate } from "./format.js";
import { icon } from "./icons.js";
import { showFailure } from "./messages.js";
import { showPhoto } from "./navigation.js";
import { state } from "./state.js";

const MOST_LISTED = 100;

const notices = new Recycler(); // by content, so that a poll doesn't close a list or empty a field

const code = (text) => element("code", {}, text);
const strong = (text) => element("strong", {}, text);
const notice = (kind, name, ...content) => element("div", { class: `notice ${kind}` }, name && icon(name), ...content);

function disconnected(isRefused) {
  const advice = isRefused
    ? " The secret has been renewed, or another program has this port. Get the new address with "
    : " This page reconnects once photoevents runs again. Start the service, or use ";
  return notice("serious", "warning", element("p", {}, strong("Not connected."), advice, command("open")));
}

const paused = (reason) => notice("serious", "pause", element("p", {}, strong("Paused. "), ...withCommands(reason)));

const warning = (text) => notice("", "warning", element("p", {}, ...withCommands(text)));

/** Files with their reasons, of `count` in all. */
function fileList(files, count) {
  const item = ({ path, reason, incomplete }) => {
    const advice = incomplete ? ["To file it as it is: ", command("import", "--incomplete", path)] : [];
    return element("li", {}, code(path), ": ", ...withCommands(reason), element("div", {}, ...advice));
  };
  const listed = files.slice(0, MOST_LISTED);
  const rest = count > listed.length && element("li", {}, `and ${(count - listed.length).toLocaleString()} more`);
  return element("ul", {}, ...listed.map(item), rest);
}

function heldBack({ count, files }) {
  const summary = element("summary", {}, strong(`${counted(count, "file")} held back.`), " See why, and what to do");
  const advice =
    "They are left where they are, and tried again when they change. Copy a cut-off file again if you can.";
  return notice("", "warning", element("details", {}, summary, element("p", {}, advice), fileList(files, count)));
}

function card({ path, state: verdict, summary, left }) {
  const words = [strong(`Card ${fileName(path)}: `), ...withCommands(summary)];
  const content = left.length
    ? element("details", {}, element("summary", {}, ...words, " See what stays on it"), fileList(left, left.length))
    : element("p", {}, ...words);
  return notice({ safe: "good", unsafe: "serious" }[verdict] ?? "plain", "card", content);
}

function wrongClock(flag) {
  const dates = formats.date.formatRange(toDate(flag.from), toDate(flag.to));
  const headline = strong(`The clock of ${flag.camera ?? "a camera"} ${flag.problem}.`);
  const show = element("button", { type: "button", onclick: () => showPhoto(flag.photo).catch(showFailure) }, "Show");
  const input = element("input", { type: "datetime-local", required: "" });
  const onsubmit = (submission) => {
    submission.preventDefault();
    shiftClock(flag, flag.by ? { by: flag.by } : { taken: input.value });
  };
  const isRight = element("button", { type: "button", onclick: () => confirmClock(flag) }, "The clock is right");
  const label = !flag.by && element("label", {}, "The first was really taken ", input);
  return notice(
    "",
    "clock",
    element("p", {}, headline, ` It dated ${counted(flag.count, "photo")} to ${dates}.`),
    element(
      "form",
      { onsubmit },
      show,
      label,
      element("button", { class: "primary" }, flag.by ? `Shift by ${flag.by}` : "Correct"),
      isRight,
    ),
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
  if (!state.connected) return [shown(disconnected, state.isRefused)];
  return [
    status.paused && shown(paused, status.paused),
    ...status.warnings.map((text) => shown(warning, text)),
    ...status.cards.map((verdict) => shown(card, verdict)),
    status.held && shown(heldBack, { count: status.held, files: status.held_files.slice(0, MOST_LISTED) }),
    ...status.wrong_clocks.map((flag) => shown(wrongClock, flag)),
    !status.paused && (status.progress || status.pending) && paintProgress(status),
  ];
}

export function paintNotices() {
  setChildren(byId("notices"), [...new Set(current(state.status))].filter(Boolean));
  notices.finish();
}
