// The words that are drawn on the page, and which of them an action has brought up.

/* exported Appeared */

const Appeared = (() => {
  const UNREAD = "script, style, select, textarea, svg, [role=tooltip], [role=alert], [role=status]";

  /** @type {Map<HTMLElement, string>} What was drawn at the mark, each with its place in the tree and its words. */
  let marked = new Map();
  /** @type {Element | undefined} Nothing outside a modal `dialog` takes input. */
  let modal;

  /** An element's own words, or the name of a swatch or an icon that has none. @param {Element} element */
  function wordsOf(element) {
    let words = "";
    for (let node = element.firstChild; node; node = node.nextSibling) {
      if (node.nodeType === Node.TEXT_NODE) words += node.nodeValue;
    }
    words = words.replace(/\s+/g, " ").trim();
    if (words) return words;
    const name = element.getAttribute("aria-label") ?? element.getAttribute("title") ?? element.getAttribute("alt");
    return name && !element.matches("input") && !element.textContent?.trim() ? name : "";
  }

  /** Lists are also shut by clipping them to nothing. @param {Element} element */
  function hidesAll(element) {
    if (!element.checkVisibility()) return getComputedStyle(element).display !== "contents";
    if ((element.clientWidth > 1 && element.clientHeight > 1) || element.matches("html, body")) return false;
    const { overflow, display } = getComputedStyle(element);
    return overflow !== "visible" && display !== "inline";
  }

  /** @param {Element} element */
  function isPainted(element) {
    if (!element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return false;
    const { width, height, right } = element.getBoundingClientRect();
    return width > 1 && height > 1 && right > -2000;
  }

  /**
   * Each drawn element that has words, in the page's order.
   * @param {Element} root
   */
  function survey(root) {
    /** @type {Map<HTMLElement, string>} */
    const found = new Map();
    const waiting = [{ element: root, above: 0 }];
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      const { element } = next;
      if (element.matches(UNREAD) || hidesAll(element)) continue;
      // Classes after the first tell states.
      let path = next.above;
      for (const letter of element.localName + element.classList[0]) path = (path * 31 + letter.charCodeAt(0)) | 0;
      const words = wordsOf(element);
      if (words && isPainted(element)) found.set(/** @type {HTMLElement} */ (element), `${path} ${words}`);
      const children = [...(gannet.shadowOf(element)?.children ?? []), ...element.children];
      for (const child of children.reverse()) waiting.push({ element: child, above: path });
    }
    return found;
  }

  return {
    mark() {
      modal = gannet.openModals().find((each) => each.matches(":focus-within"));
      marked = survey(modal ?? document.documentElement);
    },

    /** What has come since the mark, and what has stayed or only been redrawn. */
    since() {
      const now = survey(modal ?? document.documentElement);
      /** @type {Map<string, number>} */
      const removed = new Map();
      for (const [each, likeness] of marked) if (!each.isConnected) removed.set(likeness, (removed.get(likeness) ?? 0) + 1);
      /** @type {{ fresh: HTMLElement[], old: HTMLElement[] }} */
      const sorted = { fresh: [], old: [] };
      for (const [each, likeness] of now) {
        const isRedrawn = !marked.has(each) && (removed.get(likeness) ?? 0) > 0;
        if (isRedrawn) removed.set(likeness, (removed.get(likeness) ?? 0) - 1);
        (marked.has(each) || isRedrawn ? sorted.old : sorted.fresh).push(each);
      }
      return { ...sorted, hasShrunk: sorted.old.length < marked.size };
    },

    /** @param {Element} root */
    within: (root) => (root.isConnected && !Tree.lineage(root).some(hidesAll) ? [...survey(root).keys()] : []),

    /** @param {Element} element */
    isDrawn: (element) => isPainted(element) && !Tree.lineage(element).some(hidesAll),

    wordsOf,
  };
})();
