// Sliders and spin buttons that the page draws: their value, and where their track runs.

/* exported Sliders */

const Sliders = (() => {
  const NUMBER = /(?<![\d.])-?\d[\d,]*(\.\d+)?/g;
  const THUMB = /thumb|handle|knob/i;

  /** @param {string | null | undefined} text */
  const numbersIn = (text) => [...(text ?? "").matchAll(NUMBER)].map(([written]) => Number(written.replaceAll(",", "")));

  /** @param {number} id */
  function get(id) {
    const element = Successors.findChanged(id);
    if (!element) throw new Refusal();
    return Sliders.within(element) ?? element;
  }

  /**
   * The long box that the thumb moves along. A slider may also be its own track.
   * @param {HTMLElement} thumb
   */
  function trackOf(thumb) {
    const own = thumb.getBoundingClientRect();
    const isLong = (/** @type {DOMRect} */ { width, height }) =>
      Math.max(width, height) > Math.max(3 * Math.min(width, height), 60);
    const boxes = Tree.lineage(thumb).slice(1, 5).map((each) => each.getBoundingClientRect());
    return isLong(own) ? own : boxes.find(isLong);
  }

  /**
   * Without ARIA, the value is the number beside it: the second number for the second thumb.
   * @param {HTMLElement} thumb
   */
  function writtenLevel(thumb) {
    for (const place of Tree.lineage(thumb).slice(0, 4)) {
      const fields = /** @type {HTMLInputElement[]} */ (Tree.all(place, "input")).filter((each) => !gannet.isSecret(each));
      const numbers = numbersIn(`${Tree.textOf(place)} ${fields.map(({ value }) => value).join(" ")}`);
      const thumbs = place === thumb ? [thumb] : Tree.all(place, "*").filter((each) => Rows.areAlike(each, thumb));
      if (numbers.length) return numbers.length === thumbs.length ? numbers[thumbs.indexOf(thumb)] : undefined;
    }
    return undefined;
  }

  return {
    /**
     * The slider that an element is, or wraps.
     * @param {HTMLElement} element
     * @returns {HTMLElement | undefined}
     */
    within(element) {
      const isThumb = THUMB.test(element.getAttribute("class") ?? "") && !/\p{L}/u.test(element.textContent ?? "");
      if (element.matches("[role=slider], [role=spinbutton]")) return element;
      const [only, other] = Tree.all(element, "[role=slider]");
      if (only) return other ? undefined : only;
      return isThumb && !Tree.closest(element, Tree.CONTROLS) ? element : undefined;
    },

    /** @param {number} id */
    level(id) {
      const slider = get(id);
      const told = parseFloat(slider.getAttribute("aria-valuenow") ?? "");
      if (Number.isFinite(told)) return told;
      return numbersIn(slider.getAttribute("aria-valuetext"))[0] ?? writtenLevel(slider) ?? null;
    },

    /**
     * A `Slider` in Rust.
     * @param {number} id
     */
    describe(id) {
      const slider = get(id);
      const [least = NaN, most = NaN] = ["min", "max"].map((end) => parseFloat(slider.getAttribute(`aria-value${end}`) ?? ""));
      const range = Number.isFinite(most - least) ? [least, most] : null;
      const box = slider.matches("[role=spinbutton]") ? undefined : trackOf(slider);
      const takesKeys = slider.hasAttribute("tabindex") || slider.tabIndex >= 0 || !box;
      if (!box) return { takesKeys, range, track: null };
      const thumb = slider.getBoundingClientRect();
      const [x, y] = [thumb.x + thumb.width / 2, thumb.y + thumb.height / 2];
      const isUpright = box.height > box.width;
      const ends = isUpright ? [{ x, y: box.bottom }, { x, y: box.top }] : [{ x: box.left, y }, { x: box.right, y }];
      // Where the thumb stands tells which end is the least, unless it stands in the middle.
      const place = (isUpright ? (box.bottom - y) / box.height : (x - box.left) / box.width) - 0.5;
      const share = ((Sliders.level(id) ?? NaN) - least) / (most - least) - 0.5;
      const isTelling = Math.abs(place) > 0.1 && Math.abs(Math.abs(share) - Math.abs(place)) < 0.05;
      const isReversed = isTelling ? place * share < 0 : !isUpright && getComputedStyle(slider).direction === "rtl";
      return { takesKeys, range, track: isReversed ? ends.reverse() : ends };
    },
  };
})();
