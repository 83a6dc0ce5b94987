// Finds what is left to use while a modal dialog is open.
(() => {
  if ("foremost" in /** @type {object} */ (gannet)) return;

  const { INVISIBLE, UNRENDERED, ON_SCREEN, INERT, FIXED } = gannet.flags;

  const MODAL_NAME = /modal|dialog|backdrop|lightbox/i;
  /** How many runs of the page's own text are tested for being covered. */
  const SAMPLES = 8;

  gannet.openModals = () => {
    const modals = [...document.querySelectorAll("dialog:modal")].filter((modal) => modal.checkVisibility());
    // One in a shadow tree may lie over these.
    return modals.some((modal) => modal.matches(":focus-within")) ? modals : [];
  };

  gannet.foremost = (settings, runs, hasAriaDialog) => {
    if (!hasAriaDialog && !settings.some(fillsScreen)) return [];
    const shown = settings.filter((setting) => !(setting.flags & (INVISIBLE | UNRENDERED | INERT)));
    const declared = hasAriaDialog ? shown.filter((setting) => claimsToBeModal(setting) && isOnTop(setting)) : [];
    // Many a banner calls itself modal and leaves the page usable. A real one has a backdrop.
    const modal = declared.findLast(({ element }) => element.matches(":modal") || shown.some(fillsScreen));
    return modal ? withFloats(modal, shown) : drawnModal(shown, runs);
  };

  /**
   * A dialog's menus, date pickers and toasts are often put at the end of the body.
   * @param {Setting} modal @param {Setting[]} shown
   */
  function withFloats(modal, shown) {
    const around = lineage(modal);
    return [modal, ...shown.filter((setting) => setting.floats && !around.includes(setting) && isOnTop(setting))];
  }

  /**
   * A box over a backdrop is a modal dialog to the eye, whatever its markup.
   * @param {Setting[]} shown @param {Run[]} runs
   */
  function drawnModal(shown, runs) {
    const backdrop = shown.filter((setting) => fillsScreen(setting) && dimsPage(setting)).at(-1);
    if (!backdrop) return [];
    const seen = runs.filter(({ place }) => place & ON_SCREEN).map((run) => ({ run, around: lineage(run.setting) }));
    const panels = shown.filter((each) => each.floats && seen.some(({ around }) => around.includes(each)));
    const onTop = panels.filter((panel) => isOnTop(panel) && !lineage(backdrop).slice(1).includes(panel));
    const panel = onTop.reduce((largest, each) => (areaOf(each) > areaOf(largest) ? each : largest), onTop[0]);
    if (!panel) return [];
    const declared = shown.find((each) => isDialog(each) && lineage(each).includes(panel));
    const foremost = withFloats(declared ?? panel, shown);
    if (declared && declared !== panel) foremost.push(panel);
    // A tinted layer may just as well be a page's background.
    const page = seen.filter(({ around }) => !around.some((each) => foremost.includes(each)));
    const samples = page.filter((_, index) => index % Math.ceil(page.length / SAMPLES) === 0);
    const isCovered = samples.length ? !samples.some(({ run }) => isWithinReach(run)) : isNamedModal(backdrop);
    return isCovered ? foremost : [];
  }

  /** @param {Setting} setting */
  function fillsScreen({ floats, box, style }) {
    const fills = floats && box && box.width > innerWidth * 0.95 && box.height > innerHeight * 0.95;
    return Boolean(fills) && style?.pointerEvents !== "none" && !(Number(style?.zIndex) < 0);
  }

  /**
   * An app's own frame fills the screen too, but is opaque or clear.
   * @param {Setting} setting
   */
  function dimsPage(setting) {
    const { style, opacity, flags } = setting;
    const alpha = gannet.paint.parse(style?.backgroundColor ?? "")[3] * opacity;
    const isTinted = (alpha > 0 && alpha < 1) || style?.backdropFilter !== "none";
    return (isTinted && Boolean(flags & FIXED)) || (alpha > 0 && isNamedModal(setting));
  }

  /** @param {Setting} setting */
  function isNamedModal({ element }) {
    return MODAL_NAME.test(`${element.getAttribute("class")} ${element.getAttribute("id")}`);
  }

  /** @param {Run} run */
  function isWithinReach({ setting: { element }, box }) {
    const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
    return element.contains(root.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2));
  }

  /** @param {Setting} setting */
  function lineage(setting) {
    const line = [];
    for (let /** @type {Setting | null} */ above = setting; above; above = above.parent) line.push(above);
    return line;
  }

  /** @param {Setting | undefined} setting */
  function areaOf(setting) {
    return setting?.box ? setting.box.width * setting.box.height : 0;
  }

  /** @param {Setting} setting */
  function isDialog({ element, tag }) {
    return tag === "dialog" || Boolean(element.getAttribute("role")?.endsWith("dialog"));
  }

  /** @param {Setting} setting */
  function claimsToBeModal({ element, tag }) {
    if (tag === "dialog" && element.matches(":modal")) return true;
    if (!element.getAttribute("role")?.endsWith("dialog")) return false;
    if (element.getAttribute("aria-modal") === "true") return true;
    // The older way to say so.
    return document.querySelector('body > [aria-hidden="true"] :is(a, button)') !== null;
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
