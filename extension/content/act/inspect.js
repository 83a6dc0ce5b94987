// What the policy needs to know about an element: a `Target` in Rust.

/* exported Inspect */

const Inspect = (() => {
  const CHOICES = `input[type=checkbox], input[type=radio], select, option, [role=checkbox], [role=radio],
    [role=switch], [role=option], [role=tab], [role=listbox], [role=combobox], [role=radiogroup]`;
  const BUTTON_TYPES = ["submit", "button", "reset", "image"];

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

  /** @param {HTMLElement} element */
  function kindOf(element) {
    if (element.matches(Tree.FRAMES)) return "frame";
    if (Files.inputOf(element)) return "fileInput";
    if (gannet.isSecret(element)) return "secret";
    if (element.matches("textarea") || element.isContentEditable) return "editor";
    if (Inspect.submits(element)) return "submit";
    if (Fields.takesText(element) || Fields.takesValue(element)) return "field";
    if (element.matches(CHOICES)) return "choice";
    return element.matches("a[href], area[href]") ? "link" : "other";
  }

  /**
   * A control that shows only under the pointer is judged by the words that it will have then.
   * @param {HTMLElement} element
   */
  function wordsOn(element) {
    if (element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return Tree.textOf(element);
    const pieces = [element, ...element.querySelectorAll("*")].slice(0, 50);
    return pieces.filter((each) => !each.matches("script, style, textarea")).map(Appeared.wordsOf).join(" ").trim();
  }

  /**
   * Both what is written on it and what it is named, since either may be the one that says "Pay".
   * @param {HTMLElement} element
   */
  function labelOf(element) {
    const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
    const namers = (element.getAttribute("aria-labelledby") ?? "").split(" ").map((id) => root.getElementById(id));
    const isButton = element instanceof HTMLInputElement && BUTTON_TYPES.includes(element.type);
    const written = isButton ? element.value : element.isContentEditable ? "" : wordsOn(element);
    const named = [
      element.getAttribute("aria-label"),
      ...[...namers, ...Tree.labelsOf(element)].map((namer) => namer && Tree.textOf(namer)),
    ].find(Boolean);
    const hinted = ["placeholder", "title", "alt"].map((name) => element.getAttribute(name)).find(Boolean);
    const pictured = element.querySelector("img[alt], [aria-label], [title], svg title");
    const both = named && written && !named.includes(written) ? `${written} (${named})` : named || written;
    return (both || hinted || (pictured && Appeared.wordsOf(pictured)) || "").slice(0, 160).toWellFormed();
  }

  /** @param {HTMLInputElement} field An input, a select or a text area. */
  function describeField(field) {
    const secret = gannet.secretKind(field);
    const kind = secret ?? (field.localName === "input" ? field.type : field.localName);
    const shown = field instanceof HTMLSelectElement ? field.selectedOptions[0]?.label : field.value;
    const value = /checkbox|radio/.test(field.type) ? (field.checked ? "checked" : "") : shown;
    return { label: labelOf(field), kind, value: secret ? "" : (value ?? "").slice(0, 300).toWellFormed() };
  }

  /** @param {HTMLElement} element */
  function formOf(element) {
    const form = /** @type {HTMLInputElement} */ (element).form ?? element.closest("form");
    if (!form) return null;
    const submitter = Inspect.submits(element) ? element : Inspect.defaultButton(form);
    // A field named "action" or "method" hides the form's property of that name.
    const setting = (/** @type {string} */ name) =>
      submitter?.getAttribute(`form${name}`) ?? Element.prototype.getAttribute.call(form, name) ?? "";
    const fields = Inspect.controlsOf(form).filter(
      (field) => field.matches("input, select, textarea") && !BUTTON_TYPES.includes(field.type) && Tree.isShown(field),
    );
    return {
      posts: setting("method").toLowerCase() === "post",
      action: URL.parse(setting("action") || document.URL, document.baseURI)?.href,
      submitLabel: submitter ? labelOf(submitter) : "",
      fields: fields.slice(0, 60).map(describeField),
    };
  }

  /** @param {HTMLElement} element */
  function looksLikeList(element) {
    const names = [element, element.parentElement].map((each) => each?.getAttribute("class")).join(" ");
    const hasArrow = /[▾▼▿⌄]/.test(element.textContent?.slice(-40) ?? "");
    return hasArrow || element.matches("[aria-haspopup], [aria-expanded]") || /dropdown|select(?!ed)|picker|combo/i.test(names);
  }

  /** @param {HTMLElement} element */
  function summarise(element) {
    const href = Tree.closest(element, "a[href], area[href]")?.getAttribute("href");
    return {
      label: labelOf(element),
      kind: kindOf(element),
      leadsTo: typeof href === "string" ? URL.parse(href, document.baseURI)?.href : null,
      form: formOf(element),
      looksLikeList: looksLikeList(element),
    };
  }

  return {
    /**
     * With the field that typing would go to, where that is another element.
     * @param {number} id
     */
    describe(id) {
      const element = Tree.present(id);
      const isPage = (element === document.body || element === document.documentElement) && !element.isContentEditable;
      const [control, field] = [isPage ? undefined : controlOf(element), Fields.within(element)];
      return { ...(control && summarise(control)), field: field && field !== control ? summarise(field) : null };
    },

    /**
     * What a click on the element would open that is no part of the page, if anything.
     * @param {number} id
     */
    nativePart(id) {
      const element = Tree.get(id);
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
