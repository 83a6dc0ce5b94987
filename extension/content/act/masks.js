// What a screenshot must not show. The boxes are painted over in the picture, out of the page's reach.

/* exported Masks */

const Masks = {
  /** Secret fields and frames in this viewport, with the corners of each frame's own viewport. */
  survey() {
    const cornersOf = (/** @type {Element} */ element) => {
      const { left, top, right, bottom } = element.getBoundingClientRect();
      return { left, top, right, bottom };
    };
    const shown = Tree.all(document, `input, textarea, select, [contenteditable], ${Tree.FRAMES}`).filter(Tree.isShown);
    return {
      width: innerWidth,
      secrets: shown.filter((each) => gannet.isSecret(each)).map(cornersOf),
      frames: shown
        .filter((each) => each.matches(Tree.FRAMES) && each.offsetWidth && each.offsetHeight)
        .map((frame) => ({
          element: gannet.idOf(frame),
          area: cornersOf(frame),
          origin: Frames.outward(frame, { x: 0, y: 0 }),
          unit: Frames.outward(frame, { x: 1, y: 1 }),
        })),
    };
  },
};
