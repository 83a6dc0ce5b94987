// Which element shows which frame.
//
// Chromium has no call for this. There, a frame says where it stands among its parent's frames. One in a
// shadow tree is not among them, and sends its parent a message, which the page can see and imitate. That can
// only misplace a frame: whether one may be read depends on the address that it reports itself.

/* exported Frames */

const Frames = (() => {
  /** @type {WeakMap<object, number>} */
  const ids = new WeakMap();
  const GREETING = /^\{"gannetFrame":(\d+)\}$/;

  window.addEventListener("message", ({ data, isTrusted, source }) => {
    const greeting = typeof data === "string" && GREETING.exec(data);
    if (greeting && isTrusted && source && !ids.has(source)) ids.set(source, Number(greeting[1]));
  });

  /** @param {Element} element */
  function idOf(element) {
    const { contentWindow } = /** @type {HTMLIFrameElement} */ (element);
    if (!contentWindow) return undefined;
    return chrome.runtime.getFrameId?.(element) ?? ids.get(contentWindow);
  }

  return {
    identify: gannet.identify,

    /**
     * Returns this frame's index in its parent, if it has one.
     * @param {number} id
     */
    introduce(id) {
      for (let index = 0; index < window.parent.length; index++) if (window.parent[index] === window) return index;
      // As JSON text, because pages parse whatever they are sent.
      window.parent.postMessage(JSON.stringify({ gannetFrame: id }), "*");
      return null;
    },

    /**
     * @param {number} index
     * @param {number} id
     */
    pair(index, id) {
      if (window[index]) ids.set(window[index], id);
    },

    /**
     * The frames that can be seen, each with its id once that is known.
     * @param {boolean} isCaptured A capture has just found the shadow roots, which is slow.
     */
    children: (isCaptured) =>
      (isCaptured ? gannet.trees.flatMap((tree) => [...tree.querySelectorAll(Tree.FRAMES)]) : Tree.all(document, Tree.FRAMES))
        .filter((element) => Tree.isShown(element) && element.clientWidth > 1 && element.clientHeight > 1)
        .filter((element) => /** @type {HTMLIFrameElement} */ (element).contentWindow)
        .map((element) => ({ element: gannet.idOf(element), frame: idOf(element) })),

    /** The element that has the focus, which may be a frame. */
    focused: () => gannet.idOf(Tree.focused() ?? document.documentElement),

    /**
     * Where a point of this viewport lies in a frame's.
     * @param {HTMLElement} frame
     * @param {Point} point
     * @returns {Point}
     */
    inward(frame, { x, y }) {
      const [origin, unit] = [Frames.outward(frame, { x: 0, y: 0 }), Frames.outward(frame, { x: 1, y: 1 })];
      return { x: (x - origin.x) / (unit.x - origin.x), y: (y - origin.y) / (unit.y - origin.y) };
    },

    /**
     * Where a point of a frame's viewport lies in this one.
     * @param {HTMLElement} frame
     * @param {Point} point
     */
    outward(frame, { x, y }) {
      const box = frame.getBoundingClientRect();
      const { paddingLeft, paddingTop } = getComputedStyle(frame);
      const scaleX = box.width / frame.offsetWidth;
      const scaleY = box.height / frame.offsetHeight;
      return {
        x: box.left + (frame.clientLeft + parseFloat(paddingLeft) + x) * scaleX,
        y: box.top + (frame.clientTop + parseFloat(paddingTop) + y) * scaleY,
      };
    },
  };
})();
