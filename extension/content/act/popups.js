// Finds the list that belongs to what opens it: by what the page says, by what a click brought up, or by
// where it lies.

/* exported Popups */

const Popups = (() => {
  const LISTS = "[role=listbox], [role=menu], [role=tree], [role=radiogroup]";
  /** How far from its opener a list may be drawn. */
  const GAP = 24;

  /**
   * @typedef {object} Popup
   * @property {HTMLElement[]} roots
   * @property {boolean} floats It lies over the page, and so is to be closed again.
   */

  /** @param {Element} element */
  const floats = (element) => /absolute|fixed/.test(getComputedStyle(element).position);

  /**
   * The largest element around each piece that is not `shared`.
   * @param {HTMLElement[]} pieces
   * @param {Set<Element>} shared
   * @param {(element: Element) => boolean} [qualifies]
   */
  function rootsOf(pieces, shared, qualifies = () => true) {
    const roots = pieces.map((piece) => Tree.lineage(piece).findLast((each) => !shared.has(each) && qualifies(each)));
    return [...new Set(roots)].filter((root) => root !== undefined);
  }

  /**
   * @param {Element} opener
   * @param {HTMLElement} layer
   */
  function touches(opener, layer) {
    const a = opener.getBoundingClientRect();
    const isNear = (/** @type {DOMRect} */ b) =>
      b.left < a.right + GAP && b.right > a.left - GAP && b.top < a.bottom + GAP && b.bottom > a.top - GAP;
    // A portal's own box is often empty.
    return [layer, ...layer.children].some((each) => isNear(each.getBoundingClientRect()));
  }

  return {
    /**
     * The list that an element is, holds or says that it controls, if that is drawn.
     * @param {HTMLElement} element
     * @returns {Popup | undefined}
     */
    declared(element) {
      const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
      const ids = `${element.getAttribute("aria-controls")} ${element.getAttribute("aria-owns")}`.split(" ");
      const hasOptions = (/** @type {HTMLElement} */ place) =>
        Tree.all(place, `${Rows.ROLES}, label:has([type=radio]), [type=radio] + label`).some(Appeared.isDrawn);
      const list = [element, ...ids.map((id) => root.getElementById(id))].find((place) => place && hasOptions(place));
      // The options inside a closed list are the chips of what has been chosen.
      if (!list || (list === element && element.matches("[aria-expanded=false]"))) return undefined;
      return { roots: [list], floats: list !== element };
    },

    /**
     * A list that lies open beside the element.
     * @param {HTMLElement} element
     * @returns {Popup | undefined}
     */
    beside(element) {
      const line = Tree.lineage(element);
      const isItsTurn = element.matches("[aria-expanded=true]") || Tree.holds(element, Guard.lastPressed() ?? null);
      const next = [...element.children, ...line.slice(0, 2).map((each) => each.nextElementSibling)];
      const places = isItsTurn ? [document.documentElement] : next.filter((each) => each !== null);
      const layers = rootsOf(places.flatMap(Appeared.within), new Set(line), floats);
      const roots = layers.filter((layer) => touches(element, layer) && Appeared.within(layer).length > 1);
      return roots.length ? { roots, floats: true } : undefined;
    },

    /**
     * What has come up since `Appeared.mark`.
     * @param {HTMLElement | undefined} opener
     * @returns {Popup & { hasShrunk: boolean }}
     */
    appeared(opener) {
      const { fresh, old, hasShrunk } = Appeared.since();
      const shared = new Set([opener ?? document.body, ...old].flatMap(Tree.lineage));
      const layers = rootsOf(fresh, shared, (each) => floats(each) || each.matches(LISTS));
      // A list in a panel that floats already, or one that pushes the page down.
      const roots = layers.length ? layers : rootsOf(fresh, shared).filter((root) => !opener?.contains(root) || root.children.length > 1);
      return { roots, floats: layers.length > 0 || opener?.matches("[aria-expanded=true]") === true, hasShrunk };
    },

    /**
     * The field that narrows a list.
     * @param {HTMLElement | undefined} opener
     * @param {HTMLElement[]} roots
     */
    searchBox(opener, roots) {
      const isFree = (/** @type {HTMLElement} */ field) =>
        Fields.takesText(field) && field.matches("input:read-write") && Tree.isShown(field) && !gannet.cluesOf(field)?.wasMasked;
      const searches = (/** @type {HTMLElement} */ field) =>
        [...field.attributes].some(({ value }) => /search|filter|find|combobox|поиск|найти|such/i.test(value)) ||
        // A dialog's first field has the focus too, but comes with a button to send it.
        (field === Tree.focused() && !roots.some((root) => Tree.holds(root, field) && root.querySelector("button")));
      const inner = roots.flatMap((root) => Tree.all(root, "input")).find((field) => isFree(field) && searches(field));
      return inner ?? (opener && [opener, ...Tree.all(opener, "input")].find(isFree));
    },

    /**
     * The dialog or panel that an element is in, which must outlast the closing of its list.
     * @param {HTMLElement} element
     */
    panelAround(element) {
      const line = Tree.lineage(element);
      const index = line.findIndex((each) => each.matches("dialog, [role=dialog]") || getComputedStyle(each).position === "fixed");
      // The outermost part is often the backdrop, on which a press closes it.
      return index < 0 ? undefined : line[index > 1 ? index - 1 : index];
    },
  };
})();
