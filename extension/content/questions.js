// Knows an accordion by its shape, where its markup does not say. `html/style/questions.rs` has the same rules for a
// page that was fetched.
(() => {
  if (gannet.questions) return;

  /** How the class of a head that is only a `<div>` ends. */
  const HEAD_CLASSES = ["head", "header", "title", "toggle", "trigger"];
  const HEADS = `h2, h3, h4, h5, h6, dt, button, ${HEAD_CLASSES.map((end) => `[class$=${end}], [class*="${end} "]`).join()}`;
  /** A question with its wrappers and its icon. */
  const MOST_ELEMENTS = 12;
  const SHORTEST_ANSWER = 20;
  const QUESTION = /[?？]\s*$/;
  /** What follows it is the reply to a vote. */
  const ASKS_FOR_RATING = /^\s*Was th.*(?:helpful|useful)\?\s*$/;

  gannet.questions = {
    isAnswer: ({ previousElementSibling: head }) =>
      within(head).some((it) => it.matches(HEADS) && hasQuestion(it) && !ASKS_FOR_RATING.test(it.textContent)),

    isBodyOfItem(element) {
      const others = [...wrappedNeighbours(element), ...bareNeighbours(element)];
      return others.some((other) => other && Math.max(sizeOf(element), sizeOf(other)) >= SHORTEST_ANSWER) && isPlain(element);
    },
  };

  /**
   * The bodies of the like items beside its own.
   * @param {Element} body
   */
  function wrappedNeighbours(body) {
    const item = body.parentElement;
    return item && bodyOf(item) === body ? gannet.twinsOf(item).map(bodyOf) : [];
  }

  /**
   * The same, where heads and bodies take turns under one parent.
   * @param {Element} body
   */
  function bareNeighbours(body) {
    const head = body.previousElementSibling;
    if (!head?.matches(HEADS)) return [];
    const others = [head.previousElementSibling, body.nextElementSibling?.nextElementSibling];
    return others.filter((other) => other && gannet.areAlike(other, body) && other.previousElementSibling?.localName === head.localName);
  }

  /** @param {Element} item */
  function bodyOf(item) {
    const isItem = item.childElementCount === 2 && within(item.firstElementChild).some((it) => it.matches(HEADS) || hasQuestion(it));
    return isItem ? item.lastElementChild : null;
  }

  /**
   * A hidden form or menu is no answer.
   * @param {Element} body
   */
  function isPlain(body) {
    const linked = [...body.querySelectorAll("a")].reduce((sum, link) => sum + sizeOf(link), 0);
    return 2 * linked < sizeOf(body) && !body.querySelector("input, textarea, select, button");
  }

  /** @param {Element} element */
  function sizeOf(element) {
    return element.textContent.replace(/\s+/g, " ").trim().length;
  }

  /**
   * Nothing, if it is too large for a question.
   * @param {Element | null} head
   */
  function within(head) {
    const inside = head?.getElementsByTagName("*");
    return head && inside && !inside[MOST_ELEMENTS] ? [head, ...inside] : [];
  }

  /** @param {Element} element */
  function hasQuestion(element) {
    const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) if (QUESTION.test(String(texts.currentNode.nodeValue))) return true;
    return false;
  }
})();
