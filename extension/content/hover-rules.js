// Reads from the style sheets what the pointer shows and hides, so that a page is seen alike wherever it rests.
(() => {
  if (gannet.hoverRules) return;

  const HOVER = /(?<!\\):hover\b/g;
  const NOT_HOVER = /:not\([^()]*(?:\([^()]*)?:hover\b[^()]*(?:\)[^()]*)??\)/g;
  const ANYTHING = ":is(*)";
  /** For sheets of another origin, which cannot be read. */
  const HOVER_CLASS = /group-hover|on-?hover|hover-(?:actions|buttons|controls|only|show|reveal)/i;
  const ROWS = "li, tr, [role=row], [role=listitem]";
  const CONTROLS = "a, button, [role=button], [role=link], [role^=menuitem]";
  /** More than these are a site's menu, which `hover` opens. */
  const MOST_CONTROLS = 8;

  /**
   * @typedef {object} Findings
   * @property {number} size How many rules the sheet had.
   * @property {string[]} revealed Selectors of what the pointer would show.
   * @property {CSSStyleRule[]} hiding Rules that hide something under the pointer.
   */

  /** @type {WeakMap<CSSStyleSheet, Findings>} */
  const read = new WeakMap();
  /** @type {Map<Node, {selector: string, isWhole: boolean}>} For each tree, during one capture. */
  const trees = new Map();

  gannet.hoverRules = {
    reveals(element) {
      const { selector, isWhole } = treeOf(/** @type {Document | ShadowRoot} */ (element.getRootNode()));
      const isRevealed = (selector !== "" && element.matches(selector)) || (!isWhole && seemsRevealed(element));
      return isRevealed && element.querySelectorAll(CONTROLS).length <= MOST_CONTROLS;
    },

    unhiding(work) {
      const rules = sheetsOf(document).flatMap((sheet) => findingsOf(sheet)?.hiding ?? []);
      const active = rules.filter((rule) => document.querySelector(`:is(${rule.selectorText})`));
      const suspended = active.map((rule) => ({ rule, selector: rule.selectorText }));
      for (const { rule } of suspended) rule.selectorText = ":not(*)";
      try {
        return work();
      } finally {
        for (const { rule, selector } of suspended) rule.selectorText = selector;
        trees.clear();
      }
    },
  };

  /** @param {Document | ShadowRoot} root */
  function treeOf(root) {
    let tree = trees.get(root);
    if (!tree) {
      const findings = sheetsOf(root).map(findingsOf);
      const selectors = findings.flatMap((found) => found?.revealed ?? []);
      // `:is` forgives a selector that it cannot parse.
      tree = { selector: selectors.length ? `:is(${selectors.join()})` : "", isWhole: !findings.includes(undefined) };
      trees.set(root, tree);
    }
    return tree;
  }

  /** @param {Element} element */
  function seemsRevealed(element) {
    if (HOVER_CLASS.test(element.getAttribute("class") ?? "")) return true;
    // Room is kept for it in its row, where a closed menu would float.
    const { display, position } = getComputedStyle(element);
    const holdsControl = element.matches(CONTROLS) || element.querySelector(CONTROLS) !== null;
    return display !== "none" && position === "static" && holdsControl && element.closest(ROWS) !== null;
  }

  /** @param {Document | ShadowRoot} root */
  function sheetsOf(root) {
    try {
      return [...root.styleSheets, ...Array.from(root.adoptedStyleSheets)];
    } catch {
      // Firefox keeps adopted sheets from extensions.
      return [...root.styleSheets];
    }
  }

  /** @param {CSSStyleSheet} sheet @returns {Findings | undefined} Nothing for a sheet of another origin. */
  function findingsOf(sheet) {
    try {
      const { cssRules } = sheet;
      if (read.get(sheet)?.size !== cssRules.length) {
        read.set(sheet, scan(cssRules, "", { size: cssRules.length, revealed: [], hiding: [] }));
      }
      return read.get(sheet);
    } catch {
      return undefined;
    }
  }

  /** @param {CSSRuleList} rules @param {string} outer The selector that they are nested in. @param {Findings} found */
  function scan(rules, outer, found) {
    for (const rule of rules) {
      const { selectorText: own, cssRules, styleSheet } = /** @type {CSSStyleRule & CSSImportRule} */ (rule);
      const selector = own === undefined ? outer : outer ? own.replaceAll("&", `:is(${outer})`) : own;
      if (selector.includes(":hover") && "style" in rule) note(/** @type {CSSStyleRule} */ (rule), selector, found);
      if (cssRules?.length) scan(cssRules, selector, found);
      found.revealed.push(...((styleSheet && findingsOf(styleSheet)?.revealed) ?? []));
    }
    return found;
  }

  /** @param {CSSStyleRule} rule @param {string} selector @param {Findings} found */
  function note(rule, selector, found) {
    const { display, visibility, opacity } = rule.style;
    const hides = display === "none" || visibility === "hidden" || parseFloat(opacity) === 0;
    const shows = !hides && (display || visibility || opacity);
    // The other selectors of a list say when else the same is shown.
    const parts = selector.split(/,(?![^()]*\))/).filter((part) => part.includes(":hover"));
    const isNegated = selector.search(NOT_HOVER) >= 0;
    if (isNegated ? hides : shows) {
      found.revealed.push(...parts.map((part) => part.replace(isNegated ? NOT_HOVER : HOVER, ANYTHING)));
    } else if (hides && selector === rule.selectorText && parts.join() === selector) {
      found.hiding.push(rule);
    }
  }
})();
