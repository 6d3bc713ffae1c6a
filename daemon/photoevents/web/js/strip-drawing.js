// Drawing the strip: photos as bars in their events' colours, novelty as a line, and boundaries as ticks.

import { colourOf, toDate } from "./format.js";

const [TOP, TICKS, AXIS] = [4, 8, 15]; // the heights above the chart, and of the two bands below it

export function drawStrip(canvas, { period, bins, events, inView, groups }) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const [pen, style] = [canvas.getContext("2d"), getComputedStyle(canvas)];
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `11px ${style.fontFamily}`;
  const chart = {
    pen,
    width,
    floor: height - AXIS - TICKS,
    x: (at) => ((at - period.start) / (period.end - period.start)) * width,
    use: (name) => (pen.fillStyle = pen.strokeStyle = style.getPropertyValue(name)),
  };
  if (bins) {
    drawDensity(chart, bins.density, events);
    drawNovelty(chart, bins.novelty);
    drawBoundaries(chart, bins.boundaries);
  }
  drawAxis(chart, period.marks);
  drawPreview(chart, groups);
  if (inView.length) drawWindow(chart, inView);
}

/** By square root, so that a wedding doesn't flatten the rest of the year. */
function drawDensity({ pen, width, floor, x, use }, density, events) {
  const [step, most] = [width / density.length, Math.max(...density, 1)];
  use("--quiet");
  density.forEach((count, bin) =>
    pen.fillRect(bin * step, floor, step - 0.5, -Math.sqrt(count / most) * (floor - TOP)),
  );
  pen.globalCompositeOperation = "source-atop"; // colours only the bars
  for (const event of events.filter(({ snapshots }) => !snapshots)) {
    const [first, last] = [event.start, event.end].map((time) => Math.floor(x(toDate(time)) / step));
    use(colourOf(event));
    pen.fillRect(first * step, 0, (last + 1 - first) * step, floor);
  }
  pen.globalCompositeOperation = "destination-over"; // all else lies behind them
}

function drawNovelty({ pen, width, floor, use }, novelty) {
  const step = width / novelty.length;
  use("--novelty");
  pen.beginPath();
  novelty.forEach((score, bin) => pen.lineTo((bin + 0.5) * step, floor - score * (floor - TOP)));
  Object.assign(pen, { lineJoin: "round", lineWidth: 0.75 });
  pen.stroke();
}

function drawBoundaries({ pen, width, floor, use }, boundaries) {
  use("--text");
  boundaries.forEach(
    (count, bin) => count && pen.fillRect((bin * width) / boundaries.length, floor + 2, 1.5, TICKS - 3),
  );
}

function drawAxis({ pen, floor, x, use }, marks) {
  let free = 0; // where the last text ended
  for (const { at, text } of marks) {
    use("--line");
    pen.fillRect(Math.round(x(at)), 0, 1, floor + TICKS + AXIS);
    if (x(at) < free) continue;
    use("--muted");
    pen.fillText(text, x(at) + 4, floor + TICKS + AXIS - 4);
    free = x(at) + pen.measureText(text).width + 8;
  }
}

function drawPreview({ pen, floor, x, use }, groups) {
  pen.globalCompositeOperation = "source-over";
  use("--accent");
  for (const group of groups) pen.fillRect(x(toDate(group.start)) - 1, 0, 2, floor + TICKS);
}

function drawWindow({ pen, floor, x, use }, inView) {
  const [left, right] = inView.map((time) => x(toDate(time)));
  use("--accent");
  pen.beginPath();
  pen.roundRect(left - 5, 0.5, right - left + 10, floor + TICKS, 3);
  pen.globalAlpha = 0.1;
  pen.fill();
  pen.globalAlpha = 0.6;
  pen.stroke();
}
