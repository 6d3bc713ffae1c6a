// Telling a sideways swipe of one finger from a tap, a pinch and a pan.

const LEAST_PIXELS = 50;
const CONTROLS_PIXELS = 70; // along a video's lower edge, where a finger drags the position

const isOnControls = ({ target, clientY }) =>
  target.matches("video") && clientY > target.getBoundingClientRect().bottom - CONTROLS_PIXELS;

/** Calls `onSwipe` with 1 for a swipe to the left, which asks for the next thing, and with -1 for one to the right. */
export function watchSwipes(node, onSwipe) {
  let start = null;
  node.addEventListener("pointerdown", (pointer) => {
    const isOneFinger = pointer.pointerType !== "mouse" && pointer.isPrimary;
    start = isOneFinger && !isOnControls(pointer) ? pointer : null;
  });
  node.addEventListener("pointerup", (pointer) => {
    if (!start) return;
    const [across, down] = [pointer.clientX - start.clientX, pointer.clientY - start.clientY];
    start = null;
    if (Math.abs(across) > Math.max(LEAST_PIXELS, Math.abs(down))) onSwipe(across < 0 ? 1 : -1);
  });
  // In a page that is zoomed in, a finger pans instead.
  visualViewport.addEventListener("resize", () => node.classList.toggle("zoomed", visualViewport.scale > 1.05));
}
