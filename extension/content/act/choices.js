// The options of a `<select>`, or of a list that the page draws.

/* exported Choices */

const Choices = (() => {
  const ACTS = `[type=submit], [type=reset], [type=checkbox], [type=radio], [role=checkbox], [role=switch],
    a[href]:not([href=""], [href^="#"], [href^="javascript:"])`;
  const OPENS = "[aria-haspopup], [aria-expanded], [role=combobox], [role=button]";
  /** What a search offers in place of a match. */
  const NO_MATCH = /^\W*(no|nothing|create|add|new|нет|ничего|создать|добавить)(?!\p{L})/iu;

  /**
   * What is known of the drawn list that is being worked.
   * @typedef {object} Work
   * @property {HTMLElement[]} roots
   * @property {boolean} floats
   * @property {boolean} wasClicked
   * @property {string} address The page's, before any click.
   * @property {HTMLElement} [opener]
   * @property {string} [shown] The words on the opener, before any click.
   * @property {Set<string>} [unfiltered] The labels that it had before any search.
   * @property {string[]} waysTried
   * @property {[number, string]} [found] The entry to choose, until it is chosen.
   */

  /** @returns {Work} */
  const begin = () => ({ roots: [], floats: false, wasClicked: false, address: location.href, waysTried: [] });
  let work = begin();

  /** @param {HTMLElement} element */
  function selectOf(element) {
    const named = element instanceof HTMLLabelElement ? element.control : element;
    const [only, other] = Tree.all(element, Tree.CONTROLS).filter(Tree.isShown);
    return named?.closest("select") ?? (only instanceof HTMLSelectElement && !other ? only : undefined);
  }

  /** @param {HTMLOptionElement} option */
  function describe(option) {
    const { label, value, selected: isSelected } = option;
    return { element: gannet.idOf(option), label, value, isSelected, isDisabled: Tree.isDisabled(option) };
  }

  /** @param {HTMLElement[]} roots */
  function rowsIn(roots) {
    /** @type {Set<Element>} */
    const around = new Set(roots.flatMap((root) => Tree.lineage(root).slice(1)));
    return Rows.of([...new Set(roots.flatMap(Appeared.within))], (each) => around.has(each));
  }

  /**
   * Whether the element is itself a list of plain rows, which a click in its middle would choose from.
   * @param {HTMLElement} element
   */
  function isPlainList(element) {
    const rows = rowsIn([element]).filter(Rows.looksClickable);
    const areTwoOptions = (/** @type {Element} */ one, /** @type {Element} */ other) =>
      Rows.areAlike(one, other) &&
      (one.matches("button, a, label") || one.getBoundingClientRect().bottom <= other.getBoundingClientRect().top + 1);
    const isOpener = element.matches("[role=combobox], [aria-haspopup]") || getComputedStyle(element).cursor === "pointer";
    return !isOpener && rows.slice(1).some(({ cell }, index) => areTwoOptions(rows[index]?.cell ?? element, cell));
  }

  /**
   * Looks for a list that is open already, and says whether it is sure to be the element's.
   * @param {HTMLElement} element
   */
  function findOpen(element) {
    const sure = Popups.declared(element) ?? (isPlainList(element) ? { roots: [element], floats: false } : undefined);
    Object.assign(work, sure ?? Popups.beside(element));
    if (sure || !work.roots.length) return sure !== undefined;
    const isBehindBackdrop = Target.sight(gannet.idOf(element), null, "press", null).is === "covered";
    return isBehindBackdrop || element.matches("[aria-expanded=true]");
  }

  /**
   * Looks again after a click, a search or a scroll, and says whether the list has shut.
   * @param {HTMLElement | undefined} element
   */
  function findAgain(element) {
    const known = work.roots.filter((root) => Appeared.within(root).length);
    const fresh = work.wasClicked ? Popups.appeared(element) : undefined;
    if (fresh?.roots.length && (fresh.floats || !known.length)) Object.assign(work, { roots: fresh.roots, floats: fresh.floats });
    else if (!known.length && fresh?.hasShrunk && !work.unfiltered) return true;
    else if (!known.length && element) findOpen(element);
    return false;
  }

  const isOpen = () => work.floats && rowsIn(work.roots).length > 0;

  /** @param {number} id */
  function isOffered(id) {
    const entry = gannet.element(id);
    return entry !== undefined && Appeared.isDrawn(entry);
  }

  /**
   * A list that has been redrawn is still open.
   * @param {HTMLElement | undefined} element
   */
  function followRedraw(element) {
    if (!work.floats || work.roots.some((root) => root.isConnected) || !element) return;
    const labels = work.unfiltered ?? new Set();
    const again = Popups.declared(element) ?? (work.wasClicked ? Popups.appeared(element) : Popups.beside(element));
    if (again?.floats && rowsIn(again.roots).some((row) => labels.has(Rows.describe(row).label))) work.roots = again.roots;
  }

  /**
   * The words on what opens the list.
   * @param {HTMLElement | undefined} element
   */
  function faceOf(element) {
    const field = element && Fields.takesText(element) ? element : undefined;
    // A hidden field may stand for the box that shows the value.
    const face = field && !Appeared.isDrawn(field) ? field.parentElement : element;
    const pieces = face && !work.roots.includes(face) ? Appeared.within(face) : [];
    const own = pieces.filter((piece) => !work.roots.some((root) => root.contains(piece))).map(Appeared.wordsOf);
    return (field && Fields.contentOf(field)) || own.filter((words) => /[\p{L}\p{N}]/u.test(words)).join(" ");
  }

  /** A press that reaches this very element, whatever lies over it. @param {HTMLElement} place */
  function pressOn(place) {
    const options = { bubbles: true, cancelable: true, composed: true, view: window };
    for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
      place.dispatchEvent(new PointerEvent(type, { ...options, pointerType: "mouse" }));
    }
  }

  return {
    /**
     * A `List` in Rust.
     * @param {number} id
     * @param {boolean} again Whether this goes on from an earlier look.
     */
    list(id, again) {
      const element = Successors.findChanged(id);
      // A choice that a banner got in the way of has left its list open.
      const isResumed = !again && work.opener === element && work.found !== undefined && isOffered(work.found[0]);
      if (!again) work = isResumed ? { ...work, found: undefined } : begin();
      if (!element && !again) throw new Refusal();
      const select = element && selectOf(element);
      if (select) {
        const options = [...select.options].filter(({ hidden }) => !hidden).map(describe);
        return { native: gannet.idOf(select), isMultiple: select.multiple, options };
      }
      if (again && !element && location.href !== work.address) throw new Refusal();
      if (again && findAgain(element)) return { hasShut: true };
      const isSure = again || isResumed || (element !== undefined && findOpen(element));
      const rows = rowsIn(work.roots);
      const search = Popups.searchBox(element, work.roots);
      const query = search ? Fields.contentOf(search) : "";
      const isEcho = (/** @type {Choice} */ { label }) =>
        query && work.unfiltered?.has(label) === false && label !== query && (NO_MATCH.test(label) && !NO_MATCH.test(query) || /["“«']/.test(label[label.indexOf(query) - 1] ?? ""));
      const options = rows.map(Rows.describe).filter((option) => !isEcho(option));
      if (isSure) work.unfiltered ??= new Set(options.map(({ label }) => label));
      const takesSeveral = (/** @type {{ element: Element }} */ row) => row.element.closest("[aria-multiselectable=true]");
      return {
        options,
        isOpen: isSure,
        isMultiple: rows.some((row) => Rows.hasBox(row) || takesSeveral(row)),
        search: search && { element: gannet.idOf(search), text: query.toWellFormed() },
      };
    },

    /**
     * Returns what to click.
     * @param {number} id
     */
    beforeOpening(id) {
      const element = Successors.findChanged(id) ?? Tree.present(id);
      if (element.matches(ACTS) && !element.matches(OPENS)) {
        throw new Refusal("the element is not a list, and a click on it would act. Use `click` if that is meant");
      }
      work = { ...begin(), wasClicked: true, opener: element };
      work.shown = faceOf(element);
      Appeared.mark();
      return Successors.find(id) ? id : gannet.idOf(element);
    },

    /**
     * @param {number} id
     * @param {string} label
     */
    noteFound(id, label) {
      work.found = [id, label];
    },

    found: () => work.found,

    isOffered,

    /**
     * A table or a card may cut off the list that opens in it, so that no scrolling brings the entry under a pointer.
     * @param {number} id
     */
    pressIfCutOff(id) {
      const entry = Successors.get(id);
      const list = work.roots.find((root) => Tree.holds(root, entry));
      if (!list || !work.floats || Target.sight(id, "center", "press", null).is === "clear") return false;
      const { bottom } = entry.getBoundingClientRect();
      const cutsOff = (/** @type {Element} */ box) =>
        /hidden|clip/.test(getComputedStyle(box).overflowY) && box.getBoundingClientRect().bottom < bottom;
      if (getComputedStyle(list).position !== "absolute" || !Tree.lineage(list).slice(1).some(cutsOff)) return false;
      pressOn(entry);
      return true;
    },

    /**
     * An `Afterwards` in Rust.
     * @param {number} id
     */
    afterwards(id) {
      const element = Successors.findChanged(id);
      work.found = undefined;
      followRedraw(element);
      const rows = isOpen() ? rowsIn(work.roots) : [];
      const isTickable = (/** @type {(typeof rows)[0]} */ row) => Rows.hasBox(row) || row.element.matches("[aria-multiselectable=true] *");
      const waitsForButton = work.roots.some((root) => root.querySelector("button:not([role]), [type=submit]"));
      const shows = faceOf(element);
      return {
        shows: shows === work.shown || (element && gannet.isSecret(element)) ? "" : shows.slice(0, 80).toWellFormed(),
        isOpen: rows.length > 0,
        mayClose: rows.length > 0 && rows.every(isTickable) && !waitsForButton,
      };
    },

    /**
     * A `WayOut` in Rust, while the list is open. Escape comes last, since it may also close the dialog around it.
     * @param {number} id
     */
    wayOut(id) {
      const element = Successors.findChanged(id);
      followRedraw(element);
      if (!element || !isOpen()) return null;
      const isFirst = (/** @type {string} */ way) => !work.waysTried.includes(way) && work.waysTried.push(way) > 0;
      const [opener, panel] = [gannet.idOf(element), Popups.panelAround(element)];
      const isBeside = work.roots.every((root) => !Tree.holds(element, root));
      const toggles = () => !Fields.takesText(element) && isBeside && Target.sight(opener, null, "press", null).is === "clear";
      if (isFirst("click") && work.wasClicked && toggles()) return { is: "click", element: opener };
      if (isFirst("outside")) {
        Focus.around(() => Tree.holds(element, Tree.focused()) && Tree.focused()?.blur());
        pressOn(panel ?? document.body);
        return { is: "tried" };
      }
      const hearsEscape = !panel || element.matches("[aria-expanded]") || work.roots.some((root) => Tree.holds(root, Tree.focused()));
      if (!isFirst("escape") || !hearsEscape) return null;
      if (Tree.focused() === document.body) Focus.give(element);
      return Tree.focused()?.matches(Tree.FRAMES) ? null : { is: "escape" };
    },

    /**
     * Makes exactly these options of a `<select>` the chosen ones.
     * @param {number} id
     * @param {number[]} chosen
     */
    choose(id, chosen) {
      const indexes = chosen.map((option) => /** @type {HTMLOptionElement} */ (Successors.get(option)).index);
      // Leaving the last field may redraw this one.
      Focus.give(Successors.get(id));
      const select = /** @type {HTMLSelectElement} */ (Successors.get(id));
      for (const option of select.options) option.selected = indexes.includes(option.index);
      Fields.changed(select);
    },

    /**
     * @param {HTMLSelectElement} select
     * @param {number} steps
     */
    step(select, steps) {
      const options = [...select.options].filter((option) => option.selected || !option.matches(":disabled"));
      const index = options.findIndex(({ selected }) => selected) + steps;
      const next = options[Math.max(0, Math.min(options.length - 1, index))];
      if (!next || next.selected) return;
      select.selectedIndex = next.index;
      Fields.changed(select);
    },

    /**
     * Scrolls through a list that draws only the options in view, and says whether there was more.
     * @param {number} id Its last option.
     * @param {boolean} fromTop
     */
    more(id, fromTop) {
      const last = Successors.get(id);
      const scroller = Scrolling.scrollerAround(last, "down");
      if (!scroller || !work.roots.some((root) => Tree.holds(root, scroller) || root.parentElement === scroller && work.floats)) return false;
      if (fromTop && Scrolling.by(scroller, "top", 1)) return true;
      // Where all is drawn already, only the end can bring more.
      const below = last.getBoundingClientRect().bottom - scroller.getBoundingClientRect().bottom;
      return Scrolling.by(scroller, "down", Math.max(0.9, below / scroller.clientHeight));
    },
  };
})();
