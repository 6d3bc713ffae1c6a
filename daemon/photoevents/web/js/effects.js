// What a correction does to folders and names.

import { counted, fileName } from "./format.js";

const MOST_NAMED = 3;

const foldersOf = (events) => events.filter((event) => !event.snapshots).map((event) => event.folder);
const namesOf = (events) => events.filter((event) => event.named).map((event) => event.name);
export const snapshotsIn = (events) => events.reduce((sum, event) => sum + (event.snapshots ? event.count : 0), 0);
const without = (items, others) => items.filter((item) => !others.includes(item));

export const lostNames = (before, after) => without(namesOf(before), namesOf(after));

function line(title, names) {
  const named = names.slice(0, MOST_NAMED).map((name) => `“${name}”`);
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  return names.length && `${title}: ${named.join(", ")}${more}`;
}

/** A line for each kind of change, given the events before and after. */
export function effectsOf({ before, after }) {
  const dissolved = snapshotsIn(after) - snapshotsIn(before);
  return [
    line("Folders that go", without(foldersOf(before), foldersOf(after)).map(fileName)),
    line("New folders", without(foldersOf(after), foldersOf(before)).map(fileName)),
    dissolved > 0 && `${counted(dissolved, "photo")} would go to Snapshots`,
    line("Names that would be lost", lostNames(before, after)),
  ].filter(Boolean);
}
