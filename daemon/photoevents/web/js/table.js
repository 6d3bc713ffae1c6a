// Painting the light table. Only the labels and tiles on or near the screen exist.

import { loadYear } from "./catalog.js";
import { byId, element, Recycler, setAttribute, setChildren, setPixels, setVariable } from "./dom.js";
import { colourOf, titleOf } from "./format.js";
import { Label } from "./label.js";
import { inReadingOrder } from "./layout.js";
import { showFailure } from "./messages.js";
import { photoAt, want } from "./pages.js";
import { PartHeading } from "./part-heading.js";
import { wantPictures } from "./pictures.js";
import { state } from "./state.js";
import { Tile } from "./tile.js";
import { range } from "./util.js";
import { layout, view } from "./viewport.js";

const BEYOND = 300; // pixels painted above and below the screen

const [table, sheet] = [byId("table"), byId("sheet")];
const [sections, headings, tiles] = [new Recycler(), new Recycler(), new Recycler()];

export function paintTable() {
  const laidOut = layout();
  const { top, bottom } = view();
  const near = laidOut.between(top - BEYOND, bottom + BEYOND);
  // The event being renamed and the cursor's photo stay, wherever they are, because they hold the focus.
  const held = [state.renaming, state.cursor?.event].map((id) => laidOut.blockOf(id)).filter(Boolean);
  const blocks = [...new Set([...near, ...held])].filter((block) => block.event);
  blocks.sort(inReadingOrder);
  const painted = blocks.map((block) => paintBlock(laidOut, block));
  setChildren(
    sheet,
    painted.map(({ node }) => node),
  );
  for (const recycler of [sections, headings, tiles]) recycler.finish();

  state.inView = laidOut.between(top + 20, bottom - 20).flatMap((block) => block.event ?? []);
  setAttribute(table, "aria-activedescendant", sheet.querySelector(".cursor")?.id);
  table.classList.toggle("narrow", laidOut.isNarrow);
  table.classList.toggle("selecting", state.selected.size > 0);
  table.classList.toggle("moving", state.dragging || state.carrying);
  fetchMissing(
    laidOut,
    near,
    painted.flatMap(({ shown }) => shown),
  );
}

function fetchMissing(laidOut, blocks, shown) {
  const { top, bottom } = view();
  const isHidden = ({ place }) => laidOut.topOf(place) > bottom || laidOut.topOf(place) + laidOut.stepY < top;
  shown.sort((a, b) => isHidden(a) - isHidden(b));
  want(shown.map((tile) => tile.place));
  wantPictures(shown);
  if (state.connected) for (const { event, year } of blocks) if (!event) loadYear(year).catch(showFailure);
}

function newSection(event) {
  const [label, row] = [new Label(), element("div", { role: "row" })];
  return {
    label,
    row,
    node: element("div", { class: "event", role: "rowgroup", "data-event": event.id }, label.node, row),
  };
}

function paintBlock(laidOut, block) {
  const { event, left, width, height } = block;
  const { node, label, row } = sections.take(event.id, () => newSection(event));
  setPixels(node, { top: block.top - view().base, left, width, height, "--label-height": block.label });
  setVariable(node, "--colour", colourOf(event));
  node.classList.toggle("quiet", Boolean(event.snapshots));
  node.classList.toggle("undated", !event.start);
  node.classList.toggle("target", state.dropTarget === event.id);
  setAttribute(node, "aria-label", titleOf(event));
  label.paint(event);
  const shown = indicesOf(laidOut, block).map((index) => paintTile(laidOut, block, index));
  setChildren(
    row,
    [...paintHeadings(block), ...shown].map((child) => child.node),
  );
  return { node, shown };
}

function paintHeadings(block) {
  const { top, bottom } = view();
  const isNear = (run) => block.top + run.top > top - BEYOND && block.top + run.top < bottom + BEYOND;
  return block.runs
    .filter((run) => run.part && isNear(run))
    .map((run) => {
      const heading = headings.take(`${block.event.id}-${run.first}`, () => new PartHeading());
      heading.paint(block.event, run);
      return heading;
    });
}

function indicesOf(laidOut, block) {
  const { top, bottom } = view();
  const indices = new Set(range(...laidOut.indices(block, top - BEYOND, bottom + BEYOND)));
  if (state.cursor?.event === block.event.id) indices.add(Math.min(state.cursor.index, block.event.count - 1));
  return [...indices].sort((a, b) => a - b);
}

function paintTile(laidOut, block, index) {
  const place = { event: block.event.id, index };
  const photo = photoAt(place);
  const key = photo?.id ?? `${place.event}-${index}`; // by photo, so that one that moves keeps its picture
  const tile = tiles.take(key, () => new Tile(key));
  tile.paint(place, photo, laidOut.corner(block, index));
  return tile;
}
