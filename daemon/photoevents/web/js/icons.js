// Line icons, each one path on a grid of 24.

const SVG = "http://www.w3.org/2000/svg";
const PATHS = {
  check: "M6 12.5l4 4 8-9",
  clock: "M12 3a9 9 0 100 18 9 9 0 000-18zM12 7v5l3 2",
  close: "M6 6l12 12M18 6L6 18",
  card: "M9 3h10v18H5V7zM11 6v3M13.5 6v3M16 6v3",
  days: "M4 4h16v4H4zM4 10h16v4H4zM4 16h16v4H4z",
  down: "M6 3c0 6 6 5 6 11v7M18 3c0 6-6 5-6 11M8 17l4 4 4-4",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  file: "M6 3h8l5 5v13H6zM14 3v5h5",
  film: "M3 5h18v14H3zM7 5v14M17 5v14M3 9.5h4M3 14.5h4M17 9.5h4M17 14.5h4",
  folder: "M3 5h6l2 3h10v11H3z",
  keys: "M3 6h18v12H3zM7 10h.01M12 10h.01M17 10h.01M8 14h8",
  left: "M15 5l-7 7 7 7",
  lock: "M5 11h14v10H5zM8 11V7a4 4 0 018 0v4",
  menu: "M4 6h16M4 12h16M4 18h16",
  move: "M3 5h6l2 3h10v11H3zM9 13.5h6M13 11l2.5 2.5L13 16",
  pause: "M9 5v14M15 5v14",
  pencil: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  play: "M8 5l11 7-11 7z",
  right: "M9 5l7 7-7 7",
  search: "M10.5 4a6.5 6.5 0 100 13 6.5 6.5 0 000-13zM15.5 15.5L21 21",
  split: "M6 4a3 3 0 100 6 3 3 0 000-6zM6 14a3 3 0 100 6 3 3 0 000-6zM8.5 8.7L21 18M8.5 15.3L21 6",
  takeBack: "M3 14h5l1.5 3h5l1.5-3h5v6H3zM12 12V3M8 7l4-4 4 4",
  undo: "M9 4L4 9l5 5M4 9h10a6 6 0 010 12h-3",
  up: "M6 21c0-6 6-5 6-11V3M18 21c0-6-6-5-6-11M8 7l4-4 4 4",
  warning: "M12 3l10 18H2zM12 10v5M12 18h.01",
};

export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", PATHS[name]);
  return svg;
}

export function fillIcons() {
  for (const node of document.querySelectorAll("[data-icon]")) node.prepend(icon(node.dataset.icon));
}
