// Asking the daemon, with the secret from the address that `photoevents open` printed.

const secret = takeSecret();

/** Out of the address bar, where a screenshot or a bookmark would keep it, and into this tab's storage. */
function takeSecret() {
  const given = new URLSearchParams(location.search).get("token");
  try {
    if (given) sessionStorage.setItem("token", given);
    history.replaceState(null, "", "/");
    return sessionStorage.getItem("token") ?? "";
  } catch {
    return given ?? ""; // storage is turned off, so a reload needs the address as it is
  }
}

/** `status` is 0 when there was no answer. */
class ApiError extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

async function ask(target, options = {}) {
  let response, reply;
  try {
    response = await fetch(target, { ...options, headers: { Authorization: `Bearer ${encodeURIComponent(secret)}` } });
    reply = await response.json();
  } catch {
    throw new ApiError("photoevents doesn’t answer. Run “photoevents open” again.", 0);
  }
  if (!response.ok) throw new ApiError(reply.error, response.status);
  return reply;
}

export const get = (path, query = {}) => ask(`/v1/${path}?${new URLSearchParams(query)}`);

export const send = (method, path, body = {}) => ask(`/v1/${path}`, { method, body: JSON.stringify(body) });

/** For images and streams, which can't send a header. */
export const address = (path, query) => `/v1/${path}?${new URLSearchParams({ ...query, token: secret })}`;
