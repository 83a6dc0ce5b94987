// Says whether the page is still as it was last captured, which is far quicker than capturing it again.

/* exported Stamps */

const Stamps = (() => {
  /** What changes a page without changing its markup. */
  const EVENTS = ["scroll", "resize", "focusin", "focusout", "toggle", "transitionend", "animationend"];

  /** @type {{ stamp: number, trees: (Document | ShadowRoot)[], state: string, stop: AbortController } | undefined} */
  let latest;
  const observer = new MutationObserver(lapse);

  function lapse() {
    observer.disconnect();
    latest?.stop.abort();
    latest = undefined;
  }

  /**
   * What a script can set with no sign.
   * @param {(Document | ShadowRoot)[]} trees
   */
  function stateOf(trees) {
    const fields = trees.flatMap((tree) => [...tree.querySelectorAll("input, textarea, select")]);
    const values = /** @type {HTMLInputElement[]} */ (fields).map(({ value, checked }) => [value, checked]);
    return JSON.stringify([location.href, values]);
  }

  return {
    /**
     * For the capture that has just been made. It is never 0.
     * @param {(Document | ShadowRoot)[]} trees
     */
    issue(trees) {
      lapse();
      const [stamp, stop] = [1 + Math.floor(Math.random() * 2 ** 31), new AbortController()];
      latest = { stamp, trees, state: stateOf(trees), stop };
      for (const tree of trees) {
        observer.observe(tree, { subtree: true, childList: true, attributes: true, characterData: true });
        const target = tree === document ? window : tree;
        for (const type of EVENTS) target.addEventListener(type, lapse, { capture: true, passive: true, signal: stop.signal });
      }
      // A style sheet may come late. The window does not hear of that.
      document.addEventListener("load", lapse, { capture: true, signal: stop.signal });
      return stamp;
    },

    /** @param {number} stamp */
    holds: (stamp) => latest?.stamp === stamp && latest.state === stateOf(latest.trees),
  };
})();
