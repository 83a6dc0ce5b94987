// Gathers the facts about an element from which Rust decides what it is: an `Inspection` there.

/* exported Inspect */

const Inspect = (() => {
  const CHOICES = `input[type=checkbox], input[type=radio], select, option, [role=checkbox], [role=radio],
    [role=switch], [role=option], [role=tab], [role=listbox], [role=combobox], [role=radiogroup]`;
  const BUTTON_TYPES = ["submit", "button", "reset", "image"];
  /** In characters. No button says more. */
  const MOST_WRITTEN = 2000;

  /**
   * The control that a press on this element works.
   * @param {HTMLElement} element
   */
  function controlOf(element) {
    const nearest = Tree.closest(element, `${Tree.CONTROLS}, ${CHOICES}, area[href], label`);
    if (nearest instanceof HTMLLabelElement) return nearest.control ?? element;
    if (nearest || element.isContentEditable) return element.isContentEditable ? element : (nearest ?? element);
    // A wrapper that holds one control and no other words is that control.
    const [only, other] = Tree.all(element, Tree.CONTROLS);
    return only && !other && Tree.textOf(only) === Tree.textOf(element) ? only : element;
  }

  /**
   * A control that shows only under the pointer is judged by the words that it will have then.
   * @param {HTMLElement} element
   */
  function wordsOn(element) {
    if (element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return Tree.textOf(element, MOST_WRITTEN);
    const pieces = [element, ...element.querySelectorAll("*")].slice(0, 50);
    return pieces.filter((each) => !each.matches("script, style, textarea")).map(Appeared.wordsOf).join(" ").trim();
  }

  /**
   * A `Control` in Rust, but for its form.
   * @param {HTMLElement} element
   */
  function factsOf(element) {
    const { type = "", value, checked } = /** @type {Partial<HTMLInputElement>} */ (element.matches("input, button, select, textarea") ? element : {});
    const isButton = element instanceof HTMLInputElement && BUTTON_TYPES.includes(type);
    const isEditable = element.isContentEditable || Boolean(element.editContext);
    const shown = element instanceof HTMLSelectElement ? element.selectedOptions[0]?.label : value;
    const held = /checkbox|radio/.test(type) ? (checked ? "checked" : "") : shown;
    const href = Tree.closest(element, "a[href], area[href]")?.getAttribute("href");
    const text = (/** @type {string | null | undefined} */ words, most = 300) => (words ?? "").slice(0, most).toWellFormed();
    return {
      element: gannet.idOf(element),
      tag: element.localName,
      type,
      role: text(element.getAttribute("role")),
      written: text(isButton ? value : isEditable ? "" : wordsOn(element), MOST_WRITTEN),
      classes: text([element, element.parentElement].map((each) => each?.getAttribute("class")).join(" "), 1000),
      isEditable,
      hasPopup: element.matches("[aria-haspopup], [aria-expanded]"),
      choosesFiles: Boolean(Files.inputOf(element)),
      clues: gannet.cluesOf(element),
      value: gannet.isSecret(element) ? "" : text(held),
      leadsTo: typeof href === "string" ? URL.parse(href, document.baseURI)?.href : null,
    };
  }

  /** @param {HTMLElement} element */
  function formOf(element) {
    const form = /** @type {HTMLInputElement} */ (element).form ?? element.closest("form");
    if (!(form instanceof HTMLFormElement)) return null;
    const submitter = Inspect.submits(element) ? element : Inspect.defaultButton(form);
    // A field named "action" or "method" hides the form's property of that name.
    const setting = (/** @type {string} */ name) =>
      submitter?.getAttribute(`form${name}`) ?? Element.prototype.getAttribute.call(form, name) ?? "";
    const fields = Inspect.controlsOf(form).filter(
      (field) => field.matches("input, select, textarea") && !BUTTON_TYPES.includes(field.type) && Tree.isShown(field),
    );
    return {
      method: setting("method").slice(0, 20).toWellFormed(),
      action: URL.parse(setting("action") || document.URL, document.baseURI)?.href,
      submitter: submitter && factsOf(submitter),
      fields: fields.slice(0, 60).map(factsOf),
    };
  }

  const withForm = (/** @type {HTMLElement} */ element) => ({ ...factsOf(element), form: formOf(element) });

  return {
    /**
     * With the field that typing would go to, where that is another element.
     * @param {number} id
     */
    describe(id) {
      const element = Tree.present(id);
      const isPage = (element === document.body || element === document.documentElement) && !element.isContentEditable;
      const [control, field] = [isPage ? undefined : controlOf(element), Fields.within(element)];
      return { control: control && withForm(control), field: field && field !== control ? withForm(field) : null };
    },

    /**
     * What a click on the element would open that is no part of the page, if anything.
     * @param {number} id
     */
    nativePart(id) {
      const element = Successors.get(id);
      if (element.matches(Tree.FRAMES)) return "frame";
      if (element.matches("select option")) return "option";
      if (element instanceof HTMLSelectElement && !element.multiple && element.size < 2) return "list";
      return element.matches("input[type=color]") ? "picker" : null;
    },

    /**
     * @param {Element} element
     * @returns {boolean}
     */
    submits: (element) =>
      (element instanceof HTMLButtonElement || element instanceof HTMLInputElement) &&
      element.form !== null &&
      /submit|image/.test(element.type),

    /** @param {HTMLFormElement} form */
    controlsOf: (form) =>
      /** @type {HTMLInputElement[]} */ ([
        .../** @type {ParentNode} */ (form.getRootNode()).querySelectorAll("input, select, textarea, button"),
      ]).filter((control) => control.form === form),

    /**
     * @param {HTMLFormElement} form
     * @returns {HTMLElement | undefined}
     */
    defaultButton: (form) => Inspect.controlsOf(form).find(Inspect.submits),
  };
})();
