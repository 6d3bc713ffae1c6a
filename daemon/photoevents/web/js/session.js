// Trading the secret for a key that lasts until the daemon stops. api/sessions.py is the other half.
//
// The browser keeps the secret for this address, so a bookmark or a second tab needs none of its own.

import { ApiError, request } from "./requests.js";

/** `options` are the words that lead a command to this library. */
export const session = { key: "", challenge: "", answer: "", options: [] };

let secret = "";
let resuming = null;

/** Browsers throw where the user has turned storage off. */
function withStorage(use) {
  try {
    return use(localStorage) ?? true;
  } catch {
    return false;
  }
}

async function trade(offered) {
  Object.assign(session, await request("/v1/sessions", offered, { method: "POST" }));
  secret = offered;
}

/** With the secret in the address, or else with the kept one. A wrong one in the address doesn't replace that. */
export async function startSession() {
  const given = new URLSearchParams(location.search).get("token") ?? "";
  const kept = withStorage((storage) => storage.getItem("secret") ?? "") || "";
  try {
    await trade(given || kept);
  } catch (error) {
    session.options = error.reply?.options ?? []; // for the advice on how to get in
    if (!given || !kept) throw error;
    await trade(kept);
  }
  const isKept = withStorage((storage) => storage.setItem("secret", secret));
  if (isKept) history.replaceState(history.state, "", "/"); // where a screenshot won't show it
}

async function resume() {
  const { answer } = await request(`/proof?challenge=${session.challenge}`);
  if (answer !== session.answer) throw new ApiError("Not connected. This page’s secret is no longer valid.", 401);
  await trade(secret);
}

/** Get a new key after a restart. Whatever has the port now must first prove that it knows the secret already. */
export function resumeSession() {
  resuming ??= resume().finally(() => (resuming = null));
  return resuming;
}
