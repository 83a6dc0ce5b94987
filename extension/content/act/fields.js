// Text fields, editors, and the inputs whose value is picked and not typed.

/* exported Fields */

const Fields = (() => {
  const TYPED = ["text", "search", "email", "url", "tel", "password", "number"];
  const PICKED = ["date", "time", "datetime-local", "month", "week", "color", "range"];
  const CANDIDATES = "input, textarea, [contenteditable]:not([contenteditable=false])";

  /** @type {{ id: number, first: HTMLElement, current: HTMLElement, before: string } | undefined} */
  let typing;

  /** @param {HTMLElement} field */
  const contentOf = (field) =>
    field.isContentEditable ? field.innerText : /** @type {HTMLInputElement} */ (field).value ?? "";

  /** @param {HTMLElement} field */
  function selectAll(field) {
    if (!field.isContentEditable) return /** @type {HTMLInputElement} */ (field).select();
    // Editors understand a selection best when both its ends are in text.
    const texts = [];
    const walker = document.createTreeWalker(field, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) texts.push(walker.currentNode);
    const [first, last] = [texts[0], texts.at(-1)];
    if (first && last) getSelection()?.setBaseAndExtent(first, 0, last, last.nodeValue?.length ?? 0);
    else if (!field.contains(getSelection()?.anchorNode ?? null)) getSelection()?.collapse(field, 0);
    // The browser's own event comes too late for the next key.
    document.dispatchEvent(new Event("selectionchange"));
  }

  /** @param {HTMLElement} field */
  function changed(field) {
    Tree.fire(field, "input");
    Tree.fire(field, "change");
  }

  return {
    /** @param {HTMLElement} element */
    takesText: (element) =>
      element.isContentEditable ||
      Boolean(element.editContext) ||
      element instanceof HTMLTextAreaElement ||
      (element instanceof HTMLInputElement && TYPED.includes(element.type)),

    /** @param {HTMLElement} element */
    takesValue: (element) => element instanceof HTMLInputElement && PICKED.includes(element.type),

    /**
     * The field that an element is, labels or wraps.
     * @param {HTMLElement} element
     * @returns {HTMLElement | undefined}
     */
    within(element) {
      const isField = (/** @type {HTMLElement} */ each) => Fields.takesText(each) || Fields.takesValue(each);
      const named = element instanceof HTMLLabelElement ? (element.control ?? element) : element;
      if (isField(named)) return named;
      const hidden = Editors.fieldOf(element);
      if (hidden && (!element.contains(hidden) || Tree.holds(Editors.boxOf(hidden)?.parentElement ?? hidden, element))) return hidden;
      const inner = Tree.all(element, CANDIDATES).filter((each) => isField(each) && Tree.isShown(each));
      const isOneCode = inner.every((each) => /** @type {HTMLInputElement} */ (each).maxLength === 1);
      return inner.length === 1 || isOneCode ? inner[0] : undefined;
    },

    /**
     * How the element takes a value: a `Field` in Rust.
     * @param {number} id
     */
    classify(id) {
      const element = Successors.get(id);
      const field = /** @type {HTMLInputElement | undefined} */ (Fields.within(element));
      if (field) {
        if (field.readOnly) return { is: "readOnly" };
        const isInFocus = window === window.top || document.hasFocus();
        const found = { element: gannet.idOf(field), hasFocus: Tree.focused() === field && isInFocus };
        const isPlain = field === element && field.matches("input:not([role], [list], [aria-haspopup], [onclick])");
        return Fields.takesValue(field) ? { is: "picked", ...found, kind: field.type } : { is: "typed", ...found, isPlain };
      }
      if (element.matches("select")) return { is: "list" };
      if (Sliders.within(element)) return { is: "stepped" };
      return { is: element.matches("[role=textbox], [role=searchbox], [role=combobox]") ? "opener" : "none" };
    },

    /**
     * Selects what the field holds, so that typing replaces it.
     * @param {number | null} id The field. The one in focus is taken if a click has just put that in its place.
     */
    begin(id) {
      const [wanted, focused] = [id === null ? undefined : Successors.find(id), Tree.focused()];
      const stays = wanted instanceof HTMLElement && wanted.isConnected && Tree.isShown(wanted);
      const field = stays ? wanted : focused;
      if (!field || !Fields.takesText(field)) throw new Refusal("the element takes no text. Choose a text field");
      const host = field.isContentEditable ? (Tree.closest(field, CANDIDATES) ?? field) : field;
      Focus.give(host);
      const taker = Tree.focused();
      if (!taker || !Fields.takesText(taker)) {
        throw new Refusal("the field does not take the focus. Observe the page for what is in the way");
      }
      const first = taker === host ? field : taker;
      typing = { id: gannet.idOf(first), first, current: taker, before: contentOf(first) };
      Successors.remember(typing.id);
      if (Editors.holdsCode(first)) return { shape: "code", maxLength: -1, isEmpty: false };
      selectAll(first);
      const { maxLength = -1 } = /** @type {Partial<HTMLInputElement>} */ (first);
      const shape = first.isContentEditable ? "editor" : first.matches("input") ? "line" : "area";
      return { shape, maxLength, isEmpty: shape === "editor" ? !typing.before.trim() : !typing.before };
    },

    /**
     * Whether the next key will go to a field of this document.
     * @param {boolean} trusted A trusted key goes to whichever frame has the focus, which might be another site's.
     * @returns {boolean}
     */
    hasFocus(trusted) {
      const field = Tree.focused();
      if (!field || (trusted && !document.hasFocus())) return false;
      return Fields.takesText(field) || Fields.takesValue(field);
    },

    /**
     * Follows the focus to where the next key will go, and says what is there: a `Caret` in Rust.
     * @param {boolean} trusted
     */
    follow(trusted) {
      if (!typing) return "lost";
      const successor = typing.current === typing.first && !typing.first.isConnected && Successors.find(typing.id);
      if (successor && Tree.focused() === document.body) Focus.give(successor);
      const field = Tree.focused();
      if (!field || !Fields.hasFocus(trusted)) return "lost";
      if (field === successor) {
        typing.first = typing.current = field;
        selectAll(field);
        return "redrawn";
      }
      if (field !== typing.current && typing.current.isConnected) selectAll(field);
      typing.current = field;
      return "inField";
    },

    /**
     * Compares here, so that a secret never leaves the page.
     * @param {string} text
     */
    outcome(text) {
      if (!typing?.first.isConnected) return "same";
      const plain = (/** @type {string} */ words) => words.replace(/[\s\u200b\ufeff]+/g, " ").trim();
      const content = contentOf(typing.first);
      if (plain(content) === plain(text)) return "same";
      if (typing.current !== typing.first && !typing.current.contains(typing.first)) return "spread";
      return content === typing.before && !Watch.hasChanged() ? "unchanged" : "different";
    },

    /**
     * Sets a picked input. Returns nothing for a value that it does not understand.
     * @param {number} id
     * @param {string} value
     */
    pick(id, value) {
      let field = /** @type {HTMLInputElement} */ (Successors.get(id));
      const trial = Object.assign(document.createElement("input"), { type: field.type, value });
      if (value && !trial.value) return null;
      // Leaving the last field may redraw this one.
      Focus.give(field);
      if (!field.isConnected) Focus.give((field = /** @type {HTMLInputElement} */ (Successors.get(id))));
      field.value = value;
      changed(field);
      return { isExact: field.value === value || field.valueAsNumber === Number(value), isValid: field.validity.valid };
    },

    /**
     * @param {HTMLInputElement} field
     * @param {number} steps
     */
    step(field, steps) {
      const before = field.value;
      if (field.step === "any") field.valueAsNumber = (field.valueAsNumber || 0) + steps;
      else field.stepUp(steps);
      if (field.value !== before) changed(field);
    },

    /**
     * Gives a field the focus back, with the caret after its text.
     * @param {HTMLElement} field
     */
    resume(field) {
      Focus.give(field);
      if (field.isContentEditable) {
        selectAll(field);
        if (getSelection()?.rangeCount) getSelection()?.collapseToEnd();
        return;
      }
      const input = /** @type {HTMLInputElement} */ (field);
      if (input.selectionStart !== null) input.setSelectionRange(input.value.length, input.value.length);
    },

    contentOf,
    selectAll,
    changed,
  };
})();
