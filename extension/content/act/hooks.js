// The line to `content/hooks`, which runs among the page's own scripts. The page can listen in and
// speak on it, so nothing secret is said, and nothing that is heard is trusted.

/* exported Hooks */

const Hooks = {
  /**
   * Returns the hooks' reply, or nothing if they are not in the page.
   * @param {"begin" | "cause" | "poll" | "peek" | "end"} order
   */
  tell(order) {
    /** @type {string | undefined} */
    let reply;
    const hear = (/** @type {Event} */ event) => (reply = String(/** @type {CustomEvent} */ (event).detail));
    window.addEventListener("gannet:report", hear);
    window.dispatchEvent(new CustomEvent("gannet:order", { detail: order }));
    window.removeEventListener("gannet:report", hear);
    return reply;
  },

  /**
   * Answers the hooks' questions. Where `answer` returns nothing, the browser does as it always does.
   * @param {(question: string, words: string[], target: EventTarget | undefined) => unknown} answer
   * @param {AbortSignal} signal
   */
  serve(answer, signal) {
    const hear = (/** @type {Event} */ event) => {
      const [question = "", ...words] = String(/** @type {CustomEvent} */ (event).detail).split("\0");
      const reply = answer(question, words, event.composedPath()[0]);
      if (reply === undefined) return;
      window.dispatchEvent(new CustomEvent("gannet:answer", { detail: JSON.stringify(reply) }));
    };
    window.addEventListener("gannet:question", hear, { capture: true, signal });
  },
};
