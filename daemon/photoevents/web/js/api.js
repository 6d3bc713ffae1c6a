// Asking the daemon's routes, across its restarts.

import { request } from "./requests.js";
import { resumeSession, session } from "./session.js";

async function ask(target, options) {
  const { key } = session;
  try {
    return await request(target, key, options);
  } catch (error) {
    if (error.status !== 401) throw error;
  }
  if (session.key === key) await resumeSession();
  return request(target, session.key, options); // a refused request has done nothing, so it is safe to repeat
}

export const get = (path, query = {}) => ask(`/v1/${path}?${new URLSearchParams(query)}`);

/** The same for what may have gone, which then gives null. */
export const getIfThere = (path, query) =>
  get(path, query).catch((error) => (error.status === 404 ? null : Promise.reject(error)));

export const send = (method, path, body = {}) => ask(`/v1/${path}`, { method, body: JSON.stringify(body) });

/** For images, videos and streams, which can't send a header. */
export const address = (path, query) => `/v1/${path}?${new URLSearchParams({ ...query, token: session.key })}`;
