// Scrolling the page, or the area that an element is in.

/* exported Scrolling */

const Scrolling = (() => {
  const page = () => /** @type {HTMLElement} */ (document.scrollingElement ?? document.documentElement);
  const isSideways = (/** @type {Direction} */ direction) => direction === "left" || direction === "right";
  const signOf = (/** @type {Direction} */ direction) => (["up", "left", "top"].includes(direction) ? -1 : 1);

  /**
   * @param {HTMLElement} element
   * @param {Direction} direction
   */
  function scrolls(element, direction) {
    const [excess, overflow] = isSideways(direction)
      ? [element.scrollWidth - element.clientWidth, /** @type {const} */ ("overflowX")]
      : [element.scrollHeight - element.clientHeight, /** @type {const} */ ("overflowY")];
    if (excess < 2) return false;
    if (element === page()) return true;
    // The body's overflow is the page's, unless the root has one of its own.
    if (element === document.body && getComputedStyle(document.documentElement).overflow === "visible") return false;
    return /auto|scroll/.test(getComputedStyle(element)[overflow]);
  }

  /**
   * The largest area on screen in `root` that scrolls, or else the largest frame.
   * @param {HTMLElement} root
   * @param {Direction} direction
   */
  function largestIn(root, direction) {
    const area = (/** @type {Element} */ element) => {
      const { left, top, right, bottom } = element.getBoundingClientRect();
      const width = Math.min(right, innerWidth) - Math.max(left, 0);
      return Math.max(width, 0) * Math.max(Math.min(bottom, innerHeight) - Math.max(top, 0), 0);
    };
    const areas = Tree.all(root, "*").filter((each) => each.matches("iframe, frame") || scrolls(each, direction));
    return areas.filter(Tree.isShown).sort((a, b) => area(b) - area(a))[0];
  }

  /**
   * What a person would mean by "the page": an open dialog, the page itself, or an app's main pane.
   * @param {Direction} direction
   */
  function mainScroller(direction) {
    const middle = Tree.at({ x: innerWidth / 2, y: innerHeight / 2 });
    const dialog = Tree.closest(middle, ":modal, [aria-modal=true], [role=dialog]");
    const inDialog = dialog && (Scrolling.scrollerAround(middle, direction) ?? largestIn(dialog, direction));
    if (inDialog) return inDialog;
    const slack = isSideways(direction) ? page().scrollWidth - innerWidth : page().scrollHeight - innerHeight;
    return slack > 40 ? page() : (largestIn(document.documentElement, direction) ?? page());
  }

  /**
   * A hidden page gets its scroll events late or never.
   * @param {HTMLElement} scroller
   */
  function announce(scroller) {
    const isPage = scroller === page();
    if (document.hidden) (isPage ? document : scroller).dispatchEvent(new Event("scroll", { bubbles: isPage }));
  }

  /**
   * Maps and custom scrollbars listen to the wheel. Returns whether one did.
   * @param {HTMLElement} area
   * @param {Direction} direction
   */
  function wheel(area, direction) {
    const box = area === page() ? new DOMRect(0, 0, innerWidth, innerHeight) : area.getBoundingClientRect();
    const [clientX, clientY] = [box.x + box.width / 2, box.y + box.height / 2];
    const hit = Tree.at({ x: clientX, y: clientY });
    const share = 0.8 * signOf(direction);
    const delta = isSideways(direction) ? { deltaX: box.width * share } : { deltaY: box.height * share };
    const event = new WheelEvent("wheel", { ...delta, clientX, clientY, bubbles: true, cancelable: true });
    return !(hit && Tree.holds(area, hit) ? hit : area).dispatchEvent(event);
  }

  return {
    /**
     * A `Scrolled` in Rust.
     * @param {number | null} id
     * @param {Direction} direction
     */
    scroll(id, direction) {
      const element = id === null ? undefined : Successors.get(id);
      const own = element && (element.matches("iframe, frame") || scrolls(element, direction)) ? element : undefined;
      const near = element && (own ?? largestIn(element, direction) ?? Scrolling.scrollerAround(element, direction));
      if (element && !near && wheel(element, direction)) return { is: "moved" };
      const scroller = near ?? mainScroller(direction);
      if (scroller.matches("iframe, frame")) return { is: "frame", element: gannet.idOf(scroller) };
      if (scroller !== page()) Scrolling.reveal(scroller, "nearest");
      const moved = Scrolling.by(scroller, direction, 0.85) || wheel(scroller, direction);
      return { is: moved ? "moved" : "atEnd" };
    },

    /**
     * The nearest area around an element that scrolls, short of the page.
     * @param {Element | null} element
     * @param {Direction} direction
     * @returns {HTMLElement | undefined}
     */
    scrollerAround: (element, direction) =>
      Tree.lineage(element).find((each) => each !== page() && scrolls(each, direction)),

    /**
     * @param {HTMLElement} element
     * @param {Direction} direction
     * @param {number} screens
     * @returns {boolean}
     */
    near: (element, direction, screens) =>
      Scrolling.by(Scrolling.scrollerAround(element, direction) ?? page(), direction, screens),

    /**
     * Returns whether anything moved.
     * @param {HTMLElement} scroller
     * @param {Direction} direction
     * @param {number} screens
     */
    by(scroller, direction, screens) {
      const { scrollLeft, scrollTop, scrollHeight, clientWidth, clientHeight } = scroller;
      const whole = direction === "top" || direction === "bottom";
      const [left, top] = isSideways(direction)
        ? [Math.min(clientWidth, innerWidth) * screens, 0]
        : [0, whole ? scrollHeight : Math.min(clientHeight, innerHeight) * screens];
      scroller.scrollBy({ left: left * signOf(direction), top: top * signOf(direction), behavior: "instant" });
      const moved = scroller.scrollLeft !== scrollLeft || scroller.scrollTop !== scrollTop;
      if (!moved) return false;
      Watch.noteScroll();
      announce(scroller);
      return true;
    },

    /**
     * Brings a point of an element, which may be far larger than the screen, to the middle of each area around it.
     * @param {HTMLElement} element
     * @param {Point} offset
     */
    revealPoint(element, offset) {
      if (window !== window.top) Scrolling.reveal(element, "nearest");
      const areas = Tree.lineage(element).filter((each) => each !== element && each !== page());
      for (const area of [...areas.filter((each) => scrolls(each, "down") || scrolls(each, "right")), page()]) {
        const box = area === page() ? new DOMRect(0, 0, innerWidth, innerHeight) : area.getBoundingClientRect();
        const { x, y } = Points.on(element, offset);
        const left = x > box.left && x < box.left + area.clientWidth ? 0 : x - box.left - box.width / 2;
        area.scrollBy({ left, top: y - box.top - box.height / 2, behavior: "instant" });
        announce(area);
      }
    },

    /**
     * @param {HTMLElement} element
     * @param {ScrollLogicalPosition} block
     */
    reveal(element, block) {
      const around = Tree.lineage(element).map((each) => ({ each, left: each.scrollLeft, top: each.scrollTop }));
      element.scrollIntoView({ block, inline: block === "center" ? "nearest" : block, behavior: "instant" });
      for (const { each, left, top } of around) if (each.scrollLeft !== left || each.scrollTop !== top) announce(each);
    },
  };
})();
