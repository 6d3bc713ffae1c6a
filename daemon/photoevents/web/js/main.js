// Starts the page at the newest event.

import { get } from "./api.js";
import { paintBar, watchBar } from "./bar.js";
import { paintBlank, showLockedOut } from "./blank.js";
import { newestEvent, setSummary } from "./catalog.js";
import { watchClicks } from "./clicks.js";
import { byId } from "./dom.js";
import { watchDrags } from "./drag.js";
import { fillIcons } from "./icons.js";
import { watchKeys } from "./keys.js";
import { stayLive } from "./live.js";
import { showEvent } from "./navigation.js";
import { paintNotices } from "./notices.js";
import { paintSelection, watchSelection } from "./selection.js";
import { paintSlider, watchSlider } from "./slider.js";
import { onPaint, paint, state } from "./state.js";
import { paintStrip, watchStrip } from "./strip.js";
import { paintTable } from "./table.js";
import { paintTree, watchTree } from "./tree.js";
import { paintViewer, watchViewer } from "./viewer.js";
import { watchViewport } from "./viewport.js";

const WATCHERS = [
  watchViewport,
  watchClicks,
  watchDrags,
  watchKeys,
  watchTree,
  watchSelection,
  watchSlider,
  watchStrip,
  watchViewer,
  watchBar,
];

async function start() {
  // The status comes first: whatever changes after its `seq` is then caught by the first refresh.
  state.status = await get("status");
  setSummary(await get("outline"));
  const newest = await newestEvent();
  // Those that change the table's size come before it, and those that depend on what it shows come after.
  onPaint(
    paintBar,
    paintBlank,
    paintNotices,
    paintSelection,
    paintTable,
    paintTree,
    paintSlider,
    paintStrip,
    paintViewer,
  );
  for (const watch of WATCHERS) watch();
  paintNotices();
  showEvent(newest);
  paint();
  byId("table").focus();
  stayLive();
}

fillIcons();
start().catch(showLockedOut);
