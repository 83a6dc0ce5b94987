// Finds what is left to use while a modal dialog is open.
(() => {
  if ("foremost" in /** @type {object} */ (gannet)) return;

  const { INVISIBLE, UNRENDERED, ON_SCREEN, INERT } = gannet.flags;

  gannet.foremost = (settings) => {
    const shown = settings.filter((setting) => !(setting.flags & (INVISIBLE | UNRENDERED | INERT)));
    const modals = shown.filter((setting) => claimsToBeModal(setting) && isOnTop(setting));
    const modal = modals.findLast(({ element }) => element.matches(":modal") || isPageCovered(shown));
    if (!modal) return [];
    const around = new Set();
    for (let above = modal.parent; above; above = above.parent) around.add(above);
    // A dialog's menus, date pickers and toasts are often put at the end of the body.
    return [modal, ...shown.filter((setting) => setting.floats && !around.has(setting) && isOnTop(setting))];
  };

  /** @param {Setting} setting */
  function claimsToBeModal({ element, tag }) {
    if (tag === "dialog" && element.matches(":modal")) return true;
    if (!element.getAttribute("role")?.endsWith("dialog")) return false;
    if (element.getAttribute("aria-modal") === "true") return true;
    // The older way to say so.
    return document.querySelector('body > [aria-hidden="true"] :is(a, button)') !== null;
  }

  /**
   * Many a banner calls itself modal and leaves the page usable. A real one has a backdrop.
   * @param {Setting[]} shown
   */
  function isPageCovered(shown) {
    return shown.some(({ floats, box, style }) => {
      const fillsScreen = floats && box && box.width > innerWidth * 0.95 && box.height > innerHeight * 0.95;
      return fillsScreen && style?.pointerEvents !== "none" && !(Number(style?.zIndex) < 0);
    });
  }

  /** @param {Setting} setting */
  function isOnTop(setting) {
    if (!(gannet.layout.placeOfBox(setting) & ON_SCREEN) || !setting.box) return false;
    const { element, box } = setting;
    const x = (Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2;
    const y = (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2;
    const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
    const hit = root.elementFromPoint(x, y);
    // A dialog in a shadow tree is hit through the content that is slotted into it.
    return element.contains(hit) || (root instanceof ShadowRoot && root.host.contains(hit)) || isUnderOwnPopup(element);
  }

  /**
   * A dialog that has the focus is in use, whatever lies over its middle.
   * @param {Element} element
   */
  function isUnderOwnPopup(element) {
    return element.matches(":is(dialog, [role$=dialog]):focus-within");
  }
})();
