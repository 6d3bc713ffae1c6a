// Staying up to date. The stream tells of changes at once; progress and held-back files have to be polled.

import { address } from "./api.js";
import { isSayingSomething, showDone, showFailure } from "./messages.js";
import { showNewest } from "./navigation.js";
import { refresh } from "./refresh.js";
import { state } from "./state.js";

const [IDLE_MILLISECONDS, BUSY_MILLISECONDS, REST_MILLISECONDS] = [2000, 500, 150];

let stream = null;
let woken = false;
let endWait = () => {};

function wake() {
  woken = true;
  endWait();
}

const wait = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Until the next poll is due, or `wake` is called. A hidden tab doesn't poll. */
function sleep() {
  const isBusy = state.connected && (state.status.progress || state.status.pending);
  return new Promise((resolve) => {
    endWait = resolve;
    if (!document.hidden) setTimeout(resolve, isBusy ? BUSY_MILLISECONDS : IDLE_MILLISECONDS);
  });
}

/** A hidden tab lets go of its stream, since all tabs share the browser's six connections. */
function tendStream() {
  const isWanted = state.connected && !document.hidden;
  if (!isWanted) closeStream();
  else if (!stream) {
    stream = new EventSource(address("changes", { since: state.status.seq }));
    stream.onmessage = wake;
    stream.onerror = closeStream; // the browser would try again with a key that a restart has ended
    stream.onopen = () => stream.addEventListener("error", wake);
  }
}

function closeStream() {
  stream?.close();
  stream = null;
}

async function check() {
  const gained = await refresh({ everything: !state.connected });
  if (gained > 0 && !isSayingSomething() && !state.status.pending) {
    showDone("New photos were filed", { text: "Show the newest", run: showNewest });
  }
}

export async function stayLive() {
  document.addEventListener("visibilitychange", wake);
  for (;;) {
    tendStream();
    if (!woken) await sleep();
    woken = false;
    await check().catch(showFailure);
    await wait(REST_MILLISECONDS); // an import's changes come in floods
  }
}
