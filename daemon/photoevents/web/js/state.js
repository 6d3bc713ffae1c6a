// What the user is doing, and the one loop that paints it.

export const state = {
  status: null, // the daemon's last
  connected: true,
  isRefused: false, // something answers, but not to this page's secret
  selected: new Set(), // photo ids
  cursor: null, // the keyboard's place: {event, index}
  anchor: null, // the id of the photo from which Shift+click selects
  jumps: 0, // counts the leaps that Back should return from
  carrying: false, // the selection has been picked up, and waits for an event
  dragging: false,
  dropTarget: null, // an event's id
  renaming: null, // an event's id
  preview: null, // the slider's: {request, groups, starts, outcome}
  inView: [], // the events on screen
  working: 0, // corrections under way
};

const painters = [];
let frame = 0;

export const onPaint = (...added) => painters.push(...added);

export function paint() {
  cancelAnimationFrame(frame);
  frame = 0;
  for (const painter of painters) painter();
}

export function repaint() {
  frame ||= requestAnimationFrame(paint);
}

export function update(changes) {
  Object.assign(state, changes);
  repaint();
}
