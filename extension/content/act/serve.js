// Lets the extension's pages call the scripts above by name. Web pages cannot send these messages.

(() => {
  const Page = {
    /** @param {Purpose} purpose */
    capture: (purpose) => gannet.capture(purpose),
    /** @param {number} steps */
    travel: (steps) => history.go(steps),
  };
  const scripts = { Page, Frames, Target, Inspect, Mouse, Focus, Keys, Fields, Choices, Files, Scrolling, Watch };
  /** @type {Record<string, any>} */
  const callable = { ...scripts, Heirs, Guard, Points, Editors, Edits, Sliders, Hooks, StandIns, Downloads, Masks };

  /** @param {Call} call */
  async function answer({ script, method, args, document: expected }) {
    try {
      if (typeof expected === "number" && expected !== gannet.documentId) throw new Refusal();
      return { Ok: (await callable[script][method](...args)) ?? null };
    } catch (thrown) {
      const reason = `the page could not be worked (${thrown}). Observe it, and try another way`;
      return { Err: (thrown instanceof Refusal ? thrown : new Refusal(reason)).error };
    }
  }

  chrome.runtime.onMessage.addListener((call, _sender, reply) => {
    if (!call?.script) return false;
    answer(call).then(reply);
    return true;
  });
})();
