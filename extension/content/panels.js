// Knows the text that is hidden only until a person opens it or scrolls to it. `html/style/panels.rs` has the
// same rules for a page that was fetched.
(() => {
  if (gannet.panels) return;

  const NAMED_SO = "button:not([aria-expanded]):is([class*=accordion i], [class*=collapsible i])";
  const OPENERS = `[aria-controls], [aria-expanded=false], [data-toggle], [data-bs-toggle], [role=tab], ${NAMED_SO}`;
  const OPENS_NEXT = `[aria-expanded=false], ${NAMED_SO}`;
  const OPENS_OTHER = `[aria-haspopup]:not([aria-haspopup=false]), [role=combobox], input,
    [data-toggle]:not([data-toggle=collapse], [data-toggle=tab], [data-toggle=pill]),
    [data-bs-toggle]:not([data-bs-toggle=collapse], [data-bs-toggle=tab], [data-bs-toggle=pill])`;
  const NO_PANEL = `dialog, [role$=dialog], [role=menu], [role=listbox], [role=tooltip], [popover], nav:not(:has(p)), nav *,
    header, header *`;
  const PANEL_CLASS = /(?:^|[\s_-])(?:accordion|collaps(?:e|[ai]ble)|expander|faq|spoiler|tabs?|toggle)[_-]{0,2}(?:item[_-]{0,2})?(?:answer|body|content|pane|panel|text)(?:$|\s)/i;
  /** What stands after a text that is cut short. */
  const MORE = /^\P{L}*(?:(?:read|show|see|view) more|читать далее|показать ещё|подробнее|mehr anzeigen|weiterlesen|voir plus|lire la suite|(?:ver|leer) más)\P{L}*$/iu;
  /** A teaser's link opens nothing on its own page. */
  const LEADS_AWAY = '[href]:not([href=""], [href^="#"], [href^="javascript:"], [onclick], [role])';
  const NOTICE = "[role=alert], [role=status], [role=dialog], [role=tooltip], [aria-live]";
  const NOTICE_CLASS = /(?:^|[\s_-])(?:alert|error|modal|notification|popup|snackbar|toast|tooltip)(?:$|[\s_-])/i;
  const RECEIPT_CLASS = /(?:success|thanks|thank-?you|confirmation)[_-]*(?:message|msg)?(?:$|\s)/i;
  /** In what Alpine shows an element by. */
  const OPEN_STATE = /open|expanded|tab|active|selected|faq/i;
  const REVEAL_CLASS = /(?:^|[\s_-])(?:animate|animated|elementor-invisible|fade|reveal|wow)(?:$|[\s_-])/i;

  const { getAttribute } = Element.prototype;
  const namesPanel = gannet.memoized((classes) => PANEL_CLASS.test(classes));
  const isNamedPanel = (/** @type {Element} */ element) => namesPanel(getAttribute.call(element, "class") ?? "");

  /** @type {Set<Element>} Those whose opener has been seen so far. */
  let offered = new Set();
  /** @type {Set<string>} The ids that a row of plain buttons may stand for, in lower case. */
  let tabNames = new Set();

  /** @param {Element} opener */
  function panelsOf(opener) {
    const target = opener.getAttribute("data-bs-target") ?? opener.getAttribute("data-target") ?? opener.getAttribute("href");
    const ids = opener.getAttribute("aria-controls")?.split(/\s+/) ?? (target?.startsWith("#") ? [target.slice(1)] : []);
    const holders = opener.matches(OPENS_NEXT) ? [opener, opener.parentElement] : [];
    const next = holders.map((holder) => holder?.nextElementSibling).find(Boolean);
    return [...ids.map((id) => document.getElementById(id)), next];
  }

  /**
   * "Read more" follows it, or the paragraph that it ends.
   * @param {Element} element
   */
  function isRestOfText({ nextElementSibling, parentElement: parent }) {
    const control = nextElementSibling ?? parent?.nextElementSibling ?? parent?.parentElement?.nextElementSibling;
    if (!control || control.childElementCount > 4 || control.matches(LEADS_AWAY) || control.querySelector(LEADS_AWAY)) return false;
    const words = document.createTreeWalker(control, NodeFilter.SHOW_TEXT, (text) => (/\p{L}/u.test(String(text.nodeValue)) ? 1 : 3));
    return MORE.test(words.nextNode()?.nodeValue ?? "");
  }

  /**
   * Tabs that are made of radio buttons or checkboxes and CSS.
   * @param {Element} element
   */
  function isSwitched(element) {
    return element.matches("input:is([type=radio], [type=checkbox]) ~ :not(input, label, span, svg, form *)");
  }

  /** @param {Element} element */
  function hasTwin(element) {
    return element.classList.length > 0 && gannet.twinsOf(element).length > 0;
  }

  /**
   * By where it stands, since its markup does not say. In a form, a hidden text is a complaint or a receipt.
   * @param {Element} element @param {CSSStyleDeclaration} style
   */
  function seemsPanel(element, style) {
    if (isRestOfText(element) || gannet.questions.isAnswer(element) || isSwitched(element)) return true;
    if (element.parentElement && isSwitched(element.parentElement) && hasTwin(element)) return true;
    const isNamed = element.hasAttribute("id") && tabNames.has(String(element.getAttribute("id")).toLowerCase());
    return (isNamed || isBoundToOpener(element)) && style.position !== "absolute" && !element.matches("form *");
  }

  /** @param {Element} element A hidden one. @param {CSSStyleDeclaration} style @param {string} display */
  function seemsShut(element, style, display) {
    const isBody = (gannet.questions.isBodyOfItem(element) || isSwitched(element)) && style.position !== "absolute";
    return isBody || gannet.slides.isSlide(element) || (display === "none" && seemsPanel(element, style));
  }

  /**
   * A button among others is taken for a tab, whose panel has its words for an id, or one that its handler quotes.
   * @param {Element} button
   */
  function tabNamesOf(button) {
    if (![button.previousElementSibling, button.nextElementSibling].some((each) => each?.localName === "button")) return [];
    const quoted = (button.getAttribute("onclick") ?? "").split(/['"]/).filter((_, index) => index % 2);
    return [...quoted, button.textContent.trim().replace(/\s+/g, "-")];
  }

  /**
   * Alpine shows it while something is open or chosen.
   * @param {Element} element
   */
  function isBoundToOpener(element) {
    const condition = element.getAttribute("x-show");
    if (condition === null) return false;
    return OPEN_STATE.test(condition) || element.getAttributeNames().some((name) => name.startsWith("x-collapse"));
  }

  /** @param {Element} element */
  function isNotice(element) {
    return element.matches(NOTICE) || [NOTICE_CLASS, RECEIPT_CLASS].some((name) => name.test(String(element.className)));
  }

  gannet.panels = {
    begin() {
      [offered, tabNames] = [new Set(), new Set()];
      for (const tab of document.querySelectorAll("[data-tab]")) {
        const panel = document.getElementById(String(tab.getAttribute("data-tab")).replace(/^#/, ""));
        if (panel && tab.checkVisibility()) offered.add(panel);
      }
    },

    noteShown(element) {
      if (element.localName === "button") for (const name of tabNamesOf(element)) tabNames.add(name.toLowerCase());
      if (!element.matches(OPENERS) || element.matches(OPENS_OTHER)) return;
      for (const panel of panelsOf(element)) if (panel) offered.add(panel);
    },

    isShut(element, style, display, isHidden) {
      const isPanel = offered.has(element) || getAttribute.call(element, "role") === "tabpanel" || isNamedPanel(element);
      if (!(isPanel || (isHidden && seemsShut(element, style, display) && !isNotice(element)))) return false;
      if (element.matches(NO_PANEL) || style.position === "fixed" || gannet.slides.isCopy(element)) return false;
      const isFaded = style.visibility !== "visible" || style.opacity === "0";
      return display === "none" || isFaded || element.getBoundingClientRect().height <= 1;
    },

    fadesIn(element, style) {
      if (style.position === "absolute" || style.position === "fixed") return false;
      if (isNotice(element)) return false;
      const isMarked = element.hasAttribute("data-aos") || element.hasAttribute("data-w-id");
      if (isMarked || REVEAL_CLASS.test(String(element.className))) return true;
      const moves = style.transform !== "none" || style.animationName !== "none" || style.willChange !== "auto";
      return style.visibility === "visible" && (moves || parseFloat(style.transitionDuration) > 0);
    },
  };
})();
