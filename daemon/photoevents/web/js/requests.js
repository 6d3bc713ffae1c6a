// One request to the daemon, and what can go wrong with it.

/** `status` is HTTP's, or 0 when there was no answer. */
export class ApiError extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** Resolves to the reply's JSON. `token` is the secret or a session's key. */
export async function request(target, token, options = {}) {
  const headers = token ? { Authorization: `Bearer ${encodeURIComponent(token)}` } : {};
  let response, reply;
  try {
    response = await fetch(target, { ...options, headers });
    reply = await response.json();
  } catch {
    throw new ApiError("Not connected. photoevents doesn’t answer.", 0);
  }
  if (!response.ok) throw Object.assign(new ApiError(reply.error, response.status), { reply });
  return reply;
}
