// Moving the focus. A page that is not in front gets no focus events from the browser, so they are made up.

/* exported Focus */

const Focus = (() => {
  const FOCUSABLE = `a[href], area[href], button, input, select, textarea, summary, iframe, [tabindex],
    [contenteditable]:not([contenteditable=false]), audio[controls], video[controls]`;

  /** @type {{ field: HTMLInputElement, value: string } | undefined} A field as it was before it was typed in. */
  let edit;

  /**
   * @param {Element | null} target
   * @param {[string, string]} types The event that stays, and the one that bubbles.
   * @param {Element | null} relatedTarget
   */
  function announce(target, types, relatedTarget) {
    if (!target || target === document.body) return;
    for (const type of types) {
      target.dispatchEvent(new FocusEvent(type, { bubbles: type === types[1], composed: true, relatedTarget }));
    }
  }

  return {
    /**
     * Runs something that may move the focus, and sends the events that the browser left out.
     * @param {() => unknown} run
     */
    around(run) {
      const [before, stop] = [Tree.focused(), new AbortController()];
      let told = document.hasFocus();
      for (const type of ["focus", "blur"]) {
        window.addEventListener(type, () => (told = true), { capture: true, signal: stop.signal });
      }
      run();
      stop.abort();
      const after = Tree.focused();
      if (told || after === before) return;
      Focus.commit();
      announce(before, ["blur", "focusout"], after);
      announce(after, ["focus", "focusin"], before);
    },

    /** @param {HTMLElement} element */
    give: (element) => Focus.around(() => element.focus({ preventScroll: true })),

    /**
     * What a press of the mouse does to the focus.
     * @param {HTMLElement} target
     */
    press(target) {
      const taker = Tree.closest(target, FOCUSABLE);
      if (taker) Focus.give(taker);
      else Focus.around(() => Tree.focused()?.blur());
    },

    /**
     * Readies an element for keys, and says whether it took the focus.
     * @param {number} id
     */
    take(id) {
      const element = Successors.get(id);
      if (Tree.isDisabled(element)) throw new Refusal("the element is disabled. Do first what the page asks for");
      const hasIt = () => Tree.holds(element, Tree.focused()) && !Tree.focused()?.matches(Tree.FRAMES);
      if (element !== document.body && hasIt() && document.hasFocus()) return true;
      const taker = element.matches(FOCUSABLE) ? element : (Fields.within(element) ?? element);
      const borrowed = !taker.matches(FOCUSABLE);
      if (borrowed) taker.tabIndex = -1;
      if (borrowed) taker.addEventListener("blur", () => taker.removeAttribute("tabindex"), { once: true });
      Scrolling.reveal(taker, "nearest");
      Focus.give(taker);
      return hasIt() || (taker === Tree.focused() && !taker.matches(Tree.FRAMES));
    },

    /**
     * Moves the focus as Tab does.
     * @param {1 | -1} step
     */
    advance(step) {
      const current = Tree.focused();
      const scope = Tree.closest(current, ":modal") ?? document;
      const isStop = (/** @type {HTMLElement} */ each) =>
        (each.tabIndex >= 0 || (each.isContentEditable && !each.hasAttribute("tabindex"))) &&
        Tree.isShown(each) &&
        !each.matches(":disabled, [inert], [inert] *, [type=radio]:not(:checked, :indeterminate)");
      const rank = (/** @type {HTMLElement} */ each) => (each.tabIndex > 0 ? each.tabIndex : 2 ** 15);
      const stops = Tree.all(scope, FOCUSABLE)
        .filter((each) => each === current || isStop(each))
        .sort((a, b) => rank(a) - rank(b));
      const index = stops.findIndex((each) => each === current);
      const next = stops.at(index < 0 ? Math.min(step, 0) : (index + step) % stops.length);
      if (next) Focus.around(() => next.focus());
      if (next instanceof HTMLInputElement && Fields.takesText(next)) next.select();
    },

    /**
     * Remembers a field's value before a synthetic edit, so that leaving it can fire `change`.
     * @param {Element} field
     */
    noteEdit(field) {
      if (edit?.field === field || !field.matches("input, textarea")) return;
      Focus.commit();
      const input = /** @type {HTMLInputElement} */ (field);
      edit = { field: input, value: input.value };
      input.addEventListener("change", () => edit?.field === input && (edit = undefined), { once: true });
    },

    commit() {
      const last = edit;
      edit = undefined;
      if (!last || last.field.value === last.value) return;
      Tree.fire(last.field, "change");
      // Firefox may fire a `change` of its own for the same edit, when the field is left.
      const value = last.field.value;
      const dropRepeat = (/** @type {Event} */ event) => {
        if (event.isTrusted && event.target === last.field && last.field.value === value) event.stopImmediatePropagation();
      };
      last.field.getRootNode().addEventListener("change", dropRepeat, { capture: true, once: true });
    },
  };
})();
