// A double click is one action. Its second half would repeat the first, or press whatever has come to lie there.

const [TAP_MILLISECONDS, TAP_PIXELS] = [350, 24];
const MAY_REPEAT = "input, video, [data-repeats]";

let isTouching = false;
let lastClick = null;

/** Browsers count a mouse's clicks, but not all of them count a finger's. */
function isSecondTap(click) {
  if (!isTouching || !lastClick || !click.detail) return false;
  const distance = Math.hypot(click.clientX - lastClick.clientX, click.clientY - lastClick.clientY);
  return click.timeStamp - lastClick.timeStamp < TAP_MILLISECONDS && distance < TAP_PIXELS;
}

const isRepeat = (click) => (click.detail > 1 || isSecondTap(click)) && !click.target.closest(MAY_REPEAT);

function onClick(click) {
  if (isRepeat(click)) {
    click.preventDefault();
    click.stopPropagation();
  }
  lastClick = click;
}

/** The second press would take the focus from a name's field that the first has opened. */
function keepFocus(press) {
  if (isRepeat(press)) press.preventDefault();
}

export function watchRepeats() {
  addEventListener("pointerdown", (pointer) => (isTouching = pointer.pointerType === "touch"), true);
  addEventListener("click", onClick, true);
  document.querySelector("main").addEventListener("mousedown", keepFocus);
}
