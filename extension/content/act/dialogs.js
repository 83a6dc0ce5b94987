// Keeps a page's script waiting at a dialog, without the debugger, until the engine has the answer.
//
// Firefox goes on delivering an extension's messages during a synchronous request. Chromium does not, so
// there a dialog that the debugger cannot hold is declined.

/* exported Dialogs */

const Dialogs = (() => {
  const CAN_WAIT = typeof exportFunction === "function";
  /** The engine holds a pause for longer than this, unless the page's policy has refused it. */
  const SHORTEST_PAUSE_MS = 20;

  /** @type {Promise<void> | undefined} */
  let open;

  /**
   * Returns whether it was answered.
   * @param {string} url
   */
  function request(url) {
    try {
      const synchronous = new XMLHttpRequest();
      synchronous.open("GET", url, false);
      synchronous.send();
      return true;
    } catch {
      return false;
    }
  }

  /** @param {() => boolean} isOver */
  function waitUntil(isOver) {
    let mayPause = true;
    while (!isOver()) {
      const start = performance.now();
      if (mayPause) request(`${window.origin}/.gannet-pause`);
      // No policy of a page's forbids the extension's own file, but it comes at once.
      else if (!request(chrome.runtime.getURL("icons/16.png"))) return;
      mayPause &&= performance.now() - start > SHORTEST_PAUSE_MS;
    }
  }

  return {
    /**
     * Returns the text that it was accepted with, or null.
     * @param {string} kind
     */
    ask(kind, words = "", suggestion = "") {
      const message = words.slice(0, 500).toWellFormed();
      const dialog = { kind, message, url: window.origin, suggestion: suggestion.toWellFormed() };
      const waits = CAN_WAIT && kind !== "alert" && !open;
      /** @type {string | null | undefined} */
      let answer;
      const hear = (/** @type {unknown} */ reply) => (answer = typeof reply === "string" ? reply : null);
      chrome.runtime.sendMessage({ dialog, waits }).then(hear, hear);
      if (waits) {
        let close = () => {};
        open = new Promise((resolve) => (close = resolve));
        waitUntil(() => answer !== undefined);
        open = undefined;
        close();
      }
      return answer ?? null;
    },

    /** Nothing may touch a page whose script stands at a dialog. */
    async closed() {
      while (open) await open;
    },
  };
})();
