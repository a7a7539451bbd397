// The frame still has to be rastered and shown once the page has drawn it.
const FRAME_MS = 16;
const LONGEST_WAIT_MS = 100;

/** Lets what the curator is waiting to see come first. A hidden tab paints nothing, so the wait is limited. */
export function afterPaint(): Promise<void> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve, FRAME_MS));
    setTimeout(resolve, LONGEST_WAIT_MS);
  });
}
