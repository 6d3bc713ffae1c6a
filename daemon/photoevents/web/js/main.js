// Starts the page: where it was before a reload, or else at the newest event.

import { get } from "./api.js";
import { paintBar, watchBar } from "./bar.js";
import { paintBlank, showLockedOut } from "./blank.js";
import { setSummary } from "./catalog.js";
import { watchClicks } from "./clicks.js";
import { byId } from "./dom.js";
import { watchDrags } from "./drag.js";
import { watchDrawer } from "./drawer.js";
import { watchFileDrops } from "./file-drops.js";
import { paintHistory, restorePlace, watchHistory } from "./history.js";
import { fillIcons } from "./icons.js";
import { watchKeys } from "./keys.js";
import { stayLive } from "./live.js";
import { paintNotices } from "./notices.js";
import { watchRepeats } from "./repeats.js";
import { watchSearch } from "./search.js";
import { paintSelection, watchSelection } from "./selection.js";
import { startSession } from "./session.js";
import { paintSlider, watchSlider } from "./slider.js";
import { onPaint, paint, state } from "./state.js";
import { paintStrip, watchStrip } from "./strip.js";
import { paintTable } from "./table.js";
import { paintTree, watchTree } from "./tree.js";
import { isViewing, paintViewer, watchViewer } from "./viewer.js";
import { watchViewport } from "./viewport.js";

const WATCHERS = [
  watchRepeats,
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
  watchDrawer,
  watchSearch,
  watchHistory,
  watchFileDrops,
];

async function start() {
  await startSession();
  // The status comes first: whatever changes after its `seq` is then caught by the first refresh.
  state.status = await get("status");
  setSummary(await get("outline"));
  paintNotices();
  await restorePlace();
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
    paintHistory,
  );
  for (const watch of WATCHERS) watch();
  paint();
  if (!isViewing()) byId("table").focus();
  stayLive();
}

fillIcons();
start().catch(showLockedOut);
