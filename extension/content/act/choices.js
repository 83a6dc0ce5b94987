// The options of a `<select>`, or of a list that the page draws.

/* exported Choices */

const Choices = (() => {
  const OPTIONS = "[role=option], [role=menuitemradio], [role=radio], [role=treeitem], input[type=radio]";
  const OPENERS = "[role=combobox], [aria-haspopup]:not([aria-haspopup=false]), input[readonly]";

  /** @param {HTMLElement} element */
  function selectOf(element) {
    const named = element instanceof HTMLLabelElement ? element.control : element;
    return named?.closest("select") ?? undefined;
  }

  /**
   * Where the options of a list are: in it, in what it says that it controls, or else anywhere.
   * @param {HTMLElement} element
   * @param {boolean} opened
   */
  function drawnOptions(element, opened) {
    const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
    const ids = `${element.getAttribute("aria-controls")} ${element.getAttribute("aria-owns")}`.split(" ");
    for (const place of [element, ...ids.map((id) => root.getElementById(id))]) {
      const options = place ? Tree.all(place, OPTIONS).filter(Tree.isShown) : [];
      if (options.length) return options;
    }
    return opened ? Tree.all(document, "[role=option], [role=menuitemradio]").filter(Tree.isShown) : [];
  }

  /** @param {HTMLElement} option */
  function describe(option) {
    const native = option instanceof HTMLOptionElement ? option : undefined;
    const written = () => Tree.textOf(Tree.labelsOf(option)[0] ?? option);
    return {
      element: gannet.idOf(option),
      label: native?.label ?? (option.getAttribute("aria-label") || written()),
      value: native?.value ?? "",
      isDisabled: Tree.isDisabled(option),
      isSelected: option.matches(":checked, [aria-selected=true], [aria-checked=true]"),
    };
  }

  return {
    /**
     * A `List` in Rust.
     * @param {number} id
     * @param {boolean} opened Whether it has just been opened, so that any options on the page are its own.
     */
    list(id, opened) {
      const element = gannet.element(id)?.isConnected || !opened ? Tree.get(id) : document.body;
      const select = selectOf(element);
      if (select) {
        const options = [...select.options].filter(({ hidden }) => !hidden).map(describe);
        return { native: gannet.idOf(select), isMultiple: select.multiple, options };
      }
      const isOpen = opened || element.matches("[aria-expanded=true]");
      return {
        isMultiple: element.matches("[aria-multiselectable=true]"),
        options: drawnOptions(element, isOpen).map(describe),
        opens: !isOpen && element.matches(OPENERS),
        filters: Fields.takesText(element) && !element.matches("[readonly]"),
      };
    },

    /**
     * Makes exactly these options of a `<select>` the chosen ones.
     * @param {number} id
     * @param {number[]} chosen
     */
    choose(id, chosen) {
      const select = /** @type {HTMLSelectElement} */ (Tree.get(id));
      const options = chosen.map(Tree.get);
      Focus.give(select);
      for (const option of select.options) option.selected = options.includes(option);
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
     * Scrolls on through a list that draws only the options in view, and says whether there was more.
     * @param {number} id Its last option.
     */
    more(id) {
      const scroller = Scrolling.scrollerAround(Tree.get(id), "down");
      return scroller !== undefined && Scrolling.by(scroller, "down", 0.9);
    },
  };
})();
