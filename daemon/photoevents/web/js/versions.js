// A photo's versions: its original, its raw file, its edits and its copies.

import { extension } from "./format.js";

// Each version is {path, checksum, kind, role}, and the lead file is the first.

const ROLES = { edit: "Edit", copy: "Copy" };
const KINDS = { raw: "Raw", video: "Video" };

export const leadOf = (photo) => photo.versions[0];

export const isVideo = (version) => version.kind === "video";

const wordFor = ({ role, kind }) => ROLES[role] ?? KINDS[kind] ?? "Original";

/** For a button: a word, with a number where several versions have that word. */
export function nameOf(version, versions) {
  const alike = versions.filter((other) => wordFor(other) === wordFor(version));
  return alike.length > 1 ? `${wordFor(version)} ${alike.indexOf(version) + 1}` : wordFor(version);
}

/** What a tile says of the photo's other files. */
export function badgeOf(photo) {
  const { versions } = photo;
  const kinds = [...new Set([photo.path, ...photo.companions].map(extension))];
  if (versions.some(({ role }) => role === "edit")) return "Edited";
  const isToldByKinds = new Set(versions.map(({ path }) => extension(path))).size === versions.length;
  if (!isToldByKinds || versions.some(({ role }) => role === "copy")) return `${versions.length} versions`;
  return photo.companions.length ? kinds.join(" + ") : "";
}
