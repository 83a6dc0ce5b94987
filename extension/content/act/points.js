// What is at a point that the model gave: the element that a press there would work.

/* exported Points */

const Points = (() => {
  /** @type {{ scale: number, view: string, scrolls: WeakMap<Element, string> } | undefined} */
  let picture;

  const view = () => `${innerWidth} ${innerHeight} ${location.href}`;
  const scrollOf = (/** @type {Element} */ { scrollLeft, scrollTop }) => `${scrollLeft} ${scrollTop}`;
  const UNSCROLLED = "0 0";

  const outdated = () =>
    new Refusal("the page has scrolled, been resized or moved on since the picture. `look` again, or give a `ref`");

  /**
   * An icon or a bold word stands for the clickable thing that it is part of.
   * @param {HTMLElement} hit
   */
  function actorOf(hit) {
    if (hit.matches(`${Tree.FRAMES}, canvas`)) return hit;
    const line = Tree.lineage(hit);
    const isWhole = (/** @type {HTMLElement} */ each, /** @type {number} */ index) => {
      const parent = line[index + 1];
      if (!parent || each.matches(Tree.CONTROLS) || each.hasAttribute("onclick")) return true;
      if (Tree.closest(parent, Tree.CONTROLS)) return false;
      const isNamed = Tree.textOf(each, 1) ? getComputedStyle(each).display !== "inline" : each.matches("[title], [aria-label]");
      return isNamed || getComputedStyle(parent).cursor !== "pointer";
    };
    return line.find(isWhole) ?? hit;
  }

  return {
    /** @param {number} width Of the picture of the tab that has just been taken. */
    notePicture(width) {
      const scrolls = new WeakMap();
      for (const each of Tree.all(document, "*")) if (scrollOf(each) !== UNSCROLLED) scrolls.set(each, scrollOf(each));
      picture = { scale: width / innerWidth, view: view(), scrolls };
    },

    /** @param {Point} point */
    inPicture({ x, y }) {
      if (!picture) throw outdated();
      const point = { x: x / picture.scale, y: y / picture.scale };
      if (Tree.at(point) || picture.view !== view()) return Points.at(point, true);
      const size = [innerWidth, innerHeight].map((side) => Math.round(side * (picture?.scale ?? 1))).join(" by ");
      throw new Refusal(`the point is outside the page in the picture, which is ${size}. Give one inside it`);
    },

    /**
     * @param {number} id
     * @param {Point} offset
     * @param {boolean} mayLeave Whether the point may lie outside the element.
     */
    from(id, offset, mayLeave) {
      const element = Tree.present(id);
      const { width, height } = element.getBoundingClientRect();
      if (!width && !height) throw new Refusal("the element is not visible now. Open what holds it, or observe again");
      const isInside = offset.x >= 0 && offset.y >= 0 && offset.x <= width && offset.y <= height;
      if (!isInside && !mayLeave) {
        const size = `${Math.round(width)} by ${Math.round(height)}`;
        throw new Refusal(`the point is outside the element, which is ${size}. Measure from its top left corner`);
      }
      // The far edges belong to what comes next.
      const within = isInside ? { x: Math.min(offset.x, width - 1), y: Math.min(offset.y, height - 1) } : offset;
      const hit = () => Tree.at(Points.on(element, within));
      const isReached = () => (isInside ? Tree.holds(element, hit()) : hit() !== null);
      // Layers of a map or a drawing lie over one another, beside the element in the tree.
      const isLayer = () => Points.isBlank(hit()) && Tree.holds(Tree.parentOf(element) ?? element, hit());
      if (!isReached() && !isLayer()) Scrolling.revealPoint(element, within);
      if (!hit()) throw new Refusal("the point is off the screen, and scrolling does not show it. Give a nearer one");
      if (!isReached() && !isLayer() && !mayLeave) {
        const words = Tree.textOf(hit() ?? element, 60);
        throw new Refusal(`the point is covered${words && ` by "${words}"`}, or cut off. Dismiss that, or give another`);
      }
      return Points.at(Points.on(element, within), false);
    },

    /**
     * A `Found` in Rust.
     * @param {Point} point In the viewport.
     * @param {boolean} isPictured
     */
    at(point, isPictured) {
      const hit = Tree.at(point);
      const hasMoved = (/** @type {Element} */ each) => scrollOf(each) !== (picture?.scrolls.get(each) ?? UNSCROLLED);
      if (isPictured && (picture?.view !== view() || Tree.lineage(hit).some(hasMoved))) throw outdated();
      if (!hit) throw new Refusal("the point is off the screen. Scroll to it, or give another");
      const element = actorOf(hit);
      const { x, y } = element.getBoundingClientRect();
      const inner = element.matches(Tree.FRAMES) ? Frames.inward(element, point) : null;
      return { element: gannet.idOf(element), offset: { x: point.x - x, y: point.y - y }, inner };
    },

    /**
     * @param {Element} element
     * @param {Point} offset
     */
    on(element, offset) {
      const { x, y } = element.getBoundingClientRect();
      // Rounding undoes the error of having taken the corner off and put it back.
      return { x: Math.round((x + offset.x) * 64) / 64, y: Math.round((y + offset.y) * 64) / 64 };
    },

    /**
     * Whether a press on `hit` is the press that the policy has judged. Inside the element, it may not be.
     * @param {HTMLElement} element
     * @param {HTMLElement | null} hit
     * @returns {boolean}
     */
    serves(element, hit) {
      if (!hit || hit.matches(Tree.FRAMES)) return false;
      // Editors outline what the pointer is over.
      return actorOf(hit) === element || (Points.isBlank(hit) && Tree.holds(Tree.parentOf(element) ?? element, hit));
    },

    /**
     * Whether it is only a surface: no control, no words, and no backdrop.
     * @param {HTMLElement | null} hit
     * @returns {boolean}
     */
    isBlank(hit) {
      const actor = hit && actorOf(hit);
      if (!actor || actor.matches(`${Tree.FRAMES}, ${Tree.CONTROLS}, label, [title], [aria-label], [alt]`)) return false;
      return !Tree.textOf(actor, 1) && getComputedStyle(actor).position !== "fixed";
    },
  };
})();
