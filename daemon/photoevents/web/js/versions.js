// A photo's versions: its original, its raw file, its edits and its copies.

import { extension, fileName } from "./format.js";

const VIDEOS = /^(MP4|M4V|MOV|QT|3GP|3G2|AVI|MTS|M2TS|M2T|MKV|WEBM|WMV|ASF|MPG|MPEG|VOB|FLV|MXF|INSV|360)$/;
const ROLES = { original: "Original", raw: "Raw", edit: "Edit", copy: "Copy", motion: "Live" };

/** Each is {path, checksum, role}, and the lead file is the first. */
export const versionsOf = (photo) => photo.versions ?? [{ path: photo.path, checksum: photo.checksum }];

export const isVideo = (version) => VIDEOS.test(extension(version.path));

/** For a button: its role, with a number where several have that role. */
export function nameOf(version, versions) {
  const alike = versions.filter(({ role }) => role === version.role);
  const role = ROLES[version.role] ?? fileName(version.path);
  return alike.length > 1 ? `${role} ${alike.indexOf(version) + 1}` : role;
}

/** What a tile says of the photo's other files. */
export function badgeOf(photo) {
  const versions = versionsOf(photo);
  const kinds = [...new Set([photo.path, ...photo.companions].map(extension))];
  if (versions.some(({ role }) => role === "edit")) return "Edited";
  if (versions.some(({ role }) => role === "copy")) return `${versions.length} versions`;
  return photo.companions.length ? kinds.join(" + ") : "";
}
