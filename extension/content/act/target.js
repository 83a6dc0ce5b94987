// Where to point at an element.

/* exported Target */

const Target = (() => {
  const PLACING = /(?:^|[\s;])(?:transform|translate|left|top|right|bottom|margin[\w-]*):/;
  /** Fractions of a box's width and height, from its middle outwards. */
  const SAMPLES = [0.5, 0.25, 0.75, 0.06, 0.94].flatMap((y, _, all) => all.map((x) => ({ x, y })));

  const ACTS = `${Tree.CONTROLS}, [onclick], [data-action]`;

  /** @type {Point | undefined} Where the browser last told this document that the pointer is. */
  let pointer;
  /** @type {Map<Element, Animation>} */
  const highlights = new Map();

  /**
   * The wrapper that a page draws in place of a field, or over it: small, and with no other control.
   * @param {HTMLElement} element
   */
  function skinOf(element) {
    if (!element.matches("input, textarea, select, [contenteditable]")) return undefined;
    const tallest = Math.max(element.offsetHeight, 24) + 48;
    const fits = (/** @type {HTMLElement} */ wrapper) =>
      wrapper !== document.body &&
      wrapper.offsetHeight <= tallest &&
      [...wrapper.querySelectorAll(Tree.CONTROLS)].every((other) => other === element || !Tree.isShown(other));
    const wrappers = Tree.lineage(element).slice(1, 4);
    const misfit = wrappers.findIndex((wrapper) => !fits(wrapper));
    const skin = (misfit < 0 ? wrappers : wrappers.slice(0, misfit)).at(-1);
    // A field under a banner is covered, though its wrapper may peep out.
    const [middle] = boxesOf(element).flatMap(pointsOn);
    const hit = skin && middle && Tree.at(middle);
    return hit && !Tree.holds(skin, hit) && !Tree.holds(hit, skin) ? undefined : skin;
  }

  /**
   * What a person may press to use the element, best first.
   * @param {HTMLElement} element
   */
  function surfacesOf(element) {
    const inert = getComputedStyle(element).pointerEvents === "none";
    const around = inert ? Tree.closest(Tree.parentOf(element), `${Tree.CONTROLS}, label`) : undefined;
    // Sliders with two thumbs are two inputs, one over the other, of which only the thumbs take the pointer.
    const track = inert && element.matches("input[type=range]") ? Tree.lineage(element).slice(1, 3) : [];
    const labels = [...Tree.labelsOf(element)];
    // A switch is worked through its label, and the row around that does nothing.
    const isLabelled = element.matches("[type=checkbox], [type=radio]") && labels.some((it) => it.contains(element) && boxesOf(it).length);
    const standIns = [Editors.boxOf(element), isLabelled ? undefined : skinOf(element), around, ...track];
    return [element, ...labels, ...standIns].filter((each) => each !== undefined);
  }

  /**
   * How well a press on `hit` serves: 2 is the element itself, 1 another control inside it, 0 a miss.
   * @param {HTMLElement[]} surfaces
   * @param {HTMLElement | null} hit
   */
  function worth(surfaces, hit) {
    if (hit && hit === surfaces[0]) return 2;
    // A frame inside the element is another page, and would take the press for itself.
    if (!hit || hit.matches(Tree.FRAMES)) return 0;
    const line = Tree.lineage(hit);
    const depth = line.findIndex((each) => surfaces.includes(each));
    if (depth < 0) return 0;
    const between = line.slice(0, depth);
    if (line[depth] === surfaces[0]) return between.some((each) => each.matches(ACTS)) ? 1 : 2;
    const foreign = (/** @type {Element} */ each) =>
      each.matches(Tree.CONTROLS) || getComputedStyle(each).position === "fixed";
    return between.some(foreign) ? 0 : 2;
  }

  /**
   * One box for each line that the element takes up.
   * @param {HTMLElement} element
   */
  function boxesOf(element) {
    if (element instanceof HTMLAreaElement) return areaBoxes(element);
    const hasArea = (/** @type {DOMRect} */ box) => box.width >= 1 && box.height >= 1;
    if (getComputedStyle(element).visibility !== "visible") return [];
    const own = [...element.getClientRects()].filter(hasArea);
    if (own.length) return own;
    const contents = document.createRange();
    contents.selectNodeContents(element);
    return [...contents.getClientRects()].filter(hasArea);
  }

  /** @param {HTMLAreaElement} area */
  function areaBoxes(area) {
    const image = [...document.images].find(({ useMap }) => useMap === `#${area.closest("map")?.name}`);
    if (!image) return [];
    const [x = 0, y = 0, ...rest] = area.coords.split(",").map(Number);
    const corners = area.shape.startsWith("circ") ? [x - 1, y - 1, x + 1, y + 1] : [x, y, ...rest];
    const [xs, ys] = [corners.filter((_, index) => index % 2 === 0), corners.filter((_, index) => index % 2)];
    const [left, top, origin] = [Math.min(...xs), Math.min(...ys), image.getBoundingClientRect()];
    return [new DOMRect(origin.x + left, origin.y + top, Math.max(...xs) - left, Math.max(...ys) - top)];
  }

  /** @param {DOMRect} box */
  function pointsOn(box) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    if (width < Math.min(box.width, 8) || height < Math.min(box.height, 8)) return [];
    return SAMPLES.map(({ x, y }) => ({ x: Math.floor(left + width * x), y: Math.floor(top + height * y) }));
  }

  /**
   * @param {HTMLElement} element
   * @param {HTMLElement | null} hit
   * @returns {Visibility}
   */
  function obstacle(element, hit) {
    if (!hit) return { is: "outOfView" };
    const apart = Tree.lineage(hit).filter((each) => !Tree.holds(each, element));
    if (!apart.length && getComputedStyle(element).pointerEvents === "none") return { is: "disabled" };
    if (!apart.length && !Tree.closest(hit, ":modal") && !Tree.closest(element, "[inert]")) return { is: "outOfView" };
    const cover = apart.findLast((each) => getComputedStyle(each).position !== "static") ?? hit;
    const words = apart.length ? cover.getAttribute("aria-label") || Tree.textOf(cover, 80) : "";
    return { is: "covered", tag: cover.localName, words: words.slice(0, 80).toWellFormed() };
  }

  /**
   * @param {HTMLElement} element
   * @param {Intent} intent
   * @param {Point | null} offset
   * @returns {Visibility}
   */
  function look(element, intent, offset) {
    const surfaces = surfacesOf(element);
    const boxes = surfaces.flatMap(boxesOf);
    if (!boxes.length && !offset) return { is: "hidden" };
    const points = offset ? [Points.on(element, offset)] : boxes.slice(0, 12).flatMap(pointsOn);
    const worthy = (/** @type {number} */ wanted) => points.find((each) => worth(surfaces, Tree.at(each)) === wanted);
    const pressable = () => (offset ? points.find((each) => Points.serves(element, Tree.at(each))) : (worthy(2) ?? worthy(1)));
    const point = intent === "drop" ? points.find((each) => liesUnder(element, each)) : pressable();
    if (!point) return obstacle(element, points[0] ? Tree.at(points[0]) : null);
    if (intent === "press" && Tree.isDisabled(element)) return { is: "disabled" };
    const lineage = Tree.lineage(element);
    const isMoving = Watch.timeLeft(lineage.flatMap((each) => each.getAnimations())) > 0;
    const hasPointer = pointer !== undefined && Math.hypot(pointer.x - point.x, pointer.y - point.y) <= 4;
    const isPlacedByScript = lineage.some((each) => PLACING.test(each.getAttribute("style") ?? ""));
    return { is: "clear", ...point, isMoving, hasPointer, isStirred: isPlacedByScript || Watch.isStirred() };
  }

  /**
   * Whether it waits outside a box that clips it and cannot be scrolled.
   * @param {HTMLElement} element
   */
  function isSlidAway(element) {
    const own = element.getBoundingClientRect();
    const clip = Tree.lineage(element).slice(1, 4).find((each) => getComputedStyle(each).overflow !== "visible");
    if (!clip || clip.matches("html, body") || /auto|scroll/.test(getComputedStyle(clip).overflow)) return false;
    const { left, top, right, bottom } = clip.getBoundingClientRect();
    return own.left >= right - 1 || own.right <= left + 1 || own.top >= bottom - 1 || own.bottom <= top + 1;
  }

  /**
   * What is being dragged may lie over the place where it is going.
   * @param {HTMLElement} element
   * @param {Point} point
   */
  function liesUnder(element, { x, y }) {
    const stack = /** @type {Document | ShadowRoot} */ (element.getRootNode()).elementsFromPoint(x, y);
    return !stack[0]?.matches(Tree.FRAMES) && stack.some((each) => element.contains(each));
  }

  return {
    /** @param {PointerEvent} event */
    notePointer(event) {
      if (event.isTrusted) pointer = { x: event.clientX, y: event.clientY };
    },

    /**
     * @param {number} id
     * @param {ScrollLogicalPosition | null} scroll Where on the screen to bring the element first.
     * @param {Intent} intent
     * @param {Point | null} offset
     * @returns {Visibility}
     */
    sight(id, scroll, intent, offset) {
      const element = Successors.get(id);
      if (scroll && offset) Scrolling.revealPoint(element, offset);
      else if (scroll) {
        const shown = surfacesOf(element).find((each) => boxesOf(each).some(({ right }) => right + scrollX > 0));
        Scrolling.reveal(shown ?? element, scroll);
      }
      return look(element, intent, offset);
    },

    /**
     * Follows a point of a frame's viewport out into this document.
     * @param {number} id
     * @param {Point} inner
     * @returns {Visibility}
     */
    sightThrough(id, inner) {
      const frame = Successors.get(id);
      const point = Frames.outward(frame, inner);
      const hit = Tree.at(point);
      return hit === frame ? { is: "clear", ...point, isMoving: false, hasPointer: false, isStirred: false } : obstacle(frame, hit);
    },

    /**
     * Whether a press on `hit` works the element.
     * @param {HTMLElement} element
     * @param {HTMLElement | null} hit
     * @param {Point | null} offset
     * @returns {boolean}
     */
    serves: (element, hit, offset) => (offset ? Points.serves(element, hit) : worth(surfacesOf(element), hit) > 0),

    /**
     * For an element that is not drawn, the nearest one around it that is. The pointer there may bring it up.
     * @param {number} id
     */
    drawnHolder(id) {
      const isDrawn = (/** @type {HTMLElement} */ each) =>
        Appeared.isDrawn(each) && getComputedStyle(each).pointerEvents !== "none" && !isSlidAway(each);
      const element = Successors.get(id);
      const holder = Tree.lineage(element).find(isDrawn);
      if (!holder || holder.matches("html, body") || surfacesOf(element).some(isDrawn)) return null;
      return gannet.idOf(holder);
    },

    /**
     * Outlines the element for a moment. An animation changes no DOM, catches no click and ends by itself.
     * @param {HTMLElement} element
     */
    highlight(element) {
      const shown = surfacesOf(element).find((each) => each.offsetWidth > 2) ?? element;
      if (highlights.has(shown)) return;
      const ring = { outline: "3px solid #f5a623", outlineOffset: "-1px" };
      // It does not fade, which would have the page drawn anew at every frame.
      const animation = shown.animate([ring, ring], 1000);
      highlights.set(shown, animation);
      animation.onfinish = animation.oncancel = () => highlights.delete(shown);
    },

    /** In a picture, an outline would pass for the page's own mark of a selection. */
    removeHighlights: () => highlights.forEach((animation) => animation.cancel()),
  };
})();
