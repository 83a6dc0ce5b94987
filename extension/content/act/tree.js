// Finding one's way in the tree as it is rendered: through shadow roots and slots.

/* exported Tree, Refusal */

/** An error that reaches Rust as a `TabError`. */
class Refusal extends Error {
  /** @param {string} [reason] Ends with the remedy. Without one, the element is stale. */
  constructor(reason) {
    super(reason);
    this.error = reason ? { kind: "refused", reason } : { kind: "stale" };
  }
}

const Tree = {
  FRAMES: "iframe, frame, object, embed",
  CONTROLS: `a[href], button, input:not([type=hidden]), select, textarea, summary, [role=button], [role=link],
    [role=checkbox], [role=switch], [role=menuitem]`,

  /**
   * The very element that a snapshot showed.
   * @param {number} id
   */
  present(id) {
    const element = gannet.element(id);
    if (!element?.isConnected) throw new Refusal();
    return /** @type {HTMLElement} */ (element);
  },

  /**
   * The element, then each one that it is rendered inside.
   * @param {Element | null} element
   */
  lineage(element) {
    const line = [];
    for (let next = element; next; next = Tree.parentOf(next)) line.push(/** @type {HTMLElement} */ (next));
    return line;
  },

  /**
   * @param {Element} element
   * @returns {Element | null}
   */
  parentOf(element) {
    const parent = element.parentNode;
    if (parent instanceof ShadowRoot) return parent.host;
    if (!(parent instanceof Element)) return null;
    // `assignedSlot` keeps the slots of closed roots to itself.
    const slots = gannet.shadowOf(parent)?.querySelectorAll("slot") ?? [];
    return [...slots].find((slot) => slot.assignedElements().includes(element)) ?? parent;
  },

  /**
   * @param {Element | null} element
   * @param {string} selector
   */
  closest: (element, selector) => Tree.lineage(element).find((each) => each.matches(selector)),

  /**
   * @param {Element} outer
   * @param {Element | null} inner
   */
  holds: (outer, inner) => Tree.lineage(inner).some((each) => each === outer),

  /**
   * `querySelectorAll`, with shadow roots.
   * @param {ParentNode} root
   * @param {string} selector
   * @param {HTMLElement[]} found
   */
  all(root, selector, found = []) {
    const shadow = root instanceof Element && gannet.shadowOf(root);
    if (shadow) Tree.all(shadow, selector, found);
    for (const element of root.querySelectorAll("*")) {
      if (element.matches(selector)) found.push(/** @type {HTMLElement} */ (element));
      const inner = gannet.shadowOf(element);
      if (inner) Tree.all(inner, selector, found);
    }
    return found;
  },

  /** @param {Point} point */
  at: ({ x, y }) => Tree.innermost((root) => root.elementFromPoint(x, y)),

  focused: () => Tree.innermost((root) => root.activeElement),

  /** @param {(root: DocumentOrShadowRoot) => Element | null} pick */
  innermost(pick) {
    let element = pick(document);
    while (element) {
      const shadow = gannet.shadowOf(element);
      const inner = shadow && pick(shadow);
      if (!inner || inner.getRootNode() !== shadow) break;
      element = inner;
    }
    return /** @type {HTMLElement | null} */ (element);
  },

  /** @param {Element} element */
  isShown: (element) => element.checkVisibility({ visibilityProperty: true }),

  /** @param {Element} element */
  isDisabled: (element) =>
    Boolean(Tree.closest(element, ":disabled:not(fieldset), [aria-disabled=true]")),

  /**
   * The start of the text that a person can see in an element.
   * @param {Element} element
   */
  textOf(element, most = 120) {
    let text = "";
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (text.length < most && walker.nextNode()) {
      const { parentElement: parent, nodeValue: words } = walker.currentNode;
      const seen = parent?.checkVisibility({ visibilityProperty: true, opacityProperty: true });
      if (seen && words?.trim() && !parent?.matches("textarea")) text += `${words} `.replace(/\s+/g, " ");
    }
    return text.replace(/\s+/g, " ").trim().slice(0, most).toWellFormed();
  },

  /**
   * @param {Element} element
   * @returns {HTMLElement[]}
   */
  labelsOf: (element) => [...(/** @type {HTMLInputElement} */ (element).labels ?? [])],

  /**
   * Runs once the page has had its say about an event, unless it has cancelled it.
   * @param {Event} event
   * @param {() => void} run
   */
  lastly(event, run) {
    for (const stop of event.composedPath()) {
      const check = (/** @type {Event} */ seen) => {
        if (seen === event && (event.cancelBubble || stop === window) && !event.defaultPrevented) run();
      };
      stop.addEventListener(event.type, check, { once: true });
    }
  },

  /**
   * @param {Element} element
   * @param {string} type
   */
  fire: (element, type) => element.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" })),
};
