// The tree as a flat list: years, their events, and each month's snapshots folded into one branch.

import { catalog, UNDATED } from "./catalog.js";
import { formats, shortDateOf, shortTitleOf, toDate, yearOf } from "./format.js";

export const yearKey = (event) => `year-${yearOf(event.start)}`;
export const monthKey = (event) => `month-${event.start.slice(0, 7)}`;
export const eventKey = (event) => `event-${event.id}`;

const leaf = (event) => ({ key: eventKey(event), event, count: event.count });

/** The rows under the open branches, each with its `level`, its `parent` and its place among its siblings. */
export function treeRows(isOpen) {
  const years = catalog.years.map(({ year, photos }) => ({
    key: `year-${year}`,
    year,
    count: photos,
    children: () => branchesOf(catalog.loaded.get(year) ?? []),
  }));
  const undated = catalog.byId.has(UNDATED) ? [leaf(catalog.byId.get(UNDATED))] : [];
  const flatten = (nodes, level, parent) =>
    nodes.flatMap((node, index) => {
      const row = { ...node, level, parent, position: index + 1, siblings: nodes.length };
      return node.children && isOpen(node.key) ? [row, ...flatten(node.children(), level + 1, node.key)] : [row];
    });
  return flatten([...years, ...undated], 1, null);
}

function branchesOf(events) {
  const nodes = new Map();
  for (const event of events) {
    if (!event.snapshots) {
      nodes.set(eventKey(event), leaf(event));
      continue;
    }
    const [key, members] = [monthKey(event), []];
    if (!nodes.has(key)) nodes.set(key, { key, members, count: 0, children: () => members.map(leaf) });
    nodes.get(key).members.push(event);
    nodes.get(key).count += event.count;
  }
  return [...nodes.values()];
}

/** A row's [name, date]. Worked out only for the rows on screen, since dates are slow to format. */
export function wordsOf({ event, year, members }) {
  if (event) return [shortTitleOf(event), shortDateOf(event)];
  return members ? ["Snapshots", formats.month.format(toDate(members[0].start))] : [String(year), ""];
}
