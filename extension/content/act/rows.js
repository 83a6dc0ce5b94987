// Makes options of the words that a drawn list shows, whether or not it has ARIA roles.

/* exported Rows */

const Rows = (() => {
  const ROLES = "[role=option], [role^=menuitem], [role=radio], [role=treeitem]";
  const WHOLE = `${ROLES}, [role=checkbox], [role=button], label, button, a`;
  const BOXES = "input[type=checkbox], [role=checkbox], [role=menuitemcheckbox]";
  const TICKED = ":checked, [aria-selected=true], [aria-checked=true]";

  /**
   * @typedef {object} Row
   * @property {HTMLElement} element The smallest element that has all of its words.
   * @property {HTMLElement} cell The largest that has no others.
   * @property {HTMLElement[]} pieces
   */

  /**
   * @param {Element} one
   * @param {Element} other
   */
  const areAlike = (one, other) => one.localName === other.localName && one.classList[0] === other.classList[0];

  /**
   * Whether two neighbours are parts of one option, as an avatar and a name are, and not two options.
   * @param {Element} one
   * @param {Element} other
   */
  function areOneLine(one, other) {
    const [a, b] = [one.getBoundingClientRect(), other.getBoundingClientRect()];
    if (Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) < Math.min(a.height, b.height) / 2) return false;
    if (Math.max(a.height, b.height) > 80) return false;
    return !areAlike(one, other) || one.matches("span:not([class]), b, mark, em, strong");
  }

  /**
   * @param {HTMLElement} piece
   * @param {Map<Element, HTMLElement[]>} held The pieces in each element.
   * @param {(element: Element) => boolean} isBeyond Whether an element is the list, or lies outside it.
   * @returns {Row}
   */
  function rowOf(piece, held, isBeyond) {
    const line = Tree.lineage(piece);
    const end = line.findIndex((each, index) => index > 0 && isBeyond(each));
    const inside = end < 0 ? line : line.slice(0, end);
    const whole = inside.find((each) => each.matches(ROLES)) ?? inside.find((each) => each.matches(WHOLE));
    let [element, cell] = [whole ?? piece, whole ?? piece];
    for (const parent of inside.slice(inside.indexOf(cell) + 1)) {
      if (held.get(parent)?.length !== held.get(cell)?.length) {
        const others = [...parent.children].filter((each) => each !== cell && held.has(each));
        const isPart = (/** @type {Element} */ each) => areOneLine(cell, each) && !each.matches(WHOLE);
        if (whole || others.length > 6 || !others.every(isPart)) break;
        element = parent;
      }
      cell = parent;
    }
    return { element, cell, pieces: held.get(element) ?? [piece] };
  }

  /** @param {Row} row */
  const boxOf = ({ cell }) => (cell.matches(BOXES) ? cell : Tree.all(cell, `${BOXES}, input[type=radio]`)[0]);

  /** @param {Row} row */
  const looksClickable = (row) =>
    row.element.matches(WHOLE) || getComputedStyle(row.element).cursor === "pointer" || boxOf(row) !== undefined;

  return {
    ROLES,
    areAlike,
    looksClickable,

    /**
     * @param {HTMLElement[]} pieces Elements with words.
     * @param {(element: Element) => boolean} isBeyond
     */
    of(pieces, isBeyond) {
      /** @type {Map<Element, HTMLElement[]>} */
      const held = new Map();
      for (const piece of pieces) {
        for (const each of Tree.lineage(piece)) held.get(each)?.push(piece) ?? held.set(each, [piece]);
      }
      const byElement = new Map(pieces.map((piece) => rowOf(piece, held, isBeyond)).map((row) => [row.element, row]));
      const isPartOfAnother = (/** @type {Row} */ { element }) =>
        !element.matches(ROLES) && Tree.lineage(element).some((each) => each !== element && byElement.has(each));
      const rows = [...byElement.values()].filter((row) => !isPartOfAnother(row));
      // Headings and hints are left out where the page tells them from options.
      const isOption = (/** @type {Row} */ row) => looksClickable(row) || Rows.isDisabled(row);
      const options = rows.filter(isOption);
      const isTold = options.some(({ element }) => !element.matches("a, button")) || options.length * 2 > rows.length;
      return isTold ? options : rows;
    },

    /** @param {Row} row */
    isDisabled: ({ element, cell }) =>
      Tree.isDisabled(element) ||
      getComputedStyle(element).cursor === "not-allowed" ||
      [...cell.classList].some((name) => /(^|[-_])disabled$/.test(name)),

    /** @param {Row} row */
    hasBox: (row) => boxOf(row)?.matches(BOXES) === true,

    /**
     * A `Choice` in Rust.
     * @param {Row} row
     * @returns {Choice}
     */
    describe(row) {
      const { element, pieces } = row;
      const box = boxOf(row);
      const parts = pieces.map((piece) => Appeared.wordsOf(piece).slice(0, 200).toWellFormed());
      // `innerText` keeps a word whole when a search has marked a part of it.
      const written = element.matches("[role=treeitem]") ? parts[0] : element.innerText?.trim() || parts.join(" ");
      const label = (element.getAttribute("aria-label") || written || "").replace(/\s+/g, " ").replace(/^[✓✔] ?| ?[✓✔]$/g, "");
      const needsBox = box && Tree.isShown(box) && !element.matches(WHOLE) && getComputedStyle(element).cursor !== "pointer";
      return {
        element: gannet.idOf(needsBox ? box : element),
        label: label.slice(0, 200).toWellFormed(),
        parts: parts.filter((_, index) => !pieces[index]?.matches("b, mark, em, strong") || pieces[index]?.parentElement?.innerText.includes("\n")),
        isDisabled: Rows.isDisabled(row),
        isSelected: (box ?? element).matches(TICKED),
      };
    },
  };
})();
