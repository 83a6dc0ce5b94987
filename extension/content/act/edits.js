// Ends an edit. Many apps take a value only when its field is left, so the focus steps out and back in,
// unless that would close suggestions or cancel the edit.

/* exported Edits */

const Edits = (() => {
  const SUGGESTS = `[type=search], [list], [role=combobox], [role=combobox] *, [role=searchbox], [aria-expanded=true],
    [aria-autocomplete]:not([aria-autocomplete=none])`;

  /** @type {WeakSet<Element>} Fields that were there to be clicked, unlike those that the page opens and focuses. */
  const entered = new WeakSet();
  /** @type {{ id: number, isInline: boolean, before: string, mentions: number } | undefined} */
  let edit;

  /** @param {string} text */
  const mentionsOf = (text) => (text.trim() ? document.body.innerText.split(text.trim()).length : 0);

  /** @param {HTMLElement} field */
  function offersSomething(field) {
    if (field.matches(SUGGESTS)) return true;
    const { roots, floats } = Popups.appeared(field);
    return floats || Rows.of(roots.flatMap(Appeared.within), () => false).some(Rows.looksClickable);
  }

  return {
    /** @param {HTMLElement} element */
    notePress(element) {
      const field = element instanceof HTMLLabelElement ? element.control : element;
      if (field && field !== Tree.focused() && Fields.takesText(field)) entered.add(field);
    },

    /** @param {number} id */
    begin(id) {
      const field = Successors.get(id);
      if (gannet.element(id)) Successors.remember(id);
      edit = { id, isInline: field === Tree.focused() && !entered.has(field), before: Fields.contentOf(field), mentions: 0 };
      Appeared.mark();
    },

    /**
     * A `Leaving` in Rust.
     * @param {string} text
     */
    async leave(text) {
      const field = edit && Successors.find(edit.id);
      const parent = /** @type {HTMLElement | null | undefined} */ (field && Tree.parentOf(field));
      if (!edit || !field || !parent || field !== Tree.focused() || Editors.holdsCode(field)) return "stayed";
      if (offersSomething(field)) return "stayed";
      if (edit.isInline) return Tree.closest(field, "form") || Popups.panelAround(field) ? "stayed" : "inline";
      edit.mentions = mentionsOf(text);
      const { id } = edit;
      // A panel closes when the focus leaves it, so that goes no further than the field's parent.
      const borrowed = !parent.hasAttribute("tabindex");
      if (borrowed) parent.tabIndex = -1;
      Focus.commit();
      if (field.isConnected) Focus.give(parent);
      if (Tree.focused() === field) Focus.around(() => field.blur());
      // Frameworks draw in microtasks.
      for (let turn = 0; turn < 5; turn++) await undefined;
      const successor = Successors.find(id);
      if (successor && [parent, document.body].some((each) => each === Tree.focused())) Fields.resume(successor);
      if (successor) entered.add(successor);
      if (borrowed) parent.removeAttribute("tabindex");
      return "left";
    },

    /**
     * Whether leaving has put the old value back. A field that adds to a list is emptied too, but the list shows it.
     * @param {string} text
     */
    wasUndone(text) {
      const field = edit && Successors.find(edit.id);
      if (!edit || !field || !Tree.isShown(field) || edit.before.trim() === text.trim()) return false;
      const isReformatted = parseFloat(edit.before.replace(/[^\d.-]/g, "")) === Number(text);
      return Fields.contentOf(field) === edit.before && !isReformatted && mentionsOf(text) <= edit.mentions;
    },
  };
})();
