// Which element shows which frame.
//
// Chromium has no call for this, so each frame introduces itself to its parent. A page can see and
// imitate that, but only to misplace a frame of its own: whether a frame may be read depends on the
// address that the frame itself reports.

/* exported Frames */

const Frames = (() => {
  /** @type {WeakMap<object, number>} */
  const ids = new WeakMap();
  const GREETING = /^\{"gannetFrame":(\d+)\}$/;

  window.addEventListener(
    "message",
    (event) => {
      const greeting = typeof event.data === "string" && GREETING.exec(event.data);
      if (!greeting || !event.isTrusted || !event.source) return;
      event.stopImmediatePropagation();
      if (!ids.has(event.source)) ids.set(event.source, Number(greeting[1]));
    },
    true,
  );

  /** @param {Element} element */
  function idOf(element) {
    const { contentWindow } = /** @type {HTMLIFrameElement} */ (element);
    if (!contentWindow) return undefined;
    return chrome.runtime.getFrameId?.(element) ?? ids.get(contentWindow);
  }

  return {
    identify: () => ({
      document: gannet.documentId,
      url: location.href,
      origin: window.origin,
      contentType: document.contentType,
    }),

    /** @param {number} id */
    introduce(id) {
      // As JSON text, because pages parse whatever they are sent.
      if (!chrome.runtime.getFrameId) window.parent.postMessage(JSON.stringify({ gannetFrame: id }), "*");
    },

    /** The frames that can be seen, each with its id once that is known. */
    children: () =>
      Tree.all(document, Tree.FRAMES)
        .filter((element) => Tree.isShown(element) && element.clientWidth > 1 && element.clientHeight > 1)
        .filter((element) => /** @type {HTMLIFrameElement} */ (element).contentWindow)
        .map((element) => ({ element: gannet.idOf(element), frame: idOf(element) })),

    /** The element that has the focus, which may be a frame. */
    focused: () => gannet.idOf(Tree.focused() ?? document.documentElement),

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
