// The commands that the page advises, written so that they reach this library when pasted into a shell.

import { element } from "./dom.js";
import { session } from "./session.js";

const PLAIN = /^[\p{L}\p{N}_@%+=:,./-]+$/u;
const UNPRINTABLE = /[\x00-\x1f\x7f\udc80-\udcff]/gu; // the surrogates stand for bytes that aren't UTF-8

function quoted(word) {
  if (PLAIN.test(word)) return word;
  const asEscape = (sign) => `'$'\\x${(sign.charCodeAt(0) & 0xff).toString(16).padStart(2, "0")}''`;
  return `'${word.replaceAll("'", "'\\''").replace(UNPRINTABLE, asEscape)}'`;
}

const code = (text) => element("code", { class: "command", dir: "ltr" }, text);

export const command = (...words) => code(["photoevents", ...words, ...session.options].map(quoted).join(" "));

/** A message of the daemon's as nodes. It puts commands between backticks, mostly without our options. */
export function withCommands(message) {
  return message.split(/`([^`]+)`/).map((part, index) => {
    if (index % 2 === 0) return part;
    const lacksOptions = part.startsWith("photoevents ") && !/ --(library|config) /.test(part);
    return code(lacksOptions ? [part, ...session.options.map(quoted)].join(" ") : part);
  });
}
