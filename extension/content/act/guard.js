// Watches over one click: swallows what would land on the wrong element, and holds back what the browser
// would open outside the page.

/* exported Guard */

const Guard = (() => {
  const EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"];

  /** @type {{ stop: AbortController, press: Press } | undefined} */
  let current;
  /** @type {HTMLElement | undefined} */
  let lastPressed;

  /**
   * Leaving a field may redraw or shift the page between the press and the release, which loses the click.
   * Returns a test for that.
   * @param {number} id
   * @param {AbortSignal} signal
   */
  function watchLeaving(id, signal) {
    const [element, field, options] = [Successors.get(id), Tree.focused(), { capture: true, signal }];
    /** @type {Event | undefined} */
    let down;
    let wasLeft = false;
    const onLeaving = () => (wasLeft ||= down?.eventPhase === Event.NONE && element.isConnected);
    if (field && field !== element && (Fields.takesText(field) || Fields.takesValue(field))) {
      window.addEventListener("mousedown", (event) => (down = event), options);
      for (const type of ["change", "blur"]) field.getRootNode().addEventListener(type, onLeaving, options);
    }
    const before = element.getBoundingClientRect();
    return (/** @type {Point} */ point) => {
      const successor = wasLeft ? Successors.find(id) : undefined;
      if (!successor || !Tree.isShown(successor)) return false;
      const { x, y } = successor.getBoundingClientRect();
      return successor !== element || ((x !== before.x || y !== before.y) && !Target.serves(successor, Tree.at(point), null));
    };
  }

  /**
   * @param {MouseEvent} event
   * @param {Press} press
   */
  function holdBack(event, press) {
    const [first] = event.composedPath();
    const link = first instanceof Element ? Tree.closest(first, "a[href]:not([download]), area[href]") : undefined;
    const href = URL.parse(link?.getAttribute("href") ?? "about:blank", document.baseURI)?.href ?? "";
    const asksForTab =
      event.type === "click" ? event.ctrlKey || event.metaKey || event.shiftKey : event.type === "auxclick" && event.button === 1;
    const instead = (/** @type {Partial<Press>} */ news) =>
      Tree.lastly(event, () => {
        event.preventDefault();
        Object.assign(press, news);
      });
    if (event.type === "contextmenu") instead({ lacksMenu: true });
    else if (asksForTab && href.startsWith("http")) instead({ link: href });
    // On Windows, the middle button starts scrolling after the user's own mouse.
    else if (event.type === "mousedown" && event.button === 1) instead({});
  }

  /** @param {Event} event */
  function swallow(event) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  return {
    /**
     * @param {number} id
     * @param {Point | null} offset
     * @param {Click} click
     */
    begin(id, offset, { count, button }) {
      current?.stop.abort();
      const { stop, press } = (current = { stop: new AbortController(), press: /** @type {Press} */ ({ landing: "unseen" }) });
      const options = { capture: true, signal: stop.signal };
      const isDisplaced = watchLeaving(id, stop.signal);
      let [presses, isAstray] = [0, false];
      const check = (/** @type {Event} */ event) => {
        const { clientX: x, clientY: y } = /** @type {MouseEvent} */ (event);
        if (event.type === "pointerdown" || !presses) {
          // A dialog may keep `end` from being called, and the next press is the user's.
          if (++presses > count) return stop.abort();
          const [element, hit] = [Successors.find(id), Tree.at({ x, y })];
          // The first half of a double click may put a frame around what it has selected.
          isAstray ||= !(element && Target.serves(element, hit, offset)) && !(presses > 1 && Points.isBlank(hit));
          if (presses === 1) press.landing = isAstray ? "missed" : "hit";
        } else if (event.type === "pointerup" && presses === 1 && isDisplaced({ x, y })) {
          [isAstray, press.landing] = [true, "missed"];
        }
        if (isAstray) swallow(event);
        else holdBack(/** @type {MouseEvent} */ (event), press);
      };
      for (const type of EVENTS) window.addEventListener(type, check, options);
      // On Linux, the middle button pastes what the user last selected.
      if (button === "middle") window.addEventListener("paste", swallow, options);
      lastPressed = Successors.get(id);
      Edits.notePress(lastPressed);
    },

    /** @returns {Press} */
    end() {
      current?.stop.abort();
      return current?.press ?? { landing: "unseen" };
    },

    lastPressed: () => lastPressed,
  };
})();
