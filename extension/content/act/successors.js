// An element that the page redraws in the middle of an action lives on in its successor: the one new element
// that is the same to a person. Where two could be meant, there is none.

/* exported Successors */

const Successors = (() => {
  const TELLING = /^(id|name|type|role|href|for|title|placeholder|aria-label|data-.*)$/;
  const FLEETING = /state|value|active|select|check|open|expand|focus|hover|press|highlight|valid|dirty|fill|gannet/;
  const MOST_REMEMBERED = 8;
  const MOST_TWINS = 300;

  /**
   * Kin are the elements that match the selector. Twins have the same words too, and their rows tell them apart.
   * @typedef {object} Likeness
   * @property {ParentNode} root
   * @property {string} selector
   * @property {string} words
   * @property {{ index: number, count: number }} kin
   * @property {{ index: number, rows: string[] }} twins
   */

  /** @type {Map<number, Likeness>} */
  const remembered = new Map();

  /** Arrows and ticks come and go. @param {Element} element */
  const wordsOf = (element) => (element.textContent ?? "").slice(0, 400).replace(/[^\p{L}\p{N}]+/gu, "");

  /** What a field holds is not what it is. @param {Element} element */
  const nameOf = (element) => (element.matches("textarea, [contenteditable]") ? "" : wordsOf(element));

  /** @param {Element} element */
  function selectorOf(element) {
    const tags = [];
    for (let next = /** @type {Element | null} */ (element); next; next = next.parentElement) {
      tags.unshift(CSS.escape(next.localName));
    }
    const telling = [...element.attributes].filter(({ name }) => TELLING.test(name) && !FLEETING.test(name));
    return tags.join(">") + telling.map(({ name, value }) => `[${CSS.escape(name)}="${CSS.escape(value)}"]`).join("");
  }

  /** The words of the largest part of the page that each has to itself. @param {Element[]} twins */
  function rowsOf(twins) {
    if (twins.length < 2) return twins.map(() => "");
    return twins.map((twin, index) => {
      const isOwn = (/** @type {Element} */ part) =>
        !part.contains(twins[index - 1] ?? null) && !part.contains(twins[index + 1] ?? null);
      let row = twin;
      while (row.parentElement && isOwn(row.parentElement)) row = row.parentElement;
      return wordsOf(row);
    });
  }

  /** @param {Likeness} likeness */
  function successorOf({ root, selector, words, twins: { index, rows } }) {
    const twins = [...root.querySelectorAll(selector)].filter((each) => nameOf(each) === words);
    if (twins.length !== rows.length || twins.length > MOST_TWINS) return undefined;
    const now = rowsOf(twins);
    const same = twins.filter((_, at) => now[at] === rows[index]);
    if (same.length === 1) return same[0];
    // Its own row may show what has just been entered.
    return now.every((row, at) => at === index || row === rows[at]) ? twins[index] : undefined;
  }

  return {
    /** @param {number} id */
    remember(id) {
      const element = gannet.element(id);
      if (!element) throw new Refusal();
      const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
      const [selector, words] = [selectorOf(element), nameOf(element)];
      const kin = [...root.querySelectorAll(selector)];
      const twins = kin.filter((each) => nameOf(each) === words);
      remembered.delete(id);
      remembered.set(id, {
        ...{ root, selector, words },
        kin: { index: kin.indexOf(element), count: kin.length },
        twins: { index: twins.indexOf(element), rows: twins.length > MOST_TWINS ? [] : rowsOf(twins) },
      });
      for (const old of [...remembered.keys()].slice(0, -MOST_REMEMBERED)) remembered.delete(old);
    },

    /**
     * The element, or its successor.
     * @param {number} id
     */
    find(id) {
      const likeness = remembered.get(id);
      return /** @type {HTMLElement | undefined} */ (gannet.element(id) ?? (likeness && successorOf(likeness)));
    },

    /**
     * The same, for the element of the action under way, which is stale without one.
     * @param {number} id
     * @returns {HTMLElement}
     */
    get: (id) => Successors.find(id) ?? Tree.present(id),

    /**
     * As `find`, for one whose words are the value that has just been set.
     * @param {number} id
     * @returns {HTMLElement | undefined}
     */
    findChanged(id) {
      const [found, likeness] = [Successors.find(id), remembered.get(id)];
      if (found || !likeness) return found;
      const kin = likeness.root.querySelectorAll(likeness.selector);
      return kin.length === likeness.kin.count ? /** @type {HTMLElement} */ (kin[likeness.kin.index]) : undefined;
    },
  };
})();
