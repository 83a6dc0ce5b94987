// CSS `:hover` for the synthetic mouse, which the browser's own style engine does not see.
//
// Each readable rule that uses `:hover` also learns to match a marker attribute, until the task ends.

/* exported Hover */

const Hover = (() => {
  const MARKER = "data-gannet-hover";
  /** Menus are shown with these. Rules that only recolour are left alone. */
  const REVEALING = /display|visibility|opacity|height|width|transform|translate|scale|clip|pointer-events|right|bottom|left|top|\{/;

  /** @type {Map<CSSStyleRule, string>} The selector that each changed rule had. */
  const originals = new Map();
  /** @type {WeakMap<CSSStyleSheet, number>} How many rules each sheet had when it was last read. */
  let read = new WeakMap();
  /** @type {Element[]} */
  let marked = [];

  /** @param {CSSRuleList} rules */
  function teach(rules) {
    for (const rule of rules) {
      if (rule instanceof CSSImportRule && rule.styleSheet) teachSheet(rule.styleSheet);
      if ("cssRules" in rule) teach(/** @type {CSSGroupingRule} */ (rule).cssRules);
      if (!(rule instanceof CSSStyleRule) || !rule.selectorText.includes(":hover") || originals.has(rule)) continue;
      if (!REVEALING.test(rule.cssText.slice(rule.selectorText.length + 2))) continue;
      originals.set(rule, rule.selectorText);
      rule.selectorText = rule.selectorText.replace(/(?<!\\):hover\b/g, `:is(:hover, [${MARKER}])`);
    }
  }

  /** @param {CSSStyleSheet} sheet */
  function teachSheet(sheet) {
    try {
      if (read.get(sheet) !== sheet.cssRules.length) teach(sheet.cssRules);
      read.set(sheet, sheet.cssRules.length);
    } catch {
      // Another origin's sheet cannot be read.
    }
  }

  return {
    /** @param {Element[]} elements All that the pointer is over. */
    mark(elements) {
      for (const root of new Set(elements.map((each) => /** @type {Document | ShadowRoot} */ (each.getRootNode())))) {
        for (const sheet of root.styleSheets) teachSheet(sheet);
      }
      for (const left of marked) if (!elements.includes(left)) left.removeAttribute(MARKER);
      // Editors redraw whatever is changed inside them.
      marked = originals.size ? elements.filter((each) => !each.parentElement?.isContentEditable) : [];
      for (const entered of marked) entered.toggleAttribute(MARKER, true);
    },

    undo() {
      Hover.mark([]);
      for (const [rule, selector] of originals) rule.selectorText = selector;
      originals.clear();
      read = new WeakMap();
    },

    MARKER,
  };
})();
