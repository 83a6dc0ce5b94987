// What a screenshot must not show. The boxes are painted over in the picture, out of the page's reach.

/* exported Masks */

const Masks = {
  /** The fields and frames in this viewport, with the corners of each frame's own viewport. */
  survey() {
    const cornersOf = (/** @type {Element} */ element) => {
      const { left, top, right, bottom } = element.getBoundingClientRect();
      return { left, top, right, bottom };
    };
    const shown = Tree.all(document, `input, textarea, select, ${Tree.FRAMES}`).filter(Tree.isShown);
    gannet.unruled(shown);
    Target.removeHighlights();
    return {
      width: innerWidth,
      fields: shown.map((each) => ({ area: cornersOf(each), clues: gannet.cluesOf(each) })).filter(({ clues }) => clues),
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
