// Creates the namespace that the other scripts add to, and numbers the elements of this document.
(() => {
  if (globalThis.gannet?.documentId) return;

  const MOST_REMEMBERED = 5000;
  /** @type {{chrome?: {dom?: {openOrClosedShadowRoot(host: Element): ShadowRoot | null}}}} */
  const { chrome: extension } = /** @type {object} */ (globalThis);
  const rootInChrome = extension?.dom?.openOrClosedShadowRoot;

  /** @type {WeakMap<Element, Known>} */
  const known = new WeakMap();
  /** @type {Map<number, Element>} */
  const elements = new Map();
  let lastId = 0;

  /** @type {Gannet["getter"]} */
  const getter = (prototype, name) => /** @type {() => any} */ (Object.getOwnPropertyDescriptor(prototype, name)?.get);
  const localName = getter(Element.prototype, "localName");

  /** @type {Partial<Gannet>} */
  const namespace = {
    documentId: crypto.getRandomValues(new Uint32Array(1))[0] || 1,
    trees: [],

    identify: () => ({
      document: gannet.documentId,
      url: location.href,
      origin: window.origin,
      contentType: document.contentType,
    }),

    knownOf(element) {
      let found = known.get(element);
      if (found) return found;
      found = { kind: gannet.kindOf(localName.call(element)), id: 0, style: null, rootlessIn: null };
      known.set(element, found);
      return found;
    },

    idOf(element, found = gannet.knownOf(element)) {
      elements.set((found.id ||= ++lastId), element);
      return found.id;
    },

    getter,

    element(id) {
      const element = elements.get(id);
      return element?.isConnected ? element : undefined;
    },

    forgetRemoved() {
      elements.forEach((element, id) => element.isConnected || elements.delete(id));
    },

    shadowOf(element, kind = gannet.kindOf(localName.call(element))) {
      if (!kind.mayHost || !(element instanceof HTMLElement)) return null;
      /** @type {Element & {openOrClosedShadowRoot?: ShadowRoot | null}} */
      const host = element;
      return rootInChrome ? rootInChrome(host) : (host.openOrClosedShadowRoot ?? host.shadowRoot);
    },

    areAlike: (one, other) => one !== other && one.localName === other.localName && one.classList[0] === other.classList[0],

    twinsOf(element) {
      const neighbours = [element.previousElementSibling, element.nextElementSibling];
      return neighbours.flatMap((other) => (other && gannet.areAlike(other, element) ? [other] : []));
    },

    memoized(work) {
      const results = new Map();
      return (key) => {
        let result = results.get(key);
        if (result !== undefined) return result;
        if (results.size > MOST_REMEMBERED) results.clear();
        results.set(key, (result = work(key)));
        return result;
      };
    },

    // The bits of `gannet_page::facts::Flags`.
    flags: {
      UNRENDERED: 1 << 0,
      INVISIBLE: 1 << 1,
      BLOCK: 1 << 2,
      PREFORMATTED: 1 << 3,
      FIXED: 1 << 4,
      COLLAPSED: 1 << 5,
      BOXED: 1 << 6,
      ON_SCREEN: 1 << 7,
      ABOVE: 1 << 8,
      CLICKABLE: 1 << 9,
      DRAGGABLE: 1 << 10,
      DROP_ZONE: 1 << 11,
      FOCUSED: 1 << 12,
      SECRET: 1 << 13,
      FILLED: 1 << 14,
      INERT: 1 << 15,
      FOREMOST: 1 << 16,
      CONCEALED: 1 << 17,
      ICON: 1 << 18,
      ON_HOVER: 1 << 19,
      DIALOG: 1 << 20,
      EDITOR: 1 << 21,
      STRUCK: 1 << 22,
    },
  };
  globalThis.gannet = /** @type {Gannet} */ (namespace);
})();
